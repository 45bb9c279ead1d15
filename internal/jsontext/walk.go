package jsontext

import (
	"iter"
)

// Children yields the quoted keys and the values of an object, or the elements of an array with no key.
// The value is valid JSON, and has no space around it.
func Children(value []byte) iter.Seq2[[]byte, []byte] {
	return func(yield func(key, child []byte) bool) {
		if value[0] != '{' && value[0] != '[' {
			return
		}

		var key, child []byte
		for rest := skipGap(value[1:]); len(rest) > 1; {
			if value[0] == '{' {
				key, rest = cutValue(rest)
			}
			child, rest = cutValue(rest)
			if !yield(key, child) {
				return
			}
		}
	}
}

func skipGap(text []byte) []byte {
	for text[0] <= ' ' || text[0] == ',' || text[0] == ':' {
		text = text[1:]
	}
	return text
}

// cutValue cuts a value from within an object or an array; rest starts at the next one, or at the closing bracket.
func cutValue(text []byte) (value, rest []byte) {
	depth := 0
	for at := 0; ; at++ {
		switch c := text[at]; {
		case c == '"':
			at = closingQuote(text, at)
		case c == '{' || c == '[':
			depth++
		case depth > 0 && (c == '}' || c == ']'):
			depth--
		case depth == 0 && (c <= ' ' || c == ',' || c == ':' || c == '}' || c == ']'):
			return text[:at], skipGap(text[at:])
		}
	}
}

func closingQuote(text []byte, opening int) int {
	at := opening + 1
	for text[at] != '"' {
		if text[at] == '\\' {
			at++
		}
		at++
	}
	return at
}
