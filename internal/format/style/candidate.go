package style

import (
	"net/netip"

	"mrsql/internal/types"
)

// Example is a cell to show to the user.
type Example struct {
	Value string
	File  string
	// Line is from 1, or 0 where it is not known.
	Line int64
}

// source is where a cell comes from.
type source struct {
	file string
	line int64
}

// keep makes e a cell, unless it is one already.
func (e *Example) keep(text []byte, from *source) {
	const longest = 128 // More than a message shows.
	if e.Value == "" {
		*e = Example{Value: string(text[:min(len(text), longest)]), File: from.file, Line: from.line}
	}
}

// merge makes e the other example if that comes first.
func (e *Example) merge(other Example) {
	isEarlier := other.Value != "" && other.File == e.File && other.Line != 0 && other.Line < e.Line
	if e.Value == "" || isEarlier {
		*e = other
	}
}

// traits is a set of things that some cell has shown.
type traits uint16

const (
	proven    traits = 1 << iota // it is no code
	formatted                    // it is more than a plain number
	scientific
	noSide // it has neither CR nor DR
	credit
	debit
	clock
	nanos
)

// candidate is a style that some cell fits, and how the others have done.
type candidate struct {
	style Style
	// layout is nil for numbers.
	layout  *layout
	numbers numberScanner

	fit    int64
	traits traits
	// The most digits before the decimal mark, and the most and the fewest after it.
	whole, scale, leastScale int
	// misfit is in another style. marked has a point or a comma, and unsettled a zone or a side that needs explaining.
	first, misfit, marked, unsettled Example
}

func newCandidate(s Style) candidate {
	return candidate{style: s, layout: layoutOf(s.Form), numbers: newNumberScanner(s), leastScale: types.MaxDigits}
}

func (c *candidate) has(t traits) bool { return c.traits&t != 0 }

func (c *candidate) note(t traits, shown bool) {
	if shown {
		c.traits |= t
	}
}

// take counts a cell if it fits.
func (c *candidate) take(text []byte, from *source) bool {
	var fits bool
	if c.layout == nil {
		fits = c.takeNumber(text, from)
	} else {
		fits = len(text) > 0 && c.takeMoment(text, from)
	}
	if fits {
		c.fit++
		c.first.keep(text, from)
	}
	return fits
}

func (c *candidate) takeNumber(text []byte, from *source) bool {
	var n numeral
	if !c.numbers.scan(text, &n) || n.whole+n.scale+c.numbers.shift > types.MaxDigits {
		return false
	}
	if n.hasExponent() {
		_, inRange := c.numbers.double(text, &n)
		if !inRange {
			return false
		}
	}

	c.whole = max(c.whole, n.whole)
	c.scale = max(c.scale, n.scale)
	c.leastScale = min(c.leastScale, n.scale)
	c.note(proven, !c.has(proven) && !mayBeCode(text, &n))
	c.note(formatted, !isPlain(text, &n) || n.scale > 0 && c.style.Form == commaForm)
	c.note(scientific, n.hasExponent())
	c.note(noSide, !n.hasSide())
	c.note(credit, n.sign == 'C')
	c.note(debit, n.sign == 'D')
	if n.hasSide() {
		c.unsettled.keep(text, from)
	}
	if n.scale > 0 || n.groupMark == c.numbers.group {
		c.marked.keep(text, from)
	}
	return true
}

func isPlain(text []byte, n *numeral) bool {
	bareStart := n.start == 0 || n.start == 1 && text[0] == '-'
	return bareStart && n.groupMark == 0 && max(n.end, n.exponentEnd) == len(text)
}

// mayBeCode knows the numbers that are also phone numbers, IP addresses or a product's name: 612 345 678, 10.100.200.123, PHP7.
func mayBeCode(text []byte, n *numeral) bool {
	const phoneDigits = 9
	if n.scale > 0 {
		return false
	}
	if n.hasUnit {
		return n.groupMark == 0 && n.start > 0 && isLetter(text[0]) && (isLetter(text[n.start-1]) || text[n.start-1] == '-')
	}
	if n.groupMark == '.' {
		_, err := netip.ParseAddr(string(text))
		return err == nil
	}
	return n.sign == 0 && n.isGroupedBySpaces() && n.whole == phoneDigits
}

func (c *candidate) takeMoment(text []byte, from *source) bool {
	m, ok := c.layout.scan(text)
	if !ok || m.zoned != c.style.Zoned {
		return false
	}
	c.note(proven, c.layout.proof == nil || c.layout.proof(text, &m))
	c.note(formatted, true)
	c.note(clock, m.hasClock)
	c.note(nanos, m.hasNanos())
	if m.unclearZone {
		c.unsettled.keep(text, from)
	}
	return true
}

func (c *candidate) merge(other *candidate) {
	c.fit += other.fit
	c.traits |= other.traits
	c.whole = max(c.whole, other.whole)
	c.scale = max(c.scale, other.scale)
	c.leastScale = min(c.leastScale, other.leastScale)
	c.first.merge(other.first)
	c.misfit.merge(other.misfit)
	c.marked.merge(other.marked)
	c.unsettled.merge(other.unsettled)
}

// valueType returns the type that holds every cell so far, with room for larger ones.
func (c *candidate) valueType() types.Type {
	digits := c.whole + c.scale + c.numbers.shift
	scale := c.scale + c.numbers.shift
	switch {
	case c.style.Form == timeForm:
		return types.Time.Type()
	case c.has(clock):
		return types.Timestamp.Type()
	case c.layout != nil:
		return types.Date.Type()
	case c.has(scientific) || digits > types.MaxDigits:
		return types.Double.Type()
	case digits > types.WordDigits:
		return types.DecimalOf(types.MaxDigits, scale)
	case scale > 0:
		return types.DecimalOf(types.WordDigits, scale)
	}
	return types.Int.Type()
}

// isLikeCodes reports whether cells such as the candidate's are as likely to be codes as values.
func (c *candidate) isLikeCodes() bool {
	if c.layout != nil {
		return c.layout.likeCodes && !c.has(clock) || c.style.Form == timeForm
	}
	return c.style.Unit == "" && (c.scale == 0 || !c.has(formatted))
}
