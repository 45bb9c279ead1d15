package arrow

import (
	"errors"
	"slices"
	"strings"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"

	"mrsql/internal/memory"
	"mrsql/internal/types"
)

// values returns a row of an array. Its bytes are valid until the next call.
type values func(row int) (types.Datum, error)

// decoder says what the arrays of an Arrow type mean.
type decoder struct {
	// Type has the UTC mark on timestamps with a zone.
	Type types.Type
	// present gives the rows of an array that its bitmap does not make NULL.
	present func(arrow.Array) values
}

var errOutside = errors.New("an offset or an index points outside its array")

// valuesOf returns the rows of an array.
func (d decoder) valuesOf(a arrow.Array) values {
	present, length, hasNulls := d.present(a), a.Len(), a.NullN() != 0
	return func(row int) (types.Datum, error) {
		switch {
		case row < 0 || row >= length:
			return types.Datum{}, errOutside
		case hasNulls && a.IsNull(row):
			return types.Datum{Null: true}, nil
		}
		return present(row)
	}
}

// valueReader makes the decoders of one column.
type valueReader struct {
	memory *memory.Account
	// refused is the error for a part of the column that has no type here, or nil.
	refused error
	// lostFraction is set once digits below a microsecond were dropped.
	lostFraction bool
}

// decoderOf returns the decoder of a type. Where wanted has a struct too, the struct takes its fields, by name.
func (v *valueReader) decoderOf(t arrow.DataType, o outline, wanted types.Type) decoder {
	wanted = wanted.Opened()
	switch t := t.(type) {
	case *arrow.DictionaryType:
		return dictionaryOf(v.decoderOf(t.ValueType, o, wanted))
	case *arrow.RunEndEncodedType:
		return runsOf(v.decoderOf(t.Encoded(), o.children[1], wanted))
	case *arrow.MapType:
		return v.mapOf(t, o.children[0], wanted)
	case arrow.ListLikeType:
		element := v.decoderOf(t.Elem(), o.children[0], wanted.Element())
		return v.listOf(types.ListOf(element.Type), element)
	case *arrow.StructType:
		return v.structOf(t, o, wanted)
	default:
		return v.leafOf(t, o)
	}
}

// refuse returns the decoder of a type that fails only the queries that read its column.
func (v *valueReader) refuse(name string) decoder {
	v.refused = refusal("Arrow's type " + name + " is not supported")
	return nullsOf(types.Text.Type())
}

func nullsOf(t types.Type) decoder {
	null := func(int) (types.Datum, error) { return types.Datum{Null: true}, nil }
	return decoder{t, func(arrow.Array) values { return null }}
}

func dictionaryOf(entry decoder) decoder {
	return decoder{entry.Type, func(a arrow.Array) values {
		indexes := a.(*array.Dictionary)
		entries := entry.valuesOf(indexes.Dictionary())
		return func(row int) (types.Datum, error) { return entries(indexes.GetValueIndex(row)) }
	}}
}

func runsOf(run decoder) decoder {
	return decoder{run.Type, func(a arrow.Array) values {
		ends := a.(*array.RunEndEncoded)
		runs := run.valuesOf(ends.Values())
		return func(row int) (types.Datum, error) { return runs(ends.GetPhysicalIndex(row)) }
	}}
}

// appendPart appends a row of a child array to the bytes of a nested value.
func (v *valueReader) appendPart(nested []byte, t types.Type, parts values, row int) ([]byte, error) {
	part, err := parts(row)
	if err != nil {
		return nil, err
	}
	nested = t.AppendElement(nested, part)
	return nested, v.memory.CheckValue("a value", int64(len(nested)))
}

func (v *valueReader) listOf(t types.Type, element decoder) decoder {
	return decoder{t, func(a arrow.Array) values {
		lists := a.(array.ListLike)
		elements := element.valuesOf(lists.ListValues())
		var list []byte
		return func(row int) (_ types.Datum, err error) {
			start, end := lists.ValueOffsets(row)
			if start > end {
				return types.Datum{}, errOutside
			}
			list = list[:0]
			for i := start; i < end && err == nil; i++ {
				list, err = v.appendPart(list, element.Type, elements, int(i))
			}
			return types.Datum{Bytes: list}, err
		}
	}}
}

func (v *valueReader) mapOf(t *arrow.MapType, entry outline, wanted types.Type) decoder {
	var wantedKey, wantedValue types.Type
	if wanted.Kind == types.Map {
		wantedKey, wantedValue = wanted.KeyAndValue()
	}
	key := v.decoderOf(t.KeyType(), entry.children[0], wantedKey)
	value := v.decoderOf(t.ItemType(), entry.children[1], wantedValue)

	mapType := types.MapOf(key.Type, value.Type)
	return v.listOf(mapType, v.joined(mapType.Element(), []member{{key, 0}, {value, 1}}))
}

// member is a field of a struct, and the number of its array among the struct's. That is -1 if the file lacks it.
type member struct {
	decoder
	child int
}

func (v *valueReader) structOf(t *arrow.StructType, o outline, wanted types.Type) decoder {
	stored := t.Fields()
	if len(stored) == 0 {
		return nullsOf(types.Null.Type())
	}
	fields, children := matchFields(stored, wanted)
	members := make([]member, len(fields))
	for i, child := range children {
		members[i] = member{nullsOf(fields[i].Type), child}
		if child >= 0 {
			members[i].decoder = v.decoderOf(stored[child].Type, o.children[child], fields[i].Type)
		}
		fields[i].Type = members[i].Type
	}
	return v.joined(types.StructOf(fields), members)
}

// matchFields returns the fields that a struct is to have, and which of the stored ones each is, or -1.
// Letter case counts only between fields that differ in it alone.
func matchFields(stored []arrow.Field, wanted types.Type) (fields []types.Field, children []int) {
	if wanted.Kind != types.Struct || wanted.IsRow() {
		for i, field := range stored {
			fields, children = append(fields, types.Field{Name: field.Name}), append(children, i)
		}
		return fields, children
	}

	fields = slices.Clone(wanted.Fields())
	children = slices.Repeat([]int{-1}, len(fields))
	claimed := make([]bool, len(stored))
	for _, matches := range []func(a, b string) bool{func(a, b string) bool { return a == b }, strings.EqualFold} {
		for i, field := range fields {
			for child := 0; child < len(stored) && children[i] < 0; child++ {
				if !claimed[child] && matches(stored[child].Name, field.Name) {
					children[i], claimed[child] = child, true
				}
			}
		}
	}
	return fields, children
}

// joined returns the decoder of structs that are made of some members.
func (v *valueReader) joined(t types.Type, members []member) decoder {
	return decoder{t, func(a arrow.Array) values {
		fields := make([]values, len(members))
		for i, m := range members {
			if m.child < 0 {
				fields[i] = m.present(nil)
			} else {
				fields[i] = m.valuesOf(a.(*array.Struct).Field(m.child))
			}
		}

		var value []byte
		return func(row int) (_ types.Datum, err error) {
			value = value[:0]
			for i := 0; i < len(fields) && err == nil; i++ {
				value, err = v.appendPart(value, members[i].Type, fields[i], row)
			}
			return types.Datum{Bytes: value}, err
		}
	}}
}
