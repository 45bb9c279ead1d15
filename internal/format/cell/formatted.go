package cell

import (
	"bytes"
	"slices"

	"mrsql/internal/fault"
	"mrsql/internal/format/style"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// formatted reads the cells of a spelling that has a Style.
type formatted struct {
	style  style.Style
	parser *style.Parser
	// plain reads a value that a declared type must round or cut. It is nil for a guess, which must change no value.
	plain *Parser
}

func newFormatted(s *Spelling) (*formatted, error) {
	written, known := style.FromString(s.Style)
	if !known {
		return nil, fault.New(fault.Query, "%q is no style of numbers, dates or times", s.Style)
	}
	f := &formatted{style: written, parser: style.NewParser(written, s.Type)}
	if s.Guessed {
		return f, nil
	}
	var err error
	f.plain, err = NewParser(Spelling{Type: s.Type})
	return f, err
}

// convertFormatted is Convert for a spelling that has a Style.
func (p *Parser) convertFormatted(dst, cells *vector.Vector, misfits []int32) []int32 {
	if p.spelling.SameScale || slices.ContainsFunc(p.spelling.Nulls, p.isFormattedValue) {
		dst.Reset(cells.Len())
		return p.convertRows(dst, cells, vector.All(cells.Len()), misfits)
	}
	p.left = p.formatted.parser.Convert(dst, cells, p.left[:0])
	for _, row := range p.left {
		dst.Nulls[row] = false
	}
	return p.convertRows(dst, cells, p.left, misfits)
}

func (p *Parser) isFormattedValue(text string) bool {
	_, ok := p.formatted.parser.Parse([]byte(text))
	return ok
}

func (p *Parser) parseFormatted(cell []byte) (types.Int128, bool) {
	f := p.formatted
	if p.spelling.SameScale && decimalsOf(cell) != int(p.spelling.Type.Scale) {
		return types.Int128{}, false
	}
	d, ok := f.parser.Parse(cell)
	if ok || f.plain == nil {
		return types.Int128{Lo: uint64(d.Word), Hi: d.High}, ok
	}

	value, ok := f.style.Value(string(cell))
	if !ok {
		return types.Int128{}, false
	}
	return f.plain.parse([]byte(value.String()))
}

func decimalsOf(number []byte) int {
	_, fraction, _ := bytes.Cut(number, []byte("."))
	return len(fraction)
}
