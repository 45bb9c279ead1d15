package jsontext

import "bytes"

// The names of JSON's types. hugeInteger and mixed only describe several values together.
const (
	nullType    = "NULL"
	objectType  = "OBJECT"
	arrayType   = "ARRAY"
	unsigned    = "UBIGINT"
	signed      = "BIGINT"
	double      = "DOUBLE"
	hugeInteger = "HUGEINT"
	mixed       = "JSON"
)

// TypeOf names the type of a valid value.
func TypeOf(value []byte) string {
	switch first := value[0]; {
	case first == '{':
		return objectType
	case first == '[':
		return arrayType
	case first == '"':
		return "VARCHAR"
	case first == 't' || first == 'f':
		return "BOOLEAN"
	case first == 'n':
		return nullType
	case bytes.ContainsAny(value, ".eE"):
		return double
	case first == '-':
		return signed
	default:
		return unsigned
	}
}

// Structure is the type that some values have in common, at every depth. The zero Structure has seen none.
type Structure struct {
	name string
	// parts describes each key of an object, in the order of keys, or under the key "" all elements of an array.
	parts map[string]*Structure
	keys  []string
}

// partSize is about what a part takes besides its key.
const partSize = 200

// Add takes in a valid value, and returns by how many bytes s has grown.
func (s *Structure) Add(value []byte) int { return s.add(value, TypeOf) }

// Merge takes in what AppendState gave, and returns by how many bytes s has grown.
func (s *Structure) Merge(state []byte) int { return s.add(state, statedType) }

func statedType(state []byte) string {
	if HasChildren(state) {
		return TypeOf(state)
	}
	return string(Unquote(state))
}

func (s *Structure) add(value []byte, typeOf func([]byte) string) (growth int) {
	s.name = commonType(s.name, typeOf(value))
	if s.name == mixed {
		return 0
	}

	for quoted, child := range Children(value) {
		var key []byte
		if quoted != nil {
			key = Unquote(quoted)
		}
		part := s.parts[string(key)]
		if part == nil {
			part = s.addPart(string(key))
			growth += partSize + len(key)
		}
		growth += part.add(child, typeOf)
	}
	return growth
}

func (s *Structure) addPart(key string) *Structure {
	if s.parts == nil {
		s.parts = map[string]*Structure{}
	}
	part := &Structure{}
	s.parts[key] = part
	s.keys = append(s.keys, key)
	return part
}

func commonType(a, b string) string {
	switch {
	case a == b || a == "" || a == nullType:
		return b
	case b == nullType:
		return a
	case !isNumberType(a) || !isNumberType(b):
		return mixed
	case a == double || b == double:
		return double
	default:
		return hugeInteger
	}
}

func isNumberType(name string) bool {
	return name == unsigned || name == signed || name == hugeInteger || name == double
}

// IsEmpty reports whether s has seen no value.
func (s *Structure) IsEmpty() bool { return s.name == "" }

// Append appends s as from_json takes it. No struct is without fields, so an object without keys is "JSON".
func (s *Structure) Append(dst []byte) []byte { return s.append(dst, `"`+mixed+`"`) }

// AppendState appends s as Merge takes it.
func (s *Structure) AppendState(dst []byte) []byte { return s.append(dst, "{}") }

func (s *Structure) append(dst []byte, emptyObject string) []byte {
	switch {
	case s == nil:
		return AppendString(dst, []byte(nullType))
	case s.name == arrayType:
		return append(s.parts[""].append(append(dst, '['), emptyObject), ']')
	case s.name != objectType:
		return AppendString(dst, []byte(s.name))
	case len(s.keys) == 0:
		return append(dst, emptyObject...)
	}

	dst = append(dst, '{')
	for _, key := range s.keys {
		dst = append(AppendString(dst, []byte(key)), ':')
		dst = append(s.parts[key].append(dst, emptyObject), ',')
	}
	return Close(dst, '}')
}
