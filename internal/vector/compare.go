package vector

import (
	"bytes"
	"cmp"

	"mrsql/internal/types"
)

// Compare orders row i of a and row j of b, which have one type and are not NULL.
func Compare(a *Vector, i int, b *Vector, j int) int {
	var order int
	switch a.Type.Ordering() {
	case types.ByWord:
		order = cmp.Compare(a.Words[i], b.Words[j])
	case types.ByInt128:
		order = a.Int128(i).Cmp(b.Int128(j))
	case types.ByDouble:
		order = cmp.Compare(types.OrderedDouble(a.Words[i]), types.OrderedDouble(b.Words[j]))
	case types.ByLength:
		order = a.Interval(i).Length().Cmp(b.Interval(j).Length())
	case types.ByBytes:
		order = bytes.Compare(a.Bytes(i), b.Bytes(j))
	case types.ByCanonicalKey:
		order = compareCanonical(a, i, b, j)
	}
	return order
}

// compareCanonical also takes NULL rows, as the other orderings do, though a NULL has no bytes to decode.
func compareCanonical(a *Vector, i int, b *Vector, j int) int {
	if a.IsNull(i) || b.IsNull(j) {
		return cmp.Compare(types.BoolWord(a.IsNull(i)), types.BoolWord(b.IsNull(j)))
	}
	return a.Type.Compare(a.Datum(i), b.Datum(j))
}

// Same reports whether row i of a is not distinct from row j of b: equal, or both NULL.
func Same(a *Vector, i int, b *Vector, j int) bool {
	return a.IsNull(i) == b.IsNull(j) && Compare(a, i, b, j) == 0
}

// MarkDistinct sets distinct[k] where row aRows[k] of a is distinct from row bRows[k] of b, and
// reports whether it found any.
func MarkDistinct(distinct []bool, a *Vector, aRows []int32, b *Vector, bRows []int32) (found bool) {
	distinct, bRows = distinct[:len(aRows)], bRows[:len(aRows)]
	if a.Nulls != nil || b.Nulls != nil {
		for k, i := range aRows {
			if a.IsNull(int(i)) != b.IsNull(int(bRows[k])) {
				distinct[k], found = true, true
			}
		}
	}

	var differ bool
	switch a.Type.Ordering() {
	case types.ByWord:
		differ = markDistinctWords(distinct, a, aRows, b, bRows)
	case types.ByBytes:
		differ = markDistinctSpans(distinct, a, aRows, b, bRows)
	case types.ByInt128, types.ByDouble, types.ByLength, types.ByCanonicalKey:
		differ = markDistinctValues(distinct, a, aRows, b, bRows)
	}
	return found || differ
}

func markDistinctWords(distinct []bool, a *Vector, aRows []int32, b *Vector, bRows []int32) (found bool) {
	distinct, bRows = distinct[:len(aRows)], bRows[:len(aRows)]
	aWords, bWords := a.Words, b.Words
	for k, i := range aRows {
		if aWords[i] != bWords[bRows[k]] {
			distinct[k], found = true, true
		}
	}
	return found
}

func markDistinctValues(distinct []bool, a *Vector, aRows []int32, b *Vector, bRows []int32) (found bool) {
	for k, i := range aRows {
		if Compare(a, int(i), b, int(bRows[k])) != 0 {
			distinct[k], found = true, true
		}
	}
	return found
}

// leadingBytes[n] keeps the first n bytes of two loaded words.
var leadingBytes = func() (masks [17][2]uint64) {
	for n := range masks {
		masks[n] = [2]uint64{lowBytes[min(n, 8)], lowBytes[max(n-8, 0)]}
	}
	return masks
}()

func markDistinctSpans(distinct []bool, a *Vector, aRows []int32, b *Vector, bRows []int32) (found bool) {
	aWords, bWords, aData, bData := a.Words, b.Words, a.Data[:cap(a.Data)], b.Data[:cap(b.Data)]
	for k, i := range aRows {
		x, y := aWords[i], bWords[bRows[k]]
		xAt, yAt, length := SpanOffset(x), SpanOffset(y), SpanLength(x)
		switch {
		case length != SpanLength(y):
		case length <= 16 && xAt+16 <= len(aData) && yAt+16 <= len(bData):
			masks := &leadingBytes[length]
			if (load(aData, xAt)^load(bData, yAt))&masks[0]|(load(aData, xAt+8)^load(bData, yAt+8))&masks[1] == 0 {
				continue
			}
		case string(aData[xAt:xAt+length]) == string(bData[yAt:yAt+length]):
			continue
		}
		distinct[k], found = true, true
	}
	return found
}
