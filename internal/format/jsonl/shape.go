package jsonl

import (
	"slices"
	"strings"

	"mrsql/internal/format/cell"
	"mrsql/internal/types"
)

// shape is what the index knows of the values at one path. One that is not checked admits any value, and
// only learns the order of keys, by which objects are passed over quickly.
type shape struct {
	// Type is what the values must fit if checked is set. It is opened, if it is shaped JSON.
	types.Type
	checked bool
	// parser judges the plain values that are not of the usual form.
	parser *cell.Parser

	// members are the keys of objects.
	members keys
	// closed is set if objects are read whole, so that a key which is no field of Type would be missed.
	closed bool
	// irregular is set once objects that are not checked have had too many keys to learn.
	irregular bool
	// element is the shape of an array's elements, or of a map's values.
	element *shape
}

// The most keys that are learned, beyond those that are wanted: of the objects at one path, and of a file.
const (
	learnedPerShape = 128
	learnedPerFile  = 4096
)

func newShape() *shape {
	s := &shape{}
	s.members.reset(nil)
	return s
}

// expect makes the values of k fit a type, but says nothing of their parts.
func (k *key) expect(t types.Type) *shape {
	if k.shape == nil {
		k.shape = newShape()
	}
	k.checked = true
	k.shape.expect(t)
	return k.shape
}

func (s *shape) expect(t types.Type) {
	s.Type, s.checked = t.Opened(), true
	if !s.IsNested() && s.parser == nil {
		s.parser, _ = cell.NewParser(cell.Spelling{Type: t, Guessed: true}) // every guessed type has one
	}
}

// member returns the key of a name, which it adds if need be. It is valid until the next is added.
func (s *shape) member(name string) *key {
	number, known := s.members.byName[name]
	if !known {
		number = s.members.add(name, -1)
	}
	return &s.members.list[number]
}

// follow returns the key at the end of a path of fields that starts at k, and the type of its values.
func (k *key) follow(t types.Type, path []string) (*key, types.Type) {
	for _, name := range path {
		s := k.expect(t)
		k, t = s.member(name), fieldType(s.Type, name)
	}
	return k, t
}

func fieldType(of types.Type, name string) types.Type {
	fields := of.Fields()
	return fields[slices.IndexFunc(fields, func(f types.Field) bool { return f.Name == name })].Type
}

// expectParts has those parts of the values checked that wanted has, which is s's type or a narrowed one.
func (s *shape) expectParts(wanted types.Type) {
	wanted = wanted.Opened()
	if s.Kind == types.Struct {
		s.closed = s.closed || len(wanted.Fields()) == len(s.Fields())
		for _, field := range wanted.Fields() {
			if whole := fieldType(s.Type, field.Name); !isUneven(whole) {
				s.member(field.Name).expect(whole).expectParts(field.Type)
			} else {
				s.member(field.Name).single = true
			}
		}
		return
	}
	if !s.IsNested() {
		return
	}

	if s.element == nil {
		s.element = newShape()
	}
	if whole := valueType(s.Type); !isUneven(whole) {
		s.element.expect(whole)
		s.element.expectParts(valueType(wanted))
	}
}

// valueType returns the type of a list's elements, or of a map's values.
func valueType(t types.Type) types.Type {
	if t.Kind == types.List {
		return t.Element()
	}
	_, value := t.KeyAndValue()
	return value
}

func isUneven(t types.Type) bool { return t.Kind == types.JSON && !t.IsShaped() }

// misses reports whether a result could change if a key that is not among the members were a field. So it
// could if the key differs from a wanted one only in letter case, since the query may have meant it.
func (s *shape) misses(name string) bool {
	if !s.checked || slices.ContainsFunc(s.Fields(), func(f types.Field) bool { return f.Name == name }) {
		return false
	}
	return s.closed || slices.ContainsFunc(s.members.list[firstKey:], func(k key) bool {
		return k.isWanted() && strings.EqualFold(k.name, name)
	})
}

// fitsUsually reports whether a plain value fits, if it has the usual form of its type.
func (s *shape) fitsUsually(data []byte, start, end int, kind Kind) bool {
	if kind != Number {
		return kind == Null || s.Kind == types.Text || kind == Bool && s.Kind == types.Bool
	}

	if data[start] == '-' {
		start++
	}
	point := digitsEnd(data, start)
	whole, scale := point-start, 0
	if point < end {
		if data[point] != '.' || digitsEnd(data, point+1) < end {
			return false
		}
		scale = end - point - 1
	}

	const exactDigits = 15
	return s.Kind == types.Int && scale == 0 && whole <= types.WordDigits ||
		s.Kind == types.Decimal && scale <= int(s.Scale) && whole <= int(s.Precision-s.Scale) ||
		s.Kind == types.Double && whole+scale <= exactDigits
}

// fits reports whether a plain value that is not null fits. A string is given without its quotes and escapes.
func (s *shape) fits(text []byte, kind Kind) bool {
	switch {
	case s.IsNested():
		return false
	case kind == Number:
		text = Respell(text)
	case kind == String && !MayBeTyped(text, s.Kind == types.Date || s.Kind == types.Timestamp):
		return false
	}
	return s.parser.Fits(text)
}
