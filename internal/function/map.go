package function

import (
	"mrsql/internal/fault"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// The places of the key and the value in a map's entry.
const (
	entryKey = iota
	entryValue
)

func mapFunctions() []Function {
	return []Function{
		{
			Names:   "map",
			Args:    "[keys, values]",
			Doc:     "A map from a list of keys, none NULL or repeated, to a list of values; also `MAP {'a': 1}`.",
			Example: "map(['a', 'b'], [1, 2])",
			Result:  `{"a":1,"b":2}`,
			overloads: []overload{
				takes(tList, tList).typed(mapOfLists).gives(tMap, checkedMaps(zipEntries)),
				takes().typed(givesType(types.MapOf(types.Type{}, types.Type{}))).gives(tMap, texts(concatenate)),
			},
		},
		{
			Names:     "map_from_entries",
			Args:      "list",
			Doc:       "A map from a list of structs that each hold a key and a value.",
			Example:   "map_from_entries([row('a', 1)])",
			Result:    `{"a":1}`,
			overloads: one(takes(tList).typed(mapOfEntries).gives(tMap, checkedMaps(copyEntries))),
		},
		{
			Names:     "map_entries",
			Args:      "map",
			Doc:       "The entries, as a list of structs.",
			Example:   "map_entries(map(['a'], [1]))",
			Result:    `[{"key":"a","value":1}]`,
			overloads: one(takes(tMap).typed(givesEntries).gives(tList, infallible(relabel))),
		},
		{
			Names:     "map_keys",
			Args:      "map",
			Doc:       "The keys, as a list.",
			Example:   "map_keys(map(['a', 'b'], [1, 2]))",
			Result:    "[a, b]",
			overloads: one(entryParts(entryKey)),
		},
		{
			Names:     "map_values",
			Args:      "map",
			Doc:       "The values, as a list.",
			Example:   "map_values(map(['a', 'b'], [1, 2]))",
			Result:    "[1, 2]",
			overloads: one(entryParts(entryValue)),
		},
		{
			Names:     "map_extract_value",
			Args:      "map, key",
			Doc:       "The key's value, or NULL; also `map[key]`.",
			Example:   "map_extract_value(map(['a'], [1]), 'a')",
			Result:    "1",
			overloads: one(valueExtraction()),
		},
		{
			Names:     "map_extract element_at",
			Args:      "map, key",
			Doc:       "A list of the key's value, which is empty if the map lacks the key.",
			Example:   "map_extract(map(['a'], [1]), 'a')",
			Result:    "[1]",
			seesNulls: true,
			overloads: one(takes(tMap, tAny).typed(seeks(entryKey)).gives(tList, tryTexts(listOfValue).safe())),
		},
		{
			Names:     "map_contains",
			Args:      "map, key",
			Doc:       "Whether the map has the key; also `key IN map`.",
			Example:   "map_contains(map(['a'], [1]), 'b')",
			Result:    "false",
			overloads: one(mapContains()),
		},
		{
			Names:     "map_contains_value",
			Args:      "map, value",
			Doc:       "Whether some key has the value.",
			Example:   "map_contains_value(map(['a'], [1]), 1)",
			Result:    "true",
			overloads: one(takes(tMap, tAny).typed(seeks(entryValue)).gives(tBool, bools(hasValue))),
		},
		{
			Names:     "map_contains_entry",
			Args:      "map, key, value",
			Doc:       "Whether the key has the value.",
			Example:   "map_contains_entry(map(['a'], [1]), 'a', 2)",
			Result:    "false",
			overloads: one(takes(tMap, tAny, tAny).typed(seeks(entryKey, entryValue)).gives(tBool, bools(hasEntry))),
		},
		{
			Names:     "map_concat",
			Args:      "map, …",
			Doc:       "The entries of the maps that are not NULL. A key has the last of its values.",
			Example:   "map_concat(map(['a', 'b'], [1, 2]), map(['a'], [3]))",
			Result:    `{"a":3,"b":2}`,
			seesNulls: true,
			overloads: one(takes(tMap, tMap).repeated().typed(sameMaps).gives(tMap, tryTexts(mergeMaps).safe())),
		},
		{
			Names:     "cardinality",
			Args:      "map",
			Doc:       "The number of entries.",
			Example:   "cardinality(map(['a'], [1]))",
			Result:    "1",
			overloads: one(takes(tMap).gives(tInt, words(countEntries))),
		},
	}
}

func mapOfLists(s *Signature, _ []Arg) error {
	s.Result = types.MapOf(s.Params[0].Element(), s.Params[1].Element())
	return checkDepth(s.Result)
}

func mapOfEntries(s *Signature, _ []Arg) error {
	entry := s.Params[0].Element().Opened()
	if entry.Kind == types.Null {
		entry = types.MapOf(entry, entry).Element()
	}
	fields := entry.Fields()
	if len(fields) != 2 {
		return fault.New(fault.Query, "map_from_entries takes a list of structs with two fields, not %s", s.Params[0])
	}
	s.Params[0] = types.ListOf(entry)
	s.Result = types.MapOf(fields[entryKey].Type, fields[entryValue].Type)
	return nil
}

func givesEntries(s *Signature, _ []Arg) error {
	s.Result = types.ListOf(s.Params[0].Element())
	return nil
}

func sameMaps(s *Signature, args []Arg) error {
	maps := retyped(args, func(t types.Type) types.Type { return paramType(Arg{Type: t}, tMap) })
	t, err := unifier{}.nestedType(maps)
	for i := range s.Params {
		s.Params[i] = t
	}
	s.Result = t
	return err
}

// seeks gives the arguments after a map, and those parts of its entries, the types in which they compare.
// Unless the result is BOOLEAN, it is the map's value, or a list of it.
func seeks(parts ...int) func(*Signature, []Arg) error {
	return func(s *Signature, args []Arg) error {
		entry := partTypes(s.Params[0])
		for i, part := range parts {
			t, err := CommonType([]Arg{{Type: entry[part]}, args[1+i]})
			if err != nil {
				return err
			}
			if t != entry[part] {
				entry[part] = t
				s.Params[0] = types.MapOf(entry[entryKey], entry[entryValue])
			}
			s.Params[1+i] = t
		}

		if s.Result.Kind == tAny {
			s.Result = entry[entryValue]
			return nil
		}
		if s.Result.Kind == tList {
			s.Result = types.ListOf(entry[entryValue])
		}
		return nil
	}
}

// keyChecker refuses the maps of type t that have a NULL or a repeated key.
type keyChecker struct {
	t    types.Type
	seen map[string]struct{}
	key  []byte
}

func (k *keyChecker) check(entries []byte) error {
	const reusable = 64 // clearing a larger set for each small map would cost more than a new one
	if k.seen == nil || len(k.seen) > reusable {
		k.seen = map[string]struct{}{}
	}
	clear(k.seen)

	keyType, _ := k.t.KeyAndValue()
	for entry := range k.t.Elements(entries) {
		key := entry
		if !entry.Null {
			key, _ = keyType.ReadElement(entry.Bytes)
		}
		if key.Null {
			return fault.New(fault.Data, "a map's key cannot be NULL")
		}

		k.key = keyType.AppendCanonicalKey(k.key[:0], key)
		if _, repeated := k.seen[string(k.key)]; repeated {
			return fault.New(fault.Data, "a map's keys must be unique, but %s is repeated", quote(string(keyType.AppendText(nil, key))))
		}
		k.seen[string(k.key)] = struct{}{}
	}
	return nil
}

// checkedMaps makes a body of a function that appends entries whose keys may be NULL or repeated.
func checkedMaps(appendEntries func(dst []byte, r row) ([]byte, error)) body {
	return specialized(func(c call) (body, error) {
		keys := keyChecker{t: c.result}
		return tryTexts(func(dst []byte, r row) ([]byte, error) {
			longer, err := appendEntries(dst, r)
			if err != nil {
				return nil, err
			}
			return longer, keys.check(longer[len(dst):])
		}), nil
	})
}

func copyEntries(dst []byte, r row) ([]byte, error) { return append(dst, r.bytes(0)...), nil }

func zipEntries(dst []byte, r row) ([]byte, error) {
	keyType, valueType := r.args[0].Type.Element(), r.args[1].Type.Element()
	keys, values := r.bytes(0), r.bytes(1)
	for len(keys) > 0 && len(values) > 0 {
		dst = append(dst, types.MarkValue)
		dst, keys = moveElement(dst, keys, keyType)
		dst, values = moveElement(dst, values, valueType)
	}
	if len(keys) > 0 || len(values) > 0 {
		return nil, fault.New(fault.Data, "a map needs as many values as keys")
	}
	return dst, nil
}

// moveElement appends the element of type t that src starts with to dst, and returns the rest of src too.
func moveElement(dst, src []byte, t types.Type) (longer, rest []byte) {
	rest = t.SkipElement(src)
	return append(dst, src[:len(src)-len(rest)]...), rest
}

// entryParts is the overload that lists the keys or the values.
func entryParts(part int) overload {
	givesParts := func(s *Signature, _ []Arg) error {
		s.Result = types.ListOf(partTypes(s.Params[0])[part])
		return nil
	}
	return takes(tMap).typed(givesParts).gives(tList, texts(func(dst []byte, r row) []byte {
		t := r.args[0].Type
		entryType := t.Element()
		for entry := range t.Elements(r.bytes(0)) {
			dst = entryType.Fields()[part].Type.AppendElement(dst, entryType.Field(entry.Bytes, part))
		}
		return dst
	}))
}

// isArgument reports whether a part of a nested value equals an argument that has its type. A NULL equals nothing.
func (r row) isArgument(part types.Datum, arg int) bool {
	t, sought := r.args[arg].Type, r.args[arg].Datum(r.i)
	switch {
	case part.Null || sought.Null:
		return false
	case t.Ordering() == types.ByWord:
		return part.Word == sought.Word
	default:
		return t.Compare(part, sought) == 0
	}
}

// lookUp returns what the map in the first argument has for the key in the second.
func lookUp(r row) (value types.Datum, found bool) {
	for key, value := range r.args[0].Type.Entries(r.bytes(0)) {
		if r.isArgument(key, 1) {
			return value, true
		}
	}
	return types.Datum{Null: true}, false
}

func valueExtraction() overload {
	return takes(tMap, tAny).typed(seeks(entryKey)).gives(tAny, rows(setValue).safe())
}

func setValue(out *vector.Vector, r row) error {
	value, _ := lookUp(r)
	out.SetDatum(r.i, value)
	return nil
}

func listOfValue(dst []byte, r row) ([]byte, error) {
	if r.null(0) {
		return nil, errNull
	}
	value, found := lookUp(r)
	if !found {
		return dst, nil
	}
	_, valueType := r.args[0].Type.KeyAndValue()
	return valueType.AppendElement(dst, value), nil
}

func mapContains() overload {
	return takes(tMap, tAny).typed(seeks(entryKey)).gives(tBool, bools(hasKey))
}

func hasKey(r row) bool {
	_, found := lookUp(r)
	return found
}

func hasEntry(r row) bool {
	value, _ := lookUp(r)
	return r.isArgument(value, 2)
}

func hasValue(r row) bool {
	for _, value := range r.args[0].Type.Entries(r.bytes(0)) {
		if r.isArgument(value, 1) {
			return true
		}
	}
	return false
}

func countEntries(r row) (count int64) {
	for range r.args[0].Type.Elements(r.bytes(0)) {
		count++
	}
	return count
}

func mergeMaps(dst []byte, r row) ([]byte, error) {
	t := r.args[0].Type
	keyType, _ := t.KeyAndValue()
	var entries []types.Datum
	places, onlyNulls := map[string]int{}, true
	for arg := range r.args {
		onlyNulls = onlyNulls && r.null(arg)
		for entry := range t.Elements(r.bytes(arg)) {
			key := string(keyType.AppendCanonicalKey(nil, t.Element().Field(entry.Bytes, entryKey)))
			if at, repeated := places[key]; repeated {
				entries[at] = entry
				continue
			}
			places[key] = len(entries)
			entries = append(entries, entry)
		}
	}
	if onlyNulls {
		return nil, errNull
	}

	for _, entry := range entries {
		dst = t.Element().AppendElement(dst, entry)
	}
	return dst, nil
}
