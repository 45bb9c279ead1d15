package cell

import (
	"bytes"
	"math"

	"mrsql/internal/fault"
	"mrsql/internal/format/datetime"
	"mrsql/internal/format/number"
	"mrsql/internal/types"
)

// Parser reads the cells of one spelling. It is not safe for concurrent use.
type Parser struct {
	spelling Spelling
	pattern  *datetime.Pattern
	kernels
	// decoder is set for a nested type, and for BLOB.
	decoder *decoder
	// formatted is set for a spelling that has a Style.
	formatted *formatted
	// left holds the rows that the kernels have left so far.
	left []int32
	room [64]byte
}

// NewParser returns the parser of a spelling.
func NewParser(s Spelling) (*Parser, error) {
	if s.Type.Kind == types.Interval {
		return nil, fault.New(fault.Query, "a column of a text file cannot be read as %s; read it as TEXT and cast it", s.Type)
	}
	p := &Parser{spelling: s}
	if s.Type.HasSpans() && !s.IsText() {
		var err error
		p.decoder, err = newDecoder(s)
		return p, err
	}
	if s.Style != "" {
		var err error
		p.formatted, err = newFormatted(&s)
		return p, err
	}
	if s.Pattern != "" {
		var err error
		p.pattern, err = datetime.Compile(s.Pattern)
		if err != nil {
			return nil, err
		}
	}
	p.kernels = chooseKernels(&s)
	return p, nil
}

// Spelling returns what p was made for. The caller does not change it.
func (p *Parser) Spelling() *Spelling { return &p.spelling }

// IsNull reports whether a bare cell means NULL.
func (p *Parser) IsNull(cell []byte) bool {
	isText := p.spelling.IsText()
	if !isText {
		cell = trim(cell)
	}
	if len(cell) == 0 && (!isText || !p.spelling.EmptyIsText) {
		return true
	}
	for _, marker := range p.spelling.Nulls {
		if marker == string(cell) {
			return true
		}
	}
	return false
}

// Fits reports whether a cell is NULL or a value of the spelling.
func (p *Parser) Fits(cell []byte) bool {
	if p.spelling.IsText() || p.IsNull(cell) {
		return true
	}
	if p.decoder != nil {
		_, bad := p.decoder.appendCell(nil, trim(cell))
		return bad == nil
	}
	_, ok := p.parse(trim(cell))
	return ok
}

// parse returns the words of a cell that is neither NULL nor TEXT.
func (p *Parser) parse(cell []byte) (types.Int128, bool) {
	if p.formatted != nil {
		return p.parseFormatted(cell)
	}

	var word int64
	var ok bool
	switch p.spelling.Type.Kind {
	case types.Int, types.Decimal, types.Double:
		return p.parseNumber(cell)
	case types.Bool:
		word, ok = p.parseBool(cell)
	case types.Date, types.Time, types.Timestamp:
		word, _, ok = p.Moment(cell)
	case types.Null, types.Interval, types.Text, types.List, types.Struct, types.Map, types.JSON, types.Blob:
	}
	return types.Int128From(word), ok
}

func (p *Parser) parseBool(cell []byte) (int64, bool) {
	if len(cell) > len("false") {
		return 0, false
	}
	lower := p.room[:len(cell)]
	for i, c := range cell {
		lower[i] = c
		if c-'A' < 26 {
			lower[i] |= 0x20
		}
	}
	switch string(lower) {
	case "true":
		return 1, true
	case "false":
		return 0, true
	case "t", "yes", "y", "1":
		return 1, !p.spelling.Guessed
	case "f", "no", "n", "0":
		return 0, !p.spelling.Guessed
	}
	return 0, false
}

func (p *Parser) parseNumber(cell []byte) (x types.Int128, ok bool) {
	t := p.spelling.Type
	plain, ok := p.spelling.plain(p.room[:0], cell)
	if !ok || p.spelling.Guessed && !keepsValue(plain, t) {
		return x, false
	}
	switch t.Kind {
	case types.Int:
		x, exact, ok := number.ParseDecimal(plain, 0)
		return x, ok && exact && x.IsInt64()
	case types.Decimal:
		x, _, ok = number.ParseDecimal(plain, int(t.Scale))
		return x, ok && x.Fits(int(t.Precision))
	case types.Double:
		f, ok := number.ParseDouble(plain)
		return types.Int128From(int64(math.Float64bits(f))), ok
	case types.Null, types.Bool, types.Date, types.Time, types.Timestamp, types.Interval, types.Text, types.List,
		types.Struct, types.Map, types.JSON, types.Blob:
	}
	return x, false
}

func keepsValue(plain []byte, t types.Type) bool {
	n, ok := measure(plain)
	switch t.Kind {
	case types.Int:
		return ok && n.FitsInt
	case types.Decimal:
		return ok && !n.Scientific && n.Scale <= int(t.Scale) && n.Whole <= int(t.Precision-t.Scale)
	case types.Double:
		return ok && n.FitsDouble
	case types.Null, types.Bool, types.Date, types.Time, types.Timestamp, types.Interval, types.Text, types.List,
		types.Struct, types.Map, types.JSON, types.Blob:
	}
	return false
}

// inDoubleRange reports whether a number with an exponent neither overflows nor vanishes.
func inDoubleRange(plain []byte) bool {
	e := bytes.LastIndexAny(plain, "eE")
	if len(bytes.TrimLeft(plain[e+1:], "+-")) <= 2 && e < 200 {
		return true
	}
	f, ok := number.ParseDouble(bytes.Clone(plain)) // the copy keeps callers' room on the stack
	return ok && !math.IsInf(f, 0) && (f != 0 || !bytes.ContainsAny(plain[:e], "123456789"))
}

// Moment returns the word of a DATE, TIME or TIMESTAMP cell that is not NULL, and its kind of zone.
func (p *Parser) Moment(cell []byte) (word int64, zone Zones, ok bool) {
	s := &p.spelling
	cell = trim(cell)
	var zoned bool
	switch {
	case p.pattern != nil:
		word, zoned, ok = p.pattern.Parse(cell)
	case s.Type.Kind == types.Time:
		word, ok = datetime.ParseTime(cell)
		return word, Local, ok && (!s.Guessed || keepsFraction(cell))
	default:
		word, zoned, ok = datetime.ParseTimestamp(cell)
	}

	zone = Local
	if zoned {
		zone = Zoned
	}
	if !ok || s.Guessed && !p.keepsMoment(cell, zone) {
		return 0, zone, false
	}

	date, time := types.SplitTimestamp(word)
	switch s.Type.Kind {
	case types.Date:
		return date, zone, time == 0
	case types.Time:
		return time, zone, true
	case types.Timestamp:
		return word, zone, true
	case types.Null, types.Bool, types.Int, types.Decimal, types.Double, types.Interval, types.Text, types.List,
		types.Struct, types.Map, types.JSON, types.Blob:
	}
	return 0, zone, false
}

func (p *Parser) keepsMoment(cell []byte, zone Zones) bool {
	s := &p.spelling
	if s.Zones != 0 && s.Zones&zone == 0 {
		return false
	}
	if p.pattern != nil {
		return keepsFraction(cell)
	}
	year, _ := cutDigits(cell)
	if s.Type.Kind == types.Date {
		return len(year) == 4 && len(cell) <= len("2024-01-31")
	}
	return len(year) == 4 && keepsFraction(cell)
}

// keepsFraction reports whether microseconds hold the fraction of a second, if there is one.
func keepsFraction(cell []byte) bool {
	point := bytes.LastIndexByte(cell, '.')
	digits, _ := cutDigits(cell[point+1:])
	return point < 0 || len(bytes.TrimRight(digits, "0")) <= 6
}
