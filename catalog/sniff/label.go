package sniff

import (
	"bytes"
	"slices"
	"strings"
)

// mostLabels is how many cells of a file's column may be labels: a row or two of units, and as many of totals.
const mostLabels = 4

// isLabel reports whether a cell is like those of a total or unit row: "n.a.", "EUR", "kg/m3", "Total 2024". A code such
// as 12A is not, so a column that ends in one stays text.
func isLabel(text []byte) bool {
	const longest = 64
	if len(text) > longest {
		return false
	}
	digit := slices.IndexFunc(text, isDigit)
	if digit < 0 {
		return true
	}
	before := text[:digit]
	isPower := digit > 0 && digit == len(text)-1 && (text[digit] == '2' || text[digit] == '3')
	if isPower && bytes.IndexByte([]byte("ms^"), before[digit-1]) >= 0 {
		return true
	}
	return digit >= len("sum:") && namesTotal(string(before))
}

func namesTotal(text string) bool {
	lower := strings.ToLower(text)
	return strings.Contains(lower, "total") || strings.Contains(lower, "sum")
}

// isRemark reports whether a label is a word such as "pending", which a row of data has in place of its value.
func isRemark(label string) bool {
	return strings.Trim(label, "abcdefghijklmnopqrstuvwxyz ") == "" && !namesTotal(label)
}

// lineSpan is the first and the last line on which a column has a value that is no label. Both are 0 if none is known.
type lineSpan struct{ first, last int64 }

func (s *lineSpan) add(line int64) {
	if s.first == 0 || line != 0 && line < s.first {
		s.first = line
	}
	s.last = max(s.last, line)
}

// encloses reports whether a label may belong to a row of data, and not to one above or below them all.
func (s *lineSpan) encloses(label Example) bool {
	if label.Line > s.last && s.last > 0 {
		return isRemark(label.Value)
	}
	return label.Line == 0 || s.first <= label.Line && label.Line <= s.last
}
