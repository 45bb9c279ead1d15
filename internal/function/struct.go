package function

import (
	"slices"
	"strings"

	"mrsql/internal/fault"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

func structFunctions() []Function {
	values, structAndValues := takes(tAny).repeated(), takes(tStruct, tAny).repeated()
	return []Function{
		{
			Names:      "struct_pack",
			Args:       "name := value, …",
			Doc:        "A struct of the values; also `{'a': 1}`.",
			Example:    "struct_pack(a := 1, b := 'x')",
			Result:     `{"a":1,"b":"x"}`,
			seesNulls:  true,
			takesNames: true,
			overloads:  one(values.typed(structOfArgs).gives(tStruct, texts(packFields))),
		},
		{
			Names:     "row",
			Args:      "value, …",
			Doc:       "A struct whose fields have no names; also `(a, b)`.",
			Example:   "row(1, 'x')",
			Result:    `[1,"x"]`,
			seesNulls: true,
			overloads: one(values.typed(rowOfArgs).gives(tStruct, texts(packFields))),
		},
		{
			Names:     "struct_extract",
			Args:      "struct, name",
			Doc:       "A field; also `struct.name` and `struct['name']`. A row's fields go by number, from 1.",
			Example:   "struct_extract({'a': 1}, 'a')",
			Result:    "1",
			overloads: []overload{fieldExtraction(tText), fieldExtraction(tInt)},
		},
		{
			Names:     "struct_extract_at",
			Args:      "struct, n",
			Doc:       "The nth field.",
			Example:   "struct_extract_at({'a': 1, 'b': 2}, 2)",
			Result:    "2",
			overloads: one(fieldExtraction(tInt)),
		},
		{
			Names:      "struct_insert",
			Args:       "struct, name := value, …",
			Doc:        "The struct with more fields.",
			Example:    "struct_insert({'a': 1}, b := 2)",
			Result:     `{"a":1,"b":2}`,
			seesNulls:  true,
			takesNames: true,
			overloads:  one(rebuilding(structAndValues, insertedFields)),
		},
		{
			Names:      "struct_update",
			Args:       "struct, name := value, …",
			Doc:        "The struct with fields replaced or added.",
			Example:    "struct_update({'a': 1, 'b': 2}, a := 'x')",
			Result:     `{"a":"x","b":2}`,
			seesNulls:  true,
			takesNames: true,
			overloads:  one(rebuilding(structAndValues, updatedFields)),
		},
		{
			Names:     "struct_concat",
			Args:      "struct, …",
			Doc:       "A struct with the fields of all.",
			Example:   "struct_concat({'a': 1}, {'b': 2})",
			Result:    `{"a":1,"b":2}`,
			seesNulls: true,
			overloads: one(rebuilding(takes(tStruct).repeated(), joinedFields)),
		},
		{
			Names:     "struct_keys",
			Args:      "struct",
			Doc:       "The names of the fields.",
			Example:   "struct_keys({'a': 1, 'b': 2})",
			Result:    "[a, b]",
			overloads: one(takes(tStruct).typed(givesNames).gives(tList, texts(listFieldNames))),
		},
		{
			Names:     "struct_values",
			Args:      "struct",
			Doc:       "The fields, as a row.",
			Example:   "struct_values({'a': 1, 'b': 'x'})",
			Result:    `[1,"x"]`,
			overloads: one(takes(tStruct).typed(givesRow).gives(tStruct, infallible(relabel))),
		},
		{
			Names:     "struct_contains struct_has",
			Args:      "row, value",
			Doc:       "Whether a field equals the value.",
			Example:   "struct_contains(row(1, 2), 2)",
			Result:    "true",
			overloads: one(structContains()),
		},
		{
			Names:     "struct_position struct_indexof",
			Args:      "row, value",
			Doc:       "The place of the first field that is not distinct from the value, or NULL.",
			Example:   "struct_position(row('a', 'b'), 'b')",
			Result:    "2",
			seesNulls: true,
			overloads: one(takes(tStruct, tAny).typed(rowAndField).gives(tInt, tryWords(fieldPosition).safe())),
		},
	}
}

func checkDepth(t types.Type) error {
	if t.Depth() > types.MaxDepth {
		return fault.New(fault.Query, "the value is nested more than %d levels deep", types.MaxDepth)
	}
	return nil
}

// givesStruct makes the result a struct of fields, whose names must differ.
func givesStruct(s *Signature, fields []types.Field) error {
	s.Result = types.StructOf(fields)
	if s.Result.IsRow() {
		return checkDepth(s.Result)
	}

	seen := make(map[string]bool, len(fields))
	for _, field := range fields {
		name := strings.ToLower(field.Name)
		if name == "" {
			return errUnnamed(s.Name)
		}
		if seen[name] {
			return fault.New(fault.Query, "the struct would have two fields named %q", field.Name)
		}
		seen[name] = true
	}
	return checkDepth(s.Result)
}

func errUnnamed(function string) error {
	return fault.New(fault.Query, "%s needs a name for each field, as in a := 1; row(…) makes a struct without names", function)
}

func argFields(args []Arg) []types.Field {
	fields := make([]types.Field, len(args))
	for i, arg := range args {
		fields[i] = types.Field{Name: arg.Name, Type: arg.Type}
	}
	return fields
}

func rowOfArgs(s *Signature, args []Arg) error { return givesStruct(s, argFields(args)) }

func structOfArgs(s *Signature, args []Arg) error {
	if args[0].Name == "" {
		return errUnnamed(s.Name)
	}
	return givesStruct(s, argFields(args))
}

func packFields(dst []byte, r row) []byte {
	for arg := 0; arg < len(r.args) && len(dst) <= r.room; arg++ {
		dst = r.args[arg].AppendElement(dst, r.i)
	}
	return dst
}

// sourcedField is a field of a new struct, and the argument that it is, or is a field of.
type sourcedField struct {
	types.Field
	arg int
	// part is the number of the argument's field, or wholeArgument.
	part int
}

const wholeArgument = -1

func fieldsOfArg(args []Arg, arg int) []sourcedField {
	var fields []sourcedField
	for i, field := range args[arg].Type.Opened().Fields() {
		fields = append(fields, sourcedField{Field: field, arg: arg, part: i})
	}
	return fields
}

func joinedFields(args []Arg) []sourcedField {
	var fields []sourcedField
	for arg := range args {
		fields = append(fields, fieldsOfArg(args, arg)...)
	}
	return fields
}

func insertedFields(args []Arg) []sourcedField {
	fields := fieldsOfArg(args, 0)
	for i, field := range argFields(args[1:]) {
		fields = append(fields, sourcedField{Field: field, arg: 1 + i, part: wholeArgument})
	}
	return fields
}

func updatedFields(args []Arg) []sourcedField {
	old := args[0].Type.Opened().Fields()
	all := insertedFields(args)
	fields := slices.Clone(all[:len(old)])
	for _, field := range all[len(old):] {
		at := fieldIndex(old, field.Name)
		if at >= 0 && fields[at].part != wholeArgument {
			fields[at] = field
		} else {
			fields = append(fields, field)
		}
	}
	return fields
}

// rebuilding finishes an overload that gives a struct of the fields which layOut picks. Those of a NULL struct are NULL.
func rebuilding(o overload, layOut func([]Arg) []sourcedField) overload {
	inferTypes := func(s *Signature, args []Arg) error {
		var fields []types.Field
		for _, field := range layOut(args) {
			fields = append(fields, field.Field)
		}
		if len(fields) == 0 {
			return fault.New(fault.Query, "%s takes structs, not NULL", s.Name)
		}
		return givesStruct(s, fields)
	}

	return o.typed(inferTypes).gives(tStruct, specialized(func(c call) (body, error) {
		fields := layOut(c.args)
		return texts(func(dst []byte, r row) []byte {
			for _, field := range fields {
				dst = field.Type.AppendElement(dst, field.valueIn(r.args[field.arg], r.i))
			}
			return dst
		}), nil
	}).safe())
}

func (f sourcedField) valueIn(arg *vector.Vector, i int) types.Datum {
	if f.part == wholeArgument || arg.IsNull(i) {
		return arg.Datum(i)
	}
	return arg.Type.Field(arg.Bytes(i), f.part)
}

func givesNames(s *Signature, _ []Arg) error {
	if s.Params[0].IsRow() {
		return fault.New(fault.Query, "struct_keys takes a struct whose fields have names, not a row")
	}
	s.Result = types.ListOf(tText.Type())
	return nil
}

func listFieldNames(dst []byte, r row) []byte {
	for _, field := range r.args[0].Type.Fields() {
		dst = types.AppendTextElement(dst, []byte(field.Name))
	}
	return dst
}

func givesRow(s *Signature, _ []Arg) error {
	s.Result = s.Params[0]
	if s.Result.Kind != tStruct {
		return nil
	}
	fields := slices.Clone(s.Result.Fields())
	for i := range fields {
		fields[i].Name = ""
	}
	s.Result = types.StructOf(fields)
	return nil
}

// rowAndField casts a value, and those fields of a row that compare with it, to one type.
func rowAndField(s *Signature, args []Arg) error {
	if s.Params[0].Kind == tStruct && !s.Params[0].IsRow() {
		return fault.New(fault.Query, "%s takes a row, whose fields have no names; struct_values makes one of a struct", s.Name)
	}

	alike := []Arg{args[1]}
	for _, field := range s.Params[0].Fields() {
		wider := append(slices.Clip(alike), Arg{Type: field.Type})
		if t, err := CommonType(wider); err == nil {
			alike, s.Params[1] = wider, t
		}
	}
	s.Params[0] = s.Params[0].MapParts(func(field types.Type) types.Type {
		if slices.Contains(alike[1:], Arg{Type: field}) {
			return s.Params[1]
		}
		return field
	})
	return nil
}

func structContains() overload {
	return takes(tStruct, tAny).typed(rowAndField).gives(tBool, bools(hasField))
}

func hasField(r row) bool {
	_, err := fieldPosition(r)
	return err == nil
}

func fieldPosition(r row) (int64, error) {
	if r.null(0) {
		return 0, errNull
	}
	rest := r.bytes(0)
	for i, field := range r.args[0].Type.Fields() {
		var value types.Datum
		value, rest = field.Type.ReadElement(rest)
		if value.Null && r.null(1) || field.Type == r.args[1].Type && r.isArgument(value, 1) {
			return int64(i + 1), nil
		}
	}
	return 0, errNull
}
