package function

import (
	"strings"
	"unicode/utf8"

	"mrsql/internal/fault"
	"mrsql/internal/vector"
)

func likeOperators() []Function {
	operands := takes(tText, tText, tText).optional(1)
	return []Function{
		{Names: "like", Args: "text LIKE pattern [ESCAPE character]", Doc: "Whether the whole text matches: `%` is any characters, `_` is one. Minds letter case.",
			Example: "'report_7' like 'rep%!__' escape '!'", Result: "true",
			overloads: one(operands.gives(tBool, like(false)))},
		{Names: "ilike", Args: "text ILIKE pattern [ESCAPE character]", Doc: "As LIKE, in any letter case.",
			Example: "'Éclair' ilike 'éc%'", Result: "true",
			overloads: one(operands.gives(tBool, like(true)))},
	}
}

// likePattern is a pattern cut at each %. Its first piece must start the text and its last must end it.
type likePattern struct {
	pieces []likePiece
	// foldsCase is set for ILIKE, which lowers each text into folded.
	foldsCase bool
	folded    []byte
}

// likePiece is a run of a pattern without %. In it anyCharacter, which no UTF-8 holds, stands for _.
type likePiece struct {
	text      string
	wildcards bool
}

const anyCharacter = 0xff

func like(foldsCase bool) body {
	return special(func(c call) (body, error) {
		pattern, fixed := c.args[1].literal()
		escape, fixedEscape := "", true
		if len(c.args) > 2 {
			escape, fixedEscape = c.args[2].literal()
		}
		if !fixed || !fixedEscape {
			return likeEachRow(foldsCase), nil
		}
		p, err := compileLike(pattern, escape, foldsCase)
		return total(p.matchAll), err
	}).safe()
}

func likeEachRow(foldsCase bool) body {
	return tryWords(func(r row) (int64, error) {
		escape := ""
		if r.has(2) {
			escape = r.text(2)
		}
		p, err := compileLike(r.text(1), escape, foldsCase)
		return vector.BoolWord(err == nil && p.matches(r.text(0))), err
	})
}

func compileLike(pattern, escape string, foldsCase bool) (*likePattern, error) {
	if utf8.RuneCountInString(escape) > 1 {
		return nil, fault.New(fault.Query, "the ESCAPE of LIKE must be one character, not '%s'", escape)
	}
	p := &likePattern{foldsCase: foldsCase}
	var piece []byte
	endPiece := func() {
		p.pieces = append(p.pieces, likePiece{string(piece), strings.IndexByte(stringOf(piece), anyCharacter) >= 0})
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
			piece = append(piece, anyCharacter)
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

// matchAll has loops of their own for the usual patterns: x%, %x and %x%.
func (p *likePattern) matchAll(out *vector.Vector, args []*vector.Vector) {
	result, in, count := out.Words, args[0], len(p.pieces)
	first, last := p.pieces[0], p.pieces[count-1]
	switch plain := !p.foldsCase && !first.wildcards && !last.wildcards; {
	case plain && count == 2:
		for i := range result {
			text := in.Text(i)
			result[i] = vector.BoolWord(strings.HasPrefix(text, first.text) && strings.HasSuffix(text[len(first.text):], last.text))
		}
	case plain && count == 3 && first.text == "" && last.text == "" && !p.pieces[1].wildcards:
		for i := range result {
			result[i] = vector.BoolWord(indexOf(in.Text(i), p.pieces[1].text) >= 0)
		}
	default:
		for i := range result {
			result[i] = vector.BoolWord(p.matches(in.Text(i)))
		}
	}
}

// matches takes the leftmost place for each piece, which leaves the most for the others, so it never backtracks.
func (p *likePattern) matches(text string) bool {
	if p.foldsCase {
		p.folded = appendLower(p.folded[:0], text)
		text = stringOf(p.folded)
	}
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
		case p.text[i] == anyCharacter:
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
		if at := indexOf(text, p.text); at >= 0 {
			return text[at+len(p.text):], true
		}
		return "", false
	}
	for at := range text {
		if rest, ok = p.cutPrefix(text[at:]); ok {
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
