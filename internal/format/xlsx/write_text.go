package xlsx

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"mrsql/internal/fault"
)

// escapeLookalike matches the start of a text that a reader would take for an escape such as _x0041_.
// The closing underscore may be that of an escape which follows.
var escapeLookalike = regexp.MustCompile(`^_x[0-9A-Fa-f]{4}[_\x00-\x08\x0b\x0c\x0e-\x1f\x{fffe}\x{ffff}]`)

// shortLookalike matches what only LibreOffice may take for an escape, as in pos_x1_a.
var shortLookalike = regexp.MustCompile(`_x[0-9A-Fa-f]{1,3}[^0-9A-Fa-f]`)

// appendRuns appends the content of a string. A short lookalike is cut in two runs, which all programs
// join again; an escape would show in those that decode none, such as openpyxl.
func appendRuns(dst, text []byte) []byte {
	if !bytes.Contains(text, []byte("_x")) || !shortLookalike.Match(text) {
		return appendTextElement(dst, text)
	}
	for len(text) > 0 {
		end := len(text)
		if match := shortLookalike.FindIndex(text); match != nil {
			end = match[0] + len("_")
		}
		dst = appendTextElement(append(dst, "<r>"...), text[:end])
		dst = append(dst, "</r>"...)
		text = text[end:]
	}
	return dst
}

func appendTextElement(dst, text []byte) []byte {
	dst = append(dst, `<t xml:space="preserve">`...)
	return append(appendEscaped(dst, text), "</t>"...)
}

// appendEscaped appends a text as the content of an element or attribute. What XML cannot hold is spelled _xHHHH_.
func appendEscaped(dst, text []byte) []byte {
	for i, r := range string(text) {
		switch {
		case r == '&':
			dst = append(dst, "&amp;"...)
		case r == '<':
			dst = append(dst, "&lt;"...)
		case r == '>':
			dst = append(dst, "&gt;"...)
		case r == '"':
			dst = append(dst, "&quot;"...)
		case r == '\r':
			dst = append(dst, "&#13;"...)
		case r < ' ' && r != '\t' && r != '\n', r == 0xfffe, r == 0xffff, r == '_' && escapeLookalike.Match(text[i:]):
			dst = fmt.Appendf(dst, "_x%04X_", r)
		default:
			dst = utf8.AppendRune(dst, r)
		}
	}
	return dst
}

func utf16Length(text []byte) (length int) {
	for _, r := range string(text) {
		length += utf16.RuneLen(r)
	}
	return length
}

// checkSheetName refuses a name for which Excel would call the workbook damaged.
func checkSheetName(name string) error {
	const longest, forbidden = 31, `:\/?*[]`
	var rule string
	switch {
	case name == "" || utf16Length([]byte(name)) > longest:
		rule = fmt.Sprintf("it must have 1 to %d characters", longest)
	case strings.ContainsAny(name, forbidden) || strings.ContainsFunc(name, unicode.IsControl):
		rule = "it must have no control character, and none of " + forbidden
	case strings.Trim(name, "'") != name:
		rule = "it must not start or end with an apostrophe"
	case strings.EqualFold(name, "History"):
		rule = "Excel keeps that name for itself"
	default:
		return nil
	}
	return fault.New(fault.Usage, "a sheet cannot be named %q: %s", name, rule)
}
