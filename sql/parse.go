package sql

import (
	"strings"

	"mrsql/internal/function"
	"mrsql/sql/syntax"
	"mrsql/sql/tidb"
	"mrsql/sql/token"
)

func parseStatement(source token.Source, tokens []token.Token, limit int64) (*Statement, error) {
	tree, err := tidb.Parse(source, tokens, limit)
	if err != nil {
		return nil, err
	}

	change, changes := executed(tree.Root).(syntax.Change)
	if !changes {
		return &Statement{tree: tree}, nil
	}
	target, err := syntax.RefOf(change.Target(), source)
	if err != nil {
		return nil, err
	}
	return &Statement{tree: tree, target: &target}, nil
}

// Complete reports whether a text ends in a ";" outside quotes and comments.
func Complete(text string) bool {
	tokens := token.Lex(token.Source(text))
	return len(tokens) > 0 && tokens[len(tokens)-1].Key() == ";"
}

// IsParamName reports whether $name is a parameter with a name.
func IsParamName(name string) bool {
	tokens := token.Lex(token.Source(name))
	return len(tokens) == 1 && tokens[0].Kind == token.Word && tokens[0].Value == strings.ToLower(name)
}

// Functions returns the names of all functions.
func Functions() []string { return function.Names() }

// Keywords returns the words of statements, in lower case and sorted.
func Keywords() []string { return tidb.Keywords() }
