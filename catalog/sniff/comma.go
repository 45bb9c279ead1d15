package sniff

import (
	"bytes"
	"regexp"
)

var decimalComma = regexp.MustCompile(`^\D{0,8}[\d. ]*(\d,(\d\d?|\d{4,})|\d\.\d{3}[,.]\d[\d.,]*)\D{0,8}$`)

// SuggestsDecimalComma reports whether a cell is like 9,50 € or 1.200.000, beside which 1.234 would pass for thousands.
func SuggestsDecimalComma(text []byte) bool {
	return bytes.ContainsAny(text, ",.") && decimalComma.Match(text)
}
