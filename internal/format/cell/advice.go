package cell

import (
	"bytes"
	"fmt"
	"strconv"
	"unicode/utf8"

	"mrsql/internal/vector"
)

// Show quotes a cell or a record for a message: its start, with control characters made visible.
func Show(text []byte) string {
	const longest = 80
	if len(text) <= longest {
		return strconv.Quote(string(text))
	}
	n := longest
	for n > longest-utf8.UTFMax && !utf8.RuneStart(text[n]) {
		n--
	}
	return strconv.Quote(string(text[:n])) + "…"
}

// Advice names the option that would read a cell which does not fit s.
func (s *Spelling) Advice(cell []byte) string {
	hasDigit := bytes.ContainsAny(cell, "0123456789")
	switch {
	case !hasDigit:
		return "nullstr names the cells that mean NULL, types changes the column's type"
	case s.Type.Kind == vector.Date:
		return "dateformat says how dates are written, as in '%d/%m/%Y'"
	case s.Type.Kind == vector.Timestamp:
		return "timestampformat says how timestamps are written, as in '%d/%m/%Y %H:%M'"
	case s.Type.IsNumber():
		if _, ok := s.Measure(cell); ok {
			break
		}
		for _, m := range []Marks{{'.', ","}, {',', ""}, {',', "."}, {'.', ""}, {',', " "}, {'.', " "}} {
			if _, ok := m.Measure(cell); ok {
				return fmt.Sprintf("decimal_separator = '%c', thousands = '%s' reads it", m.Decimal, m.Thousands)
			}
		}
	}
	return "types changes the column's type"
}
