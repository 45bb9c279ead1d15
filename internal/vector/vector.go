package vector

import (
	"math"
	"slices"
	"unsafe"

	"mrsql/internal/types"
)

// MaxData is the most bytes that the spans of one vector can address.
const MaxData = math.MaxUint32

// MaxText is the most text that a function may make in one vector, well below MaxData.
const MaxText = 1 << 30

// Vector is one column of some rows. Its buffers are reused from one Reset to the next.
type Vector struct {
	Type types.Type
	// Words has one word for each row. A NULL row's word, and its High, is 0.
	Words []int64
	// High is the second word of each row. An interval always has it. A decimal has it only if
	// Type.IsWide, and even then may lack it when every row fits in its first word.
	High []int64
	// Data is what spans point into. Append to it freely after Reset; to point into another's
	// bytes, call Borrow and never assign.
	Data []byte
	// Nulls is nil, or tells for each row whether it is NULL.
	Nulls []bool
	// Dictionary is nil, or has the value of every row that is not NULL. Words are valid all the same.
	// Gather and Slice keep it, and every method that changes a row drops it.
	Dictionary *Dictionary
	// Codes is each row's entry in Dictionary, and 0 for a NULL row. It means nothing without a Dictionary.
	Codes []int32

	// textCut is how far below MaxText the limit on text lies.
	textCut   int
	borrowed  bool
	spareData []byte
	spareHigh []int64
	spareNull []bool
}

// New returns a vector of no rows.
func New(t types.Type) *Vector {
	v := &Vector{Type: t}
	v.Reset(0)
	return v
}

// Span packs an offset and a length in Vector.Data into a word.
func Span(offset, length int) int64 { return int64(length)<<32 | int64(offset) }

// SpanOffset returns where a span starts.
func SpanOffset(span int64) int { return int(uint32(span)) }

// SpanLength returns how many bytes a span has.
func SpanLength(span int64) int { return int(uint64(span) >> 32) }

// Len returns the number of rows.
func (v *Vector) Len() int { return len(v.Words) }

// Reset gives v n rows, none NULL, whose words the caller must all set.
func (v *Vector) Reset(n int) {
	v.Words = Resize(v.Words, n)
	v.DropCodes()
	if v.borrowed {
		v.Data, v.borrowed = v.spareData, false
	}
	v.Data = v.Data[:0]
	if v.Nulls != nil {
		v.spareNull, v.Nulls = v.Nulls, nil
	}
	v.dropHigh()
	if v.Type.Kind == types.Interval {
		v.High = Resize(v.spareHigh, n)
	}
}

func (v *Vector) dropHigh() {
	if v.High != nil {
		v.spareHigh, v.High = v.High, nil
	}
}

// Resize returns a slice of n elements of any content, in s's array if it fits. It is never nil.
func Resize[T any](s []T, n int) []T {
	if s == nil || n > cap(s) {
		return make([]T, n, max(n, min(2*cap(s), BatchRows)))
	}
	return s[:n]
}

// Borrow makes the spans point into data, which v will not write to.
func (v *Vector) Borrow(data []byte) {
	if !v.borrowed {
		v.spareData, v.borrowed = v.Data, true
	}
	v.Data = data
}

// own makes Data safe to append to, copying what the spans point to if it is borrowed.
func (v *Vector) own() {
	if v.borrowed {
		v.Data, v.borrowed = append(v.spareData[:0], v.Data...), false
		v.DropCodes()
	}
}

// Floats returns the words of a DOUBLE vector as numbers, in the same memory.
func (v *Vector) Floats() []float64 {
	return unsafe.Slice((*float64)(unsafe.Pointer(unsafe.SliceData(v.Words))), len(v.Words))
}

// Bytes returns row i of a vector of spans, in place.
func (v *Vector) Bytes(i int) []byte {
	span := v.Words[i]
	offset := SpanOffset(span)
	return v.Data[offset : offset+SpanLength(span)]
}

// Text returns row i as a string that shares v's memory, so it must not outlive the batch.
func (v *Vector) Text(i int) string {
	b := v.Bytes(i)
	return unsafe.String(unsafe.SliceData(b), len(b))
}

// SetBytes copies b into row i.
func (v *Vector) SetBytes(i int, b []byte) {
	v.own()
	v.Words[i] = Span(len(v.Data), len(b))
	v.Data = append(v.Data, b...)
}

// SetText copies s into row i.
func (v *Vector) SetText(i int, s string) { v.SetBytes(i, unsafe.Slice(unsafe.StringData(s), len(s))) }

// IsNull reports whether row i is NULL.
func (v *Vector) IsNull(i int) bool { return v.Nulls != nil && v.Nulls[i] }

// MakeNulls returns Nulls, first making it, all false, if it is nil.
func (v *Vector) MakeNulls() []bool {
	v.DropCodes()
	if v.Nulls == nil {
		v.Nulls = Resize(v.spareNull, len(v.Words))
		clear(v.Nulls)
	}
	return v.Nulls
}

// SetNull makes row i NULL.
func (v *Vector) SetNull(i int) {
	v.MakeNulls()[i] = true
	v.Words[i] = 0
	if v.High != nil {
		v.High[i] = 0
	}
}

// ResetNull gives v n rows, all NULL.
func (v *Vector) ResetNull(n int) {
	v.Reset(n)
	clear(v.Words)
	clear(v.High)
	nulls := v.MakeNulls()
	for i := range nulls {
		nulls[i] = true
	}
}

// Widen returns High, first making it from the signs of the words if it is nil.
func (v *Vector) Widen() []int64 {
	if v.High == nil {
		v.High = Resize(v.spareHigh, len(v.Words))
		for i, word := range v.Words {
			v.High[i] = word >> 63
		}
	}
	return v.High
}

// Narrow drops the High of a decimal vector if no row needs it.
func (v *Vector) Narrow() {
	if v.Type.Kind != types.Decimal {
		return
	}
	for i, high := range v.High {
		if high != v.Words[i]>>63 {
			return
		}
	}
	v.dropHigh()
}

// Int128 returns row i of a decimal or integer vector.
func (v *Vector) Int128(i int) types.Int128 {
	if v.High == nil {
		return types.Int128From(v.Words[i])
	}
	return types.Int128{Hi: v.High[i], Lo: uint64(v.Words[i])}
}

// SetInt128 sets row i of a decimal vector, widening it if x needs that. Once it has, rows must
// not be set through Words alone.
func (v *Vector) SetInt128(i int, x types.Int128) {
	v.DropCodes()
	v.Words[i] = int64(x.Lo)
	if v.High != nil || !x.IsInt64() {
		v.Widen()[i] = x.Hi
	}
}

// Interval returns row i of an interval vector.
func (v *Vector) Interval(i int) types.Period { return types.PeriodOf(v.Words[i], v.High[i]) }

// SetInterval sets row i of an interval vector.
func (v *Vector) SetInterval(i int, p types.Period) {
	v.DropCodes()
	v.Words[i], v.High[i] = p.Micros, p.High()
}

// Extend adds n rows that are zero and not NULL, and returns the number of the first.
func (v *Vector) Extend(n int) int {
	v.DropCodes()
	first := len(v.Words)
	v.Words = extend(v.Words, n)
	if v.High != nil {
		v.High = extend(v.High, n)
	}
	if v.Nulls != nil {
		v.Nulls = extend(v.Nulls, n)
	}
	return first
}

func extend[T any](s []T, n int) []T {
	if len(s)+n > cap(s) {
		s = slices.Grow(s, max(n, len(s))) // doubling copies less than append's 1.25
	}
	s = s[:len(s)+n]
	clear(s[len(s)-n:])
	return s
}

// Truncate keeps the first n rows.
func (v *Vector) Truncate(n int) {
	v.DropCodes()
	v.Words = v.Words[:n]
	if v.High != nil {
		v.High = v.High[:n]
	}
	if v.Nulls != nil {
		v.Nulls = v.Nulls[:n]
	}
}

// Size returns the bytes that v's own buffers take.
func (v *Vector) Size() int {
	size := 8*(cap(v.Words)+cap(v.High)) + cap(v.Nulls) + 4*cap(v.Codes)
	if !v.borrowed {
		size += cap(v.Data)
	}
	return size
}

// UsedSize returns the part of Size that the present rows need.
func (v *Vector) UsedSize() int {
	size := 8*(len(v.Words)+len(v.High)) + len(v.Nulls)
	if !v.borrowed {
		size += len(v.Data)
	}
	return size
}

// TextLimit returns how long a function may make Data.
func (v *Vector) TextLimit() int { return MaxText - v.textCut }

// LimitText sets TextLimit, to at most MaxText.
func (v *Vector) LimitText(bytes int) { v.textCut = MaxText - bytes }
