package tidb

import (
	"mrsql/sql/syntax"
	"mrsql/sql/token"
)

// collation reads the names after the COLLATE that follows e.
func (p *parser) collation(at token.Pos, e syntax.Expr) syntax.Expr {
	name := &syntax.String{At: p.Pos()}
	for p.Peek(0).IsName() {
		name.Text += p.Next().Value
		if !p.Accept(".") {
			return &syntax.Call{At: at, Name: "collate", Args: []syntax.Expr{e, name}}
		}
		name.Text += "."
	}
	p.Expected("a collation, such as NOCASE")
	return e
}
