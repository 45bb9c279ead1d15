package function

import (
	"bytes"

	"mrsql/internal/format/number"
	"mrsql/internal/jsontext"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

func jsonDocumentFunctions() []Function {
	return []Function{
		{
			Names:     "json_merge_patch",
			Args:      "json, patch, …",
			Doc:       "The JSON with each patch applied, by RFC 7396: objects merge, null removes a key, and anything else replaces.",
			Example:   `json_merge_patch('{"a": 1, "b": 2}', '{"a": null, "c": 3}')`,
			Result:    `{"b":2,"c":3}`,
			seesNulls: true,
			overloads: one(takes(tAny, tAny).repeated().typed(allJSON).gives(types.JSON, tryTexts(mergePatches))),
		},
		{
			Names:     "json_contains",
			Args:      "json, sought",
			Doc:       "Whether the JSON, or a value within it, is the sought one or has at least its members or elements.",
			Example:   `json_contains('[{"a": 1, "b": 2}]', '{"b": 2}')`,
			Result:    "true",
			overloads: one(takes(tAny, tAny).typed(allJSON).gives(tBool, tryWords(jsonContains))),
		},
		{
			Names:     "json_pretty",
			Args:      "json",
			Doc:       "The JSON as text, with a line for each value and four spaces for each level.",
			Example:   "replace(json_pretty('[1]'), chr(10), '/')",
			Result:    "[/    1/]",
			overloads: one(takes(tAny).typed(allJSON).gives(tText, tryTexts(jsonPretty))),
		},
		{
			Names:     "json_structure",
			Args:      "json",
			Doc:       "The types in the JSON, as from_json takes them; JSON where they are uneven.",
			Example:   `json_structure('{"a": [1, 2.5]}')`,
			Result:    `{"a":["DOUBLE"]}`,
			overloads: one(takes(tAny).typed(allJSON).gives(types.JSON, tryTexts(jsonStructure))),
		},
		{
			Names:     "from_json json_transform",
			Args:      "json, constant structure",
			Doc:       "The JSON as lists, structs and plain values of the structure's types. What is missing or does not convert is NULL.",
			Example:   `from_json('[1, "x"]', '["BIGINT"]')`,
			Result:    "[1, NULL]",
			seesNulls: true,
			overloads: transformingJSON(decodingRules{lenient: true}),
		},
		{
			Names:     "from_json_strict json_transform_strict",
			Args:      "json, constant structure",
			Doc:       "The same, but what is missing or does not convert is an error.",
			Example:   `from_json_strict('[1, "2"]', '["BIGINT"]')`,
			Result:    "[1, 2]",
			seesNulls: true,
			overloads: transformingJSON(decodingRules{needsAllFields: true}),
		},
	}
}

// TakesStructure reports whether a function's second argument is written as a JSON structure. The names of types
// belong to SQL, so the binder reads it, and passes a NULL of that type in its place.
func TakesStructure(name string) bool {
	f := Lookup(name)
	return f != nil && (f == Lookup("from_json") || f == Lookup("from_json_strict"))
}

func transformingJSON(rules decodingRules) []overload {
	inferTypes := func(s *Signature, args []Arg) error {
		s.Params[0] = asJSON(args[0].Type)
		s.Result = args[1].Type
		return nil
	}
	transform := specialized(func(c call) (body, error) {
		decoder := newJSONDecoder(c.result, rules)
		return rows(func(out *vector.Vector, r row) error {
			value, err := r.json(0)
			if err != nil {
				return err
			}
			return decoder.set(out, r.i, value)
		}), nil
	})
	return one(takes(tAny, tAny).typed(inferTypes).gives(tAny, transform))
}

func jsonStructure(dst []byte, r row) ([]byte, error) {
	value, err := r.walkedJSON(0)
	if err != nil {
		return nil, err
	}
	var structure jsontext.Structure
	size := structure.Add(value)
	return structure.Append(dst), checkSize(size, r.room)
}

// mergePatches takes a NULL as a patch that leaves nothing, and the patch after it as it is.
func mergePatches(dst []byte, r row) ([]byte, error) {
	var merged []byte
	for arg := range r.args {
		if r.null(arg) {
			merged = nil
			continue
		}
		patch, err := r.walkedJSON(arg)
		if err != nil {
			return nil, err
		}
		if merged == nil {
			merged = patch
		} else {
			merged = appendPatched(nil, merged, patch)
		}
	}

	if merged == nil {
		return nil, errNull
	}
	return jsontext.AppendCompact(dst, merged), nil
}

// appendPatched gives the members that the patch leaves alone, and then its own. The target may be nil.
func appendPatched(dst, target, patch []byte) []byte {
	if patch[0] != '{' {
		return append(dst, patch...)
	}

	replaced := map[string][]byte{}
	for key := range jsontext.Children(patch) {
		replaced[string(jsontext.Unquote(key))] = nil
	}

	dst = append(dst, '{')
	if target != nil && target[0] == '{' {
		for key, member := range jsontext.Children(target) {
			name := string(jsontext.Unquote(key))
			if _, isPatched := replaced[name]; isPatched {
				replaced[name] = member
			} else {
				dst = append(append(appendKey(dst, key), member...), ',')
			}
		}
	}

	for key, member := range jsontext.Children(patch) {
		name := string(jsontext.Unquote(key))
		if !isJSONNull(member) {
			dst = append(appendPatched(appendKey(dst, key), replaced[name], member), ',')
		}
		delete(replaced, name) // so that a repeated key does not copy the target's member again
	}
	return jsontext.Close(dst, '}')
}

func appendKey(dst, quoted []byte) []byte { return append(append(dst, quoted...), ':') }

func jsonContains(r row) (int64, error) {
	value, err := r.walkedJSON(0)
	if err != nil {
		return 0, err
	}
	sought, err := r.walkedJSON(1)
	if err != nil {
		return 0, err
	}
	return types.BoolWord(coversAtAnyDepth(value, sought)), nil
}

func coversAtAnyDepth(value, sought []byte) bool {
	return covers(value, sought) || anyChild(value, sought, coversAtAnyDepth)
}

func anyChild(value, sought []byte, matches func(value, sought []byte) bool) bool {
	for _, child := range jsontext.Children(value) {
		if matches(child, sought) {
			return true
		}
	}
	return false
}

// covers reports whether a value is the sought one, but for further members and elements.
func covers(value, sought []byte) bool {
	if jsontext.TypeOf(value) != jsontext.TypeOf(sought) {
		return false
	}
	if !jsontext.HasChildren(sought) {
		return sameAtom(value, sought)
	}

	for key, part := range jsontext.Children(sought) {
		var isCovered bool
		if key == nil {
			isCovered = anyChild(value, part, covers)
		} else {
			member := jsontext.Member(value, stringOf(jsontext.Unquote(key)))
			isCovered = member != nil && covers(member, part)
		}
		if !isCovered {
			return false
		}
	}
	return true
}

// sameAtom compares two values of one type.
func sameAtom(a, b []byte) bool {
	if a[0] == '"' {
		return bytes.Equal(jsontext.Unquote(a), jsontext.Unquote(b))
	}
	if jsontext.TypeOf(a) != "DOUBLE" {
		return bytes.Equal(a, b)
	}
	x, _ := number.ParseDouble(a)
	y, _ := number.ParseDouble(b)
	return x == y
}

func jsonPretty(dst []byte, r row) ([]byte, error) {
	value, err := r.walkedJSON(0)
	if err != nil {
		return nil, err
	}
	return appendIndented(dst, value, 0, r.room), nil
}

// appendIndented stops soon after dst has passed room.
func appendIndented(dst, value []byte, level, room int) []byte {
	if !jsontext.HasChildren(value) {
		return append(dst, value...)
	}

	dst = append(dst, value[0])
	for key, child := range jsontext.Children(value) {
		if len(dst) > room {
			return dst
		}
		dst = appendNewLine(dst, level+1)
		if key != nil {
			dst = append(appendKey(dst, key), ' ')
		}
		dst = append(appendIndented(dst, child, level+1, room), ',')
	}

	if children, hasAny := bytes.CutSuffix(dst, []byte(",")); hasAny {
		dst = appendNewLine(children, level)
	}
	return append(dst, value[len(value)-1])
}

func appendNewLine(dst []byte, level int) []byte {
	dst = append(dst, '\n')
	for range level {
		dst = append(dst, "    "...)
	}
	return dst
}
