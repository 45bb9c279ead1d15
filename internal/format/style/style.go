package style

import (
	"strings"

	"mrsql/internal/types"
)

// Style is one way to write numbers, dates or times. Styles compare with ==, and the zero Style is none.
type Style struct {
	// Form is one of the forms of numbers, or the layout of a date or time.
	Form string
	// Unit is the currency or the percent sign that every number but 0 has.
	Unit string
	// Minus is CR or DR, where that follows the negative amounts.
	Minus string
	// Zoned is set if every timestamp has an offset or a zone's name. Values are then in UTC.
	Zoned bool
	// Nanos is set if cells differ by less than the microsecond that a TIME or TIMESTAMP holds.
	// Only the values of the type Nanoseconds then put them in order.
	Nanos bool
}

// Nanoseconds is the type in which a parser gives times and timestamps with all their digits.
var Nanoseconds = types.DecimalOf(types.MaxDigits, 0)

// IsNumber reports whether s is a style of numbers.
func (s Style) IsNumber() bool {
	return s.Form == wholeForm || s.Form == pointForm || s.Form == commaForm
}

// String spells s for FromString.
func (s Style) String() string {
	parts := []string{s.Form, s.Unit, s.Minus, wordIf(s.Zoned, "zoned"), wordIf(s.Nanos, "nanos")}
	return strings.TrimRight(strings.Join(parts, "|"), "|")
}

// FromString returns the style that String spelled.
func FromString(spelled string) (Style, bool) {
	var parts [5]string
	copy(parts[:], strings.Split(spelled, "|"))
	s := Style{Form: parts[0], Unit: parts[1], Minus: parts[2], Zoned: parts[3] != "", Nanos: parts[4] != ""}
	return s, s.IsNumber() || layoutOf(s.Form) != nil
}

// Describe says in words how s is read, to follow "read as": "amounts in $ with a decimal point".
func (s Style) Describe() string {
	if !s.IsNumber() {
		return layoutOf(s.Form).words + wordIf(s.Zoned, ", in UTC")
	}

	words := "numbers"
	if s.Unit == percent {
		words = "percentages (1% is 0.01)"
	} else if s.Unit != "" {
		words = "amounts in " + s.Unit
	}
	words += wordIf(s.Form == pointForm, " with a decimal point")
	words += wordIf(s.Form == commaForm, " with a decimal comma")
	return words + wordIf(s.Minus != "", ", negative where marked "+s.Minus)
}

// Value reads one text, such as a literal, in the type that holds all its digits.
func (s Style) Value(text string) (types.Value, bool) {
	c := newCandidate(s)
	if !c.take(trim([]byte(text)), &source{}) {
		return types.Value{}, false
	}

	s.Nanos = true
	t := c.valueType()
	d, ok := NewParser(s, t).Parse([]byte(text))
	return types.Value{Type: t, Word: d.Word, High: d.High}, ok
}

func wordIf(wanted bool, word string) string {
	if wanted {
		return word
	}
	return ""
}
