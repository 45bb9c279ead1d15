package style

import (
	"fmt"
	"strings"

	"mrsql/internal/types"
)

// Outcome says how many styles a column's cells fit.
type Outcome uint8

// The outcomes.
const (
	// Text is a column of words or codes.
	Text Outcome = iota
	// Fits is a column whose values are all in one style.
	Fits
	// Ambiguous is a column whose values can be read in two ways.
	Ambiguous
	// Mixed is a column of values in several styles or currencies.
	Mixed
)

// Finding is what the cells of a column say about their style.
type Finding struct {
	Outcome Outcome
	// Style and Type are those of the values if they fit, and else those of one way to read some of them.
	Style Style
	Type  types.Type
	// Example is a value. If the column is ambiguous, it shows the doubt. If it is mixed, Other is in another style.
	Example, Other Example

	// Doubt says how an ambiguous example can be read, to follow it in a sentence. Cure names the options that settle it.
	Doubt, Cure string
	// SortsAsTyped marks ambiguous dates like 23-12-28, whose text is in order if the year is first.
	SortsAsTyped bool

	// Plain is set for numbers that need no style, like -12.5, and SameScale if all have equally many decimals,
	// and at least one. Where a source has numbers of its own, plain ones in text may be versions: 1.10 beside 1.1.
	Plain, SameScale bool

	// Values counts the cells in a style, and Strays the few in none, of which Stray is the first.
	Values, Strays int64
	Stray          Example
}

// Finding returns what the cells so far say.
func (d *Detector) Finding() Finding {
	best := d.best()
	if best == nil || !d.hasFewStrays() || d.hasCode && best.isLikeCodes() {
		return Finding{}
	}

	f := Finding{Outcome: Fits, Values: d.values + d.zeros, Strays: d.strays, Stray: d.stray}
	f.setReading(best)
	f.SameScale = best.scale > 0 && best.scale == best.leastScale && d.zeros == 0
	switch {
	case best.fit < d.values:
		f.Outcome, f.Plain = Mixed, false
		f.Example, f.Other = d.unlike(best), best.misfit
	case best.layout == nil:
		d.settleMarks(&f, best)
		f.settleSides(best)
	case d.zeros > 0:
		f.Values, f.Strays = d.values, d.strays+d.zeros
		f.Stray.merge(d.zero)
		fallthrough
	default:
		d.settleDates(&f, best)
	}
	if f.Strays >= f.Values {
		return Finding{}
	}
	return f
}

func (f *Finding) setReading(c *candidate) {
	f.Style, f.Type, f.Example = c.style, c.valueType(), c.first
	f.Style.Nanos = c.has(nanos)
	f.Plain = !c.has(formatted)
}

func (f *Finding) setDoubt(example Example, doubt, cure string) {
	f.Outcome, f.Example, f.Doubt, f.Cure = Ambiguous, example, doubt, cure
}

func (d *Detector) hasFewStrays() bool {
	const few, oneIn = 3, 10
	return d.strays <= few || d.strays*oneIn <= d.values+d.zeros
}

// best returns the first of the candidates that fit the most cells, or nil if those may all be codes.
func (d *Detector) best() *candidate {
	var best *candidate
	for i := range d.candidates {
		c := &d.candidates[i]
		if d.isCredible(c) && (best == nil || c.fit > best.fit) {
			best = c
		}
	}
	if best == nil && d.values == 0 && d.zeros > 0 {
		zeros := newCandidate(Style{Form: wholeForm})
		zeros.first = d.zero
		return &zeros
	}
	return best
}

func (d *Detector) isCredible(c *candidate) bool {
	isNamed := c.layout != nil && c.layout.order != "" && c.layout.order == d.Options.dateOrder()
	return c.has(proven) || isNamed
}

// unlike returns a cell of best's that is not in the style of best's misfit.
func (d *Detector) unlike(best *candidate) Example {
	for i := range d.candidates {
		other := d.candidates[i]
		probe := *best
		if other.take([]byte(best.misfit.Value), &source{}) && probe.take([]byte(other.misfit.Value), &source{}) {
			return other.misfit
		}
	}
	return best.first
}

// fitsAll reports whether a style fits every value.
func (d *Detector) fitsAll(s Style) bool {
	c := d.find(s)
	return c != nil && c.fit == d.values
}

// settleMarks decides on columns in which every mark stands before three digits, as in 1,200.
func (d *Detector) settleMarks(f *Finding, best *candidate) {
	unit := best.style.Unit
	if best.style.Form != pointForm || !d.fitsAll(Style{Form: commaForm, Unit: unit}) {
		return
	}
	isComma := best.scale == 0
	if isComma && pointCurrencies[unit] || !isComma && !d.Options.OrComma && (f.Plain || unit == percent) {
		return
	}

	cure := "decimal_separator = '.' or decimal_separator = ','"
	if isComma {
		cure = "thousands = ',' or decimal_separator = ','"
	}
	f.setDoubt(best.marked, "may have a decimal mark or a mark between thousands", cure)
}

// settleSides takes CR or DR for a minus where it marks some amounts, and the others have no mark.
func (f *Finding) settleSides(best *candidate) {
	switch best.traits & (noSide | credit | debit) {
	case 0, noSide:
	case noSide | credit:
		f.Style.Minus = "CR"
	case noSide | debit:
		f.Style.Minus = "DR"
	default:
		doubt := "may be positive or negative, as banks and ledgers differ on CR and DR"
		f.setDoubt(best.unsettled, doubt, "types to read it as TEXT, and a CASE that gives the sign")
	}
}

// settleDates decides between layouts that fit every value. The year is last unless it cannot be.
func (d *Detector) settleDates(f *Finding, best *candidate) {
	if best.unsettled.Value != "" {
		doubt := "has a zone's name that stands for several offsets"
		f.setDoubt(best.unsettled, doubt, "a timestampformat that spells the name out, to read the local time")
	}

	patterns := []string{best.dateFormat()}
	for i := range d.candidates {
		rival := &d.candidates[i]
		if rival == best || rival.layout == nil || rival.fit < d.values {
			continue
		}
		sortsAsTyped := rival.style.Form == dashedYearFirst
		if sortsAsTyped || !rival.layout.hasShortYearFirst() {
			f.SortsAsTyped = f.SortsAsTyped || sortsAsTyped
			patterns = append(patterns, rival.dateFormat())
		}
	}
	if len(patterns) > 1 {
		f.setDoubt(best.first, "may have its day, month and year in more than one order", strings.Join(patterns, " or "))
	}
}

// dateFormat spells the option that chooses a candidate's layout.
func (c *candidate) dateFormat() string {
	year := "%y"
	s := momentScanner{text: []byte(c.first.Value)}
	s.skipWeekday()
	for range 2 {
		s.number(1, 2)
		s.at = min(s.at+1, len(s.text))
	}
	if s.longYear() {
		year = "%Y"
	}
	codes := strings.NewReplacer("d", "%d", "m", "%m", "b", "%b", "x", "%y", "y", year)
	return fmt.Sprintf("dateformat = '%s'", codes.Replace(c.style.Form))
}
