package sniff

import (
	"cmp"
	"slices"
	"strings"

	"mrsql/internal/format/cell"
	"mrsql/internal/format/datetime"
)

// maxReadings bounds the work for a column; one that needs more is text anyway.
const maxReadings = 8

// firstValues is how many values the detector of styles always sees: enough to outnumber the labels.
const firstValues = 2 * mostLabels

// Example is a cell to show to the user.
type Example struct {
	Value string
	File  string
	// Line is from 1, or 0 where it is not known.
	Line int64
}

func example(text []byte, line int64) Example {
	const longest = 128 // More than a message shows.
	return Example{Value: string(text[:min(len(text), longest)]), Line: line}
}

// earlier returns whichever of two examples from one file comes first.
func earlier(a, b Example) Example {
	if a.Value == "" || b.Value != "" && b.Line != 0 && b.Line < a.Line {
		return b
	}
	return a
}

// reading is one way to take a column's cells, and how it has done so far.
type reading struct {
	family  Family
	marks   cell.Marks
	pattern string
	parser  *cell.Parser

	fit    int64
	misfit Example
	extent Extent
	// grouped is a number like 1.200, whose mark may also stand between thousands. settled is set
	// by one like 1.25, whose mark cannot.
	grouped Example
	settled bool
}

func (r *reading) sameAs(other *reading) bool {
	return r.family == other.family && r.marks == other.marks && r.pattern == other.pattern
}

// noteMisfit keeps a value that does not fit, and reports whether it is the first.
func (r *reading) noteMisfit(text []byte, line int64) bool {
	if r.misfit.Value != "" {
		return false
	}
	r.misfit = example(text, line)
	return true
}

// take counts a value if it fits.
func (r *reading) take(text []byte, line int64) bool {
	switch r.family {
	case Numbers:
		n, ok := r.marks.Measure(text)
		if !ok {
			return false
		}
		r.extent.addNumber(n)
		if n.Scale == 3 && !n.Scientific && 1 <= n.Whole && n.Whole <= 3 {
			if r.grouped.Value == "" {
				r.grouped = example(text, line)
			}
		} else if n.Scale > 0 || n.Scientific {
			r.settled = true
		}
	case Dates:
		_, zone, ok := r.parser.Moment(text)
		if !ok {
			return false
		}
		r.extent.Zones |= zone
		r.extent.Clock = r.extent.Clock || r.pattern == isoPattern && len(text) > len("2024-01-31")
	default:
		if !isBool(text) {
			return false
		}
	}
	r.fit++
	return true
}

// Column gathers what the cells of one column of one file show.
type Column struct {
	profiler *Profiler
	// values counts the cells that are not empty, blank or markers.
	values int64
	first  Example
	marker Example
	blank  bool
	// readings holds those that some value fitted. One that is not here did not fit the first.
	readings []reading
	// mixed is set by a value that fits no reading, and is no label.
	mixed      bool
	lines      lineSpan
	formatting formatting
}

// Add takes in a cell that is not a bare empty one.
func (c *Column) Add(text []byte, line int64) {
	text = trim(text)
	switch {
	case len(c.profiler.style.Nulls) > 0 && isAmong(text, c.profiler.style.Nulls):
		return
	case len(text) == 0:
		c.blank = true
		return
	case text[0] > '9' && isMarker(text):
		if c.marker.Value == "" {
			c.marker = example(text, line)
		}
		return
	}
	c.count(text, line)
	taken, isNew := c.offer(text, line)
	if !taken && len(c.readings) < maxReadings && !c.hasNoType() {
		known := len(c.readings)
		c.discover(text, line)
		taken, isNew = len(c.readings) > known, true
	}
	if !taken {
		c.addText(text, line)
		return
	}

	c.lines.add(line)
	// A detector that has seen a few plain values learns only from those that are unlike them.
	if isNew || c.mixed || c.values <= firstValues {
		c.detect(text, line)
	}
}

// AddString takes in a value that its source marks as text, so that it can have a reading but no other type.
func (c *Column) AddString(text []byte, line int64) {
	if c.values == 0 || slices.ContainsFunc(c.readings, func(r reading) bool { return r.misfit.Value == "" }) {
		quoted := slices.Concat([]byte(`"`), text, []byte(`"`))
		c.first = earlier(c.first, example(quoted, line))
		for i := range c.readings {
			c.readings[i].noteMisfit(quoted, line)
		}
	}
	c.values++

	text = trim(text)
	if len(text) == 0 || isMarker(text) {
		return
	}
	if !c.formatting.quotedNumber {
		_, c.formatting.quotedNumber = cell.Marks{}.Measure(text)
	}
	c.addText(text, line)
}

func (c *Column) count(text []byte, line int64) {
	c.values++
	if c.values == 1 {
		c.first = example(text, line)
	}
}

// offer shows a value to every reading. isNew reports whether it changed more than their counts.
func (c *Column) offer(text []byte, line int64) (taken, isNew bool) {
	for i := range c.readings {
		r := &c.readings[i]
		extent, settled := r.extent, r.settled
		if r.take(text, line) {
			taken = true
			isNew = isNew || r.extent != extent || r.settled != settled
		} else if r.noteMisfit(text, line) {
			isNew = true
		}
	}
	return taken, isNew
}

// addText takes in a value that fits no reading.
func (c *Column) addText(text []byte, line int64) {
	if isLabel(text) {
		c.formatting.addLabel(text, line)
	} else {
		c.mixed = true
		c.lines.add(line)
	}
	c.detect(text, line)
}

func (c *Column) detect(text []byte, line int64) {
	if !c.profiler.style.Unformatted {
		c.formatting.styles.Add(text, line)
	}
}

// discover adds the readings that fit a value which none so far does.
func (c *Column) discover(text []byte, line int64) {
	try := func(r reading) bool {
		if c.find(&r) != nil || !r.take(text, line) {
			return false
		}
		if c.values > 1 {
			r.misfit = c.first
		}
		c.readings = append(c.readings, r)
		return true
	}
	var room [16]string
	for _, pattern := range c.profiler.patternsFor(room[:0], text) {
		parser := c.profiler.parser(pattern)
		if parser == nil || !try(reading{family: Dates, pattern: pattern, parser: parser}) {
			continue
		}
		if pattern == isoPattern {
			break
		}
		compiled, err := datetime.Compile(pattern)
		c.readings[len(c.readings)-1].extent.Clock = err == nil && compiled.HasTime()
	}
	for _, marks := range c.profiler.marks {
		try(reading{family: Numbers, marks: marks})
	}
	try(reading{family: Booleans})
}

func (c *Column) find(like *reading) *reading {
	for i := range c.readings {
		if c.readings[i].sameAs(like) {
			return &c.readings[i]
		}
	}
	return nil
}

// PlainText reports whether so many values are text that no further one could matter.
func (c *Column) PlainText() bool {
	return (c.formatting.styles.PlainText() || c.profiler.style.Unformatted) && c.hasNoType()
}

// hasNoType reports whether so many values fit no reading that no further one could matter to the type.
func (c *Column) hasNoType() bool {
	const enough = 32
	return c.values >= enough && !slices.ContainsFunc(c.readings, func(r reading) bool { return 4*r.fit > c.values })
}

// Merge takes in what another column saw of the same file's cells.
func (c *Column) Merge(other *Column) {
	for i := range c.readings {
		if r := &c.readings[i]; other.find(r) == nil {
			r.misfit = earlier(r.misfit, other.first)
		}
	}
	for _, theirs := range other.readings {
		r := c.find(&theirs)
		if r == nil {
			theirs.misfit = earlier(c.first, theirs.misfit)
			c.readings = append(c.readings, theirs)
			continue
		}
		r.fit += theirs.fit
		r.extent.add(theirs.extent)
		r.misfit, r.grouped = earlier(r.misfit, theirs.misfit), earlier(r.grouped, theirs.grouped)
		r.settled = r.settled || theirs.settled
	}
	c.values += other.values
	c.first, c.marker = earlier(c.first, other.first), earlier(c.marker, other.marker)
	c.blank, c.mixed = c.blank || other.blank, c.mixed || other.mixed
	c.lines.add(other.lines.first)
	c.lines.add(other.lines.last)
	c.formatting.merge(&other.formatting)
	c.formatting.labels = append(c.formatting.labels, other.formatting.labels...)
}

// best returns the first of a family's readings that fit the most values, and a second that fits as many.
func (c *Column) best(family Family) (best, rival *reading) {
	for i := range c.readings {
		switch r := &c.readings[i]; {
		case r.family != family:
		case best == nil || r.fit > best.fit:
			best, rival = r, nil
		case r.fit == best.fit && rival == nil:
			rival = r
		}
	}
	return best, rival
}

// Profile returns what the cells so far say. file is for its examples.
func (c *Column) Profile(file string) Profile {
	style := &c.profiler.style
	p := Profile{Values: c.values, Blank: c.blank, Marker: c.marker, First: c.first}
	p.Marks, p.Pattern = c.profiler.marks[0], cmp.Or(style.DateFormat, style.TimestampFormat)
	number, _ := c.best(Numbers)
	date, rival := c.best(Dates)
	boolean, _ := c.best(Booleans)
	// Dates come first, as they beat numbers only under a dateformat such as %Y%m%d.
	var winner *reading
	for _, r := range []*reading{date, number, boolean} {
		if r != nil && (winner == nil || r.fit > winner.fit) {
			winner = r
		}
	}
	p.EitherMark = style.OrComma && (number == nil || number.extent.Scale == 0)
	if number != nil {
		p.Marks = number.marks
	}
	if date != nil {
		p.Pattern = date.pattern
	}
	if winner != nil {
		p.Family, p.Fit, p.Misfit, p.Extent = winner.family, winner.fit, winner.misfit, winner.extent
	}
	switch {
	case winner == nil:
	case winner == date && rival != nil && !style.names(date.pattern):
		p.Pattern, p.Doubt = isoPattern, dayOrMonthFirst(date, rival, c.first)
	case winner == number && style.OrComma && style.Marks.Thousands == "" && !number.settled && number.grouped.Value != "":
		p.Doubt = decimalOrThousands(number)
	}
	p.formatting = c.formattingIn(file)
	p.First.File, p.Misfit.File, p.Marker.File, p.Doubt.Example.File = file, file, file, file
	return p
}

// formattingIn returns a copy of the column's formatting, now that its lines and its file are known.
func (c *Column) formattingIn(file string) formatting {
	f := c.formatting
	f.styles = f.styles.InFile(file)
	f.innerLabel = f.labelCount > mostLabels || slices.ContainsFunc(f.labels, c.lines.encloses)
	return f
}

// names reports whether the user gave a pattern, or its date.
func (s *Style) names(pattern string) bool {
	return pattern != isoPattern && (pattern == s.TimestampFormat || s.DateFormat != "" && strings.HasPrefix(pattern, s.DateFormat))
}
