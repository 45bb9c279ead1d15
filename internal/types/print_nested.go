package types

import (
	"bytes"
	"fmt"
	"unicode/utf8"
)

func printAsJSON(dst []byte, t Type, d Datum) []byte {
	return jsonPrinter{asText: true}.value(dst, t, d)
}

// holdsPlainValues reports whether SQL made the list t, of values that are not structs or maps.
func (t Type) holdsPlainValues() bool {
	element := t.Element()
	switch {
	case t.Origin != Computed:
		return false
	case element.Origin == Legacy:
		return true
	case element.Kind == List:
		return element.holdsPlainValues()
	default:
		return !element.IsNested() && element.Kind != JSON
	}
}

// printList appends [1, NULL, 3] for a list of plain values, and JSON for any other.
func printList(dst []byte, t Type, d Datum) []byte {
	if !t.holdsPlainValues() {
		return printAsJSON(dst, t, d)
	}

	elementType := t.Element()
	dst = append(dst, '[')
	for rest := d.Bytes; len(rest) > 0; {
		var element Datum
		element, rest = elementType.ReadElement(rest)

		switch {
		case element.Null:
			dst = append(dst, "NULL"...)
		case elementType.Kind == Text:
			dst = appendListed(dst, element.Bytes)
		case elementType.Kind == Blob || elementType.Origin == Legacy:
			dst = appendListed(dst, elementType.AppendText(nil, element))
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

func appendListed(dst, text []byte) []byte {
	if !needsQuotes(text) {
		return append(dst, text...)
	}
	return appendQuoted(dst, text)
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

// printBlob spells a file's bytes as they are if they are text, since many writers do not mark their text as such.
func printBlob(dst []byte, t Type, d Datum) []byte {
	if t.Origin != Computed && utf8.Valid(d.Bytes) {
		return append(dst, d.Bytes...)
	}
	return AppendBlob(dst, d.Bytes)
}

// AppendBlob spells bytes in ASCII, with \xFF for the backslash and for those that do not print.
func AppendBlob(dst, blob []byte) []byte {
	for _, c := range blob {
		if c < ' ' || c > '~' || c == '\\' {
			dst = fmt.Appendf(dst, `\x%02X`, c)
		} else {
			dst = append(dst, c)
		}
	}
	return dst
}
