package cell

import (
	"slices"
	"strings"

	"mrsql/internal/vector"
)

// Padding is the capacity beyond its length that a vector's Data needs for the kernels, which read
// whole words. Without it cells are still converted, slowly.
const Padding = 64

// A kernel converts those of the given rows that have its usual form, and appends the others to
// left, which may be rows[:0]. What it takes, the general parser takes too, with the same value.
// The first kernel of a spelling is given all rows.
type kernel func(words, spans []int64, data []byte, rows, left []int32) []int32

// Convert makes dst the values of cells, a TEXT vector of at most vector.BatchRows rows in which
// those that are NULL are empty. It appends to misfits the rows that do not fit, and makes them NULL.
// The spelling is not of TEXT, where only the format knows which cells are bare, and so may be NULL.
func (p *Parser) Convert(dst, cells *vector.Vector, misfits []int32) []int32 {
	spans, data := cells.Words, cells.Data
	dst.Reset(len(spans))
	rows := vector.All(len(spans))
	if cap(data)-len(data) >= Padding {
		p.left = vector.Resize(p.left, len(spans))
		for i, k := range p.kernels {
			if rows = k(dst.Words, spans, data[:len(data)+Padding], rows, p.left[:0]); i == 0 && len(rows) > 0 {
				rows = takeEmpty(dst, spans, rows)
			}
		}
	}
	for _, row := range rows {
		i := int(row)
		cell := cells.Bytes(i)
		if len(cell) == 0 || p.IsNull(cell) {
			dst.SetNull(i)
		} else if x, ok := p.parse(trim(cell)); ok {
			dst.SetInt128(i, x)
		} else {
			dst.SetNull(i)
			misfits = append(misfits, row)
		}
	}
	return misfits
}

// takeEmpty makes the empty cells among rows NULL, and returns the others, in place.
func takeEmpty(dst *vector.Vector, spans []int64, rows []int32) []int32 {
	left, words, nulls := rows[:0], dst.Words, dst.Nulls
	for _, row := range rows {
		if vector.SpanLength(spans[row]) > 0 {
			left = append(left, row)
			continue
		}
		if nulls == nil {
			nulls = dst.MakeNulls()
		}
		words[row], nulls[row] = 0, true
	}
	return left
}

// chooseKernels returns the kernels for a spelling, those for the narrowest forms first.
func chooseKernels(s *Spelling) []kernel {
	for _, marker := range s.Nulls {
		// A kernel would take -999 for a value.
		if strings.ContainsAny(marker, "0123456789") {
			return nil
		}
	}
	switch s.Type.Kind {
	case vector.Int, vector.Decimal, vector.Double:
		return numberKernels(s)
	case vector.Date, vector.Timestamp:
		return momentKernels(s)
	case vector.Bool:
		if !slices.ContainsFunc(s.Nulls, isBoolWord) {
			return []kernel{convertBools}
		}
	}
	return nil
}

func isBoolWord(marker string) bool {
	return strings.EqualFold(marker, "true") || strings.EqualFold(marker, "false")
}

func convertBools(words, spans []int64, data []byte, rows, left []int32) []int32 {
	const lower, yes, no = 0x2020202020, 't' | 'r'<<8 | 'u'<<16 | 'e'<<24, 'f' | 'a'<<8 | 'l'<<16 | 's'<<24 | 'e'<<32
	for _, row := range rows {
		n := vector.SpanLength(spans[row])
		word := (load(data, vector.SpanOffset(spans[row])) | lower) & (1<<(8*uint(n)) - 1)
		words[row] = vector.BoolWord(word == yes)
		if uint(n-4) > 1 || words[row]|vector.BoolWord(word == no) == 0 {
			left = append(left, row)
		}
	}
	return left
}
