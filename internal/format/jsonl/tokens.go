package jsonl

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf16"
	"unicode/utf8"
)

// Kind is the kind of a JSON value.
type Kind uint8

// The kinds of value.
const (
	Null Kind = iota
	Bool
	Number
	String
	Nested
	// escapedString is a String until its escapes are undone.
	escapedString
	// spacedNested is Nested until the space between its tokens is dropped.
	spacedNested
)

// KindOf returns the kind of a valid value.
func KindOf(value []byte) Kind {
	switch value[0] {
	case 'n':
		return Null
	case 't', 'f':
		return Bool
	case '"':
		return String
	case '{', '[':
		return Nested
	default:
		return Number
	}
}

// maxDepth is how deep values may nest.
const maxDepth = 1000

const tooDeep = "values are nested deeper than the limit of 1,000"

// tokens checks the syntax of a text. Each method takes the offset at which something starts and
// returns that at which it ends, or -1 after noting a flaw.
type tokens struct {
	// data is the text, a NUL that stops every loop, and padding.
	data []byte
	// lines counts the line ends so far, and spaces all the bytes of space between tokens.
	lines, spaces int
	// flaw is what is wrong at the offset flawAt.
	flaw   string
	flawAt int
}

func (t *tokens) fail(at int, flaw string) int {
	t.flaw, t.flawAt = flaw, at
	return -1
}

const (
	eachByte = 0x0101010101010101
	highBits = 0x80 * eachByte
)

func word(data []byte, at int) uint64 { return binary.LittleEndian.Uint64(data[at : at+8]) }

func (t *tokens) space(at int) int {
	for ; ; at++ {
		switch c := t.data[at]; {
		case c > ' ':
			return at
		case c == '\n' || c == '\r' && t.data[at+1] != '\n':
			t.lines++
		case c != ' ' && c != '\t' && c != '\r':
			return at
		}
		t.spaces++
	}
}

// plainEnd returns the offset of the first quote, backslash, control character or byte that is not ASCII.
func plainEnd(data []byte, at int) int {
	for ; ; at += 8 {
		w := word(data, at)
		if stops := (w | (w - ' '*eachByte) | (w ^ '"'*eachByte - eachByte) | (w ^ '\\'*eachByte - eachByte)) & highBits; stops != 0 {
			return at + bits.TrailingZeros64(stops)>>3
		}
	}
}

// digitsEnd returns the offset of the first byte that is not a digit.
func digitsEnd(data []byte, at int) int {
	for ; ; at += 8 {
		w := word(data, at) ^ '0'*eachByte
		if stops := (w | (w + (0x80-10)*eachByte)) & highBits; stops != 0 {
			return at + bits.TrailingZeros64(stops)>>3
		}
	}
}

// text passes over a string, from anywhere between its characters.
func (t *tokens) text(at int) (end int, kind Kind) {
	for kind = String; at >= 0; {
		at = plainEnd(t.data, at)
		switch c := t.data[at]; {
		case c == '"':
			return at + 1, kind
		case c == '\\':
			at, kind = t.escape(at), escapedString
		case c >= utf8.RuneSelf:
			at = t.nonASCII(at)
		case c == '\n' || c == '\r':
			at = t.fail(at, "a string is not closed in its line")
		default:
			at = t.fail(at, "a string has a control character that is not escaped")
		}
	}
	return at, kind
}

func (t *tokens) nonASCII(at int) int {
	for t.data[at] >= utf8.RuneSelf {
		_, size := utf8.DecodeRune(t.data[at:])
		if size == 1 {
			return t.fail(at, "a string is not valid UTF-8")
		}
		at += size
	}
	return at
}

func (t *tokens) escape(at int) int {
	_, size := decodeEscape(t.data[at:])
	if size == 0 {
		return t.fail(at, "a string has an escape that stands for no character")
	}
	return at + size
}

var escapes = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// decodeEscape returns the character of the escape at the start of b, and its size, or 0 if it is none.
func decodeEscape(b []byte) (r rune, size int) {
	if c := escapes[b[1]]; c != 0 {
		return rune(c), 2
	}
	r = codeUnit(b)
	if r < 0 {
		return 0, 0
	} else if !utf16.IsSurrogate(r) {
		return r, 6
	}
	r = utf16.DecodeRune(r, codeUnit(b[6:]))
	if r == utf8.RuneError {
		return 0, 0
	}
	return r, 12
}

// codeUnit reads \uXXXX, or returns -1.
func codeUnit(b []byte) (r rune) {
	if len(b) < 6 || b[0] != '\\' || b[1] != 'u' {
		return -1
	}
	for _, c := range b[2:6] {
		switch {
		case c-'0' < 10:
			r = r<<4 | rune(c-'0')
		case c|0x20-'a' < 6:
			r = r<<4 | rune(c|0x20-'a'+10)
		default:
			return -1
		}
	}
	return r
}

func (t *tokens) number(at int) int {
	data, start := t.data, at
	if data[at] == '-' {
		at++
	}
	end := digitsEnd(data, at)
	ok := end > at && (data[at] != '0' || end == at+1)
	if data[end] == '.' {
		at = end + 1
		end = digitsEnd(data, at)
		ok = ok && end > at
	}
	if data[end]|0x20 == 'e' {
		at = end + 1
		if data[at] == '+' || data[at] == '-' {
			at++
		}
		end = digitsEnd(data, at)
		ok = ok && end > at
	}
	switch {
	case ok:
		return end
	case t.spells(start, "-Infinity"):
		return start + len("-Infinity")
	}
	return t.fail(end, "a number is malformed")
}

func (t *tokens) spells(at int, literal string) bool {
	return string(t.data[at:at+len(literal)]) == literal
}

// value passes over any value. NaN and Infinity are no JSON, but Python and DuckDB write them.
func (t *tokens) value(at, depth int) (end int, kind Kind) {
	switch c := t.data[at]; {
	case c == '"':
		return t.text(at + 1)
	case c-'0' < 10 || c == '-':
		return t.number(at), Number
	case c == '{' || c == '[':
		return t.nested(at, depth), Nested
	case t.spells(at, "null"):
		return at + len("null"), Null
	case t.spells(at, "true"):
		return at + len("true"), Bool
	case t.spells(at, "false"):
		return at + len("false"), Bool
	case t.spells(at, "NaN"):
		return at + len("NaN"), Number
	case t.spells(at, "Infinity"):
		return at + len("Infinity"), Number
	}
	return t.fail(at, "a value should stand here"), Null
}

// member passes over a key and its colon, to the value. The key's text ends at nameEnd.
func (t *tokens) member(at int) (end, nameEnd int, kind Kind) {
	if t.data[at] != '"' {
		return t.fail(at, "a key in double quotes should stand here"), 0, kind
	}
	end, kind = t.text(at + 1)
	if end < 0 {
		return end, 0, kind
	}
	at = t.space(end)
	if t.data[at] != ':' {
		return t.fail(at, "a colon should follow the key"), 0, kind
	}
	return t.space(at + 1), end - 1, kind
}

func (t *tokens) nested(at, depth int) int {
	if depth == maxDepth {
		return t.fail(at, tooDeep)
	}
	closing := t.data[at] + 2 // in ASCII, of both kinds of bracket
	at = t.space(at + 1)
	if t.data[at] == closing {
		return at + 1
	}
	for {
		if closing == '}' {
			at, _, _ = t.member(at)
			if at < 0 {
				return at
			}
		}
		at, _ = t.value(at, depth+1)
		if at < 0 {
			return at
		}

		var closed bool
		at, closed = t.afterPart(at, closing)
		if closed || at < 0 {
			return at
		}
	}
}

// afterPart passes from the end of a value to the next one, or else past the closing bracket.
func (t *tokens) afterPart(at int, closing byte) (end int, closed bool) {
	at = t.space(at)
	switch t.data[at] {
	case ',':
		return t.space(at + 1), false
	case closing:
		return at + 1, true
	}
	return t.fail(at, "a comma or "+string(closing)+" should stand here"), false
}

// unescape undoes, in place, the escapes of a string that has been checked.
func unescape(text []byte) []byte {
	out := text[:0]
	for i := 0; i < len(text); {
		if text[i] != '\\' {
			out, i = append(out, text[i]), i+1
			continue
		}
		r, size := decodeEscape(text[i:])
		out, i = utf8.AppendRune(out, r), i+size
	}
	return out
}

// compact drops, in place, the space between the tokens of a value that has been checked.
func compact(value []byte) []byte {
	out, quoted := value[:0], false
	for i := 0; i < len(value); i++ {
		switch c := value[i]; {
		case c == '\\':
			out = append(out, c, value[i+1])
			i++
		case c > ' ' || quoted:
			out, quoted = append(out, c), quoted != (c == '"')
		}
	}
	return out
}
