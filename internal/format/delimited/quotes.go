package delimited

import "bytes"

// closingQuote returns where the quote that is open at from closes, or -1.
func (d *Dialect) closingQuote(data []byte, from int) int {
	for at := from; ; at++ {
		n := bytes.IndexByte(data[at:], d.Quote)
		if n < 0 {
			return -1
		}
		at += n
		if d.escaped(data[from:at]) {
			continue
		}
		if at+1 == len(data) || data[at+1] != d.Quote {
			return at
		}
		at++
	}
}

// escaped reports whether inner, the start of a quoted text, ends in an escape that is not escaped itself.
func (d *Dialect) escaped(inner []byte) bool {
	n := 0
	for d.hasEscape() && n < len(inner) && inner[len(inner)-1-n] == d.Escape {
		n++
	}
	return n%2 == 1
}

func (d *Dialect) hasEscape() bool { return d.Escape != 0 && d.Escape != d.Quote }

// hasEscapes reports whether the text between a field's quotes may differ from its cell.
func (d *Dialect) hasEscapes(inner []byte) bool {
	return bytes.IndexByte(inner, d.Quote) >= 0 || d.hasEscape() && bytes.IndexByte(inner, d.Escape) >= 0
}

func (d *Dialect) appendUnescaped(dst, inner []byte) []byte {
	escape := d.Quote
	if d.hasEscape() {
		escape = d.Escape
	}
	from := 0
	for i := 0; i+1 < len(inner); i++ {
		if c := inner[i]; c == d.Quote || c == escape && (inner[i+1] == d.Quote || inner[i+1] == escape) {
			dst = append(dst, inner[from:i]...)
			i++
			from = i
		}
	}
	return append(dst, inner[from:]...)
}
