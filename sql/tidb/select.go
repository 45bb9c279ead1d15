package tidb

import (
	"mrsql/sql/syntax"
	"mrsql/sql/token"
)

// selectTerm reads SELECT … FROM t, FROM t SELECT …, or FROM t, and the clauses after them.
func (p *parser) selectTerm() *syntax.Select {
	s := &syntax.Select{At: p.Pos()}
	p.selects++
	if p.At("select") {
		p.selectList(s)
		s.From = p.from()
	} else {
		s.From = p.from()
		if p.At("select") {
			p.selectList(s)
		} else {
			s.Items = []syntax.Item{&syntax.Star{At: s.At}}
		}
	}
	p.clauses(s)
	return s
}

func (p *parser) selectList(s *syntax.Select) {
	p.Expect("select")
	s.At = p.Pos()
	switch {
	case p.Accept("distinct", "on"):
		p.parenthesized(func() { s.DistinctOn = p.expressions() })
	case p.Accept("distinct"):
		s.Distinct = true
	default:
		p.Accept("all")
	}
	if p.At("top") && p.Peek(1).Kind == token.Number {
		p.Failf(p.Pos(), "TOP is not supported; write LIMIT at the end of the query")
	}
	for {
		s.Items = append(s.Items, p.item())
		if !p.Accept(",") || p.At("from") || p.At(")") || p.Done() {
			break
		}
	}
	if p.Err() == nil && s.DistinctOn == nil {
		s.At = s.Items[0].Pos()
	}
}

func (p *parser) item() syntax.Item {
	p.Charge(nodeBytes + 2*pieceBytes)
	if p.atStar() && !p.At("*", "columns", "(") {
		return p.starItem()
	}
	alias, aliased := "", p.atPrefixAlias()
	if aliased {
		alias = p.newName("a name")
		p.Expect(":")
	}
	start := p.Pos()
	value := p.expression()
	typed := p.Since(start)
	name := syntax.Name{At: start, Text: typed}
	if !aliased {
		alias, aliased = p.alias()
	}
	if aliased {
		name.Text = alias
	}
	return &syntax.Selected{Value: value, Name: name, Aliased: aliased, Text: typed}
}

func (p *parser) alias() (string, bool) {
	switch {
	case p.Accept("as"):
		return p.newName("a name"), true
	case p.atBareAlias():
		p.refuseMisspeltClause()
		return p.Name("a name"), true
	}
	return "", false
}

// atStar reports whether * comes next, perhaps after names and dots.
func (p *parser) atStar() bool {
	n := 0
	for p.Peek(n).IsName() && p.Peek(n+1).Key() == "." {
		n += 2
	}
	return p.Peek(n).Key() == "*"
}

// starOwner reads the a.b. of a.b.*.
func (p *parser) starOwner() syntax.Expr {
	column := &syntax.Column{Name: syntax.Name{At: p.Pos(), Text: p.Name("a table")}}
	p.Expect(".")
	if p.Peek(0).IsName() {
		column.Qualifier, column.Text = column.Text, p.Name("a column")
		p.Expect(".")
	}

	var owner syntax.Expr = column
	for p.Peek(0).IsName() {
		owner = p.field(owner)
		p.chain()
		p.Expect(".")
	}
	return owner
}

func (p *parser) star() *syntax.Star {
	star := &syntax.Star{At: p.Pos()}
	if !p.At("*") {
		star.Of = p.starOwner()
	}
	p.Expect("*")
	if p.Accept("exclude") {
		p.oneOrMany(func() { star.Exclude = append(star.Exclude, p.starColumn()) })
	}
	if p.Accept("replace") {
		p.oneOrMany(func() {
			value := p.expression()
			p.Expect("as")
			star.Replace = append(star.Replace, syntax.Assignment{Column: p.starColumn(), Value: value})
		})
	}
	if p.Accept("rename") {
		p.oneOrMany(func() {
			column := p.starColumn()
			p.Expect("as")
			star.Rename = append(star.Rename, syntax.Rename{Column: column, To: p.newName("a name")})
		})
	}
	if p.At("except", "(") && !p.atQuery(1) {
		p.Failf(p.Pos(), "* EXCEPT is not supported; write * EXCLUDE")
	}
	return star
}

// oneOrMany reads one item, or a list of them in parentheses.
func (p *parser) oneOrMany(item func()) {
	if !p.At("(") {
		item()
		return
	}
	p.parenthesized(func() {
		for item(); p.Accept(",") && !p.At(")"); {
			item()
		}
	})
}
