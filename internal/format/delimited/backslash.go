package delimited

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"mrsql/internal/format/text"
	"mrsql/internal/vector"
)

// EscapedNull is the bare field that is NULL under Unescape.
const EscapedNull = `\N`

// After a backslash, each of controlLetters stands for the byte at its place in controlBytes.
const (
	controlLetters = "0bfnrtvZ"
	controlBytes   = "\x00\b\f\n\r\t\v\x1a"
)

// readEscaped reads fields in which a backslash makes data of what follows it. It returns where they
// end, or -1 if more text is needed.
func (r *Records) readEscaped() int {
	for at := r.Start; ; at += len(r.dialect.Separator) {
		f := Field{Start: at}
		if r.opensQuote(at) {
			at = r.readQuoted(&f)
		}
		if at >= 0 && !f.Quoted {
			at = r.escapedEnd(at)
			f.End = at
		}
		if at < 0 {
			return -1
		}

		r.add(f)
		written := r.data[f.Start:f.End]
		if r.Flaw == Sound && spellsBytes(written) && !utf8.Valid(appendDecoded(nil, written, 0)) {
			r.Flaw = notUTF8
		}
		if r.endsLine(at) {
			return at
		}
	}
}

// escapedEnd returns where a bare field ends, or -1 if more text is needed.
func (r *Records) escapedEnd(at int) int {
	for data := r.data; at < len(data); {
		switch rest := data[at:]; {
		case !r.stops[rest[0]]:
			at++
		case rest[0] == '\\':
			at = r.pastEscape(at)
		case rest[0] == '\r' && len(rest) == 1 && !r.final:
			return -1
		case bytes.HasPrefix(rest, []byte("\r\\\n")), !r.endsField(at): // MySQL escapes only the LF of a value's CRLF.
			at++
		default:
			return at
		}
	}
	if !r.final {
		return -1
	}
	return len(r.data)
}

// pastEscape returns what follows the backslash at an offset and the byte or line end that it escapes.
// The text's last line end cannot be escaped, as a scan may have added it.
func (r *Records) pastEscape(at int) int {
	if !r.endsLine(at + 1) {
		return at + 2
	}
	next := text.NextLine(r.data, at+1)
	if r.final && next == len(r.data) {
		return at + 1
	}
	return next
}

// atEndMarker reports whether the line at Next is the one with which PostgreSQL ends a table's rows.
func (r *Records) atEndMarker() bool {
	return bytes.HasPrefix(r.data[r.Next:], []byte(`\.`)) && r.endsLine(r.Next+2)
}

// spellsBytes reports whether a text may have an escape that gives a byte by its number.
func spellsBytes(written []byte) bool { return hasBackslashBefore(written, "1234567x") }

func hasBackslashBefore(data []byte, followers string) bool {
	for {
		at := bytes.IndexByte(data, '\\')
		if at < 0 || at+1 == len(data) {
			return false
		}
		data = data[at+1:]
		if strings.IndexByte(followers, data[0]) >= 0 {
			return true
		}
	}
}

// escapesMarks reports whether the backslashes of a block may make it more than the grid that it seems to be.
func (d *Dialect) escapesMarks(data []byte) bool {
	return bytes.HasSuffix(data, []byte("\r")) || hasBackslashBefore(data, "\r\n."+d.Separator) || spellsBytes(data)
}

// appendDecoded appends the cell that a field stands for. quote, if not 0, is doubled in it.
func appendDecoded(dst, written []byte, quote byte) []byte {
	for i := 0; i < len(written); i++ {
		c := written[i]
		switch {
		case i+1 == len(written):
		case c == '\\':
			var size int
			c, size = decodeEscape(written[i+1:])
			i += size
		case c == quote && quote != 0:
			i++
		}
		dst = append(dst, c)
	}
	return dst
}

// decodeEscape returns the byte that the text after a backslash stands for, and how much of the text says so.
func decodeEscape(after []byte) (c byte, size int) {
	octal := countLeading(after, "01234567", 3)
	hexadecimal := countLeading(after[1:], "0123456789abcdefABCDEF", 2)
	control := strings.IndexByte(controlLetters, after[0])
	switch {
	case octal == 3, octal > 0 && after[0] != '0': // MySQL's \0 may well be followed by a digit.
		code, _ := strconv.ParseUint(string(after[:octal]), 8, 16) // The digits have been checked.
		return byte(code), octal
	case after[0] == 'x' && hexadecimal > 0:
		code, _ := strconv.ParseUint(string(after[1:1+hexadecimal]), 16, 8)
		return byte(code), 1 + hexadecimal
	case control >= 0:
		return controlBytes[control], 1
	}
	return after[0], 1
}

func countLeading(data []byte, digits string, most int) (n int) {
	for n < min(most, len(data)) && strings.IndexByte(digits, data[n]) >= 0 {
		n++
	}
	return n
}

// readDecoded fills cells with n rows of a field under Unescape, as copies. NULL is an empty cell,
// which is also marked if the column is TEXT.
func (c *column) readDecoded(x *index, cells *vector.Vector, row, n int) {
	cells.Reset(n)
	c.spans = slices.Grow(c.spans[:0], n)[:n]
	x.fields(c.spans, c.Field, row)
	clear(cells.Words)
	for i, span := range c.spans {
		written := x.data[vector.SpanOffset(span&^bare):][:vector.SpanLength(span&^bare)]
		switch quote := x.file.Quote; {
		case span >= 0 && quote != 0 && len(written) > 1 && written[0] == quote:
			c.decoded = appendDecoded(c.decoded[:0], written[1:len(written)-1], quote)
			cells.SetBytes(i, c.decoded)
		case x.lacks(row+i, c.Field), string(written) == EscapedNull, slices.Contains(c.Nulls, string(written)):
			if cells == c.values {
				cells.SetNull(i)
			}
		case bytes.IndexByte(written, '\\') < 0:
			cells.SetBytes(i, written)
		default:
			c.decoded = appendDecoded(c.decoded[:0], written, 0)
			cells.SetBytes(i, c.decoded)
		}
	}
}
