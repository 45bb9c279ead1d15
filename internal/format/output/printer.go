package output

import (
	"math"
	"slices"

	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// printer spells the rows of a batch.
type printer struct {
	layout  *layout
	columns []column
	// spelled is for rows on their way to another encoding, and scratch for a cellSpeller.
	spelled, scratch []byte
}

// column is a vector with all that was decided about spelling it.
type column struct {
	*vector.Vector
	before     string
	how        method
	appendCell cellSpeller
}

// method is the quickest way to spell the cells of a vector.
type method uint8

const (
	byLayout method = iota
	asScaled
	asDouble
	asDate
	asPrinted
	asIs        // for texts that are known to need no quotes or escapes, or byLayout, for one that is empty
	asCleanText // or byLayout, for a text that is not clean
)

func (l *layout) methodFor(v *vector.Vector) method {
	switch kind := v.Type.Kind; {
	case kind == types.Text && l.isAllClean(v):
		return asIs
	case kind == types.Text && l.special != nil:
		return asCleanText
	case !l.plain(v.Type):
		return byLayout
	case kind == types.Int || kind == types.Decimal && v.High == nil:
		return asScaled
	case kind == types.Double:
		return asDouble
	case kind == types.Date:
		return asDate
	default:
		return asPrinted
	}
}

// isAllClean tests short texts together, where they lie together.
func (l *layout) isAllClean(v *vector.Vector) bool {
	return l.special != nil && l.mark == "" && len(v.Data) <= vector.ShortText*v.Len() && l.special.isAbsentFrom(v.Data)
}

func (p *printer) begin(l *layout, b *vector.Batch) {
	p.layout, p.columns = l, p.columns[:0]
	for c, v := range b.Columns {
		v = l.typed(c, v)
		spelled := column{Vector: v, before: l.before[c], how: l.methodFor(v), appendCell: l.appendCell}
		if override := l.overrides[c]; override != nil {
			spelled.how, spelled.appendCell = byLayout, override
		}
		p.columns = append(p.columns, spelled)
	}
}

// end lets go of the batch, which a printer outlives.
func (p *printer) end() { clear(p.columns) }

// appendRows appends some columns of the rows from one up to another. The methods come round in the same order
// in each row, so the processor predicts them.
func (p *printer) appendRows(dst []byte, columns []column, from, to int) []byte {
	for row := from; row < to; row++ {
		for i := range columns {
			c := &columns[i]
			dst = appendShort(dst, c.before)
			if c.IsNull(row) {
				dst = appendShort(dst, p.layout.null)
				continue
			}
			switch c.how {
			case asScaled:
				dst = types.AppendScaled(dst, c.Words[row], int(c.Type.Scale))
			case asDouble:
				dst = types.AppendDouble(dst, math.Float64frombits(uint64(c.Words[row])))
			case asDate:
				dst = types.AppendDate(dst, c.Words[row])
			case asPrinted:
				dst = c.AppendText(dst, row)
			case asIs:
				if text := c.Bytes(row); len(text) > 0 {
					at := len(dst)
					dst = slices.Grow(dst, len(text))[:at+len(text)]
					vector.CopyOver(dst[at:], text)
				} else {
					dst = c.appendCell(dst, c.Vector, row, &p.scratch)
				}
			case asCleanText:
				marked, isClean := p.layout.special.appendClean(appendShort(dst, p.layout.mark), c.Bytes(row))
				if isClean {
					dst = appendShort(marked, p.layout.mark)
				} else {
					dst = c.appendCell(marked[:len(dst)], c.Vector, row, &p.scratch)
				}
			case byLayout:
				dst = c.appendCell(dst, c.Vector, row, &p.scratch)
			}
		}
		dst = appendShort(dst, p.layout.rowEnd)
	}
	return dst
}

// appendShort spares the call that copies, for strings that are mostly one byte or none.
func appendShort(dst []byte, s string) []byte {
	switch len(s) {
	case 0:
		return dst
	case 1:
		return append(dst, s[0])
	}
	return append(dst, s...)
}
