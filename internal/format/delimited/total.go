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
}

// isTotal reports whether the first cell of a record that is not empty labels it as a total.
func isTotal(r *Records) bool {
	for i := range r.Fields {
		if cell := bytes.Trim(r.Cell(i), " :*"); len(cell) > 0 {
			return isTotalLabel(cell)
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
	return isTotalLabel(word) || bytes.EqualFold(word, []byte("grand"))
}

func isTotalLabel(cell []byte) bool {
	return slices.ContainsFunc(totalLabels, func(label string) bool {
		return len(label) == len(cell) && strings.EqualFold(label, string(cell))
	})
}
