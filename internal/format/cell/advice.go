package cell

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"mrsql/internal/types"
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

// FindMarks returns the first of the common punctuations under which a cell is a number.
func FindMarks(cell []byte) (Marks, bool) {
	common := []Marks{{'.', ""}, {'.', ","}, {',', ""}, {',', "."}}
	for _, thousands := range []string{" ", "'", "\u00a0", "\u202f"} {
		common = append(common, Marks{'.', thousands}, Marks{',', thousands})
	}
	for _, m := range common {
		if _, ok := m.Measure(cell); ok {
			return m, true
		}
	}
	return Marks{}, false
}

// Options spells m as options of read_csv.
func (m Marks) Options() string {
	options := fmt.Sprintf("decimal_separator = '%c'", m.point())
	if m.Thousands != "" {
		options += fmt.Sprintf(", thousands = '%s'", strings.ReplaceAll(m.Thousands, "'", "''"))
	}
	return options
}

// Advice names the option that would read a cell which does not fit s.
func (s *Spelling) Advice(cell []byte) string {
	hasDigit := bytes.ContainsAny(cell, "0123456789")
	switch {
	case s.Type.IsNested():
	case !hasDigit:
		return "nullstr names the cells that mean NULL, types changes the column's type"
	case s.Type.Kind == types.Date:
		return "dateformat says how dates are written, as in '%d/%m/%Y'"
	case s.Type.Kind == types.Timestamp:
		return "timestampformat says how timestamps are written, as in '%d/%m/%Y %H:%M'"
	case s.Type.IsNumber():
		if _, ok := s.Measure(cell); ok {
			break
		}
		if m, ok := FindMarks(cell); ok {
			return m.Options() + " reads it"
		}
	}
	return "types changes the column's type"
}
