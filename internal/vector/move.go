package vector

import (
	"slices"
	"unsafe"

	"mrsql/internal/types"
	"mrsql/internal/wordloop"
)

// Gather makes v the given rows of src, borrowing src's Data. v and src are different vectors.
func (v *Vector) Gather(src *Vector, rows []int32) {
	v.Reset(len(rows))
	mustHave(wordloop.Gather(v.Words, src.Words, rows))
	if src.High != nil {
		gather(v.Widen(), src.High, rows)
	}
	if src.Nulls != nil {
		gather(v.MakeNulls(), src.Nulls, rows)
	}
	if src.Type.HasSpans() {
		v.Borrow(src.Data)
	}
	if src.Dictionary != nil {
		mustHave(wordloop.GatherCodes(v.MakeCodes(src.Dictionary), src.Codes, rows))
	}
}

func mustHave(allRows bool) {
	if !allRows {
		panic("a selection names a row that its vector lacks")
	}
}

func gather[T any](dst, src []T, rows []int32) {
	dst = dst[:len(rows)]
	for i, row := range rows {
		dst[i] = src[row]
	}
}

// CopyRow copies row from of src to row to of v, with its bytes.
func (v *Vector) CopyRow(to int, src *Vector, from int) {
	v.DropCodes()
	if v.Nulls != nil {
		v.Nulls[to] = false
	}
	switch {
	case src.IsNull(from):
		v.SetNull(to)
	case src.Type.HasSpans():
		v.SetBytes(to, src.Bytes(from))
	case src.High != nil || v.High != nil:
		v.Widen()[to] = src.Int128(from).Hi
		v.Words[to] = src.Words[from]
	default:
		v.Words[to] = src.Words[from]
	}
}

// Append adds the given rows of src to v, with their bytes.
func (v *Vector) Append(src *Vector, rows []int32) {
	first := v.Extend(len(rows))
	added := v.Words[first:]
	mustHave(wordloop.Gather(added, src.Words, rows))
	if src.High != nil || v.High != nil {
		high := v.Widen()[first:]
		for i, row := range rows {
			high[i] = src.Int128(int(row)).Hi
		}
	}
	if src.Nulls != nil {
		gather(v.MakeNulls()[first:], src.Nulls, rows)
	}
	if src.Type.HasSpans() {
		v.own()
		v.Data = appendSpans(v.Data, added, src.Data)
	}
}

// appendSpans copies the bytes that spans point to from src to dst, and points them there.
func appendSpans(dst []byte, spans []int64, src []byte) []byte {
	total := wordloop.SumHighHalves(spans)
	at := len(dst)
	if at+total > cap(dst) {
		dst = slices.Grow(dst, max(total+ShortText, at))
	}
	dst = dst[:at+total]
	for i, span := range spans {
		offset, length := SpanOffset(span), SpanLength(span)
		spans[i] = Span(at, length) & -types.BoolWord(length > 0)
		CopyOver(dst[at:], src[offset:offset+length])
		at += length
	}
	return dst
}

// ShortText is the most bytes that CopyOver moves without looking at their number.
const ShortText = 32

// CopyOver copies src to the start of dst, and may spoil the rest of dst's first ShortText bytes of capacity.
// Texts differ in length, so the branches within an exact copy cannot be predicted.
func CopyOver(dst, src []byte) {
	if len(src) > ShortText || min(cap(src), cap(dst)) < ShortText {
		copy(dst[:len(src)], src)
		return
	}
	to := (*[2][ShortText / 2]byte)(unsafe.Pointer(unsafe.SliceData(dst)))
	from := (*[2][ShortText / 2]byte)(unsafe.Pointer(unsafe.SliceData(src)))
	to[0] = from[0]
	to[1] = from[1]
}

// Slice makes v a copy of rows from to to of src, borrowing src's Data.
func (v *Vector) Slice(src *Vector, from, to int) {
	v.Reset(to - from)
	copy(v.Words, src.Words[from:to])
	if src.High != nil {
		copy(v.Widen(), src.High[from:to])
	}
	if src.Nulls != nil {
		copy(v.MakeNulls(), src.Nulls[from:to])
	}
	if src.Type.HasSpans() {
		v.Borrow(src.Data)
	}
	if src.Dictionary != nil {
		copy(v.MakeCodes(src.Dictionary), src.Codes[from:to])
	}
}
