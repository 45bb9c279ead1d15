package parquet

import (
	"encoding/binary"
	"fmt"
	"math"

	pq "github.com/parquet-go/parquet-go"

	"mrsql/internal/format"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// shreddedPart is a column, or a part of its type, with the levels that nodeOf gives it.
type shreddedPart struct {
	types.Type
	// present is the definition level of a value that is not NULL.
	present int
	// repeated is the repetition level of a list's or map's later elements.
	repeated int
	parts    []shreddedPart
	// The part's leaves are those from firstLeaf up to endLeaf.
	firstLeaf, endLeaf int
}

// shredder takes values apart into those of the file's leaves, with their levels.
type shredder struct {
	columns   []shreddedPart
	leafTypes []types.Type
	// leaves holds the values of the column that was shredded last, from its first leaf on.
	leaves    [][]pq.Value
	firstLeaf int
	fixed     []byte
}

func newShredder(fields []types.Field) *shredder {
	s := &shredder{}
	for _, field := range fields {
		s.columns = append(s.columns, s.layOut(field.Type, 1, 0))
	}
	return s
}

// layOut numbers the leaves of a part that lies within so many lists and maps.
func (s *shredder) layOut(t types.Type, present, lists int) shreddedPart {
	p := shreddedPart{Type: t, present: present, repeated: lists + 1, firstLeaf: len(s.leafTypes)}
	switch {
	case t.Kind == types.List:
		p.parts = []shreddedPart{s.layOut(t.Element(), present+2, lists+1)}
	case t.Kind == types.Map:
		key, value := t.KeyAndValue()
		keys := s.layOut(key, present+1, lists+1) // a key is required, and so adds no level
		p.parts = []shreddedPart{keys, s.layOut(value, present+2, lists+1)}
	case t.IsNested():
		for _, field := range t.Fields() {
			p.parts = append(p.parts, s.layOut(field.Type, present+1, lists))
		}
	default:
		s.leafTypes = append(s.leafTypes, t)
	}
	p.endLeaf = len(s.leafTypes)
	return p
}

// shred returns the values of each of a column's leaves. They are valid until the next call.
func (s *shredder) shred(column int, v *vector.Vector, width Width) ([][]pq.Value, error) {
	p := &s.columns[column]
	for len(s.leaves) < p.endLeaf-p.firstLeaf {
		s.leaves = append(s.leaves, nil)
	}
	leaves := s.leaves[:p.endLeaf-p.firstLeaf]
	for i := range leaves {
		leaves[i] = leaves[i][:0]
	}
	s.firstLeaf = p.firstLeaf
	s.fixed = s.fixed[:0]

	for i := range v.Words {
		if width != 0 && !v.IsNull(i) {
			s.put(p.firstLeaf, narrowValue(v, i), 0, p.present)
		} else if err := s.add(p, v.Datum(i), 0); err != nil {
			return nil, err
		}
	}
	return leaves, nil
}

func (s *shredder) put(leaf int, value pq.Value, repetition, definition int) {
	values := &s.leaves[leaf-s.firstLeaf]
	*values = append(*values, value.Level(repetition, definition, leaf))
}

// putNothing records in each of a part's leaves that its path is defined only so far.
func (s *shredder) putNothing(p *shreddedPart, repetition, definition int) {
	for leaf := p.firstLeaf; leaf < p.endLeaf; leaf++ {
		s.put(leaf, pq.Value{}, repetition, definition)
	}
}

func (s *shredder) add(p *shreddedPart, d types.Datum, repetition int) error {
	switch {
	case d.Null:
		s.putNothing(p, repetition, p.present-1)
	case p.parts == nil:
		value, err := s.value(p.Type, d)
		s.put(p.firstLeaf, value, repetition, p.present)
		return err
	case len(d.Bytes) == 0:
		s.putNothing(p, repetition, p.present)
	default:
		return s.addParts(p, d.Bytes, repetition)
	}
	return nil
}

// addParts adds the fields of a struct, the elements of a list or the entries of a map.
func (s *shredder) addParts(p *shreddedPart, rest []byte, repetition int) error {
	for len(rest) > 0 {
		if p.Kind == types.Map {
			rest = rest[1:] // the marker of an entry, which is never NULL
		}
		for i := range p.parts {
			var d types.Datum
			d, rest = p.parts[i].ReadElement(rest)
			if err := s.add(&p.parts[i], d, repetition); err != nil {
				return err
			}
		}
		repetition = p.repeated
	}
	return nil
}

// value returns d, which is not NULL, in the physical type that nodeOf chose.
func (s *shredder) value(t types.Type, d types.Datum) (pq.Value, error) {
	switch t.Kind {
	case types.Text, types.Blob:
		return pq.ByteArrayValue(d.Bytes), nil
	case types.JSON:
		return pq.ByteArrayValue(format.ValidJSON(d.Bytes)), nil
	case types.Bool:
		return pq.BooleanValue(d.Word != 0), nil
	case types.Double:
		return pq.DoubleValue(d.Float()), nil
	case types.Null, types.Int, types.Time, types.Timestamp:
		return pq.Int64Value(d.Word), nil
	case types.Date, types.Decimal:
		if isNarrow(t) {
			return pq.Int32Value(int32(d.Word)), nil
		}
		if t.IsWide() {
			return s.wideDecimal(d.Int128()), nil
		}
		return pq.Int64Value(d.Word), nil
	case types.Interval:
		return s.interval(d.Interval())
	case types.List, types.Struct, types.Map:
	}
	panic("no Parquet leaf for " + t.String())
}

func (s *shredder) wideDecimal(x types.Int128) pq.Value {
	start := len(s.fixed)
	s.fixed = binary.BigEndian.AppendUint64(s.fixed, uint64(x.Hi))
	s.fixed = binary.BigEndian.AppendUint64(s.fixed, x.Lo)
	return pq.FixedLenByteArrayValue(s.fixed[start:])
}

func (s *shredder) interval(p types.Period) (pq.Value, error) {
	millis := p.Micros / 1000
	negative := p.Months < 0 || p.Days < 0 || p.Micros < 0
	if negative || p.Micros%1000 != 0 || millis > math.MaxUint32 {
		const rule = "an interval in Parquet is not negative and has whole milliseconds, at most 49 days of them"
		return pq.Value{}, fmt.Errorf("%s, so it cannot be %s; cast it to TEXT", rule, types.IntervalValue(p))
	}

	start := len(s.fixed)
	for _, part := range [...]uint32{uint32(p.Months), uint32(p.Days), uint32(millis)} {
		s.fixed = binary.LittleEndian.AppendUint32(s.fixed, part)
	}
	return pq.FixedLenByteArrayValue(s.fixed[start:]), nil
}
