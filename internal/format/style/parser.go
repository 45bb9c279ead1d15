package style

import (
	"math"

	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// Parser reads the cells of one style as values of one type. It is safe for concurrent use.
type Parser struct {
	style     Style
	valueType types.Type
	// layout is nil for numbers.
	layout  *layout
	numbers numberScanner
	// A number with at most wordWhole digits before its mark and wordScale after it is a value of one word.
	wordWhole, wordScale int
}

// NewParser returns the parser of a style, for the type of its Finding. Times and timestamps may also
// be read as Nanoseconds. A cell whose value the type does not hold does not fit.
func NewParser(s Style, valueType types.Type) *Parser {
	p := &Parser{style: s, valueType: valueType, layout: layoutOf(s.Form), numbers: newNumberScanner(s)}
	p.wordScale = int(valueType.Scale) - p.numbers.shift
	p.wordWhole = min(p.precision(), types.WordDigits) - p.wordScale
	if valueType.Kind == types.Double {
		p.wordScale = -1
	}
	return p
}

func (p *Parser) precision() int {
	if p.valueType.Kind == types.Decimal {
		return int(p.valueType.Precision)
	}
	return types.WordDigits
}

// Parse returns the value of a cell. Spaces around it do not count.
func (p *Parser) Parse(cell []byte) (types.Datum, bool) {
	x, ok := p.parse(cell, nil)
	if p.valueType.Kind != types.Decimal {
		x.Hi = 0
	}
	return types.Datum{Word: int64(x.Lo), High: x.Hi}, ok
}

// Convert makes dst, which has the parser's type, the values of a TEXT vector. Blank cells are NULL.
// It appends to misfits the rows that do not fit, and makes them NULL too.
func (p *Parser) Convert(dst, cells *vector.Vector, misfits []int32) []int32 {
	rows := cells.Len()
	dst.Reset(rows)
	// Shapes give one word, and are not asked whether a row is NULL: its span is empty.
	var learner *shapes
	if p.layout == nil && p.wordScale >= 0 && !p.valueType.IsWide() {
		learner = new(shapes)
	}
	for i := 0; i < rows; i++ {
		if learner != nil {
			i += learner.convert(dst.Words[i:], cells.Words[i:], cells.Data)
		}
		if i == rows {
			break
		}

		cell := cells.Bytes(i)
		x, ok := p.parse(cell, learner)
		if ok {
			dst.SetInt128(i, x)
			continue
		}
		dst.SetNull(i)
		if len(trim(cell)) > 0 {
			misfits = append(misfits, int32(i))
		}
	}
	return misfits
}

// parse reads any cell. learner, if not nil, is taught the shape of a number.
func (p *Parser) parse(cell []byte, learner *shapes) (types.Int128, bool) {
	if p.layout != nil {
		return p.parseMoment(trim(cell))
	}

	var n numeral
	if !p.numbers.scan(cell, &n) || n.hasSide() && (p.style.Minus == "" || p.style.Minus[0] != n.sign) {
		return types.Int128{}, false
	}
	if n.whole > p.wordWhole || n.scale > p.wordScale || p.wordScale > types.WordDigits || n.hasExponent() {
		return p.parseLongNumber(cell, &n)
	}

	factor := types.Pow10[p.wordScale-n.scale]
	if n.isNegative() {
		factor = -factor
	}
	isBareZero := p.style.Unit != "" && !n.hasUnit // No other number of its shape fits.
	if learner != nil && hasShape(cell) && !isBareZero {
		learner.learn(cell, &n, factor)
	}
	return types.Int128From(n.digits * factor), true
}

func (p *Parser) parseLongNumber(cell []byte, n *numeral) (types.Int128, bool) {
	if p.valueType.Kind == types.Double {
		f, ok := p.numbers.double(cell, n)
		return types.Int128From(int64(math.Float64bits(f))), ok
	}
	x, ok := p.numbers.exact(cell, n, int(p.valueType.Scale))
	return x, ok && x.Fits(p.precision())
}

func (p *Parser) parseMoment(cell []byte) (types.Int128, bool) {
	if len(cell) == 0 {
		return types.Int128{}, false
	}
	m, ok := p.layout.scan(cell)
	if !ok || m.zoned != p.style.Zoned || m.unclearZone || m.hasNanos() && !p.style.Nanos {
		return types.Int128{}, false
	}

	if p.valueType.Kind == types.Date {
		return types.Int128From(m.days()), !m.hasClock
	}
	if p.valueType == Nanoseconds {
		return types.Mul64(m.micros(), nanosPerMicro).Add(types.Int128From(m.nanos % nanosPerMicro)), true
	}
	return types.Int128From(m.micros()), true
}
