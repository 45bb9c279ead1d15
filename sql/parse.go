package sql

import (
	"slices"
	"unicode/utf8"

	"mrsql/internal/fault"
	"mrsql/sql/bind"
	"mrsql/sql/respell"
	"mrsql/sql/token"
)

// MaxText is the most bytes of SQL that Parse takes.
const MaxText = 1 << 20

// Parse returns the statements of a text, which has ";" between them. Errors are placed in the whole text.
func Parse(text string) ([]*Statement, error) {
	if len(text) > MaxText {
		return nil, fault.New(fault.TooLarge, "the SQL text is longer than the limit of 1 MB")
	}
	source := token.Source(text)
	if !utf8.ValidString(text) {
		return nil, source.Errorf(firstInvalid(text), "the SQL text is not valid UTF-8")
	}
	var statements []*Statement
	for tokens := token.Lex(source); len(tokens) > 0; {
		end := slices.IndexFunc(tokens, func(t token.Token) bool { return t.Key() == ";" })
		if end < 0 {
			end = len(tokens)
		}
		if end > 0 {
			s, err := parseStatement(source, tokens[:end])
			if err != nil {
				return nil, err
			}
			statements = append(statements, s)
		}
		tokens = tokens[min(end+1, len(tokens)):]
	}
	return statements, nil
}

func firstInvalid(text string) token.Pos {
	for at, r := range text {
		if _, size := utf8.DecodeRuneInString(text[at:]); r == utf8.RuneError && size == 1 {
			return token.Pos(at)
		}
	}
	return 0
}

func parseStatement(source token.Source, tokens []token.Token) (*Statement, error) {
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
	if s.read(c); !c.Done() {
		respell.Unexpected(c, "the end of the statement")
	}
	return s, c.Err()
}

// Complete reports whether a text ends in a ";" outside quotes and comments.
func Complete(text string) bool {
	tokens := token.Lex(token.Source(text))
	return len(tokens) > 0 && tokens[len(tokens)-1].Key() == ";"
}

// Functions returns the names of all functions.
func Functions() []string { return bind.FunctionNames() }

// Keywords returns the words of statements, in lower case and sorted.
func Keywords() []string {
	words := slices.Concat(respell.Keywords(), statementWords, []string{"analyze", "set", "table", "tables", "temp"})
	slices.Sort(words)
	return slices.Compact(words)
}
