package cell

import (
	"bytes"
	"unicode"

	"mrsql/internal/fault"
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
	if p.formatted != nil {
		if cell, spelled := p.formatted.spell(v.Value(i), like); spelled {
			return append(dst, cell...)
		}
	}
	if p.pattern != nil && v.Type.Kind == types.Date {
		return followCapitals(p.pattern.Append(dst, v.Words[i]*types.MicrosPerDay), len(dst), like)
	}
	if p.pattern != nil && p.spelling.Days && v.Type.Kind == types.Timestamp {
		return followCapitals(p.pattern.Append(dst, v.Words[i]), len(dst), like)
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
		if p.spelling.Days && v.Words[i]%types.MicrosPerDay == 0 {
			return dst[:from+min(len(cell), dateSize)]
		}
		return p.followZone(dst, like)
	case types.Null, types.Int, types.Time, types.Interval, types.Text, types.List,
		types.Struct, types.Map, types.JSON, types.Blob:
	}
	return dst
}

// AvoidThousands gives a number of three decimals a fourth, since a column of only such as 2,250 may also be read as thousands.
func AvoidThousands(number []byte) []byte {
	const groupDigits = 3
	mark := bytes.IndexAny(number, ".,")
	if mark < 0 || len(number[mark+1:]) != groupDigits || bytes.ContainsAny(number, "eE") {
		return number
	}
	return append(number, '0')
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

// followCapitals turns Feb into FEB in the date that starts at an offset.
func followCapitals(dst []byte, from int, like []byte) []byte {
	if bytes.ContainsFunc(like, unicode.IsUpper) && !bytes.ContainsFunc(like, unicode.IsLower) {
		return append(dst[:from], bytes.ToUpper(dst[from:])...)
	}
	return dst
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

// CheckConstant fails unless row i of v is NULL, or the value that a column has in all of a file without being stored in it.
func CheckConstant(file, column string, constant types.Value, v *vector.Vector, i int) error {
	if v.IsNull(i) {
		return nil
	}
	own := vector.New(constant.Type)
	own.AppendValue(constant)
	given := v.AppendText(nil, i)
	if !own.IsNull(0) && bytes.Equal(given, own.AppendText(nil, 0)) {
		return nil
	}
	return fault.New(fault.Data, "column %q is not stored in %s, so a row there cannot have %s in it", column, file, Show(given))
}
