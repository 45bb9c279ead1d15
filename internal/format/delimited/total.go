package delimited

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
)

var totalLabels = []string{
	"total", "totals", "grand total", "sum", "summe", "gesamt", "gesamtsumme", "totale", "totaal", "totalt",
	"total général", "total general", "итого", "合计", "总计", "合計",
	"subtotal", "sub-total", "sub total", "zwischensumme", "endsumme", "insgesamt", "всего",
}

// mostRemarks is how many remarks at the end of a split are looked past for a total.
const mostRemarks = 8

// noteLastRow logs the split's last row that is no remark, and whether it is a total.
func (r *reader) noteLastRow() {
	e := r.entry
	e.Footer = r.file.Footer
	for row := r.rows - 1; row >= 0; row-- {
		record := r.index.record(row)
		e.Total = startsWithTotal(record.Text()) && isTotal(record)
		if e.Total || r.file.Width == 1 || e.Remarks == mostRemarks || !isRemark(record) {
			e.LastRow = r.line(row)
			return
		}
		e.Remarks++
	}
}

// isRemark reports whether a record is words in its first field and nothing else, as a footer's lines are.
func isRemark(r *Records) bool {
	for i := 1; i < len(r.Fields); i++ {
		if !r.IsBlank(i) {
			return false
		}
	}
	return bytes.ContainsAny(bytes.TrimSpace(r.Cell(0)), " :")
}

// isTotal reports whether the first cell of a record that is not empty labels it as a total. What
// follows the label's words, as in "Total (12 items)" or "Summe 2024", does not count.
func isTotal(r *Records) bool {
	for i := range r.Fields {
		if cell := bytes.Trim(r.Cell(i), " :*"); len(cell) > 0 {
			if end := bytes.IndexAny(cell, "(:"); end >= 0 {
				cell = cell[:end]
			} else if words := bytes.TrimRight(cell, "0123456789-/."); bytes.HasSuffix(words, []byte(" ")) {
				cell = words
			}
			return isTotalLabel(bytes.TrimRight(cell, " "))
		}
	}
	return false
}

// startsWithTotal reports whether the first word of a text is that of a label. It serves where the
// fields are not to be relied on, and to spare reading them.
func startsWithTotal(text []byte) bool {
	word := bytes.TrimLeftFunc(text, func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) })
	if end := bytes.IndexFunc(word, func(c rune) bool { return !unicode.IsLetter(c) }); end >= 0 {
		word = word[:end]
	}
	return isTotalLabel(word) || bytes.EqualFold(word, []byte("grand")) || bytes.EqualFold(word, []byte("sub"))
}

func isTotalLabel(cell []byte) bool {
	return slices.ContainsFunc(totalLabels, func(label string) bool {
		return len(label) == len(cell) && strings.EqualFold(label, string(cell))
	})
}
