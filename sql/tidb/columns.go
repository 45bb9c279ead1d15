package tidb

import (
	"mrsql/sql/syntax"
	"mrsql/sql/token"
)

// atColumns reports whether an operand that stands for several columns comes next.
func (p *parser) atColumns() bool {
	return p.At("columns", "(") || p.At("unpack", "(") || p.At("*", "columns", "(") || p.picking && p.atStar()
}

// columnsOperand reads what atColumns found.
func (p *parser) columnsOperand() syntax.Expr {
	at := p.Pos()
	switch {
	case p.At("columns", "("):
		return p.columnsCall()
	case p.At("*", "columns"):
		p.Next()
		return &syntax.Unpack{At: at, Value: p.columnsCall()}
	case p.Accept("unpack", "("):
		unpack := &syntax.Unpack{At: at}
		p.nested(func() { unpack.Value = p.expression() })
		p.Expect(")")
		return unpack
	default:
		names := &syntax.StarNames{}
		p.nested(func() { names.Star = p.star() })
		return names
	}
}

func (p *parser) columnsCall() *syntax.Columns {
	// As a select list does, it names columns that only the binder knows.
	p.selects++
	columns := &syntax.Columns{Star: &syntax.Star{At: p.Next().Start}}
	p.parenthesized(func() {
		if p.atStar() {
			columns = p.starPattern(p.star())
		} else {
			columns.Pick = p.pick()
		}
	})
	return columns
}

func (p *parser) pick() syntax.Expr {
	outer := p.picking
	p.picking = true
	defer func() { p.picking = outer }()

	if p.atArrowLambda() {
		return p.arrowLambda()
	}
	return p.argument()
}

// starItem reads a star in a select list. With a pattern it is COLUMNS, and so may have an alias.
func (p *parser) starItem() syntax.Item {
	columns := p.starPattern(p.star())
	if columns.Pick == nil {
		return columns.Star
	}
	alias, aliased := p.alias()
	return &syntax.Selected{Value: columns, Name: syntax.Name{At: columns.Pos(), Text: alias}, Aliased: aliased}
}

// starPattern reads the LIKE, or its kin, that may follow a star.
func (p *parser) starPattern(star *syntax.Star) *syntax.Columns {
	columns := &syntax.Columns{Star: star}
	at := p.Pos()
	_, function, _ := p.atMembership()
	switch {
	case function == "" || function == "in":
	case p.Accept("similar", "to"):
		// As a regular expression, it has groups for an alias to use.
		parts := []syntax.Expr{&syntax.String{At: at, Text: "^(?:"}, p.ranked(p.value), &syntax.String{At: at, Text: ")$"}}
		columns.Pick = &syntax.Call{At: at, Name: "concat", Args: parts}
	default:
		name := syntax.Name{At: at, Text: "column name"}
		test := p.ranked(func() {
			p.place(at, &syntax.Column{Name: name})
			p.membership()
		})
		columns.Pick = &syntax.Lambda{Parameters: []syntax.Name{name}, Body: test}
	}
	return columns
}

// querySortKey reads an item of a query's ORDER BY, where a star is short for COLUMNS(*).
func (p *parser) querySortKey() syntax.SortKey {
	return p.sortKeyOf(func() syntax.Expr {
		if p.atStar() && !p.At("*", "columns") {
			return p.starPattern(p.star())
		}
		return p.expression()
	})
}

// starColumn reads the name of a column that a star excludes, replaces or renames.
func (p *parser) starColumn() syntax.Name {
	if p.Peek(0).Kind == token.String {
		return syntax.Name{At: p.Pos(), Text: p.Next().Value}
	}
	return p.columnName()
}
