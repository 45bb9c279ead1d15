package parquet

import (
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// shreddedPart is a column, or a part of its type, with the levels that nodeOf gives it.
type shreddedPart struct {
	types.Type
	// present is the definition level of a value that is not NULL.
	present byte
	// repeated is the repetition level of a list's or map's later elements.
	repeated byte
	parts    []shreddedPart
	// The part's leaves are the column's from firstLeaf up to endLeaf.
	firstLeaf, endLeaf int
}

// layOut numbers the leaves of a part that lies within so many lists and maps, and appends their types.
func layOut(t types.Type, present, lists byte, leafTypes *[]types.Type) shreddedPart {
	p := shreddedPart{Type: t, present: present, repeated: lists + 1, firstLeaf: len(*leafTypes)}
	switch {
	case t.Kind == types.List:
		p.parts = []shreddedPart{layOut(t.Element(), present+2, lists+1, leafTypes)}
	case t.Kind == types.Map:
		key, value := t.KeyAndValue()
		keys := layOut(key, present+1, lists+1, leafTypes) // a key is required, and so adds no level
		p.parts = []shreddedPart{keys, layOut(value, present+2, lists+1, leafTypes)}
	case t.IsNested():
		for _, field := range t.Fields() {
			p.parts = append(p.parts, layOut(field.Type, present+1, lists, leafTypes))
		}
	default:
		*leafTypes = append(*leafTypes, t)
	}
	p.endLeaf = len(*leafTypes)
	return p
}

// shredder takes nested values apart into those of their leaves, with their levels.
type shredder struct{ leaves []leveled }

// shred returns the rows of each of a column's leaves. They are valid until the next call.
func (s *shredder) shred(p *shreddedPart, writers []*leafWriter, v *vector.Vector) []leveled {
	for len(s.leaves) < len(writers) {
		s.leaves = append(s.leaves, leveled{values: new(vector.Vector)})
	}
	for i, writer := range writers {
		leaf := &s.leaves[i]
		leaf.repetitions, leaf.definitions = leaf.repetitions[:0], leaf.definitions[:0]
		leaf.values.Type = writer.valueType
		leaf.values.Reset(0)
	}

	for i := range v.Words {
		s.add(p, v.Datum(i), 0)
	}
	return s.leaves[:len(writers)]
}

// putLevels records in each of a part's leaves how far its path is defined.
func (s *shredder) putLevels(p *shreddedPart, repetition, definition byte) {
	for i := p.firstLeaf; i < p.endLeaf; i++ {
		leaf := &s.leaves[i]
		leaf.repetitions = append(leaf.repetitions, repetition)
		leaf.definitions = append(leaf.definitions, definition)
	}
}

func (s *shredder) add(p *shreddedPart, d types.Datum, repetition byte) {
	switch {
	case d.Null:
		s.putLevels(p, repetition, p.present-1)
	case p.parts == nil:
		s.putLevels(p, repetition, p.present)
		values := s.leaves[p.firstLeaf].values
		values.SetDatum(values.Extend(1), d)
	case len(d.Bytes) == 0:
		s.putLevels(p, repetition, p.present)
	default:
		s.addParts(p, d.Bytes, repetition)
	}
}

// addParts adds the fields of a struct, the elements of a list or the entries of a map.
func (s *shredder) addParts(p *shreddedPart, rest []byte, repetition byte) {
	for len(rest) > 0 {
		if p.Kind == types.Map {
			rest = rest[1:] // the marker of an entry, which is never NULL
		}
		for i := range p.parts {
			var d types.Datum
			d, rest = p.parts[i].ReadElement(rest)
			s.add(&p.parts[i], d, repetition)
		}
		repetition = p.repeated
	}
}
