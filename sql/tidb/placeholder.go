package tidb

import (
	"strconv"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"mrsql/sql/syntax"
	"mrsql/sql/token"
)

// piece is a part of the text for TiDB, with the place in the user's text that it comes from.
type piece struct {
	text string
	at   token.Pos
}

// placeholder is what a name in the text for TiDB stands for: a syntax.Expr, which is an operand, or one of
// the types below.
type placeholder interface{ Pos() token.Pos }

// infix is an operator that MySQL lacks. It goes as left OP infix OP right, where OP has the wanted rank.
type infix struct {
	at       token.Pos
	function string
}

// match is LIKE or one of its kin. It goes as value BETWEEN match AND pattern.
type match struct {
	at token.Pos
	// function is "in" for IN without parentheses.
	function   string
	ignoreCase bool
}

// escape is ESCAPE. It goes as pattern | escape | character.
type escape struct{ at token.Pos }

// candidates is what follows IN: items, literals or a query. It goes as value IN (candidates).
type candidates struct {
	at       token.Pos
	items    []syntax.Expr
	literals *syntax.Literals
	query    *syntax.Query
}

func (i infix) Pos() token.Pos      { return i.at }
func (m match) Pos() token.Pos      { return m.at }
func (e escape) Pos() token.Pos     { return e.at }
func (c candidates) Pos() token.Pos { return c.at }

// emit writes keywords or operators, which come from the next token. Its argument is never the user's text.
func (p *parser) emit(text string) { p.emitAt(p.Pos(), text) }

func (p *parser) emitAt(at token.Pos, text string) {
	p.pieces = append(p.pieces, piece{text, at})
	p.Charge(pieceBytes)
}

// place writes a placeholder.
func (p *parser) place(at token.Pos, meaning placeholder) {
	p.pieces = append(p.pieces, piece{"`" + strconv.Itoa(len(p.placeholders)) + "`", at})
	p.placeholders = append(p.placeholders, meaning)
	p.Charge(nodeBytes)
}

// placeBetween writes an operator as its placeholder between two of TiDB's operators.
func (p *parser) placeBetween(carrier string, operator placeholder) {
	p.emitAt(operator.Pos(), carrier)
	p.place(operator.Pos(), operator)
	p.emit(carrier)
}

// placed returns what a node of TiDB's tree stands for, or nil if it is no placeholder.
func (p *parser) placed(node ast.ExprNode) placeholder {
	name, ok := node.(*ast.ColumnNameExpr)
	if !ok {
		return nil
	}
	n, _ := strconv.Atoi(name.Name.Name.O) // place wrote it.
	return p.placeholders[n]
}
