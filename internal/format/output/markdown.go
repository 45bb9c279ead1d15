package output

import (
	"strconv"
	"strings"

	"mrsql/internal/types"
	"mrsql/internal/vector"
)

func markdownLayout(fields []types.Field) *layout {
	l := &layout{
		rowEnd: " |\n", null: "NULL",
		plain: func(t types.Type) bool { return !t.HasSpans() },
		appendCell: func(dst []byte, v *vector.Vector, i int, scratch *[]byte) []byte {
			*scratch = v.AppendText((*scratch)[:0], i)
			return appendMarkdown(dst, *scratch)
		},
	}
	var names, rule []byte
	before := "| "
	for _, field := range fields {
		l.before = append(l.before, before)
		names = appendMarkdown(append(names, before...), []byte(field.Name))
		rule = append(append(rule, before...), "---"...)
		if field.Type.IsNumber() {
			rule = append(rule, ':')
		}
		before = " | "
	}
	l.head = string(names) + l.rowEnd + string(rule) + l.rowEnd
	return l
}

// appendMarkdown appends text so that it shows as it is, and is neither markup nor HTML.
func appendMarkdown(dst, text []byte) []byte {
	for i, c := range text {
		switch {
		case c == '\r' && i+1 < len(text) && text[i+1] == '\n':
		case c == '\n' || c == '\r':
			dst = append(dst, "<br>"...)
		case c == '<':
			dst = append(dst, "&lt;"...)
		case c == '>':
			dst = append(dst, "&gt;"...)
		case c == '&':
			dst = append(dst, "&amp;"...)
		case c < ' ' || c == 0x7f:
			dst = append(strconv.AppendInt(append(dst, "&#"...), int64(c), 10), ';')
		case c == '_' && i > 0 && i+1 < len(text) && isAlphanumeric(text[i-1]) && isAlphanumeric(text[i+1]):
			dst = append(dst, c) // inside a word it marks nothing
		case strings.IndexByte("\\|*_`[]~$", c) >= 0:
			dst = append(dst, '\\', c)
		default:
			dst = append(dst, c)
		}
	}
	return dst
}

func isAlphanumeric(c byte) bool { return c-'0' < 10 || c|0x20-'a' < 26 }
