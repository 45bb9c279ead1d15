package function

import (
	"slices"

	"mrsql/internal/fault"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// fieldNames returns the texts of a constant list that names the fields of a function's result.
func fieldNames(function string, list Arg) ([]string, error) {
	wrong := fault.New(fault.Query, "the names given to %s must be a constant list of one text or more, without NULL", function)
	if list.Const == nil || list.Type != types.ListOf(tText.Type()) || list.Const.Text == "" {
		return nil, wrong
	}
	elements := vector.New(tText.Type())
	elements.AppendElements([]byte(list.Const.Text))
	names := make([]string, elements.Len())
	for i := range names {
		names[i] = elements.Text(i)
	}
	if slices.Contains(names, "") {
		return nil, wrong
	}
	return names, nil
}

// givesGroups makes the result a struct with a text for each name in the third argument.
func givesGroups(s *Signature, args []Arg) error {
	names, err := fieldNames(s.Name, args[2])
	if err != nil {
		return err
	}
	fields := make([]types.Field, len(names))
	for i, name := range names {
		fields[i] = types.Field{Name: name, Type: tText.Type()}
	}
	return givesStruct(s, fields)
}

func givesListOfGroups(s *Signature, args []Arg) error {
	err := givesGroups(s, args)
	s.Result = types.ListOf(s.Result)
	return err
}

func checkGroups(r row, m *matcher, wanted int) error {
	if wanted > m.general.NumSubexp() {
		return fault.New(fault.Data, "the regular expression %s has no group %d", quote(r.text(1)), wanted)
	}
	return nil
}

// appendGroup appends a group of a match as an element, which is NULL if the group took no part.
func appendGroup(dst, text []byte, match []int, n int) []byte {
	from, to, ok := group(match, n)
	if !ok {
		return appendNullElement(dst)
	}
	return types.AppendTextElement(dst, text[from:to])
}

func extractGroups(out *vector.Vector, r row, m *matcher) error {
	count := len(out.Type.Fields())
	if err := checkGroups(r, m, count); err != nil {
		return err
	}
	fields, match := out.Data, m.first(r.text(0))
	for n := 1; n <= count; n++ {
		from, to, _ := group(match, n)
		fields = types.AppendTextElement(fields, r.bytes(0)[from:to])
	}
	return setAppended(out, r.i, fields)
}

func extractAllGroups(c call) (body, error) {
	element := vector.New(c.result.Element())
	count := len(element.Type.Fields())
	var fields []byte
	return withRegexp(3, false, func(out *vector.Vector, r row, m *matcher) error {
		if err := checkGroups(r, m, count); err != nil {
			return err
		}
		found, err := m.extracted(r.text(0), r.room)
		if err != nil {
			return err
		}
		list := out.Data
		for match := range slices.Chunk(found, m.width()) {
			fields = fields[:0]
			for n := 1; n <= count; n++ {
				fields = appendGroup(fields, r.bytes(0), match, n)
			}
			element.Fill(types.Value{Type: element.Type, Text: stringOf(fields)}, 1)
			list = element.AppendElement(list, 0)
		}
		return setAppended(out, r.i, list)
	}), nil
}
