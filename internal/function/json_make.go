package function

import (
	"mrsql/internal/fault"
	"mrsql/internal/jsontext"
	"mrsql/internal/types"
)

func jsonMakingFunctions() []Function {
	anyNumber := takes(tAny).optional(1).repeated()
	return []Function{
		{
			Names:     "to_json json_quote row_to_json array_to_json",
			Args:      "x",
			Doc:       "The value as JSON. Text becomes a string, where a cast would take it for JSON.",
			Example:   "to_json(['a', NULL])",
			Result:    `["a",null]`,
			overloads: one(takes(tAny).gives(types.JSON, texts(appendAsJSON))),
		},
		{
			Names:     "json_array",
			Args:      "x, …",
			Doc:       "An array of the values, which may differ in type.",
			Example:   "json_array(1, 'a', NULL)",
			Result:    `[1,"a",null]`,
			seesNulls: true,
			overloads: one(anyNumber.gives(types.JSON, tryTexts(appendJSONArray).safe())),
		},
		{
			Names:     "json_object",
			Args:      "key, value, …",
			Doc:       "An object of the pairs, without those whose key is NULL.",
			Example:   "json_object('a', 1, 'b', [2, 3])",
			Result:    `{"a":1,"b":[2,3]}`,
			seesNulls: true,
			overloads: one(anyNumber.typed(keysAndValues).gives(types.JSON, tryTexts(appendJSONObject).safe())),
		},
	}
}

func appendJSONArray(dst []byte, r row) ([]byte, error) {
	dst = append(dst, '[')
	for _, arg := range r.args {
		dst = append(arg.AppendJSON(dst, r.i), ',')
		if err := checkSize(len(dst), r.room); err != nil {
			return nil, err
		}
	}
	return jsontext.Close(dst, ']'), nil
}

func keysAndValues(s *Signature, args []Arg) error {
	if len(args)%2 != 0 {
		return fault.New(fault.Query, "json_object takes a value for each key, as in json_object('a', 1, 'b', 2)")
	}
	for key := 0; key < len(args); key += 2 {
		s.Params[key] = tText.Type()
	}
	return nil
}

func appendJSONObject(dst []byte, r row) ([]byte, error) {
	dst = append(dst, '{')
	for key := 0; r.has(key); key += 2 {
		if r.null(key) {
			continue
		}
		dst = append(jsontext.AppendString(dst, r.bytes(key)), ':')
		dst = append(r.args[key+1].AppendJSON(dst, r.i), ',')
		if err := checkSize(len(dst), r.room); err != nil {
			return nil, err
		}
	}
	return jsontext.Close(dst, '}'), nil
}
