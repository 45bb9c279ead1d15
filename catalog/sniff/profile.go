package sniff

import (
	"cmp"
	"fmt"

	"mrsql/internal/format/cell"
	"mrsql/internal/format/style"
	"mrsql/internal/types"
)

// Family is a group of types, any two of which have a common one.
type Family uint8

// The families. The zero Family is none: text, or no values.
const (
	Booleans Family = iota + 1
	Numbers
	Dates
)

func (f Family) String() string { return [...]string{"text", "true and false", "numbers", "dates"}[f] }

// Extent is what a type must hold.
type Extent struct {
	// Whole and Scale are the most digits before and after a decimal mark.
	Whole, Scale int
	// Digits is set by any number but NaN and the infinities.
	Digits, Scientific, BeyondInt, BeyondDouble bool
	// Clock is set by a date with a time of day.
	Clock bool
	Zones cell.Zones
}

func (e *Extent) addNumber(n cell.Number) {
	e.Whole, e.Scale = max(e.Whole, n.Whole), max(e.Scale, n.Scale)
	e.Digits, e.Scientific = e.Digits || !n.Word, e.Scientific || n.Scientific
	e.BeyondInt, e.BeyondDouble = e.BeyondInt || !n.FitsInt, e.BeyondDouble || !n.FitsDouble
}

func (e *Extent) add(other Extent) {
	e.addNumber(cell.Number{
		Whole: other.Whole, Scale: other.Scale, Scientific: other.Scientific,
		Word: !other.Digits, FitsInt: !other.BeyondInt, FitsDouble: !other.BeyondDouble,
	})
	e.Clock, e.Zones = e.Clock || other.Clock, e.Zones|other.Zones
}

const (
	// moneyScale is the most decimals that are taken as written by people, not printed from a double.
	moneyScale = 9
	// headroom is how many more digits than a sample's a guessed decimal holds.
	headroom = 3
)

// numberType returns the type that changes none of the numbers, or TEXT.
func (e *Extent) numberType(sampled bool) types.Type {
	digits := e.Whole + e.Scale
	switch {
	case !e.Digits:
	case !e.BeyondInt:
		return types.Int.Type()
	case !e.BeyondDouble && (e.Scientific || e.Scale > moneyScale):
		return types.Double.Type()
	case e.Scientific, e.Scale == 0: // The latter is an id longer than any integer.
	case digits <= types.WordDigits-headroom, digits <= types.WordDigits && !sampled:
		return types.DecimalOf(types.WordDigits, e.Scale)
	case digits <= types.MaxDigits:
		return types.DecimalOf(types.MaxDigits, e.Scale)
	}
	return types.Text.Type()
}

// Doubt is two readings that both fit a column and give it different values.
type Doubt struct {
	Example Example
	// Readings is nil where there is no doubt. A cell that does not fit both settles it.
	Readings []cell.Spelling
	// Choice says what the two are. Option chooses one of them, and Other the other.
	Choice, Option, Other string
}

func dayOrMonthFirst(a, b *reading, first Example) Doubt {
	patterns := []string{min(a.pattern, b.pattern), max(a.pattern, b.pattern)}
	d := Doubt{Example: first, Choice: "may have the day or the month first"}
	for _, pattern := range patterns {
		d.Readings = append(d.Readings, cell.Spelling{Type: types.Timestamp.Type(), Pattern: pattern})
	}
	date := len("%d/%m/%Y")
	d.Option = fmt.Sprintf("dateformat = '%s'", patterns[0][:min(date, len(patterns[0]))])
	d.Other = fmt.Sprintf("'%s'", patterns[1][:min(date, len(patterns[1]))])
	return d
}

func decimalOrThousands(r *reading) Doubt {
	mark, other := cmp.Or(r.marks.Decimal, '.'), byte(',')
	if mark == ',' {
		other = '.'
	}
	return Doubt{
		Example: r.grouped,
		Readings: []cell.Spelling{
			{Type: types.DecimalOf(types.MaxDigits, 3), Marks: r.marks},
			{Type: types.HugeInt, Marks: cell.Marks{Decimal: other, Thousands: string(mark)}},
		},
		Choice: "may be a fraction or thousands",
		Option: fmt.Sprintf("decimal_separator = '%c'", mark), Other: fmt.Sprintf("thousands = '%c'", mark),
	}
}

// Profile is what is known of a column's values, in one file or in several.
type Profile struct {
	// Values counts the cells that are not empty, blank or markers; First is the first.
	Values int64
	First  Example
	// Family is that of the reading which fits the most values, Fit how many it does, and Misfit
	// the first that it does not.
	Family Family
	Fit    int64
	Misfit Example
	Extent Extent
	Doubt  Doubt
	// Blank is set by an empty string or spaces, and Marker is the first marker.
	Blank  bool
	Marker Example
	// EitherMark is set if a file may have decimal commas, and no value has shown whether it does.
	EitherMark bool
	// Sampled is set if some rows were not seen.
	Sampled bool
	// Marks and Pattern are how a single file writes the column's numbers and dates.
	Marks   cell.Marks
	Pattern string

	formatting formatting
}

// Add takes in the profile of the same column of a later file.
func (p *Profile) Add(next *Profile) {
	switch {
	case next.Values == 0:
	case p.Values == 0 || next.Family != p.Family && next.Fit > p.Fit:
		p.Family, p.Fit, p.Extent, p.Doubt = next.Family, next.Fit, next.Extent, next.Doubt
		p.Misfit = firstOf(p.First, next.Misfit)
	case next.Family != p.Family:
		p.Misfit = firstOf(p.Misfit, next.First)
	default:
		p.Fit += next.Fit
		p.Extent.add(next.Extent)
		p.Misfit = firstOf(p.Misfit, next.Misfit)
		if p.Doubt.Readings == nil {
			p.Doubt = next.Doubt
		}
	}
	if next.Values > 0 {
		p.formatting.merge(&next.formatting)
	}
	p.Values += next.Values
	p.First, p.Marker = firstOf(p.First, next.First), firstOf(p.Marker, next.Marker)
	p.EitherMark = p.EitherMark || next.EitherMark
	p.Blank, p.Sampled = p.Blank || next.Blank, p.Sampled || next.Sampled
}

func firstOf(a, b Example) Example {
	if a.Value == "" {
		return b
	}
	return a
}

// Type returns the narrowest type that changes no value. That of a column with no values is of kind Null.
func (p *Profile) Type() types.Type {
	switch {
	case p.Values == 0 && !p.Blank:
		return types.Null.Type()
	case p.Values == 0, p.Fit < p.Values, p.Ambiguous():
		return types.Text.Type()
	case p.Family == Booleans:
		return types.Bool.Type()
	case p.Family == Numbers:
		return p.Extent.numberType(p.Sampled)
	case p.Extent.Clock:
		return types.Timestamp.Type()
	}
	return types.Date.Type()
}

// Ambiguous reports whether two readings fit every value.
func (p *Profile) Ambiguous() bool { return p.Doubt.Readings != nil && p.Fit == p.Values }

// AmbiguousAs reports whether the two readings remain if the column is declared to have a type. Three
// decimals say that 1.200 is a fraction.
func (p *Profile) AmbiguousAs(t types.Type) bool {
	return p.Ambiguous() && FamilyOf(t) == p.Family && t.Scale != 3
}

// LeavesOpen reports whether further rows could still show how the values of a declared type are spelled.
func (p *Profile) LeavesOpen(t types.Type) bool {
	switch FamilyOf(t) {
	case Dates:
		return p.Values == 0 || p.Ambiguous()
	case Numbers:
		return p.Ambiguous() || p.EitherMark && t.Kind != types.Int
	}
	return false
}

// FamilyOf returns the family of a type, or 0. BOOLEAN has none: there is one way to read it.
func FamilyOf(t types.Type) Family {
	switch t.Kind {
	case types.Int, types.Decimal, types.Double:
		return Numbers
	case types.Date, types.Timestamp:
		return Dates
	case types.Null, types.Bool, types.Time, types.Interval, types.Text, types.List,
		types.Struct, types.Map, types.JSON, types.Blob:
	}
	return 0
}

// Guessed reports whether a row that was not seen could change the type, or the reading of a text.
func (p *Profile) Guessed() bool {
	return p.Sampled && (p.Values == 0 || p.Ambiguous() || p.Type().Kind != types.Text || p.guessesStyle())
}

// Ambiguity says why a column cannot be computed with, or is "".
func (p *Profile) Ambiguity(column string, reader Reader) string {
	if !p.Ambiguous() {
		return ""
	}
	d := &p.Doubt
	cure := fmt.Sprintf("say which with %s or %s", reader.call(d.Option), d.Other)
	if reader.lacksMarks(d.Option) {
		cure = cleanMarks
	}
	return fmt.Sprintf("column %q has two readings: %s %s; %s", column, d.Example, d.Choice, cure)
}

// Notice returns what whoever uses the column should know of its type, or "".
func (p *Profile) Notice(column string, reader Reader) string {
	const few = 4 // A quarter of the values, or just one.
	kind, misfits := p.Type().Kind, p.Values-p.Fit
	stray := firstOf(p.Misfit, p.First)
	marks, isNumber := cell.FindMarks([]byte(stray.Value))
	switch {
	case p.Ambiguous():
		return p.Ambiguity(column, reader) + "; until then it is text"
	case p.finding().Outcome != style.Text: // Its reading speaks for it, where the values are used.
	case misfits > 0 && isNumber && p.Family != Dates && (marks.Decimal == ',' || marks.Thousands != ""):
		cure := "use " + reader.call(marks.Options())
		if reader.lacksMarks(marks.Options()) {
			cure = cleanMarks
		}
		return fmt.Sprintf("column %q is text because of %s; if that is a number, %s", column, stray, cure)
	case misfits > 0 && p.Fit > 0 && isAmong([]byte(stray.Value), gaps):
		return fmt.Sprintf("column %q is text, not %s, because of %s; it sorts and compares as text, unless %s makes that NULL",
			column, p.Family, stray, reader.nulling(stray.Value))
	case misfits > 0 && (p.Family == Dates || p.Fit == 0) && isDate([]byte(stray.Value)):
		return fmt.Sprintf("column %q is text, not dates, because of %s; it sorts and compares as text", column, stray)
	case misfits > 0 && p.Fit > 0 && (misfits == 1 || few*misfits <= p.Values):
		return fmt.Sprintf("column %q is text, not %s, because of %s; it sorts and compares as text", column, p.Family, p.Misfit)
	case kind == types.Text && misfits == 0 && p.Extent.Digits:
		return fmt.Sprintf("column %q is text, as no type of number holds all its digits; it sorts and compares as text", column)
	case kind == types.Timestamp && p.Extent.Zones == cell.Local|cell.Zoned:
		return fmt.Sprintf("column %q mixes timestamps with and without an offset; "+
			"the former became UTC, the latter are as written", column)
	case kind == types.Null && p.Marker.Value != "":
		return fmt.Sprintf("column %q has only values like %s, which are read as NULL; "+
			"keep them with %s(…, types = {'%s': 'TEXT'})", column, p.Marker, reader.Function, column)
	}
	return ""
}

// Checks returns the spellings that every cell of a file fits for as long as a guess of TEXT holds.
func (p *Profile) Checks() []cell.Spelling {
	switch {
	case !p.Sampled:
	case p.Ambiguous():
		return p.Doubt.Readings
	case p.Values == 0:
		return []cell.Spelling{{Type: types.Null.Type()}}
	}
	return nil
}

func (e Example) String() string {
	if e.Line == 0 {
		return fmt.Sprintf("%s (%s)", cell.Show([]byte(e.Value)), e.File)
	}
	return fmt.Sprintf("%s (%s, line %d)", cell.Show([]byte(e.Value)), e.File, e.Line)
}
