package function

import (
	"slices"
	"strings"

	"mrsql/internal/fault"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// findField returns the number of a struct's field, or an error that suggests the nearest. A name
// that is spelled exactly wins over one in another case.
func findField(t types.Type, name string) (int, error) {
	fields := t.Opened().Fields()
	if at := fieldIndex(fields, name); at >= 0 {
		return at, nil
	}
	if t.IsRow() {
		return 0, fault.New(fault.Query, "the fields of a row have no names; take one by its number, as in x[1]")
	}

	names := make([]string, len(fields))
	for i, field := range fields {
		names[i] = field.Name
	}
	hint := fault.Suggest(name, names)
	if hint == "" {
		hint = "; its fields are " + quote(strings.Join(names, ", "))
	}
	return 0, fault.New(fault.Query, "the struct has no field %q%s", name, hint)
}

func fieldIndex(fields []types.Field, name string) int {
	if at := slices.IndexFunc(fields, func(f types.Field) bool { return f.Name == name }); at >= 0 {
		return at
	}
	return slices.IndexFunc(fields, func(f types.Field) bool { return strings.EqualFold(f.Name, name) })
}

// matchFields returns for each field of the struct to the number of its like in from, or -1.
func matchFields(from, to types.Type, keepsCase bool) []int {
	sources, targets := from.Fields(), to.Fields()
	byPlace := (from.IsRow() || to.IsRow()) && len(sources) == len(targets)
	matches, taken := make([]int, len(targets)), make([]bool, len(sources))
	for i, target := range targets {
		matches[i] = i
		if !byPlace {
			matches[i] = slices.IndexFunc(sources, func(f types.Field) bool { return f.Name == target.Name })
		}
		if matches[i] >= 0 {
			taken[matches[i]] = true
		}
	}
	if keepsCase {
		return matches
	}

	for i, target := range targets {
		for at := 0; at < len(sources) && matches[i] < 0; at++ {
			if !taken[at] && strings.EqualFold(sources[at].Name, target.Name) {
				matches[i], taken[at] = at, true
			}
		}
	}
	return matches
}

// selectedField returns the number of the field that args[1] names or counts to in the struct args[0].
func selectedField(args []Arg) (int, error) {
	t, selector := args[0].Type.Opened(), args[1].Const
	switch {
	case t.Kind != tStruct:
		return 0, fault.New(fault.Query, "a value of type %s has no fields", t)
	case selector == nil || selector.Null:
		return 0, fault.New(fault.Query, "the name or number of a struct's field must be a constant, and not NULL")
	case selector.Type.Kind == tText:
		return findField(t, selector.Text)
	case selector.Word < 1 || selector.Word > int64(len(t.Fields())):
		return 0, fault.New(fault.Query, "the struct has no field number %d; its fields are 1 to %d", selector.Word, len(t.Fields()))
	default:
		return int(selector.Word - 1), nil
	}
}

// FieldName returns the name, as the type spells it, of the field that struct_extract takes for a selector.
// It is not ok for the fields of a row, which have none.
func FieldName(of types.Type, selector types.Value) (name string, ok bool) {
	at, err := selectedField([]Arg{{Type: of}, {Type: selector.Type, Const: &selector}})
	if err != nil {
		return "", false
	}
	name = of.Opened().Fields()[at].Name
	return name, name != ""
}

func givesField(s *Signature, args []Arg) error {
	if args[0].Type.Kind == types.Null {
		s.Result = args[0].Type
		return nil
	}
	at, err := selectedField(args)
	if err != nil {
		return err
	}
	s.Result = args[0].Type.Opened().Fields()[at].Type
	return nil
}

// fieldExtraction takes a struct as it is held, so that shaped JSON is not opened for one field.
func fieldExtraction(selector types.Kind) overload {
	return takes(tAny, selector).typed(givesField).gives(tAny, specialized(extractField).safe())
}

func extractField(c call) (body, error) {
	if c.result.Kind == types.Null {
		return infallible(allNull), nil
	}
	at, err := selectedField(c.args)
	if err != nil {
		return body{}, err
	}

	t := c.args[0].Type
	if t.IsShaped() {
		return shapedField(t, at), nil
	}
	return infallible(func(out *vector.Vector, args []*vector.Vector) {
		structs := args[0]
		for i := range out.Words {
			if structs.IsNull(i) {
				out.Words[i] = 0
				continue
			}
			start := vector.SpanOffset(structs.Words[i])
			value := structs.Data[start:]
			offset := types.FieldOffset(&t, value, at)
			size := types.ElementSize(&out.Type, value[offset:])
			out.Words[i] = vector.Span(start+offset, size)
		}
		out.OpenElements(structs.Data)
	}), nil
}

func allNull(out *vector.Vector, _ []*vector.Vector) { out.ResetNull(out.Len()) }
