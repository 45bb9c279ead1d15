package function

import (
	"strings"
	"unicode/utf8"

	"mrsql/internal/fault"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

func likeOperators() []Function {
	// Only a pattern with an escape character can be wrong.
	forms := func(b body) []overload {
		return []overload{
			takes(tText, tText).gives(tBool, b.safe()),
			takes(tText, tText, tText).gives(tBool, b),
		}
	}
	return []Function{
		{
			Names:     "like",
			Args:      "text LIKE pattern [ESCAPE character]",
			Doc:       "Whether the whole text matches: `%` is any characters, `_` is one. Minds letter case.",
			Example:   "'report_7' like 'rep%!__' escape '!'",
			Result:    "true",
			overloads: forms(like(false)),
		},
		{
			Names:     "ilike",
			Args:      "text ILIKE pattern [ESCAPE character]",
			Doc:       "As LIKE, in any letter case.",
			Example:   "'Éclair' ilike 'éc%'",
			Result:    "true",
			overloads: forms(like(true)),
		},
		globOperator(),
		{
			Names:       "like_escape ilike_escape not_like_escape not_ilike_escape",
			Args:        "text, pattern, character",
			Doc:         "`[NOT] LIKE` or `ILIKE` with `ESCAPE`, as the name says.",
			Example:     "like_escape('5%', '_!%', '!')",
			Result:      "true",
			Class:       Macro,
			Arity:       exactly(3),
			expandNamed: expandLikeEscape,
		},
	}
}

func expandLikeEscape(name string, args ...Term) Term {
	operator, negated := strings.CutPrefix(strings.TrimSuffix(name, "_escape"), "not_")
	if negated {
		return callOf("not", callOf(operator, args...))
	}
	return callOf(operator, args...)
}

// likePattern is a pattern cut at each %. Its first piece must start the text and its last must end it.
type likePattern struct {
	pieces []likePiece
	// foldsCase is set for ILIKE, which lowers each text into folded.
	foldsCase bool
	folded    vector.Vector
}

// likePiece is a run of a pattern without %. In it anyCharacter, which no UTF-8 holds, stands for _.
type likePiece struct {
	text      string
	wildcards bool
}

const anyCharacter = "\xff"

func like(foldsCase bool) body {
	return specialized(func(c call) (body, error) {
		pattern, fixed := c.args[1].literal()
		escape, fixedEscape := "", true
		if len(c.args) > 2 {
			escape, fixedEscape = c.args[2].literal()
		}
		if !fixed || !fixedEscape {
			return likeEachRow(foldsCase), nil
		}
		p, err := compileLike(pattern, escape, foldsCase)
		return infallible(p.matchAll), err
	})
}

func likeEachRow(foldsCase bool) body {
	return tryWords(func(r row) (int64, error) {
		escape := ""
		if r.has(2) {
			escape = r.text(2)
		}
		p, err := compileLike(r.text(1), escape, foldsCase)
		text := r.text(0)
		if foldsCase {
			text = stringOf(appendLower(nil, text))
		}
		return types.BoolWord(err == nil && p.matches(text)), err
	})
}

func compileLike(pattern, escape string, foldsCase bool) (*likePattern, error) {
	if utf8.RuneCountInString(escape) > 1 {
		return nil, fault.New(fault.Query, "the ESCAPE of LIKE must be one character, not '%s'", escape)
	}
	p := &likePattern{foldsCase: foldsCase}
	var piece []byte
	endPiece := func() {
		p.pieces = append(p.pieces, likePiece{string(piece), strings.Contains(stringOf(piece), anyCharacter)})
		piece = piece[:0]
	}
	escaped := false
	for _, c := range pattern {
		switch {
		case !escaped && string(c) == escape:
			escaped = true
			continue
		case !escaped && c == '%':
			endPiece()
		case !escaped && c == '_':
			piece = append(piece, anyCharacter...)
		case foldsCase:
			piece = appendLower(piece, string(c))
		default:
			piece = utf8.AppendRune(piece, c)
		}
		escaped = false
	}
	if escaped {
		return nil, fault.New(fault.Query, "the LIKE pattern '%s' ends in its escape character", pattern)
	}
	endPiece()
	return p, nil
}

// matchAll first rules rows out in passes that do not branch on the text, and then matches those that are left.
func (p *likePattern) matchAll(out *vector.Vector, args []*vector.Vector) {
	result, in, last := out.Words, args[0], len(p.pieces)-1
	if p.foldsCase {
		in = p.fold(in)
	}
	start, _, _ := strings.Cut(p.pieces[0].text, anyCharacter)
	mayStartWith(result, in, start)
	for _, piece := range p.pieces[min(1, last):last] {
		if !piece.wildcards {
			sieve(result, in, piece.text)
		}
	}
	for i, possible := range result {
		if possible != 0 {
			result[i] = types.BoolWord(p.matches(in.Text(i)))
		}
	}
}

func (p *likePattern) fold(in *vector.Vector) *vector.Vector {
	folded := &p.folded
	folded.Reset(in.Len())
	for i := range folded.Words {
		start := len(folded.Data)
		folded.Data = appendLower(folded.Data, in.Text(i))
		folded.Words[i] = vector.Span(start, len(folded.Data)-start)
	}
	return folded
}

// mayStartWith sets result to 0 for rows whose first eight bytes show that they do not start so, and to 1 for the others.
func mayStartWith(result []int64, v *vector.Vector, start string) {
	var padded [8]byte
	mask := firstBytes(copy(padded[:], start))
	data, wanted := v.Data, load(padded[:], 0)
	for i, span := range v.Words[:len(result)] {
		result[i] = 1
		if at := vector.SpanOffset(span); mask != 0 && at+8 <= len(data) {
			result[i] = types.BoolWord(load(data, at)&mask == wanted)
		}
	}
}

// matches takes the leftmost place for each piece, which leaves the most for the others, so it never backtracks.
func (p *likePattern) matches(text string) bool {
	text, ok := p.pieces[0].cutPrefix(text)
	last := len(p.pieces) - 1
	if last == 0 {
		return ok && text == ""
	}
	for i := 1; ok && i < last; i++ {
		text, ok = p.pieces[i].cutThrough(text)
	}
	return ok && p.pieces[last].ends(text)
}

func (p likePiece) cutPrefix(text string) (rest string, ok bool) {
	if !p.wildcards {
		return strings.CutPrefix(text, p.text)
	}
	for i := range len(p.text) {
		switch {
		case text == "":
			return "", false
		case p.text[i] == anyCharacter[0]:
			text = text[skipCharacters(text, 1):]
		case p.text[i] == text[0]:
			text = text[1:]
		default:
			return "", false
		}
	}
	return text, true
}

// cutThrough returns what follows the first match of p.
func (p likePiece) cutThrough(text string) (rest string, ok bool) {
	if !p.wildcards {
		_, rest, ok = strings.Cut(text, p.text)
		return rest, ok
	}
	for at := range text {
		rest, ok = p.cutPrefix(text[at:])
		if ok {
			return rest, true
		}
	}
	return "", false
}

func (p likePiece) ends(text string) bool {
	if !p.wildcards {
		return strings.HasSuffix(text, p.text)
	}
	_, ok := p.cutPrefix(text[lastCharacters(text, int64(utf8.RuneCountInString(p.text))):])
	return ok
}
