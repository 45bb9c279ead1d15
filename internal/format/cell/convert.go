package cell

import (
	"slices"
	"strings"

	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// Padding is the capacity beyond its length that a vector's Data needs for the kernels, which read
// whole words. Without it cells are still converted, slowly.
const Padding = 64

// A kernel converts those of the given rows that have its usual form, and appends the others to
// left, which may be rows[:0]. What it takes, the general parser takes too, with the same value.
type kernel func(words, spans []int64, data []byte, rows, left []int32) []int32

// kernels are those of a spelling.
type kernels struct {
	// simd kernels must be given all rows. Each takes more forms than the one before it, more slowly.
	simd []kernel
	// scalar, if not nil, takes what they leave.
	scalar kernel
}

// Convert makes dst the values of cells, a TEXT vector of at most vector.BatchRows rows in which
// those that are NULL are empty. It appends to misfits the rows that do not fit, and makes them NULL.
// The spelling is not one of text, where only the format knows which cells are bare, and so may be NULL.
func (p *Parser) Convert(dst, cells *vector.Vector, misfits []int32) []int32 {
	if p.decoder != nil {
		return p.decodeAll(dst, cells, misfits)
	}
	if p.formatted != nil {
		return p.convertFormatted(dst, cells, misfits)
	}

	spans, data := cells.Words, cells.Data
	dst.Reset(len(spans))
	rows := vector.All(len(spans))
	if p.scalar != nil && cap(data)-len(data) >= Padding {
		rows = p.runKernels(dst, spans, data[:len(data)+Padding])
	}
	return p.convertRows(dst, cells, rows, misfits)
}

// convertRows converts some rows, one at a time.
func (p *Parser) convertRows(dst, cells *vector.Vector, rows, misfits []int32) []int32 {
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

// runKernels returns the rows that are left. A SIMD kernel that leaves many gives way to the next for good.
func (p *Parser) runKernels(dst *vector.Vector, spans []int64, data []byte) []int32 {
	const manyOf = 32
	all := vector.All(len(spans))
	p.left = vector.Resize(p.left, len(spans))
	if len(p.simd) == 0 {
		return p.scalar(dst.Words, spans, data, all, p.left[:0])
	}
	for {
		rows := p.takeNulls(dst, spans, data, p.simd[0](dst.Words, spans, data, all, p.left[:0]))
		if len(p.simd) == 1 || len(rows) < 4+len(spans)/manyOf {
			return p.scalar(dst.Words, spans, data, rows, rows[:0])
		}
		p.simd = p.simd[1:]
	}
}

// takeNulls sets the NULLs among rows, and returns the others, in place.
func (p *Parser) takeNulls(dst *vector.Vector, spans []int64, data []byte, rows []int32) []int32 {
	left, words, nulls := rows[:0], dst.Words, dst.Nulls
	for _, row := range rows {
		at, n := vector.SpanOffset(spans[row]), vector.SpanLength(spans[row])
		if n > 0 && (data[at]-'0' <= 9 || !p.IsNull(data[at:at+n])) {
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

// Forget undoes what p has learnt from its cells about the fastest way to convert them.
func (p *Parser) Forget() { p.kernels = chooseKernels(&p.spelling) }

func chooseKernels(s *Spelling) kernels {
	for _, marker := range s.Nulls {
		// A kernel would take -999 for a value.
		if strings.ContainsAny(marker, "0123456789") {
			return kernels{}
		}
	}
	switch s.Type.Kind {
	case types.Int, types.Decimal, types.Double:
		return numberKernels(s)
	case types.Date, types.Timestamp:
		return momentKernels(s)
	case types.Bool:
		if !slices.ContainsFunc(s.Nulls, isBoolWord) {
			return kernels{scalar: convertBools}
		}
	case types.Null, types.Time, types.Interval, types.Text, types.List, types.Struct, types.Map, types.JSON, types.Blob:
	}
	return kernels{}
}

func isBoolWord(marker string) bool {
	return strings.EqualFold(marker, "true") || strings.EqualFold(marker, "false")
}

func convertBools(words, spans []int64, data []byte, rows, left []int32) []int32 {
	const lower, yes, no = 0x2020202020, 't' | 'r'<<8 | 'u'<<16 | 'e'<<24, 'f' | 'a'<<8 | 'l'<<16 | 's'<<24 | 'e'<<32
	for _, row := range rows {
		n := vector.SpanLength(spans[row])
		word := (load(data, vector.SpanOffset(spans[row])) | lower) & (1<<(8*uint(n)) - 1)
		words[row] = types.BoolWord(word == yes)
		if uint(n-4) > 1 || words[row]|types.BoolWord(word == no) == 0 {
			left = append(left, row)
		}
	}
	return left
}
