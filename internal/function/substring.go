package function

import (
	"math"
	"strings"
	"unicode"

	"mrsql/internal/types"
	"mrsql/internal/vector"
)

func substringFunctions() []Function {
	counted, trimmed := takes(tText, tInt), takes(tText, tText).optional(1)
	return []Function{
		{
			Names:     "substring substr",
			Args:      "text, start[, length]",
			Doc:       "Characters from start, which counts from 1, or from the end if it is negative.",
			Example:   "substr('Éclair', 1, 3)",
			Result:    "Écl",
			overloads: one(takes(tText, tInt, tInt).optional(1).gives(tText, specialized(chooseSubstring).safe())),
		},
		{
			Names:     "left",
			Args:      "text, n",
			Doc:       "The first n characters; if n is negative, all but the last -n.",
			Example:   "left('hello', -1)",
			Result:    "hell",
			overloads: one(counted.gives(tText, pieces(leftPart))),
		},
		{
			Names:     "right",
			Args:      "text, n",
			Doc:       "The last n characters; if n is negative, all but the first -n.",
			Example:   "right('hello', 2)",
			Result:    "lo",
			overloads: one(counted.gives(tText, pieces(rightPart))),
		},
		{
			Names:     "trim btrim",
			Args:      "text[, characters]",
			Doc:       "The text without spaces, or the given characters, at its ends.",
			Example:   "trim('--a-b-', '-')",
			Result:    "a-b",
			overloads: one(trimmed.gives(tText, trim(true, true))),
		},
		{
			Names:     "ltrim",
			Args:      "text[, characters]",
			Doc:       "As trim, at the start only.",
			Example:   "ltrim('0070', '0')",
			Result:    "70",
			overloads: one(trimmed.gives(tText, trim(true, false))),
		},
		{
			Names:     "rtrim",
			Args:      "text[, characters]",
			Doc:       "As trim, at the end only.",
			Example:   "rtrim('0070', '0')",
			Result:    "007",
			overloads: one(trimmed.gives(tText, trim(false, true))),
		},
		{
			Names:     "split_part",
			Args:      "text, separator, n",
			Doc:       "The nth field, from the end if n is negative; empty if there is none.",
			Example:   "split_part('a/b/c', '/', 2)",
			Result:    "b",
			overloads: one(takes(tText, tText, tInt).gives(tText, pieces(splitPart))),
		},
	}
}

// farthest is beyond the end of any text, and small enough to add and negate.
const farthest = math.MaxUint32

func bounded(n int64) int64 { return max(-farthest, min(n, farthest)) }

func chooseSubstring(c call) (body, error) {
	start, length := c.args[1].Const, &types.Value{Word: farthest}
	if len(c.args) > 2 {
		length = c.args[2].Const
	}
	if start == nil || length == nil || start.Word < 1 || length.Word < 0 {
		return pieces(substring), nil
	}
	return infallible(func(out *vector.Vector, args []*vector.Vector) {
		fixedSubstrings(out, args[0], bounded(start.Word-1), bounded(length.Word))
	}), nil
}

// fixedSubstrings cuts by bytes where one load shows that the text, as far as it is wanted, is ASCII.
func fixedSubstrings(out, in *vector.Vector, skip, length int64) {
	out.Borrow(in.Data)
	for i, span := range in.Words {
		at, size := vector.SpanOffset(span), int64(vector.SpanLength(span))
		from, to := int(min(skip, size)), int(min(skip+length, size))
		if to > 8 || at+8 > len(in.Data) || load(in.Data, at)&firstBytes(to)&highBits != 0 {
			from, to = characterRange(in.Text(i), skip, skip+length)
		}
		out.Words[i] = vector.Span(at+from, to-from)
	}
}

// characterRange returns the offsets of the characters from begin up to end, counted from 0, that text has.
func characterRange(text string, begin, end int64) (from, to int) {
	from = skipCharacters(text, begin)
	return from, from + skipCharacters(text[from:], end-max(begin, 0))
}

func substring(r row) (from, to int) {
	text, begin, length := r.text(0), bounded(r.int(1))-1, int64(2*farthest)
	if r.has(2) {
		length = bounded(r.int(2))
	}
	if begin < -1 {
		begin += countCharacters(text) + 1
	}
	return characterRange(text, min(begin, begin+length), max(begin, begin+length))
}

func leftPart(r row) (from, to int) {
	n := bounded(r.int(1))
	if n < 0 {
		return 0, lastCharacters(r.text(0), -n)
	}
	return 0, skipCharacters(r.text(0), n)
}

func rightPart(r row) (from, to int) {
	text, n := r.text(0), bounded(r.int(1))
	if n < 0 {
		return skipCharacters(text, -n), len(text)
	}
	return lastCharacters(text, n), len(text)
}

func isSpace(c rune) bool { return c == ' ' || c > unicode.MaxASCII && unicode.Is(unicode.Zs, c) }

func trim(start, end bool) body {
	return pieces(func(r row) (from, to int) {
		text := r.text(0)
		switch {
		case end && r.has(1):
			text = strings.TrimRight(text, r.text(1))
		case end:
			text = strings.TrimRightFunc(text, isSpace)
		}
		to = len(text)
		switch {
		case start && r.has(1):
			text = strings.TrimLeft(text, r.text(1))
		case start:
			text = strings.TrimLeftFunc(text, isSpace)
		}
		return to - len(text), to
	})
}

func splitPart(r row) (from, to int) {
	text, separator, n := r.text(0), r.text(1), bounded(r.int(2))
	if separator == "" {
		return oneCharacter(text, n)
	}
	if n < 0 {
		n += int64(strings.Count(text, separator)) + 2
	}
	for ; n > 0; n-- {
		length := strings.Index(text[from:], separator)
		switch {
		case n == 1 && length < 0:
			return from, len(text)
		case n == 1:
			return from, from + length
		case length < 0:
			return 0, 0
		}
		from += length + len(separator)
	}
	return 0, 0
}

// oneCharacter returns the offsets of the nth character, from the end if n is negative.
func oneCharacter(text string, n int64) (from, to int) {
	n = bounded(n)
	if n < 0 {
		n += countCharacters(text) + 1
	}
	return characterRange(text, n-1, n)
}
