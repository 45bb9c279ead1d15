package style

import (
	"bytes"
	"slices"
	"strings"
)

// Options are what the user has said about a file, or its dialect suggests.
type Options struct {
	// Decimal is the decimal mark that was given, or 0.
	Decimal byte
	// Thousands is the mark between groups that was given, or "".
	Thousands string
	// OrComma is set where a decimal comma is as likely as a point, so that 1.200 is in doubt.
	OrComma bool
	// DateFormat is the strptime pattern that was given, or "". It settles the order of a date's parts.
	DateFormat string
}

func (o *Options) allowsNumbers(form string) bool {
	switch form {
	case pointForm:
		return o.Decimal != ',' && o.Thousands != "."
	case commaForm:
		return o.Decimal != '.' && o.Thousands != ","
	}
	return true
}

// dateOrder returns the order of DateFormat's parts, as a layout has it.
func (o *Options) dateOrder() string {
	parts := map[byte]string{'d': "d", 'e': "d", 'm': "m", 'b': "b", 'B': "b", 'y': "y", 'Y': "y"}
	order := ""
	for _, code := range strings.Split(o.DateFormat, "%")[1:] {
		code = strings.TrimPrefix(code, "-")
		if code != "" {
			order += parts[code[0]]
		}
	}
	return order
}

// allowsDates reports whether the dateformat, if it has a layout's parts at all, has them in its order.
func (o *Options) allowsDates(l *layout) bool {
	if o.DateFormat == "" || l.order == "" {
		return true
	}
	order := o.dateOrder()
	return order == l.order || len(order) != len(l.order) || strings.Contains(order, "b") != strings.Contains(l.order, "b")
}

// maxCandidates bounds the work for a cell. A column that needs more is mixed anyway.
const maxCandidates = 24

// Detector finds the style of a column's cells. The zero Detector is ready for use. A copy shares
// memory with the original: merge into a new one instead.
type Detector struct {
	Options Options
	// File is given to the examples of the cells that are added.
	File string

	// values counts the cells that fit a candidate, but for the zeros, which fit numbers of any unit.
	values, zeros, strays int64
	first, zero, stray    Example
	// hasCode is set if a stray looks like a code.
	hasCode bool
	// candidates lacks no style that fits the first value.
	candidates []candidate
}

// Add takes in a cell that does not mean NULL. Blank ones do not count. line is 0 where it is not known.
func (d *Detector) Add(text []byte, line int64) {
	text = trim(text)
	from := source{file: d.File, line: line}
	switch {
	case len(text) == 0:
	case string(text) == "0":
		d.zeros++
		d.zero.keep(text, &from)
	case mayBeValue(text) && d.offer(text, &from):
		d.values++
		d.first.keep(text, &from)
	default:
		d.strays++
		d.stray.keep(text, &from)
		d.hasCode = d.hasCode || isCode(text)
	}
}

// PlainText reports whether so many cells are text that further ones need not be added.
func (d *Detector) PlainText() bool {
	const enough = 32
	return d.strays >= enough && d.strays > 3*(d.values+d.zeros)
}

// mayBeValue turns most text away at once: a value has a digit soon, or is the short zero "$ -".
func mayBeValue(text []byte) bool {
	const longest, longestStart = 96, len("Wednesday, September  1")
	if len(text) > longest {
		return false
	}
	if slices.ContainsFunc(text[:min(len(text), longestStart)], isDigit) {
		return true
	}
	return !isLetter(text[0]) || !isLetter(text[len(text)-1])
}

// isCode tells 00731, 12A and C5363 from a total's label or a unit, such as "3 rows" and m2.
func isCode(text []byte) bool {
	digits, letters := 0, 0
	for _, c := range text {
		if isDigit(c) {
			digits++
		} else if isLetter(c) {
			letters++
		}
	}
	isPhrase := letters > 1 && bytes.IndexByte(text, ' ') >= 0
	return !isPhrase && (digits > 1 || isDigit(text[0]))
}

// offer shows a cell to every candidate, and reports whether it is in any style.
func (d *Detector) offer(text []byte, from *source) bool {
	var missed [maxCandidates]bool
	taken, isProven := false, false
	known := min(len(d.candidates), maxCandidates)
	for i := range known {
		c := &d.candidates[i]
		missed[i] = !c.take(text, from)
		taken = taken || !missed[i]
		isProven = isProven || !missed[i] && c.has(proven)
	}
	if !isProven {
		taken = d.discover(text, from) || taken
	}
	if !taken {
		return false
	}

	for i := range known {
		if missed[i] {
			d.candidates[i].misfit.keep(text, from)
		}
	}
	return true
}

// discover adds the styles that a cell is the first to fit, and reports whether there are any.
func (d *Detector) discover(text []byte, from *source) (found bool) {
	try := func(s Style) {
		if d.find(s) != nil {
			return
		}
		c := newCandidate(s)
		if !c.take(text, from) {
			return
		}
		found = true
		c.misfit = d.first
		if len(d.candidates) < maxCandidates {
			d.candidates = append(d.candidates, c)
		}
	}

	unit, isUnit := unitOf(text)
	for _, form := range numberForms {
		if isUnit && d.Options.allowsNumbers(form) {
			try(Style{Form: form, Unit: unit})
		}
	}
	if !mayBeMoment(text) {
		return found
	}
	for i := range layouts {
		m, ok := layouts[i].scan(text)
		if ok && d.Options.allowsDates(&layouts[i]) {
			try(Style{Form: layouts[i].form, Zoned: m.zoned})
		}
	}
	return found
}

func (d *Detector) find(s Style) *candidate {
	for i := range d.candidates {
		if d.candidates[i].style == s {
			return &d.candidates[i]
		}
	}
	return nil
}

// Merge takes in what another detector saw of the same column, in the same file or in another.
func (d *Detector) Merge(other *Detector) {
	for i := range d.candidates {
		if other.find(d.candidates[i].style) == nil {
			d.candidates[i].misfit.merge(other.first)
		}
	}
	for _, theirs := range other.candidates {
		ours := d.find(theirs.style)
		if ours != nil {
			ours.merge(&theirs)
			continue
		}
		theirs.misfit.merge(d.first)
		d.candidates = append(d.candidates, theirs)
	}

	d.values += other.values
	d.zeros += other.zeros
	d.strays += other.strays
	d.first.merge(other.first)
	d.zero.merge(other.zero)
	d.stray.merge(other.stray)
	d.hasCode = d.hasCode || other.hasCode
}

// InFile returns a copy that shares no memory with d, and whose examples are from the named file.
func (d *Detector) InFile(file string) Detector {
	named := *d
	named.candidates = slices.Clone(d.candidates)
	named.first.File, named.zero.File, named.stray.File = file, file, file
	for i := range named.candidates {
		c := &named.candidates[i]
		c.first.File, c.misfit.File, c.marked.File, c.unsettled.File = file, file, file, file
	}
	return named
}
