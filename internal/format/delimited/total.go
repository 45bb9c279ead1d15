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

// startsWithTotal is isTotal for a record whose fields are not to be relied on.
func startsWithTotal(record []byte) bool {
	record = bytes.TrimLeft(record, ",;|\t\" ")
	if end := bytes.IndexFunc(record, func(c rune) bool { return !unicode.IsLetter(c) }); end >= 0 {
		record = record[:end]
	}
	return isTotalLabel(record)
}

func isTotalLabel(cell []byte) bool {
	return slices.ContainsFunc(totalLabels, func(label string) bool {
		return len(label) == len(cell) && strings.EqualFold(label, string(cell))
	})
}
