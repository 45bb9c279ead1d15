package token

import (
	"errors"
	"strings"
	"unicode"

	"github.com/jedib0t/go-pretty/v6/text"

	"mrsql/internal/fault"
)

// Source is the user's text, in which every Pos is counted.
type Source string

// excerptReach is how many characters of a long line are shown on each side of the caret.
const excerptReach = 60

// Errorf returns a fault of the query at a place.
func (s Source) Errorf(at Pos, format string, args ...any) error {
	return s.Place(at, fault.New(fault.Query, format, args...))
}

// Place gives a place to an error in the query that has none yet. Other errors, and nil, pass unchanged.
func (s Source) Place(at Pos, err error) error {
	cause, ok := errors.AsType[*fault.Error](err)
	if !ok || cause.Line != 0 || cause.Kind != fault.Query && cause.Kind != fault.TooLarge {
		return err
	}
	// A check that runs late may hold a place in another text, such as that of a macro's caller.
	at = min(at, Pos(len(s)))
	before, after := string(s[:at]), string(s[at:])
	if end := strings.IndexAny(after, "\r\n"); end >= 0 {
		after = after[:end]
	}
	head := []rune(strings.TrimPrefix(before[strings.LastIndexAny(before, "\r\n")+1:], "\ufeff"))
	placed := *cause
	placed.Line = 1 + strings.Count(before, "\n") + strings.Count(before, "\r") - strings.Count(before, "\r\n")
	placed.Column = 1 + len(head)
	line := []rune(fault.Mask(string(head) + after))
	caret := min(len(head), len(line))
	placed.Excerpt = excerpt(line[:caret], line[caret:])
	return &placed
}

// excerpt prints a line, and below it a caret at the start of its tail.
func excerpt(head, tail []rune) string {
	left, right := string(head), string(tail)
	if len(head) > excerptReach {
		left = "…" + string(head[len(head)-excerptReach:])
	}
	if len(tail) > excerptReach {
		right = string(tail[:excerptReach]) + "…"
	}
	left, right = strings.Map(printable, left), strings.Map(printable, right)
	return left + right + "\n" + strings.Repeat(" ", text.StringWidth(left)) + "^"
}

// printable keeps control characters from moving a terminal's cursor, and so the caret.
func printable(r rune) rune {
	if unicode.IsControl(r) {
		return ' '
	}
	return r
}
