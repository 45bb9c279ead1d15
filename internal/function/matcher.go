package function

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"

	"mrsql/internal/fault"
)

// matcher is a compiled regular expression with its options. A match is the offsets of its groups, in pairs.
type matcher struct {
	general *regexp.Regexp
	quick   *backtracker
	// needs is text that every match holds. Looking for it first is far quicker than running the pattern.
	needs  string
	global bool
	// following matches any character and then the pattern. It is nil unless a match can be empty.
	following *regexp.Regexp
	found     []int
}

func compileRegexp(pattern, options string, whole bool) (*matcher, error) {
	source, err := applyOptions(pattern, options)
	if err != nil {
		return nil, err
	}
	tree, err := syntax.Parse(source, syntax.Perl)
	if err == nil && whole {
		return compileRegexp(`\A(?:`+tree.String()+`)\z`, "", false)
	}
	m := &matcher{global: strings.Contains(options, "g")}
	if err == nil {
		m.needs, m.quick = neededText(tree), newBacktracker(tree)
		m.general, err = regexp.Compile(source)
	}
	if err == nil && canBeEmpty(tree) {
		m.following, err = regexp.Compile(`\A(?s:.)(?:` + tree.String() + `)`)
	}
	if err != nil && slices.ContainsFunc(lookarounds, func(opening string) bool { return strings.Contains(pattern, opening) }) {
		return nil, fault.New(fault.Query, "the regular expression %s looks ahead or behind, which RE2 does not; "+
			"match that text too, and extract a group", quote(pattern))
	}
	if err != nil {
		return nil, fault.New(fault.Query, "the regular expression %s is wrong: %s",
			quote(pattern), strings.TrimPrefix(err.Error(), "error parsing regexp: "))
	}
	return m, nil
}

var lookarounds = []string{"(?=", "(?!", "(?<=", "(?<!"}

func applyOptions(pattern, options string) (string, error) {
	flags := ""
	if strings.Contains(options, "l") {
		pattern = regexp.QuoteMeta(pattern)
	}
	for _, option := range options {
		switch option {
		case 'i', 's':
			flags += "(?" + string(option) + ")"
		case 'c':
			flags += "(?-i)"
		case 'm', 'n', 'p':
			flags += "(?-s)"
		case 'l', 'g', ' ', '\t', '\n':
		default:
			return "", fault.New(fault.Query, "unknown option %q of a regular expression; the options are i, c, l, s and g", option)
		}
	}
	return flags + pattern, nil
}

// neededText returns the longest literal that lies on every path through a pattern.
func neededText(tree *syntax.Regexp) (longest string) {
	switch tree.Op {
	case syntax.OpLiteral:
		if tree.Flags&syntax.FoldCase == 0 {
			return string(tree.Rune)
		}
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		for _, part := range tree.Sub {
			if text := neededText(part); len(text) > len(longest) {
				longest = text
			}
		}
	}
	return longest
}

// canBeEmpty reports whether a pattern may match no characters.
func canBeEmpty(tree *syntax.Regexp) bool {
	switch tree.Op {
	case syntax.OpLiteral, syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return false
	case syntax.OpAlternate:
		return slices.ContainsFunc(tree.Sub, canBeEmpty)
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		return !slices.ContainsFunc(tree.Sub, func(part *syntax.Regexp) bool { return !canBeEmpty(part) })
	case syntax.OpRepeat:
		return tree.Min == 0 || canBeEmpty(tree.Sub[0])
	default:
		return true
	}
}

// search returns up to most matches, or all if that is -1, one after another. They hold until the next search.
func (m *matcher) search(text string, most int) []int {
	if !strings.Contains(text, m.needs) {
		return nil
	}
	var ok bool
	m.found, ok = m.quick.appendMatches(m.found[:0], text, most)
	if ok {
		return m.found
	}
	return slices.Concat(m.general.FindAllStringSubmatchIndex(text, most)...)
}

// first returns the first match, or nil.
func (m *matcher) first(text string) []int {
	if match := m.search(text, 1); len(match) > 0 {
		return match
	}
	return nil
}

// width returns the number of offsets in a match.
func (m *matcher) width() int { return 2*m.general.NumSubexp() + 2 }

// all returns every match, unless their offsets need more than room bytes.
func (m *matcher) all(text string, room int) ([]int, error) {
	const sliceBytes, offsetBytes = 24, 8
	most := max(room/(sliceBytes+offsetBytes*m.width()), 1)
	found := m.search(text, most+1)
	return found, checkSize(len(found), most*m.width())
}

// extracted is all, with the empty matches that start where a longer one ends, which Go's search leaves out.
func (m *matcher) extracted(text string, room int) ([]int, error) {
	found, err := m.all(text, room)
	if err != nil || m.following == nil {
		return found, err
	}
	var every []int
	for match := range slices.Chunk(found, m.width()) {
		every = append(every, match...)
		if match[0] < match[1] {
			every = append(every, m.emptyMatchAt(text, match[1])...)
		}
	}
	return every, nil
}

// emptyMatchAt returns the match that starts at an offset past 0, if it is empty. The character before decides \b and ^.
func (m *matcher) emptyMatchAt(text string, at int) []int {
	_, size := utf8.DecodeLastRuneInString(text[:at])
	match := m.following.FindStringSubmatchIndex(text[at-size:])
	if match == nil || match[1] != size {
		return nil
	}
	for i, offset := range match {
		if offset >= 0 {
			match[i] = at
		}
	}
	return match
}

// replaced returns the matches that regexp_replace replaces.
func (m *matcher) replaced(text string, room int) ([]int, error) {
	if m.global {
		return m.all(text, room)
	}
	return m.first(text), nil
}
