package shell

import (
	"context"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"mrsql/catalog"
	"mrsql/engine"
	"mrsql/front/render"
	"mrsql/internal/function"
	"mrsql/sql"
	"mrsql/sql/token"
)

const (
	// lookUpTime is how long a Tab may spend on files.
	lookUpTime = time.Second
	// fewTables is how many a folder may have for all their columns to be offered before one is named.
	fewTables = 20
)

// complete is a liner.WordCompleter for a line that follows the earlier ones of its statement.
func (s *Shell) complete(ctx context.Context, earlier, line string, cursor int) (head string, words []string, tail string) {
	runes := []rune(line)
	before, tail := string(runes[:cursor]), string(runes[cursor:])
	if text, pasted := strings.CutSuffix(before, pasteMark); pasted {
		return text, []string{"\t"}, tail
	}
	head = strings.TrimRightFunc(before, isWordPart)
	name, _, hasArgument := strings.Cut(before, " ")
	switch opened := openQuote(earlier + before); {
	case earlier == "" && isCommand(before) && !hasArgument:
		head, words = "", commandNames()
	case earlier == "" && isCommand(before):
		words = s.arguments(ctx, name)
	case strings.HasPrefix(opened, `"`) && len(opened) <= len(before):
		head = strings.TrimSuffix(before, opened)
		words = s.names(ctx, earlier+head, earlier+head+tail, engine.QuoteName)
	case opened != "":
		return before, []string{"\t"}, tail // a Tab in a string is data, even where the terminal does not tell of pastes
	case head == before && !strings.HasSuffix(head, "."):
		return head, []string{"  "}, tail // and between words it is only a space
	default:
		words = s.names(ctx, earlier+head, earlier+line, asSQL)
	}
	return head, continuing(before[len(head):], words), tail
}

// openQuote returns the string, quoted name or comment that a text ends within, or "".
func openQuote(text string) string {
	if tokens := token.Lex(token.Source(text)); len(tokens) > 0 && tokens[len(tokens)-1].Kind == token.Unclosed {
		return text[tokens[len(tokens)-1].Start:]
	}
	return ""
}

// continuing returns the words that start as typed, in any letter case, or else those that do after a quote.
func continuing(typed string, words []string) (found []string) {
	for _, start := range []string{typed, `"` + typed} {
		size := utf8.RuneCountInString(start)
		for _, word := range words {
			if runes := []rune(word); len(runes) >= size && strings.EqualFold(string(runes[:size]), start) && render.Visible(word) == word {
				found = append(found, word)
			}
		}
		slices.Sort(found)
		found = slices.Compact(found)
		switch {
		case len(found) == 1 && found[0] == typed:
			return []string{typed + " "} // a pasted Tab still parts it from the next word
		case len(found) == 1:
			return found
		case len(found) > 1:
			// The editor replaces what was typed with what all choices start with, which must not be less.
			for i, word := range found {
				found[i] = start + string([]rune(word)[size:])
			}
			slices.Sort(found)
			return slices.Compact(found)
		}
	}
	return nil
}

func isWordPart(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

func (s *Shell) arguments(ctx context.Context, command string) []string {
	switch command {
	case ".format":
		return slices.Clone(s.Formats)
	case ".join":
		return []string{"auto", "broadcast", "shuffle"}
	case ".timer":
		return []string{"on", "off"}
	case ".schema":
		tables, _ := s.Conn.Tables(ctx) // what cannot be read is not offered
		return tables
	}
	return nil
}

// names returns the words that may follow head in a statement: tables after FROM, columns after a
// dot, and anything elsewhere. spell writes those of tables and columns.
func (s *Shell) names(ctx context.Context, head, statement string, spell func(name string) string) (words []string) {
	var previous string
	if tokens := token.Lex(token.Source(head)); len(tokens) > 0 {
		previous = tokens[len(tokens)-1].Key()
	}
	tables, _ := s.Conn.Tables(ctx) // what cannot be read is not offered
	if previous != "." {
		for _, table := range tables {
			words = append(words, spell(table))
		}
	}
	if slices.Contains([]string{"from", "join", "describe", "summarize", "update", "into", "using"}, previous) {
		return slices.Concat(words, catalog.Readers(), function.Names(function.Unnest, function.Table))
	}
	for _, table := range tablesIn(statement, tables) {
		columns, _ := s.Conn.Columns(ctx, table)
		for _, column := range columns {
			words = append(words, spell(column.Name))
		}
	}
	if previous != "." {
		words = slices.Concat(words, sql.Keywords(), sql.Functions())
	}
	return words
}

// tablesIn returns the tables and paths that a statement names so far or, without any, a few tables.
func tablesIn(statement string, tables []string) (named []string) {
	var previous string
	for _, t := range token.Lex(token.Source(statement)) {
		isTable := t.IsName() && slices.ContainsFunc(tables, func(table string) bool { return strings.EqualFold(table, t.Value) })
		if isTable || t.Kind == token.String && (previous == "from" || previous == "join") {
			named = append(named, t.Value)
		}
		previous = t.Key()
	}
	if named == nil && len(tables) <= fewTables {
		return tables
	}
	return named
}

// asSQL quotes a name unless it is one word.
func asSQL(name string) string {
	tokens := token.Lex(token.Source(name))
	if len(tokens) == 1 && tokens[0].Kind == token.Word && int(tokens[0].End-tokens[0].Start) == len(name) {
		return name
	}
	return engine.QuoteName(name)
}
