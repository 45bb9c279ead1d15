package function

import (
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"

	"mrsql/internal/fault"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

func regexpFunctions() []Function {
	test, extract := takes(tText, tText, tText).optional(1), takes(tText, tText, tInt, tText).optional(2)
	named := takes(tText, tText, tList, tText).optional(1)
	return []Function{
		{
			Names: "regexp_matches regexp_like",
			Args:  "text, pattern[, options]",
			Doc: "Whether the pattern, in RE2's syntax, matches anywhere. " +
				"Options: `i` any case, `l` literal, `s` a dot matches a line break.",
			Example:   `regexp_matches('error 503', '5\d\d')`,
			Result:    "true",
			overloads: one(test.gives(tBool, matchRegexp(false))),
		},
		{
			Names:     "regexp_full_match",
			Args:      "text, pattern[, options]",
			Doc:       "Whether the pattern matches the whole text.",
			Example:   `regexp_full_match('error 503', '\d+')`,
			Result:    "false",
			overloads: one(test.gives(tBool, matchRegexp(true))),
		},
		{
			Names:   "regexp_extract",
			Args:    "text, pattern[, group[, options]]",
			Doc:     "The first match, or that group of it; empty if there is none. A list of names as the group gives a struct of groups.",
			Example: `regexp_extract('id=42;', 'id=(\d+)', 1)`,
			Result:  "42",
			overloads: []overload{
				extract.gives(tText, withRegexp(3, false, extractFirst)),
				takes(tText, tText, tText).gives(tText, withRegexp(2, false, extractFirst)),
				named.typed(givesGroups).gives(tStruct, withRegexp(3, false, extractGroups)),
			},
		},
		{
			Names:   "regexp_extract_all",
			Args:    "text, pattern[, group[, options]]",
			Doc:     "Every match, or that group of each. A list of names as the group gives structs.",
			Example: `regexp_extract_all('a1 b22', '\d+')`,
			Result:  "[1, 22]",
			overloads: []overload{
				extract.typed(givesTexts).gives(tList, withRegexp(3, false, extractAll)),
				named.typed(givesListOfGroups).gives(tList, specialized(extractAllGroups)),
			},
		},
		{
			Names:     "regexp_replace",
			Args:      "text, pattern, replacement[, options]",
			Doc:       "The text with the first match replaced; with the option `g`, every match. `\\1` is a group.",
			Example:   `regexp_replace('a1 b2', '(\w)\d', '\1', 'g')`,
			Result:    "a b",
			overloads: one(takes(tText, tText, tText, tText).optional(1).gives(tText, withRegexp(3, false, replaceMatches))),
		},
		{
			Names:     "regexp_split_to_array string_split_regex str_split_regex",
			Args:      "text, pattern[, options]",
			Doc:       "The parts between the matches.",
			Example:   `regexp_split_to_array('a  b c', '\s+')`,
			Result:    "[a, b, c]",
			overloads: one(test.typed(givesTexts).gives(tList, withRegexp(2, false, splitAtMatches))),
		},
		{
			Names:     "regexp_escape",
			Args:      "text",
			Doc:       "A pattern that matches just this text.",
			Example:   "regexp_escape('a.b')",
			Result:    `a\.b`,
			overloads: one(takes(tText).gives(tText, texts(escapeRegexp))),
		},
	}
}

// withRegexp makes a body of a function whose second argument is a pattern.
func withRegexp(optionsArg int, whole bool, f func(out *vector.Vector, r row, m *matcher) error) body {
	return specialized(func(c call) (body, error) {
		options, err := c.setting(optionsArg, "options")
		if err != nil {
			return body{}, err
		}
		patterns, err := newCache(c, 1, func(pattern string) (*matcher, error) { return compileRegexp(pattern, options, whole) })
		return rows(func(out *vector.Vector, r row) error {
			m, err := patterns.get(r.bytes(1))
			if err != nil {
				return err
			}
			return f(out, r, m)
		}), err
	})
}

func matchRegexp(whole bool) body {
	return withRegexp(2, whole, func(out *vector.Vector, r row, m *matcher) error {
		out.Words[r.i] = types.BoolWord(m.first(r.text(0)) != nil)
		return nil
	})
}

func wantedGroup(r row) (int, error) {
	if !r.has(2) || r.args[2].Type.Kind != tInt {
		return 0, nil
	}
	if r.int(2) < 0 {
		return 0, fault.New(fault.Data, "a regular expression has no group %d", r.int(2))
	}
	return int(bounded(r.int(2))), nil
}

// group returns the offsets of a group within a match, if it took part.
func group(match []int, n int) (from, to int, ok bool) {
	if 2*n >= len(match) || match[2*n] < 0 {
		return 0, 0, false
	}
	return match[2*n], match[2*n+1], true
}

func extractFirst(out *vector.Vector, r row, m *matcher) error {
	n, err := wantedGroup(r)
	from, to, _ := group(m.first(r.text(0)), n)
	out.Borrow(r.args[0].Data)
	out.Words[r.i] = vector.Span(vector.SpanOffset(r.int(0))+from, to-from)
	return err
}

func extractAll(out *vector.Vector, r row, m *matcher) error {
	n, err := wantedGroup(r)
	if err != nil {
		return err
	}
	if err := checkGroups(r, m, n); err != nil {
		return err
	}
	found, err := m.extracted(r.text(0), r.room)
	if err != nil {
		return err
	}
	list := out.Data
	for match := range slices.Chunk(found, m.width()) {
		list = appendGroup(list, r.bytes(0), match, n)
	}
	return setAppended(out, r.i, list)
}

func replaceMatches(out *vector.Vector, r row, m *matcher) error {
	dst, text, done := out.Data, r.text(0), 0
	found, err := m.replaced(text, r.room)
	if err != nil {
		return err
	}
	for match := range slices.Chunk(found, m.width()) {
		dst, err = appendReplacement(append(dst, text[done:match[0]]...), r, match)
		if err != nil {
			return err
		}
		done = match[1]
	}
	return setAppended(out, r.i, append(dst, text[done:]...))
}

func appendReplacement(dst []byte, r row, match []int) ([]byte, error) {
	text, replacement := r.text(0), r.text(2)
	for rest := replacement; len(dst) <= r.room; rest = rest[1:] {
		before, after, found := strings.Cut(rest, `\`)
		dst, rest = append(dst, before...), after
		switch {
		case !found:
			return dst, nil
		case rest != "" && rest[0] == '\\':
			dst = append(dst, '\\')
		case rest != "" && rest[0]-'0' <= 9 && 2*int(rest[0]-'0') < len(match):
			from, to, _ := group(match, int(rest[0]-'0'))
			dst = append(dst, text[from:to]...)
		default:
			return nil, fault.New(fault.Data, `in the replacement %s, a \ must be followed by another or by the number of a group`,
				quote(replacement))
		}
	}
	return nil, ErrNoRoom
}

// splitAtMatches takes an empty match between two characters as a place to cut.
func splitAtMatches(out *vector.Vector, r row, m *matcher) error {
	found, err := m.all(r.text(0), r.room)
	if err != nil {
		return err
	}
	list, text, done := out.Data, r.bytes(0), 0
	for match := range slices.Chunk(found, m.width()) {
		if match[1] > 0 && match[0] < len(text) {
			list, done = types.AppendTextElement(list, text[done:match[0]]), match[1]
		}
	}
	return setAppended(out, r.i, types.AppendTextElement(list, text[done:]))
}

func escapeRegexp(dst []byte, r row) []byte {
	for _, c := range r.bytes(0) {
		if c < utf8.RuneSelf && !syntax.IsWordChar(rune(c)) {
			dst = append(dst, '\\')
		}
		dst = append(dst, c)
	}
	return dst
}
