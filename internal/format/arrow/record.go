package arrow

import (
	"math"
	"slices"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/bitutil"
	"github.com/apache/arrow/go/v17/arrow/decimal128"
	"github.com/apache/arrow/go/v17/arrow/memory"

	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// Schema returns the Arrow form of fields, all of them nullable.
func Schema(fields []types.Field) *arrow.Schema {
	converted := make([]arrow.Field, len(fields))
	for i, field := range fields {
		converted[i] = arrow.Field{Name: field.Name, Type: dataType(field.Type), Nullable: true}
	}
	return arrow.NewSchema(converted, nil)
}

func dataType(t types.Type) arrow.DataType {
	switch t.Kind {
	case types.Bool:
		return arrow.FixedWidthTypes.Boolean
	case types.Int:
		return arrow.PrimitiveTypes.Int64
	case types.Decimal:
		return &arrow.Decimal128Type{Precision: int32(t.Precision), Scale: int32(t.Scale)}
	case types.Double:
		return arrow.PrimitiveTypes.Float64
	case types.Date:
		return arrow.FixedWidthTypes.Date32
	case types.Time:
		return arrow.FixedWidthTypes.Time64us
	case types.Timestamp:
		return &arrow.TimestampType{Unit: arrow.Microsecond}
	case types.Interval:
		return arrow.FixedWidthTypes.MonthDayNanoInterval
	case types.Text:
		return arrow.BinaryTypes.String
	case types.List:
		return arrow.ListOf(dataType(t.Element()))
	case types.Null:
		return arrow.Null
	default:
		panic("no Arrow type for " + t.String())
	}
}

// Record copies b into a record of the given Schema. Its memory is the collector's, so releasing
// it is optional.
func Record(schema *arrow.Schema, b *vector.Batch) arrow.Record {
	columns := make([]arrow.Array, len(b.Columns))
	for i, v := range b.Columns {
		columns[i] = array.MakeFromData(arrayData(schema.Field(i).Type, v))
	}
	return array.NewRecord(schema, columns, int64(b.Len))
}

func arrayData(t arrow.DataType, v *vector.Vector) arrow.ArrayData {
	n := v.Len()
	if t.ID() == arrow.NULL {
		return array.NewData(t, n, []*memory.Buffer{nil}, nil, n, 0)
	}
	valid, nulls := validity(v)
	buffers := []*memory.Buffer{valid}
	var children []arrow.ArrayData
	switch v.Type.Kind {
	case types.Text:
		offsets, data := texts(v)
		buffers = append(buffers, buffer(offsets), memory.NewBufferBytes(data))
	case types.List:
		offsets, elements := lists(v)
		buffers = append(buffers, buffer(offsets))
		children = append(children, arrayData(dataType(elements.Type), elements))
	case types.Null, types.Bool, types.Int, types.Decimal, types.Double, types.Date, types.Time, types.Timestamp, types.Interval:
		buffers = append(buffers, fixedWidth(v))
	default:
		panic("no Arrow array for " + v.Type.String())
	}
	return array.NewData(t, n, buffers, children, nulls, 0)
}

func validity(v *vector.Vector) (valid *memory.Buffer, nulls int) {
	if v.Nulls == nil {
		return nil, 0
	}
	valid = bitmap(v.Nulls, false)
	return valid, v.Len() - bitutil.CountSetBits(valid.Bytes(), 0, v.Len())
}

// bitmap sets the bit of each value that equals set.
func bitmap[T comparable](values []T, set T) *memory.Buffer {
	bits := make([]byte, bitutil.BytesForBits(int64(len(values))))
	for i, value := range values {
		if value == set {
			bitutil.SetBit(bits, i)
		}
	}
	return memory.NewBufferBytes(bits)
}

func fixedWidth(v *vector.Vector) *memory.Buffer {
	switch v.Type.Kind {
	case types.Bool:
		return bitmap(v.Words, 1)
	case types.Date:
		return converted(v, func(i int) int32 { return int32(v.Words[i]) })
	case types.Decimal:
		return converted(v, func(i int) decimal128.Num { return decimal128.New(v.Int128(i).Hi, uint64(v.Words[i])) })
	case types.Interval:
		return converted(v, func(i int) arrow.MonthDayNanoInterval { return interval(v.Interval(i)) })
	case types.Int, types.Double, types.Time, types.Timestamp:
		return buffer(slices.Clone(v.Words))
	case types.Null, types.Text, types.List:
	}
	panic("no fixed width in Arrow for " + v.Type.String())
}

func converted[T arrow.FixedWidthType](v *vector.Vector, row func(int) T) *memory.Buffer {
	values := make([]T, v.Len())
	for i := range values {
		values[i] = row(i)
	}
	return buffer(values)
}

func buffer[T arrow.FixedWidthType](values []T) *memory.Buffer {
	return memory.NewBufferBytes(arrow.GetBytes(values))
}

// interval counts in days the hours that are too many for nanoseconds.
func interval(p types.Period) arrow.MonthDayNanoInterval {
	const nanosPerMicro = 1000
	if most := int64(math.MaxInt64 / nanosPerMicro); p.Micros > most || p.Micros < -most {
		p.Days += int32(p.Micros / types.MicrosPerDay)
		p.Micros %= types.MicrosPerDay
	}
	return arrow.MonthDayNanoInterval{Months: p.Months, Days: p.Days, Nanoseconds: p.Micros * nanosPerMicro}
}

func texts(v *vector.Vector) (offsets []int32, data []byte) {
	offsets = make([]int32, v.Len()+1)
	for i, span := range v.Words {
		offsets[i+1] = offsets[i] + int32(vector.SpanLength(span))
	}
	data = make([]byte, 0, offsets[v.Len()])
	for i := range v.Words {
		data = append(data, v.Bytes(i)...)
	}
	return offsets, data
}

func lists(v *vector.Vector) (offsets []int32, elements *vector.Vector) {
	offsets = make([]int32, v.Len()+1)
	elements = vector.New(v.Type.Element())
	for i := range v.Words {
		elements.AppendElements(v.Bytes(i))
		offsets[i+1] = int32(elements.Len())
	}
	return offsets, elements
}
