package sql

import (
	"slices"

	"mrsql/internal/function"
	"mrsql/sql/tidb"
	"mrsql/sql/token"
)

func parseStatement(source token.Source, tokens []token.Token, limit int64) (*Statement, error) {
	s := &Statement{}
	code := tokens[:0]
	for _, t := range tokens {
		switch t.Kind {
		case token.Invalid, token.Unclosed:
			return nil, source.Errorf(t.Start, "%s", t.Value)
		case token.Hint:
			hints, err := readHints(source, t)
			if err != nil {
				return nil, err
			}
			s.hints = append(s.hints, hints...)
		default:
			code = append(code, t)
		}
	}
	c := token.NewCursor(source, code)
	c.Limit = limit
	s.read(c)
	s.bytes = c.Charged
	if !c.Done() {
		tidb.Unexpected(c, "the end of the statement")
	}
	return s, c.Err()
}

// Complete reports whether a text ends in a ";" outside quotes and comments.
func Complete(text string) bool {
	tokens := token.Lex(token.Source(text))
	return len(tokens) > 0 && tokens[len(tokens)-1].Key() == ";"
}

// Functions returns the names of all functions.
func Functions() []string { return function.Names() }

// Keywords returns the words of statements, in lower case and sorted.
func Keywords() []string {
	words := slices.Concat(tidb.Keywords(), statementWords, []string{"analyze", "set", "table", "tables", "temp"})
	slices.Sort(words)
	return slices.Compact(words)
}
