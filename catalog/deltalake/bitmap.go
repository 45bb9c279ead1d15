package deltalake

import (
	"slices"

	"mrsql/internal/format/parquet"
)

// Bitmap is some rows of a file, as a bit for each up to the last.
type Bitmap []byte

// BitmapSize returns the length of a Bitmap that can hold the rows below end.
func BitmapSize(end int64) int64 { return (end + 7) / 8 }

// Add puts a row in the set.
func (b Bitmap) Add(row int64) { b[row/8] |= 1 << (row % 8) }

func (b Bitmap) has(row int64) bool { return row/8 < int64(len(b)) && b[row/8]&(1<<(row%8)) != 0 }

// with returns the rows that are in b or in a set, which may be nil.
func (b Bitmap) with(set parquet.RowSet) parquet.RowSet {
	if b == nil {
		return set
	}
	return union{b, set}
}

type union struct {
	bitmap Bitmap
	set    parquet.RowSet
}

func (u union) AppendOthers(dst []int32, first int64, n int) []int32 {
	start := len(dst)
	if u.set == nil {
		for i := range int32(n) {
			dst = append(dst, i)
		}
	} else {
		dst = u.set.AppendOthers(dst, first, n)
	}
	others := slices.DeleteFunc(dst[start:], func(i int32) bool { return u.bitmap.has(first + int64(i)) })
	return dst[:start+len(others)]
}
