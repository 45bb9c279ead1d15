package render

import (
	"errors"
	"strconv"
	"strings"
	"unicode"

	"mrsql/internal/fault"
)

// Visible spells out the characters that would move the cursor, start an escape sequence or turn the
// text's direction, as \n, \x1b or \u202e.
func Visible(s string) string {
	var out strings.Builder
	for _, r := range s {
		if unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// Lines is Visible for text whose line ends and tabs are its layout.
func Lines(s string) string {
	var out strings.Builder
	for {
		end := strings.IndexAny(s, "\n\t")
		if end < 0 {
			return out.String() + Visible(s)
		}
		out.WriteString(Visible(s[:end]))
		out.WriteByte(s[end])
		s = s[end+1:]
	}
}

// Error returns the lines that report an error: its message, and its line of SQL if it has one.
func Error(err error) string {
	report := "error: " + err.Error() + "\n"
	if cause, is := errors.AsType[*fault.Error](err); is && cause.Excerpt != "" {
		report += strings.TrimSuffix(cause.Excerpt, "\n") + "\n"
	}
	return Lines(report)
}

// Notice returns the line that reports a notice.
func Notice(notice string) string { return "notice: " + Visible(notice) + "\n" }
