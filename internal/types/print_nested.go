package types

import "bytes"

// printList appends [1, NULL, 3].
func printList(dst []byte, t Type, d Datum) []byte {
	elementType := t.Element()
	dst = append(dst, '[')
	for rest := d.Bytes; len(rest) > 0; {
		var element Datum
		element, rest = elementType.ReadElement(rest)

		switch {
		case element.Null:
			dst = append(dst, "NULL"...)
		case elementType.Kind == Text && needsQuotes(element.Bytes):
			dst = appendQuoted(dst, element.Bytes)
		default:
			dst = elementType.AppendText(dst, element)
		}
		if len(rest) > 0 {
			dst = append(dst, ", "...)
		}
	}
	return append(dst, ']')
}

// needsQuotes reports whether a text, printed bare in a list, would read as something else.
func needsQuotes(text []byte) bool {
	return len(text) == 0 || len(bytes.TrimSpace(text)) != len(text) ||
		bytes.ContainsAny(text, `,[]{}()'"=:`) || bytes.EqualFold(text, []byte("null"))
}

func appendQuoted(dst, text []byte) []byte {
	dst = append(dst, '\'')
	for _, c := range text {
		if c == '\'' || c == '\\' {
			dst = append(dst, '\\')
		}
		dst = append(dst, c)
	}
	return append(dst, '\'')
}
