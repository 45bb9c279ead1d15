package answer

import (
	"bytes"
	"io"

	"github.com/zeebo/xxh3"
)

// A Digest sums up a result in constant memory. It has no tolerance, so it
// suits results whose numbers are exact or copied from the input.
type Digest struct {
	Width, Rows int
	Content     uint64 // of the rows, in any order
	Order       uint64 // of the sort column's values, in their order
}

// digest reads a result that is sorted by the given column, counted from 1; 0
// stands for any order.
func digest(csv io.Reader, sortedBy int) (d Digest, err error) {
	var row []byte
	d.Width, err = scan(csv, func(fields [][]byte) {
		row = row[:0]
		for i, field := range fields {
			field = trimFraction(field)
			row = append(append(row, field...), 0xff)
			if i+1 == sortedBy {
				d.Order = xxh3.HashSeed(field, d.Order)
			}
		}
		d.Content += xxh3.Hash(row)
		d.Rows++
	})
	return d, err
}

// trimFraction spells 17.00 and 17.0 as 17, and leaves other text alone.
func trimFraction(field []byte) []byte {
	if !bytes.HasSuffix(field, []byte{'0'}) {
		return field
	}
	points := 0
	for _, c := range field {
		if c == '.' {
			points++
		} else if c != '-' && (c < '0' || c > '9') {
			return field
		}
	}
	if points != 1 {
		return field
	}
	return bytes.TrimSuffix(bytes.TrimRight(field, "0"), []byte{'.'})
}
