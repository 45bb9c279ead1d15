package delta

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"unicode/utf8"

	"mrsql/internal/fault"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// narrowBits has the types that are narrower than the SQL types that hold their values.
var narrowBits = map[string]int{"byte": 8, "short": 16, "integer": 32, "float": 32}

var errNull = errors.New("it is NOT NULL, and a row has NULL in it")

// Check fails if a batch of whole rows has a value that its column's Delta type does not allow. It is safe for concurrent use.
func (l *Layout) Check(b *vector.Batch) error {
	for i, field := range l.Schema.Fields {
		column, partitions := b.Columns[i], slices.Contains(l.Keys, i)
		if !partitions && !field.Type.isNarrowed() && (field.Nullable || column.Nulls == nil) {
			continue
		}
		for row := range b.Len {
			value := column.Datum(row)
			err := field.Type.fits(column.Type, value, field.Nullable)
			if err == nil && partitions && !value.Null {
				err = namesPartition(column.Type, value)
			}
			if err != nil {
				return fault.New(fault.Data, "cannot write column %q of the Delta table '%s': %w", field.Name, l.Folder, err)
			}
		}
	}
	return nil
}

// isNarrowed reports whether t, at any depth, allows less than its SQL type does.
func (t *Type) isNarrowed() bool {
	if t == nil {
		return false
	}
	hasNarrowField := slices.ContainsFunc(t.Fields, func(f Field) bool { return !f.Nullable || f.Type.isNarrowed() })
	refusesNull := t.Element != nil && !t.ContainsNull
	return narrowBits[t.Name] != 0 || hasNarrowField || refusesNull || t.Key.isNarrowed() || t.Element.isNarrowed()
}

func (t *Type) fits(held types.Type, d types.Datum, nullable bool) error {
	switch {
	case d.Null && nullable:
		return nil
	case d.Null:
		return errNull
	case held.IsNested():
		return t.partsFit(held, d.Bytes)
	case held.Kind == types.Double && t.Name == "float":
		if math.IsInf(float64(float32(d.Float())), 0) && !math.IsInf(d.Float(), 0) {
			return fmt.Errorf("%g is out of the range of the type float", d.Float())
		}
	case held.Kind == types.Int && t.Name != "long":
		if limit := int64(1) << (narrowBits[t.Name] - 1); d.Word < -limit || d.Word >= limit {
			return fmt.Errorf("%d is out of the range of the type %s", d.Word, t.Name)
		}
	}
	return nil
}

func (t *Type) partsFit(held types.Type, value []byte) error {
	if held.Kind == types.List {
		for element := range held.Elements(value) {
			if err := t.Element.fits(held.Element(), element, t.ContainsNull); err != nil {
				return fmt.Errorf("in an element, %w", err)
			}
		}
	}
	if held.Kind == types.Map {
		keyType, valueType := held.KeyAndValue()
		for key, entry := range held.Entries(value) {
			if err := cmp.Or(t.Key.fits(keyType, key, false), t.Element.fits(valueType, entry, t.ContainsNull)); err != nil {
				return fmt.Errorf("in an entry, %w", err)
			}
		}
	}
	for i, field := range held.Fields() {
		var part types.Datum
		part, value = field.Type.ReadElement(value)
		if err := t.Fields[i].Type.fits(field.Type, part, t.Fields[i].Nullable); err != nil {
			return fmt.Errorf("in the field %q, %w", field.Name, err)
		}
	}
	return nil
}

// The days of the years 1 to 9999, which are those that all readers parse.
var firstDay, lastDay = types.DaysFromCivil(1, 1, 1), types.DaysFromCivil(9999, 12, 31)

// isUsualDay reports false for a date or a timestamp outside those years.
func isUsualDay(t types.Type, word int64) bool {
	if t.Kind == types.Timestamp {
		word, _ = types.SplitTimestamp(word)
	}
	return t.Kind != types.Date && t.Kind != types.Timestamp || firstDay <= word && word <= lastDay
}

// namesPartition fails for a value that would come back from the log as another.
func namesPartition(t types.Type, d types.Datum) error {
	switch {
	case t.Kind == types.Text && len(d.Bytes) == 0:
		return errors.New("an empty string in a partition column would be read as NULL; if that will do, write nullif(column, '')")
	case t.Kind == types.Text && !utf8.Valid(d.Bytes):
		return errors.New("a partition's value must be valid UTF-8")
	case !isUsualDay(t, d.Word):
		return fmt.Errorf("a partition's value must be in the years 1 to 9999, which %s is not", t.AppendText(nil, d))
	}
	return nil
}
