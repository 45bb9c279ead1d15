package sniff

import (
	"slices"

	"mrsql/internal/format/cell"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// exactDigits is how many digits fit any type of number.
const exactDigits = 15

// AddAll takes in a vector of cells, in which bare empty ones are NULL, with the line of each.
//
// Most cells teach nothing new. The scanner's kernels count those, several times faster than Add,
// which is left with the rest.
func (c *Column) AddAll(cells *vector.Vector, lines []int64) {
	p := c.profiler
	parser, err := cell.NewParser(c.known())
	if err != nil || parser.Spelling().Type.Kind == types.Null {
		for i, line := range lines {
			if !cells.IsNull(i) {
				c.Add(cells.Bytes(i), line)
			}
		}
		return
	}
	p.converted.Type = parser.Spelling().Type
	p.misfits = parser.Convert(&p.converted, cells, p.misfits[:0])
	fit := int64(len(lines))
	for _, null := range p.converted.Nulls {
		fit -= types.BoolWord(null)
	}
	c.values += fit
	for i, line := range slices.Backward(lines) {
		if !p.converted.IsNull(i) {
			c.lines.add(line)
			break
		}
	}
	for i := range c.readings {
		c.readings[i].fit += fit
	}
	for _, i := range p.misfits {
		c.Add(cells.Bytes(int(i)), lines[i])
	}
}

// known returns a spelling whose cells fit every reading and widen none, or one of kind Null.
func (c *Column) known() cell.Spelling {
	style := &c.profiler.style
	s := cell.Spelling{Guessed: true, Nulls: style.Nulls}
	if len(c.readings) == 0 || c.values < firstValues || c.mixed && !c.formatting.styles.PlainText() {
		return s
	}
	r, alone := &c.readings[0], len(c.readings) == 1
	e := &r.extent
	switch digits := e.Whole + e.Scale; {
	case alone && r.family == Dates:
		s.Type, s.Pattern, s.Zones = types.Timestamp.Type(), r.pattern, e.Zones
		if !e.Clock {
			s.Type = types.Date.Type()
		}
	case r.family != Numbers:
	case alone && e.Scientific && r.settled && e.Digits && e.BeyondInt && !e.BeyondDouble:
		s.Type, s.Marks = types.Double.Type(), r.marks
	case digits == 0 || digits > exactDigits:
	case alone && (r.settled || !style.OrComma):
		s.Type, s.Marks = types.DecimalOf(digits, e.Scale), r.marks
	case len(c.readings) == 2 && e.Scale == 0 && c.readings[1].extent == *e && c.readings[1].family == Numbers:
		s.Type, s.Marks = types.DecimalOf(digits, 0), r.marks // Whole numbers, under either decimal mark.
	}
	return s
}
