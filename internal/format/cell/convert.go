package cell

import "mrsql/internal/vector"

// Padding is the capacity beyond its length that a vector's Data needs for the kernels, which read
// whole words. Without it cells are still converted, slowly.
const Padding = 64

// A kernel converts the cells of the usual form, from the first on, and returns how many it did
// before it met another. What it takes, the general parser takes too, with the same value.
type kernel func(words, spans []int64, data []byte) int

// Convert makes dst the values of cells, a TEXT vector whose NULL rows are empty. It appends to
// misfits the rows that do not fit, and makes those NULL. The spelling is not of TEXT, where only
// the format knows which cells are bare, and so may be NULL.
func (p *Parser) Convert(dst, cells *vector.Vector, misfits []int32) []int32 {
	spans, data := cells.Words, cells.Data
	dst.Reset(len(spans))
	fast := p.kernel
	if cap(data)-len(data) < Padding {
		fast = nil
	}
	var wide []int32
	for i := 0; i < len(spans); i++ {
		if fast != nil {
			if i += fast(dst.Words[i:], spans[i:], data); i == len(spans) {
				break
			}
		}
		cell := cells.Bytes(i)
		if len(cell) == 0 || p.IsNull(cell) {
			dst.SetNull(i)
			continue
		}
		x, ok := p.parse(trim(cell))
		if dst.Words[i] = int64(x.Lo); !ok {
			dst.SetNull(i)
			misfits = append(misfits, int32(i))
		} else if !x.IsInt64() {
			wide = append(wide, int32(i))
		}
	}
	// Kernels set only the first word, so the vector is widened after they have run.
	for _, i := range wide {
		x, _ := p.parse(trim(cells.Bytes(int(i))))
		dst.SetInt128(int(i), x)
	}
	return misfits
}

func (p *Parser) chooseKernel() kernel { return nil }
