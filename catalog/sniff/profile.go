package sniff

import (
	"cmp"
	"fmt"

	"mrsql/internal/format/cell"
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
}

// Add takes in the profile on the same column of a later file.
func (v *Profile) Add(next *Profile) {
	switch {
	case next.Values == 0:
	case v.Values == 0 || next.Family != v.Family && next.Fit > v.Fit:
		v.Family, v.Fit, v.Extent, v.Doubt = next.Family, next.Fit, next.Extent, next.Doubt
		v.Misfit = firstOf(v.First, next.Misfit)
	case next.Family != v.Family:
		v.Misfit = firstOf(v.Misfit, next.First)
	default:
		v.Fit += next.Fit
		v.Extent.add(next.Extent)
		v.Misfit = firstOf(v.Misfit, next.Misfit)
		if v.Doubt.Readings == nil {
			v.Doubt = next.Doubt
		}
	}
	v.Values += next.Values
	v.First, v.Marker = firstOf(v.First, next.First), firstOf(v.Marker, next.Marker)
	v.EitherMark = v.EitherMark || next.EitherMark
	v.Blank, v.Sampled = v.Blank || next.Blank, v.Sampled || next.Sampled
}

func firstOf(a, b Example) Example {
	if a.Value == "" {
		return b
	}
	return a
}

// Type returns the narrowest type that changes no value. That of a column with no values is of kind Null.
func (v *Profile) Type() types.Type {
	switch {
	case v.Values == 0 && !v.Blank:
		return types.Null.Type()
	case v.Values == 0, v.Fit < v.Values, v.Ambiguous():
		return types.Text.Type()
	case v.Family == Booleans:
		return types.Bool.Type()
	case v.Family == Numbers:
		return v.Extent.numberType(v.Sampled)
	case v.Extent.Clock:
		return types.Timestamp.Type()
	}
	return types.Date.Type()
}

// Ambiguous reports whether two readings fit every value.
func (v *Profile) Ambiguous() bool { return v.Doubt.Readings != nil && v.Fit == v.Values }

// AmbiguousAs reports whether the two readings remain if the column is declared to have a type. Three
// decimals say that 1.200 is a fraction.
func (v *Profile) AmbiguousAs(t types.Type) bool {
	return v.Ambiguous() && familyOf(t) == v.Family && t.Scale != 3
}

// LeavesOpen reports whether further rows could still show how the values of a declared type are spelled.
func (v *Profile) LeavesOpen(t types.Type) bool {
	switch familyOf(t) {
	case Dates:
		return v.Values == 0 || v.Ambiguous()
	case Numbers:
		return v.Ambiguous() || v.EitherMark && t.Kind != types.Int
	}
	return false
}

func familyOf(t types.Type) Family {
	switch t.Kind {
	case types.Int, types.Decimal, types.Double:
		return Numbers
	case types.Date, types.Timestamp:
		return Dates
	}
	return 0
}

// Guessed reports whether a row that was not seen could change the type.
func (v *Profile) Guessed() bool {
	return v.Sampled && (v.Values == 0 || v.Ambiguous() || v.Type().Kind != types.Text)
}

// Ambiguity says why a column cannot be computed with, or is "". reader is the table function that takes the options.
func (v *Profile) Ambiguity(column, reader string) string {
	if !v.Ambiguous() {
		return ""
	}
	d := &v.Doubt
	return fmt.Sprintf("column %q has two readings: %s %s; say which with %s(…, %s) or %s", column, d.Example, d.Choice, reader, d.Option, d.Other)
}

// Notice returns what whoever uses the column should know of its type, or "".
func (v *Profile) Notice(column, reader string) string {
	const few = 4 // A quarter of the values, or just one.
	kind, misfits := v.Type().Kind, v.Values-v.Fit
	stray := firstOf(v.Misfit, v.First)
	marks, isNumber := cell.FindMarks([]byte(stray.Value))
	switch {
	case v.Ambiguous():
		return v.Ambiguity(column, reader) + "; until then it is text"
	case misfits > 0 && isNumber && v.Family != Dates && (marks.Decimal == ',' || marks.Thousands != ""):
		return fmt.Sprintf("column %q is text because of %s; if that is a number, use read_csv(…, %s)", column, stray, marks.Options())
	case misfits > 0 && v.Fit > 0 && isAmong([]byte(stray.Value), gaps):
		return fmt.Sprintf("column %q is text, not %s, because of %s; it sorts and compares as text, unless read_csv(…, nullstr = '%s') makes that NULL",
			column, v.Family, stray, stray.Value)
	case misfits > 0 && (v.Family == Dates || v.Fit == 0) && isDate([]byte(stray.Value)):
		return fmt.Sprintf("column %q is text, not dates, because of %s; it sorts and compares as text", column, stray)
	case misfits > 0 && v.Fit > 0 && (misfits == 1 || few*misfits <= v.Values):
		return fmt.Sprintf("column %q is text, not %s, because of %s; it sorts and compares as text", column, v.Family, v.Misfit)
	case kind == types.Text && misfits == 0 && v.Extent.Digits:
		return fmt.Sprintf("column %q is text, as no type of number holds all its digits; it sorts and compares as text", column)
	case kind == types.Timestamp && v.Extent.Zones == cell.Local|cell.Zoned:
		return fmt.Sprintf("column %q mixes timestamps with and without an offset; the former became UTC, the latter are as written", column)
	case kind == types.Null && v.Marker.Value != "":
		return fmt.Sprintf("column %q has only values like %s, which are read as NULL; keep them with read_csv(…, types = {'%s': 'TEXT'})", column, v.Marker, column)
	}
	return ""
}

// Checks returns the spellings that every cell of a file fits for as long as a guess of TEXT holds.
func (v *Profile) Checks() []cell.Spelling {
	switch {
	case !v.Sampled:
	case v.Ambiguous():
		return v.Doubt.Readings
	case v.Values == 0:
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
