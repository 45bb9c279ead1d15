package sql

import (
	"math"
	"slices"
	"unicode/utf8"

	"mrsql/internal/fault"
	"mrsql/sql/token"
)

// MaxText is the most bytes of SQL that Split and Parse take.
const MaxText = 1 << 20

// Text is one statement of a script, not yet parsed. It takes next to no memory, where its trees may take hundreds
// of times its length.
type Text struct {
	source     token.Source
	start, end token.Pos
	tokens     int32
}

// Split returns the statements of a script, which has ";" between them.
func Split(script string) ([]Text, error) {
	if len(script) > MaxText {
		return nil, fault.New(fault.TooLarge, "the SQL text is longer than the limit of 1 MB")
	}
	source := token.Source(script)
	if !utf8.ValidString(script) {
		return nil, source.Errorf(firstInvalid(script), "the SQL text is not valid UTF-8")
	}

	var texts []Text
	ended := true
	for t := range token.Between(source, 0, token.Pos(len(source))) {
		switch {
		case t.Key() == ";":
			ended = true
		case ended:
			texts = append(texts, Text{source: source, start: t.Start, end: t.End, tokens: 1})
			ended = false
		default:
			last := &texts[len(texts)-1]
			last.end = t.End
			last.tokens++
		}
	}
	return texts, nil
}

func firstInvalid(text string) token.Pos {
	for at, r := range text {
		if _, size := utf8.DecodeRuneInString(text[at:]); r == utf8.RuneError && size == 1 {
			return token.Pos(at)
		}
	}
	return 0
}

// What a token takes itself, and about the most that the trees take for one, as in a long UNION.
const (
	tokenBytes     = 32
	mostTokenBytes = 1 << 10
)

// MostBytes returns about the most memory that a statement of this length needs to be parsed, bound and planned.
func (t Text) MostBytes() int64 { return int64(t.tokens) * mostTokenBytes }

// Parse parses the statement, unless its trees would take more than limit bytes. Errors are placed in the whole script.
func (t Text) Parse(limit int64) (*Statement, error) {
	if int64(t.tokens)*tokenBytes > limit {
		return nil, t.source.Place(t.start, token.TooLong(limit))
	}
	tokens := slices.AppendSeq(make([]token.Token, 0, t.tokens), token.Between(t.source, t.start, t.end))
	return parseStatement(t.source, tokens, limit)
}

// Parse returns all the statements of a script, whatever memory they take.
func Parse(script string) ([]*Statement, error) {
	texts, err := Split(script)
	if err != nil {
		return nil, err
	}
	statements := make([]*Statement, len(texts))
	for i, text := range texts {
		statements[i], err = text.Parse(math.MaxInt64)
		if err != nil {
			return nil, err
		}
	}
	return statements, nil
}
