package function

import (
	"bytes"
	"encoding/json"

	"mrsql/internal/fault"
	"mrsql/internal/jsontext"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

func jsonFunctions() []Function {
	byPath, byIndex, perhapsByPath := takes(tText, tText).typed(listIfWildcard), takes(tText, tInt), takes(tText, tText).optional(1)
	return []Function{
		{
			Names: "json_extract_string ->> json_extract_path_text get_json_object",
			Args:  "json, path",
			Doc: "The value at a path such as `$.a[0]`, a key or an index from 0, as plain text; NULL if there is none. " +
				"A constant path with `[*]` or `.*` gives a list.",
			Example: `json_extract_string('{"user": {"tags": ["a", "b"]}}', '$.user.tags[1]')`,
			Result:  "b",
			overloads: []overload{
				byPath.gives(tText, withJSON(setPlainText)),
				byIndex.gives(tText, withJSON(setPlainText)),
			},
		},
		{
			Names:   "json_extract -> json_extract_path",
			Args:    "json, path",
			Doc:     "The value at a path, as JSON.",
			Example: `json_extract('{"a": [1, "x"]}', 'a')`,
			Result:  `[1,"x"]`,
			overloads: []overload{
				byPath.gives(tText, withJSON(setJSON)),
				byIndex.gives(tText, withJSON(setJSON)),
			},
		},
		{
			Names:     "json",
			Args:      "json",
			Doc:       "The JSON without spaces.",
			Example:   "json('[1, 2]')",
			Result:    "[1,2]",
			overloads: one(takes(tText).gives(tText, withJSON(setJSON))),
		},
		{
			Names:     "json_valid",
			Args:      "text",
			Doc:       "Whether the text is JSON. The other functions fail on text that is not.",
			Example:   "json_valid('{')",
			Result:    "false",
			overloads: one(takes(tText).gives(tBool, bools(isValidJSON))),
		},
		{
			Names:     "json_exists",
			Args:      "json, path",
			Doc:       "Whether there is a value at the path, be it null.",
			Example:   `json_exists('{"a": null}', 'a')`,
			Result:    "true",
			overloads: one(takes(tText, tText).gives(tBool, specialized(jsonExists))),
		},
		{
			Names:     "json_type",
			Args:      "json[, path]",
			Doc:       "OBJECT, ARRAY, VARCHAR, BOOLEAN, UBIGINT, BIGINT, DOUBLE or NULL.",
			Example:   `json_type('{"a": 1.5}', 'a')`,
			Result:    "DOUBLE",
			overloads: one(perhapsByPath.gives(tText, withJSON(setJSONType))),
		},
		{
			Names:     "json_array_length",
			Args:      "json[, path]",
			Doc:       "The number of elements; 0 if the value is not an array.",
			Example:   "json_array_length('[1, [2, 3]]')",
			Result:    "2",
			overloads: one(perhapsByPath.gives(tInt, withJSON(setArrayLength))),
		},
		{
			Names:     "json_keys",
			Args:      "json[, path]",
			Doc:       "The keys of an object.",
			Example:   `json_keys('{"a": 1, "b": 2}')`,
			Result:    "[a, b]",
			overloads: one(perhapsByPath.typed(givesTexts).gives(tList, withJSON(setKeys))),
		},
	}
}

func isValidJSON(r row) bool { return json.Valid(r.bytes(0)) }

func setJSONType(out *vector.Vector, i int, value []byte) error {
	out.SetText(i, jsonType(value))
	return nil
}

func setArrayLength(out *vector.Vector, i int, value []byte) error {
	out.Words[i] = int64(countJSON(value)) * types.BoolWord(value[0] == '[')
	return nil
}

func listIfWildcard(s *Signature, args []Arg) error {
	text, _ := args[1].literal()
	path, err := compileJSONPath(text)
	if hasWildcard(path) {
		s.Result = types.ListOf(s.Result)
	}
	return err
}

// jsonFinder picks values from the first argument by the second, if there is one.
type jsonFinder struct {
	paths *cache[[]jsonStep]
	many  bool
	found [][]byte
}

// withJSON makes a body that sets row i from the value at a path, or to a list made so from each of several.
func withJSON(set func(out *vector.Vector, i int, value []byte) error) body {
	return specialized(func(c call) (_ body, err error) {
		f, element := &jsonFinder{}, vector.New(tText.Type())
		if len(c.args) > 1 && c.args[1].Type.Kind == tText {
			f.paths, err = newCache(c, 1, compileJSONPath)
			f.many = hasWildcard(f.paths.value) && c.result.Kind == tList && c.name != "json_keys"
		}
		return rows(func(out *vector.Vector, r row) error {
			switch err := f.find(r); {
			case err != nil:
				return err
			case !f.many && len(f.found) == 0:
				return errNull
			case !f.many:
				return set(out, r.i, f.found[0])
			}
			list := out.Data
			for _, value := range f.found {
				element.Reset(1)
				if set(element, 0, value) != nil {
					element.SetNull(0)
				}
				list = element.AppendElement(list, 0)
			}
			return setAppended(out, r.i, list)
		}), err
	})
}

func jsonExists(c call) (body, error) {
	paths, err := newCache(c, 1, compileJSONPath)
	f := &jsonFinder{paths: paths}
	return tryWords(func(r row) (int64, error) {
		err := f.find(r)
		return types.BoolWord(len(f.found) > 0), err
	}), err
}

func (f *jsonFinder) find(r row) (err error) {
	var path []jsonStep
	if f.paths != nil {
		path, err = f.paths.get(r.bytes(1))
	} else if r.has(1) {
		path = []jsonStep{{index: int(bounded(r.int(1))), hasIndex: true}}
	}
	switch {
	case err != nil:
		return err
	case !f.many && hasWildcard(path):
		return fault.New(fault.Query, "the JSON path %s has a wildcard; only a constant path of json_extract or json_extract_string may",
			quote(r.text(1)))
	case !json.Valid(r.bytes(0)):
		return fault.New(fault.Data, "%s is not valid JSON; json_valid finds such rows", quote(r.text(0)))
	}
	f.found = appendFound(f.found[:0], bytes.TrimSpace(r.bytes(0)), path)
	return nil
}

func appendCompact(dst, value []byte) []byte {
	buffer := bytes.NewBuffer(dst)
	_ = json.Compact(buffer, value) // it was validated
	return buffer.Bytes()
}

func appendPlainText(dst, value []byte) []byte {
	switch value[0] {
	case '"':
		return append(dst, jsontext.Unquote(value)...)
	case '{', '[':
		return appendCompact(dst, value)
	default:
		return append(dst, value...)
	}
}

func setJSON(out *vector.Vector, i int, value []byte) error {
	return setAppended(out, i, appendCompact(out.Data, value))
}

func setPlainText(out *vector.Vector, i int, value []byte) error {
	if value[0] == 'n' {
		return errNull
	}
	return setAppended(out, i, appendPlainText(out.Data, value))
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

func jsonType(value []byte) string {
	switch first := value[0]; {
	case first == '{':
		return "OBJECT"
	case first == '[':
		return "ARRAY"
	case first == '"':
		return "VARCHAR"
	case first == 't' || first == 'f':
		return "BOOLEAN"
	case first == 'n':
		return "NULL"
	case bytes.ContainsAny(value, ".eE"):
		return "DOUBLE"
	case first == '-':
		return "BIGINT"
	default:
		return "UBIGINT"
	}
}
