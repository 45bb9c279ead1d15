package arrow

import (
	"math"
	"unsafe"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/bitutil"
	"github.com/apache/arrow/go/v17/arrow/decimal128"
	"github.com/apache/arrow/go/v17/arrow/memory"

	"mrsql/internal/format"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// Record returns b in the given Schema, and shares its numbers, so b must not change afterwards. Its memory is the
// collector's, so releasing it is optional.
func Record(schema *arrow.Schema, b *vector.Batch) arrow.Record {
	return new(recorder).record(schema, b)
}

// recorder turns batches into records, whose buffers it uses again for the next.
type recorder struct {
	// block is cut into buffers, of which the present record has asked for so many bytes.
	block []byte
	used  int
}

// record returns b in the given Schema. It is valid until b changes or the next call, and need not be released.
func (r *recorder) record(schema *arrow.Schema, b *vector.Batch) arrow.Record {
	if r.used > len(r.block) {
		r.block = make([]byte, r.used+r.used/4)
	}
	r.used = 0

	columns := make([]arrow.Array, len(b.Columns))
	for i, v := range b.Columns {
		columns[i] = array.MakeFromData(r.arrayData(schema.Field(i).Type, v))
	}
	return array.NewRecord(schema, columns, int64(b.Len))
}

// allocate returns n zeroed bytes, aligned for any value.
func (r *recorder) allocate(n int) []byte {
	start := r.used
	r.used += bitutil.CeilByte(n)
	if r.used > len(r.block) {
		return make([]byte, n, bitutil.CeilByte(n))
	}
	piece := r.block[start : start+n : start+n]
	clear(piece)
	return piece
}

func allocate[T arrow.FixedWidthType](r *recorder, n int) []T {
	var value T
	return arrow.GetData[T](r.allocate(n * int(unsafe.Sizeof(value))))
}

func (r *recorder) arrayData(t arrow.DataType, v *vector.Vector) arrow.ArrayData {
	n := v.Len()
	if t.ID() == arrow.NULL {
		return array.NewData(t, n, []*memory.Buffer{nil}, nil, n, 0)
	}
	if v.Type.Kind == types.Null { // the keys of empty maps
		return array.NewBuilder(memory.DefaultAllocator, t).NewArray().Data()
	}
	var parts []arrow.Field
	if nested, is := t.(arrow.NestedType); is {
		parts = nested.Fields()
	}

	valid, nulls := r.validity(v)
	buffers := []*memory.Buffer{valid}
	var children []arrow.ArrayData
	switch v.Type.Kind {
	case types.Text, types.Blob, types.JSON:
		offsets, data := r.texts(v)
		buffers = append(buffers, buffer(offsets), memory.NewBufferBytes(data))
	case types.Struct:
		for i, field := range fields(v) {
			children = append(children, r.arrayData(parts[i].Type, field))
		}
	case types.List, types.Map:
		offsets, elements := lists(v)
		buffers = append(buffers, buffer(offsets))
		children = append(children, r.arrayData(parts[0].Type, elements))
	case types.Null, types.Bool, types.Int, types.Decimal, types.Double, types.Date, types.Time, types.Timestamp, types.Interval:
		buffers = append(buffers, r.fixedWidth(v))
	default:
		panic("no Arrow array for " + v.Type.String())
	}
	return array.NewData(t, n, buffers, children, nulls, 0)
}

func (r *recorder) validity(v *vector.Vector) (valid *memory.Buffer, nulls int) {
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

func (r *recorder) fixedWidth(v *vector.Vector) *memory.Buffer {
	switch v.Type.Kind {
	case types.Bool:
		return bitmap(v.Words, 1)
	case types.Date:
		return converted(r, v, func(i int) int32 { return int32(v.Words[i]) })
	case types.Decimal:
		return converted(r, v, func(i int) decimal128.Num { return decimal128.New(v.Int128(i).Hi, uint64(v.Words[i])) })
	case types.Interval:
		return converted(r, v, func(i int) arrow.MonthDayNanoInterval { return interval(v.Interval(i)) })
	case types.Int, types.Double, types.Time, types.Timestamp:
		return buffer(v.Words)
	case types.Null, types.Text, types.List, types.Struct, types.Map, types.JSON, types.Blob:
	}
	panic("no fixed width in Arrow for " + v.Type.String())
}

func converted[T arrow.FixedWidthType](r *recorder, v *vector.Vector, row func(int) T) *memory.Buffer {
	values := allocate[T](r, v.Len())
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
	if most := int64(math.MaxInt64 / nanosPerMicro); p.Micros > most || p.Micros < -most {
		p.Days += int32(p.Micros / types.MicrosPerDay)
		p.Micros %= types.MicrosPerDay
	}
	return arrow.MonthDayNanoInterval{Months: p.Months, Days: p.Days, Nanoseconds: p.Micros * nanosPerMicro}
}

func (r *recorder) texts(v *vector.Vector) (offsets []int32, data []byte) {
	size := 0
	for _, span := range v.Words {
		size += vector.SpanLength(span)
	}

	offsets = allocate[int32](r, v.Len()+1)
	data = r.allocate(size)[:0]
	for i := range v.Words {
		text := v.Bytes(i)
		if v.Type.Kind == types.JSON && !v.IsNull(i) {
			text = format.ValidJSON(text)
		}
		data = append(data, text...)
		offsets[i+1] = int32(len(data))
	}
	return offsets, data
}

// fields takes structs apart. Where a struct is NULL, so are its fields.
func fields(v *vector.Vector) []*vector.Vector {
	columns := vector.NewBatch(types.Of(v.Type.Fields())).Columns
	for i := range v.Words {
		rest := v.Bytes(i)
		for _, column := range columns {
			row := column.Extend(1)
			if v.IsNull(i) {
				column.SetNull(row)
			} else {
				rest = column.ReadElement(row, rest)
			}
		}
	}
	return columns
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
