package function

import (
	"encoding/json"
	"slices"

	"mrsql/internal/jsontext"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

func jsonFunctions() []Function {
	return slices.Concat(jsonPathFunctions(), jsonMakingFunctions(), jsonDocumentFunctions(), jsonRowFunctions())
}

func jsonPathFunctions() []Function {
	legacyJSON := types.JSON.Type().From(types.Legacy)
	return []Function{
		{
			Names: "json_extract_string ->> json_extract_path_text get_json_object",
			Args:  "json, path",
			Doc: "The value at a path such as `$.a[0]`, a key or an index from 0, as plain text; NULL if there is none. " +
				"A list of paths gives a list, and so does a constant path with `[*]`, `.*` or `..`.",
			Example:   `json_extract_string('{"user": {"tags": ["a", "b"]}}', '$.user.tags[1]')`,
			Result:    "b",
			overloads: jsonQuery{result: tText.Type(), set: setPlainText}.byPath(),
		},
		{
			Names:     "json_extract -> json_extract_path",
			Args:      "json, path",
			Doc:       "The value at a path, as JSON.",
			Example:   `json_extract('{"a": [1, "x"]}', 'a')`,
			Result:    `[1,"x"]`,
			overloads: jsonQuery{result: legacyJSON, set: setJSON}.byPath(),
		},
		{
			Names:     "json_value",
			Args:      "json, path",
			Doc:       "The JSON text of the string, number or truth value at a path; NULL for anything else.",
			Example:   `json_value('{"a": "x"}', 'a')`,
			Result:    `"x"`,
			overloads: jsonQuery{result: tText.Type(), set: setAtom}.byPath(),
		},
		{
			Names:     "json",
			Args:      "json",
			Doc:       "The JSON without spaces.",
			Example:   "json('[1, 2]')",
			Result:    "[1,2]",
			overloads: one(jsonQuery{result: legacyJSON, set: setJSON}.taking(tAny)),
		},
		{
			Names:     "json_valid",
			Args:      "text",
			Doc:       "Whether the text is JSON. The other functions fail on text that is not.",
			Example:   "json_valid('{')",
			Result:    "false",
			overloads: one(takes(tAny).typed(allJSON).gives(tBool, bools(isValidJSON))),
		},
		{
			Names:     "json_exists",
			Args:      "json, path",
			Doc:       "Whether there is a value at the path, be it null.",
			Example:   `json_exists('{"a": null}', 'a')`,
			Result:    "true",
			overloads: jsonQuery{result: tBool.Type(), set: setExists, seesMissing: true}.byPath(),
		},
		{
			Names:     "json_type",
			Args:      "json[, path]",
			Doc:       "OBJECT, ARRAY, VARCHAR, BOOLEAN, UBIGINT, BIGINT, DOUBLE or NULL.",
			Example:   `json_type('{"a": 1.5}', 'a')`,
			Result:    "DOUBLE",
			overloads: jsonQuery{result: tText.Type(), set: setJSONType}.perhapsByPath(),
		},
		{
			Names:     "json_array_length",
			Args:      "json[, path]",
			Doc:       "The number of elements; 0 if the value is not an array.",
			Example:   "json_array_length('[1, [2, 3]]')",
			Result:    "2",
			overloads: jsonQuery{result: tInt.Type(), set: setArrayLength}.perhapsByPath(),
		},
		{
			Names:     "json_keys",
			Args:      "json[, path]",
			Doc:       "The keys of an object.",
			Example:   `json_keys('{"a": 1, "b": 2}')`,
			Result:    "[a, b]",
			overloads: jsonQuery{result: types.ListOf(tText.Type()), set: setKeys}.perhapsByPath(),
		},
	}
}

// asJSON returns the type in which a function reads an argument as JSON. Text is taken for JSON as it is.
func asJSON(t types.Type) types.Type {
	if t.Kind == types.JSON || t.Kind == tText {
		return t
	}
	return types.JSON.Type()
}

func allJSON(s *Signature, args []Arg) error {
	for i, arg := range args {
		s.Params[i] = asJSON(arg.Type)
	}
	return nil
}

func isValidJSON(r row) bool { return json.Valid(r.bytes(0)) }

func setExists(out *vector.Vector, i int, value []byte) error {
	out.Words[i] = types.BoolWord(value != nil)
	return nil
}

func setJSONType(out *vector.Vector, i int, value []byte) error {
	out.SetText(i, jsontext.TypeOf(value))
	return nil
}

func setArrayLength(out *vector.Vector, i int, value []byte) error {
	out.Words[i] = 0
	if value[0] == '[' {
		out.Words[i] = int64(jsontext.Count(value))
	}
	return nil
}

func setJSON(out *vector.Vector, i int, value []byte) error {
	return setAppended(out, i, jsontext.AppendCompact(out.Data, value))
}

func isAtom(value []byte) bool { return !isJSONNull(value) && !jsontext.HasChildren(value) }

func setAtom(out *vector.Vector, i int, value []byte) error {
	if !isAtom(value) {
		return errNull
	}
	return setJSON(out, i, value)
}

func setPlainText(out *vector.Vector, i int, value []byte) error {
	switch value[0] {
	case 'n':
		return errNull
	case '"':
		return setAppended(out, i, append(out.Data, jsontext.Unquote(value)...))
	default:
		return setJSON(out, i, value)
	}
}

func setKeys(out *vector.Vector, i int, value []byte) error {
	list := out.Data
	for key := range jsontext.Children(value) {
		if key != nil {
			list = types.AppendTextElement(list, jsontext.Unquote(key))
		}
	}
	return setAppended(out, i, list)
}
