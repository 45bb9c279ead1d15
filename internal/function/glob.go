package function

import (
	"strings"
	"unicode/utf8"

	"mrsql/internal/types"
)

func globOperator() Function {
	match := tryWords(func(r row) (int64, error) { return types.BoolWord(matchesGlob(r.text(0), r.text(1))), nil })
	return Function{
		Names: "glob_match",
		Args:  "text, pattern",
		Doc: "`text GLOB pattern`: whether the whole text matches. `*` is any characters, `?` is one, `[a-c]` and `[!a-c]` " +
			"are one of a set, and a backslash escapes.",
		Example:   "'report_7.csv' glob '*_[0-9].csv'",
		Result:    "true",
		overloads: one(takes(tText, tText).gives(tBool, match.safe())),
	}
}

// matchesGlob only ever goes back to the latest star, which takes one more character each time.
func matchesGlob(text, pattern string) bool {
	var starText, starPattern string
	hasStar := false
	for text != "" {
		if strings.HasPrefix(pattern, "*") {
			pattern = pattern[1:]
			starText, starPattern, hasStar = text, pattern, true
			continue
		}
		c, restOfText := cutRune(text)
		restOfPattern, matched := matchGlobPart(c, pattern)
		switch {
		case matched:
			text, pattern = restOfText, restOfPattern
		case hasStar:
			_, starText = cutRune(starText)
			text, pattern = starText, starPattern
		default:
			return false
		}
	}
	return strings.Trim(pattern, "*") == ""
}

// matchGlobPart matches a character with the first part of a pattern, which is no star.
func matchGlobPart(c rune, pattern string) (rest string, matched bool) {
	first, rest := cutRune(pattern)
	switch {
	case pattern == "" || pattern == `\`:
		return "", false
	case first == '?':
		return rest, true
	case first == '[':
		return matchGlobSet(c, rest)
	case first == '\\':
		first, rest = cutRune(rest)
	}
	return rest, first == c
}

// matchGlobSet matches a character with what follows a [. The set's first member may be ], and one without an end matches nothing.
func matchGlobSet(c rune, pattern string) (rest string, matched bool) {
	rest, negated := strings.CutPrefix(pattern, "!")
	for rest != "" {
		var low rune
		low, rest = cutRune(rest)
		high := low
		if strings.HasPrefix(rest, "-") {
			high, rest = cutRune(rest[1:])
		}
		matched = matched || low <= c && c <= high
		if strings.HasPrefix(rest, "]") {
			return rest[1:], matched != negated
		}
	}
	return "", false
}

func cutRune(s string) (first rune, rest string) {
	first, size := utf8.DecodeRuneInString(s)
	return first, s[size:]
}
