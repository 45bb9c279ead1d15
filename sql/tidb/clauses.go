package tidb

import (
	"mrsql/sql/syntax"
	"mrsql/sql/token"
)

// clauses reads a select from WHERE to QUALIFY.
func (p *parser) clauses(s *syntax.Select) {
	p.usingSample(s)
	s.Where = p.condition("where")
	if p.Accept("group", "by", "all") {
		s.GroupByAll = true
	} else if p.Accept("group", "by") {
		s.GroupBy = p.groupings()
	}
	s.Having = p.condition("having")
	p.windows(s)
	s.Qualify = p.condition("qualify")
	p.windows(s)
	p.usingSample(s)
}

// condition reads a keyword and its expression, or returns nil if the keyword does not come next.
func (p *parser) condition(keyword string) syntax.Expr {
	if !p.Accept(keyword) {
		return nil
	}
	return p.expression()
}

func (p *parser) groupings() []syntax.Grouping {
	var items []syntax.Grouping
	for {
		items = append(items, p.grouping())
		if !p.Accept(",") || p.Done() || afterQuery[p.Key()] && p.Peek(1).Key() != "," || p.At("having") {
			return items
		}
	}
}

func (p *parser) grouping() syntax.Grouping {
	at := p.Pos()
	switch {
	case p.Accept("(", ")"):
		p.Charge(nodeBytes)
		return &syntax.EmptyGrouping{At: at}
	case p.At("rollup", "("):
		p.Next()
		return &syntax.Rollup{At: at, Items: p.innerGroupings()}
	case p.At("cube", "("):
		p.Next()
		return &syntax.Cube{At: at, Items: p.innerGroupings()}
	case p.Accept("grouping", "sets"):
		return &syntax.GroupingSets{At: at, Items: p.innerGroupings()}
	default:
		return &syntax.GroupKeys{Keys: p.expression()}
	}
}

func (p *parser) innerGroupings() (items []syntax.Grouping) {
	p.Charge(nodeBytes)
	p.parenthesized(func() { items = p.groupings() })
	return items
}

// ending reads ORDER BY, and then LIMIT and OFFSET in either order.
func (p *parser) ending() (e syntax.Ending) {
	if !p.At("order") && !p.At("limit") && !p.At("offset") && !p.At("fetch") {
		return e
	}
	e.At = p.Pos()
	if p.Accept("order") {
		p.Expect("by")
		e.At = p.Pos()
		e.OrderBy = list(p, p.querySortKey)
	}
	subqueries := p.queries
	p.limit(&e)
	if p.Accept("offset") {
		e.Offset = p.expression()
		p.acceptRows()
	}
	if e.Limit == nil {
		p.limit(&e)
	}
	e.HasSelect = p.queries != subqueries
	return e
}

// limit reads LIMIT or FETCH, if one comes next.
func (p *parser) limit(e *syntax.Ending) {
	switch at := p.Pos(); {
	case p.Accept("limit", "all"):
		e.Limit = &syntax.Null{At: at}
	case p.Accept("limit"):
		outer := p.limitDepth
		p.limitDepth = p.depth + 1
		e.Limit = p.expression()
		p.limitDepth = outer
		e.Percent = p.acceptPercent()
		if p.At(",") {
			p.Failf(at, "LIMIT offset, count is not supported; write LIMIT count OFFSET offset")
		}
	case p.Accept("fetch"):
		p.fetch(e)
	}
}

// atPercentSign reports whether a % comes next that ends a LIMIT, and so is no operator.
func (p *parser) atPercentSign() bool {
	return p.limitDepth == p.depth+1 && p.At("%") && (p.Peek(1).Kind == token.End || afterQuery[p.Peek(1).Key()])
}

// fetch reads the rest of FETCH FIRST n ROWS ONLY, or WITH TIES.
func (p *parser) fetch(e *syntax.Ending) {
	if !p.Accept("next") {
		p.Expect("first")
	}
	e.Limit = &syntax.Number{At: p.Pos(), Text: "1"}
	if !p.acceptRows() {
		e.Limit = p.ranked(p.value)
		if !p.acceptRows() {
			p.Expected("ROWS")
		}
	}
	e.WithTies = p.Accept("with", "ties")
	if !e.WithTies {
		p.Expect("only")
	}
}

func (p *parser) acceptRows() bool { return p.Accept("rows") || p.Accept("row") }
