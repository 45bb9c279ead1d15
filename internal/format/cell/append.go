package cell

import (
	"bytes"

	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// Holds reports whether a cell that is not NULL reads as row i of v, which is of p's type and not NULL.
func (p *Parser) Holds(cell []byte, v *vector.Vector, i int) bool {
	if p.spelling.IsText() {
		return bytes.Equal(cell, v.Bytes(i))
	}
	if p.decoder != nil {
		value, bad := p.decoder.appendCell(nil, trim(cell))
		return bad == nil && bytes.Equal(value, v.Bytes(i))
	}
	x, ok := p.parse(trim(cell))
	return ok && x == v.Int128(i)
}

// Append spells row i of v, which is of p's type and not NULL. Where the spelling leaves a choice,
// it follows like, another cell of the column. A pattern may drop part of a value; Holds tells.
func (p *Parser) Append(dst []byte, v *vector.Vector, i int, like []byte) []byte {
	if p.pattern != nil && v.Type.Kind == types.Date {
		return p.pattern.Append(dst, v.Words[i]*types.MicrosPerDay)
	}
	if p.pattern != nil && (v.Type.Kind == types.Time || v.Type.Kind == types.Timestamp) {
		return p.pattern.Append(dst, v.Words[i])
	}
	if v.Type.IsNested() {
		return v.AppendJSON(dst, i)
	}
	if v.Type.Kind == types.Blob {
		return types.AppendBlob(dst, v.Bytes(i))
	}
	from := len(dst)
	dst = v.AppendText(dst, i)
	cell, like := dst[from:], trim(like)
	switch v.Type.Kind {
	case types.Decimal, types.Double:
		if point := bytes.IndexByte(cell, '.'); point >= 0 {
			cell[point] = p.spelling.point()
		}
	case types.Bool:
		followCase(cell, like)
	case types.Date:
		followMarks(cell, like)
	case types.Timestamp:
		followMarks(cell, like)
		return p.followZone(dst, like)
	case types.Null, types.Int, types.Time, types.Interval, types.Text, types.List,
		types.Struct, types.Map, types.JSON, types.Blob:
	}
	return dst
}

// followCase turns true into True or TRUE.
func followCase(cell, like []byte) {
	if len(like) < len("true") {
		return
	}
	for i := range cell {
		if like[min(i, 1)]-'A' < 26 {
			cell[i] &^= 0x20
		}
	}
}

// followMarks turns 2024-01-31 into 2024/01/31, and puts T before the time.
func followMarks(cell, like []byte) {
	if len(cell) < dateSize || cell[4] != '-' || len(like) < len("2024/1/1") {
		return
	}
	if like[4] == '/' {
		cell[4], cell[7] = '/', '/'
	}
	if len(cell) > dateSize && len(like) > dateSize && like[dateSize] == 'T' {
		cell[dateSize] = 'T'
	}
}

// followZone says that a timestamp is in UTC, where its column has zones.
func (p *Parser) followZone(dst, like []byte) []byte {
	_, zone, ok := p.Moment(like)
	switch {
	case ok && bytes.HasSuffix(like, []byte("Z")):
		return append(dst, 'Z')
	case ok && zone == Zoned, p.spelling.Zones == Zoned:
		return append(dst, "+00:00"...)
	}
	return dst
}
