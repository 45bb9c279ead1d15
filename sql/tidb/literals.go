package tidb

import (
	"iter"

	"mrsql/sql/token"
)

// manyLiterals is the length from which a list of nothing but literals goes to TiDB as one placeholder. Programs
// write such lists by the megabyte, and TiDB's tree takes some hundred bytes for each literal.
const manyLiterals = 32

// literalList is what was found of a list of literals, or of rows of them.
type literalList struct {
	tokens, literals int
	// bare is set if an item has no parentheses.
	bare bool
}

// atLiterals measures the list that comes next. It reports false unless that is long, and holds only
// literals, equally many in each item.
func (p *pass) atLiterals() (list literalList, ok bool) {
	for width := 0; ; list.tokens++ {
		list.bare = list.bare || p.Peek(list.tokens).Key() != "("
		tokens, literals := p.measureItem(list.tokens)
		if literals == 0 || width != 0 && literals != width {
			return list, false
		}

		width = literals
		list.tokens += tokens
		list.literals += literals
		if p.Peek(list.tokens).Key() != "," {
			return list, list.literals >= manyLiterals
		}
	}
}

// measureItem measures the literal, or the row of literals, that starts some tokens ahead. Anything else has none.
func (p *pass) measureItem(start int) (tokens, literals int) {
	if p.Peek(start).Key() != "(" {
		tokens = p.literalLength(start)
		return tokens, min(tokens, 1)
	}
	for tokens = 1; ; tokens++ {
		length := p.literalLength(start + tokens)
		tokens += length
		literals++

		next := p.Peek(start + tokens).Key()
		switch {
		case length == 0 || next != "," && next != ")":
			return 0, 0
		case next == ")":
			return tokens + 1, literals
		}
	}
}

// literalLength returns the tokens of the literal that starts some tokens ahead, or 0.
func (p *pass) literalLength(start int) int {
	switch t := p.Peek(start); {
	case literalRole(t) != None:
		return 1
	case t.Key() == "-" && p.Peek(start+1).Kind == token.Number:
		return 2
	default:
		return 0
	}
}

func literalRole(t token.Token) Role {
	switch {
	case t.Kind == token.Number:
		return Number
	case t.Kind == token.String:
		return String
	case t.Key() == "true" || t.Key() == "false":
		return Bool
	case t.Key() == "null":
		return Null
	default:
		return None
	}
}

// takeLiterals takes a list that atLiterals found, and writes its placeholder.
func (p *pass) takeLiterals(list literalList) {
	mark := p.leaf(Literals, p.Pos(), "")
	mark.N = int32(p.Peek(list.tokens - 1).End)
	p.Charge(int64(list.literals) * literalBytes)
	for range list.tokens {
		p.Next()
	}
}

// inList reads what stands between the parentheses of IN.
func (p *pass) inList() {
	list, ok := p.atLiterals()
	if ok && p.Peek(list.tokens).Key() == ")" {
		p.takeLiterals(list)
	} else {
		p.expressions()
	}
}

// valuesList reads the rows of VALUES.
func (p *pass) valuesList() {
	list, ok := p.atLiterals()
	if ok && !list.bare {
		p.marker(Row, p.Pos(), func() { p.takeLiterals(list) })
	} else {
		p.list(func() { p.marker(Row, p.Pos(), func() { p.parenthesized(p.expressions) }) })
	}
}

// Literals reads the items of a Literals mark from the text again. Each is a row, which holds until the next.
func (q *Query) Literals(list *Mark) iter.Seq[[]Mark] {
	return func(yield func([]Mark) bool) {
		var row []Mark
		inRow, sign := false, ""
		for t := range token.Between(q.Source, list.At, token.Pos(list.N)) {
			switch role := literalRole(t); {
			case role != None:
				row = append(row, Mark{Role: role, Name: Name{Text: sign + t.Value, At: t.Start}})
				sign = ""
			case t.Key() == "-":
				sign = "-"
			case t.Key() == "(" || t.Key() == ")":
				inRow = t.Key() == "("
			}

			if !inRow && len(row) > 0 {
				if !yield(row) {
					return
				}
				row = row[:0]
			}
		}
	}
}
