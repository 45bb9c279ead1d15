package xlsx

import (
	"bytes"
	"strconv"
	"strings"
)

// Area is a rectangle of cells, with both ends. Rows and columns count from 1.
type Area struct{ Top, Left, Bottom, Right int }

// WholeSheet has every cell that a sheet can have. Some writers go past Excel's last row, so it does too.
var WholeSheet = Area{Top: 1, Left: 1, Bottom: 1 << 24, Right: 1 << 14}

// ParseArea reads a range such as B3:F20. An end may lack its row or its column, and B3 alone is all from there on.
func ParseArea(text string) (Area, bool) {
	text = strings.ToUpper(strings.ReplaceAll(text, "$", ""))
	first, last, _ := strings.Cut(text, ":")
	left, top, firstOK := splitReference([]byte(first))
	right, bottom, lastOK := splitReference([]byte(last))

	a := WholeSheet
	a.Top, a.Left = max(top, 1), max(left, 1)
	if bottom > 0 {
		a.Bottom = bottom
	}
	if right > 0 {
		a.Right = right
	}
	return a, first != "" && firstOK && lastOK && a.Top <= a.Bottom && a.Left <= a.Right
}

// splitReference reads one such as B3. A part that it lacks is 0.
func splitReference(reference []byte) (column, row int, ok bool) {
	const letters = 26
	at := 0
	for ; at < len(reference) && reference[at]-'A' < letters && column <= WholeSheet.Right; at++ {
		column = column*letters + int(reference[at]-'A') + 1
	}
	if at == len(reference) {
		return column, 0, column <= WholeSheet.Right
	}
	row, ok = parseIndex(reference[at:])
	return column, row, ok && column <= WholeSheet.Right && 0 < row && row <= WholeSheet.Bottom
}

// parseIndex reads a whole number, 0 or more.
func parseIndex(digits []byte) (n int, ok bool) {
	const mostDigits = 9
	digits = bytes.TrimSpace(digits)
	for _, c := range digits {
		if c < '0' || c > '9' {
			return 0, false
		}
		n = n*10 + int(c-'0')
	}
	return n, len(digits) > 0 && len(digits) <= mostDigits
}

// CellName returns a reference such as B3.
func CellName(column, row int) string {
	const letters = 26
	name := strconv.Itoa(row)
	for ; column > 0; column = (column - 1) / letters {
		name = string(rune('A'+(column-1)%letters)) + name
	}
	return name
}
