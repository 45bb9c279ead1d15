package tidb

import (
	"mrsql/sql/syntax"
	"mrsql/sql/token"
)

// manyLiterals is the length from which a list of nothing but literals is kept as its text.
const manyLiterals = 32

// literalList is what was found of a list of literals, or of rows of them.
type literalList struct {
	tokens, literals int
	// bare is set if an item has no parentheses.
	bare bool
}

// atLiterals measures the list that comes next. It reports false unless that is long, and holds only
// literals, equally many in each item.
func (p *parser) atLiterals() (list literalList, ok bool) {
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
func (p *parser) measureItem(start int) (tokens, literals int) {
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
func (p *parser) literalLength(start int) int {
	switch t := p.Peek(start); {
	case t.Kind == token.Number, t.Kind == token.String, t.Key() == "true", t.Key() == "false", t.Key() == "null":
		return 1
	case t.Key() == "-" && p.Peek(start+1).Kind == token.Number:
		return 2
	default:
		return 0
	}
}

// takeLiterals takes a list that atLiterals found.
func (p *parser) takeLiterals(found literalList) *syntax.Literals {
	literals := &syntax.Literals{Source: p.Source, At: p.Pos(), End: p.Peek(found.tokens - 1).End}
	p.Charge(nodeBytes + int64(found.literals)*literalBytes)
	for range found.tokens {
		p.Next()
	}
	return literals
}

// inList reads what stands between the parentheses of IN.
func (p *parser) inList() ([]syntax.Expr, *syntax.Literals) {
	found, ok := p.atLiterals()
	if ok && p.Peek(found.tokens).Key() == ")" {
		return nil, p.takeLiterals(found)
	}
	return p.expressions(), nil
}

// valuesList reads the rows of VALUES.
func (p *parser) valuesList() *syntax.Values {
	values := &syntax.Values{At: p.Pos()}
	found, ok := p.atLiterals()
	if ok && !found.bare {
		values.Literals = p.takeLiterals(found)
		return values
	}
	for more := true; more; more = p.Accept(",") && !p.At(")") && !p.At("as") && !p.Done() {
		p.Charge(pieceBytes)
		values.Rows = append(values.Rows, p.valuesRow())
	}
	return values
}

func (p *parser) valuesRow() syntax.ValuesRow {
	row := syntax.ValuesRow{At: p.Pos()}
	p.Charge(nodeBytes)
	p.parenthesized(func() { row.Values = p.expressions() })
	return row
}
