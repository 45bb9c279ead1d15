package style

import (
	"mrsql/internal/format/number"
	"mrsql/internal/types"
)

// The forms of numbers. Each may be grouped by spaces or apostrophes, and by the other's decimal mark.
const (
	wholeForm = "0"
	pointForm = "0.0"
	commaForm = "0,0"
)

// numberForms starts with the form that assumes the least.
var numberForms = []string{wholeForm, pointForm, commaForm}

// numberScanner takes the numbers of one style apart.
type numberScanner struct {
	// decimal and group are '0', which no mark equals, in the form that has neither.
	decimal, group byte
	unit           string
	// shift is how many places the unit moves the point to the left.
	shift int
}

func newNumberScanner(s Style) numberScanner {
	scanner := numberScanner{decimal: '0', group: '0', unit: s.Unit}
	switch s.Form {
	case pointForm:
		scanner.decimal, scanner.group = '.', ','
	case commaForm:
		scanner.decimal, scanner.group = ',', '.'
	}
	if s.Unit == percent {
		scanner.shift = 2
	}
	return scanner
}

// numeral is the parts of a number's cell.
type numeral struct {
	// digits is the number without its marks, if it has at most types.WordDigits of them.
	digits int64
	// whole counts the digits before the decimal mark, and scale those after it.
	whole, scale int
	// The digits and their marks are text[start:end], and an exponent text[end:exponentEnd].
	start, end, exponentEnd int
	// groupMark is what stands between groups, as groupMarkAt gives it, or 0.
	groupMark byte
	// sign is 0, '+', '-', '(' or '<' while a bracket is open, ')' after either, or the first letter of CR or DR.
	sign    byte
	hasUnit bool
}

func (n *numeral) hasExponent() bool { return n.exponentEnd > n.end }

func (n *numeral) hasSide() bool { return n.sign >= 'C' }

func (n *numeral) isNegative() bool { return n.sign != 0 && n.sign != '+' }

// scan takes a cell apart, and reports whether it is a number of the scanner's style.
func (s *numberScanner) scan(text []byte, n *numeral) bool {
	*n = numeral{}
	at := s.affixes(text, 0, n)
	if at == len(text) {
		// The accountant's zero, "$ -". A dash alone may as well mean that the value is missing.
		return n.hasUnit && n.sign == '-'
	}
	if n.sign == ')' || n.hasSide() {
		return false
	}

	at, ok := s.magnitude(text, at, n)
	if !ok {
		return false
	}
	if at < len(text) {
		at = s.affixes(text, max(exponent(text, n), s.dashForCents(text, n)), n)
	}
	if at < len(text) || n.sign == '(' || n.sign == '<' {
		return false
	}
	if n.hasUnit {
		return true
	}
	if s.unit != "" {
		return n.digits == 0 && n.whole+n.scale <= types.WordDigits
	}
	return !n.isPhoneNumber()
}

// dashForCents passes over the end of a round price, as in 20,- and 20.–, which is no minus.
func (s *numberScanner) dashForCents(text []byte, n *numeral) (end int) {
	if n.scale > 0 || text[n.end] != s.decimal {
		return n.end
	}
	for _, dash := range []string{"--", "-", "–", "—"} {
		if hasAt(text, n.end+1, dash) {
			return n.end + 1 + len(dash)
		}
	}
	return n.end
}

// isPhoneNumber knows +4915112345678 and +34 612 345 678.
func (n *numeral) isPhoneNumber() bool {
	const fewestDigits = 7
	return n.sign == '+' && n.scale == 0 && n.whole >= fewestDigits && (n.groupMark == 0 || n.isGroupedBySpaces())
}

func (n *numeral) isGroupedBySpaces() bool { return n.groupMark == ' ' }

// affixes passes over the unit, the sign and spaces, in any order, and returns where they end.
func (s *numberScanner) affixes(text []byte, at int, n *numeral) int {
	for at < len(text) && !isDigit(text[at]) {
		if !n.hasUnit && s.unitAt(text, at) {
			n.hasUnit = true
			at += len(s.unit)
			continue
		}
		size := spaceAt(text, at)
		if size == 0 {
			size = n.takeSign(text, at)
		}
		if size == 0 {
			break
		}
		at += size
	}
	return at
}

func (s *numberScanner) unitAt(text []byte, at int) bool {
	return s.unit != "" && text[at] == s.unit[0] && (len(s.unit) == 1 || hasAt(text, at, s.unit))
}

// takeSign returns the size of the sign at text[at], or 0 if there is none or the number has one already.
func (n *numeral) takeSign(text []byte, at int) int {
	c := text[at]
	switch {
	case c == ')' && n.sign == '(', c == '>' && n.sign == '<' && n.scale > 0: // Oracle's <850.00>, but not a tag
		n.sign = ')'
		return 1
	case n.sign != 0:
		return 0
	case c == '-', (c == '(' || c == '<') && n.end == 0, c == '+' && (n.end == 0 || n.scale > 0): // 65+ is a range
		n.sign = c
		return 1
	case hasAt(text, at, "−"), hasAt(text, at, "–"), hasAt(text, at, "—"):
		n.sign = '-'
		return len("−")
	case n.end > 0 && sideAt(text, at) != "":
		n.sign = sideAt(text, at)[0]
		return len("CR")
	}
	return 0
}

// magnitude reads digits with their marks, and returns where they end. Groups are of three digits, or of
// two before the last, as in 12,34,567.
func (s *numberScanner) magnitude(text []byte, start int, n *numeral) (end int, ok bool) {
	at, digits := digitRun(text, start, 0)
	whole := at - start
	run := whole
	for 0 < whole && at+1 < len(text) && text[at] != s.decimal {
		mark, size := s.groupMarkAt(text, at)
		if size == 0 || at+size == len(text) || !isDigit(text[at+size]) {
			break
		}
		if run > 3 || n.groupMark != 0 && (mark != n.groupMark || run < 2) {
			return at, false
		}
		from := at + size
		at, digits = digitRun(text, from, digits)
		run, n.groupMark = at-from, mark
		whole += run
	}
	if n.groupMark != 0 && run != 3 || whole > 1 && text[start] == '0' {
		return at, false
	}

	if at+1 < len(text) && text[at] == s.decimal && isDigit(text[at+1]) {
		from := at + 1
		at, digits = digitRun(text, from, digits)
		n.scale = at - from
	}
	n.digits, n.whole = digits, whole
	n.start, n.end = start, at
	return at, at > start
}

// digitRun appends the digits at text[at] to a number, and returns where they end.
func digitRun(text []byte, at int, digits int64) (int, int64) {
	for ; at < len(text) && isDigit(text[at]); at++ {
		digits = digits*10 + int64(text[at]-'0')
	}
	return at, digits
}

// groupMarkAt returns the mark at text[at], with one byte for all spaces and one for all apostrophes, and its size.
func (s *numberScanner) groupMarkAt(text []byte, at int) (mark byte, size int) {
	switch {
	case text[at] == s.group || text[at] == '\'':
		return text[at], 1
	case hasAt(text, at, "’"):
		return '\'', len("’")
	}
	return ' ', spaceAt(text, at)
}

// exponent passes over what programs print after the digits, as in 1,5E+10 and 1e-5, and leaves the code 12E3.
func exponent(text []byte, n *numeral) (end int) {
	const mostDigits = 3
	at := n.end + 1
	if at >= len(text) || text[n.end]|0x20 != 'e' {
		return n.end
	}
	signed := text[at] == '+' || text[at] == '-'
	if signed {
		at++
	}
	end, _ = digitRun(text, at, 0)
	if end == at || end-at > mostDigits || n.scale == 0 && (!signed || n.whole > 1) {
		return n.end
	}
	n.exponentEnd = end
	return end
}

// appendPlain spells the value of a scanned cell as package number reads it.
func (s *numberScanner) appendPlain(dst, text []byte, n *numeral) []byte {
	if n.isNegative() && n.end > 0 {
		dst = append(dst, '-')
	}
	dst = append(dst, "000"...)
	for _, c := range text[n.start:n.end] {
		if isDigit(c) {
			dst = append(dst, c)
		}
	}

	point := len(dst) - n.scale - s.shift
	dst = append(dst, 0)
	copy(dst[point+1:], dst[point:])
	dst[point] = '.'
	if n.hasExponent() {
		dst = append(dst, text[n.end:n.exponentEnd]...)
	}
	return dst
}

// double returns the double nearest to a scanned cell.
func (s *numberScanner) double(text []byte, n *numeral) (float64, bool) {
	var room [64]byte
	return number.ParseDouble(s.appendPlain(room[:0], text, n))
}

// exact returns a scanned cell as a count of 10^-scale, if that loses no digit.
func (s *numberScanner) exact(text []byte, n *numeral, scale int) (types.Int128, bool) {
	var room [64]byte
	x, exact, _ := number.ParseDecimal(s.appendPlain(room[:0], text, n), scale)
	return x, exact
}
