package tidb

import "mrsql/sql/token"

// atQuery reports whether a query starts n tokens ahead. Brackets hold one if their innermost does, and
// each is followed by another bracket or by more of a query: ((SELECT 1) + 2) is an expression.
func (p *pass) atQuery(n int) bool {
	opened := 0
	for opened <= MaxDepth && p.Peek(n+opened).Key() == "(" {
		opened++
	}
	switch n += opened; p.Peek(n).Key() {
	case "select", "with", "from":
	case "values":
		if p.Peek(n+1).Key() != "(" {
			return false
		}
	default:
		return false
	}
	for depth := opened; opened > 1 && p.Peek(n).Kind != token.End; n++ {
		switch p.Peek(n).Key() {
		case "(":
			depth++
		case ")":
			if depth--; depth < opened {
				if opened--; !afterQuery[p.Peek(n+1).Key()] {
					return false
				}
			}
		}
	}
	return true
}

var afterQuery = set(") union intersect except order limit offset fetch")

func (p *pass) subquery() {
	p.emit("(")
	p.parenthesized(p.query)
	p.emit(")")
}

// query reads WITH, selects joined by set operations, and their ORDER BY and LIMIT.
func (p *pass) query() {
	tallest := p.height
	p.height = 0
	if p.Accept("with") {
		p.with()
	}
	p.term(false)
	for last := ""; p.At("union") || p.At("intersect") || p.At("except"); {
		operation := p.setOperation()
		if operation != last || operation[0] != 'U' {
			p.chain()
		}
		last = operation
		p.emit(operation)
		if p.At("by", "name") && operation[0] != 'U' {
			p.Refuse(operation + " BY NAME")
		}
		p.term(p.Accept("by", "name"))
	}
	p.orderAndLimit()
	p.height = max(p.height, tallest)
}

var setOperations = map[string]string{"union": "UNION", "intersect": "INTERSECT", "except": "EXCEPT"}

func (p *pass) setOperation() string {
	operation := setOperations[p.Next().Value]
	if p.Accept("all") {
		return operation + " ALL"
	}
	p.Accept("distinct")
	return operation
}

func (p *pass) with() {
	p.emit("WITH")
	if p.Peek(1).Key() != "as" && p.Accept("recursive") {
		p.emit("RECURSIVE")
	}
	for {
		mark := p.leaf(Alias, p.Pos(), "")
		mark.Text = p.Name("a name for the query")
		mark.Names = ReadNames(p.Cursor)
		p.Expect("as")
		if !p.Accept("materialized") {
			p.Accept("not", "materialized")
		}
		p.emit("AS")
		p.subquery()
		if !p.Accept(",") {
			return
		}
		p.emit(",")
	}
}

// ReadNames reads a list of columns in parentheses, if one comes next.
func ReadNames(c *token.Cursor) []Name {
	if !c.Accept("(") {
		return nil
	}
	var names []Name
	for more := true; more; more = c.Accept(",") {
		at := c.Pos()
		names = append(names, Name{At: at, Text: c.Name("a column")})
	}
	c.Expect(")")
	return names
}

// term reads one branch of a query. Each goes as a plain SELECT, so that TiDB's lists of them are flat.
func (p *pass) term(byName bool) {
	at := p.Pos()
	p.emit("SELECT")
	if p.At("select", "distinct") && p.Peek(2).Key() != "on" {
		p.emit("DISTINCT")
	}
	if byName {
		p.marker(ByName, at, func() {})
	}
	switch {
	case p.At("("):
		p.marker(Nested, at, p.subquery)
	case p.Accept("values"):
		p.valuesList()
	case p.At("select"):
		p.selectList()
		p.from()
		p.clauses()
	case p.At("from"):
		p.fromFirst()
		p.clauses()
	case p.At("update"), p.At("delete"), p.At("insert"):
		p.Refuse(p.Peek(0).Upper() + " after WITH, or inside a query,")
	default:
		Unexpected(p.Cursor, "SELECT")
	}
}

// fromFirst reads FROM t, and FROM t SELECT ….
func (p *pass) fromFirst() {
	start, at := len(p.pieces)-1, p.Pos()
	from := p.aside(p.from)
	if p.At("select", "distinct") && p.Peek(2).Key() != "on" {
		if p.pieces[start].text != "SELECT" {
			p.Refuse("DISTINCT after UNION BY NAME FROM")
		}
		p.emit("DISTINCT")
	}
	if p.At("select") {
		p.selectList()
	} else {
		p.marker(Star, at, func() {})
	}
	p.pieces = append(p.pieces, from...)
}

func (p *pass) selectAll() {
	p.emit("SELECT")
	p.marker(Star, p.Pos(), func() {})
}

func (p *pass) selectList() {
	p.Expect("select")
	if at := p.Pos(); p.Accept("distinct", "on") {
		p.marker(DistinctOn, at, func() { p.parenthesized(p.expressions) })
	} else if !p.Accept("distinct") {
		p.Accept("all")
	}
	if p.At("top") && p.Peek(1).Kind == token.Number {
		p.Failf(p.Pos(), "TOP is not supported; write LIMIT at the end of the query")
	}
	for {
		p.comma()
		p.item()
		if !p.Accept(",") || p.At("from") || p.At(")") || p.Done() {
			return
		}
	}
}

func (p *pass) item() {
	if p.At("*") || p.Peek(0).IsName() && p.Peek(1).Key() == "." && p.Peek(2).Key() == "*" {
		p.star()
		return
	}
	alias, aliased := "", p.Peek(0).IsName() && p.Peek(1).Key() == ":"
	if aliased {
		alias = p.Name("a name")
		p.Expect(":")
	}
	start := p.Pos()
	p.expression()
	p.emit("AS")
	mark := p.leaf(Item, start, p.Since(start))
	if !aliased {
		alias, aliased = p.alias()
	}
	if aliased {
		mark.Text, mark.Flags = alias, Aliased
	}
}

func (p *pass) alias() (string, bool) {
	switch {
	case p.At("as") && p.Peek(1).Kind == token.String && p.Peek(1).Value != "":
		p.Next()
		return p.Next().Value, true
	case p.Accept("as"):
		return p.Name("a name"), true
	case p.atBareAlias():
		p.refuseMisspeltClause()
		return p.Name("a name"), true
	}
	return "", false
}

func (p *pass) star() {
	mark := p.open(Star, p.Pos())
	if !p.Accept("*") {
		mark.Qualifier = p.Name("a table")
		p.Expect(".", "*")
	}
	if p.Accept("exclude") {
		p.oneOrMany(func() { mark.Names = append(mark.Names, p.columnName()) })
	}
	if p.Accept("replace") {
		p.oneOrMany(func() {
			replace := p.marker(Replace, p.Pos(), p.expression)
			p.Expect("as")
			replace.Name = p.columnName()
		})
	}
	if p.Accept("rename") {
		p.oneOrMany(func() {
			rename := p.marker(Rename, p.Pos(), func() {})
			rename.Name = p.columnName()
			p.Expect("as")
			rename.Names = []Name{{At: p.Pos(), Text: p.Name("a name")}}
		})
	}
	if p.At("like") || p.At("ilike") || p.At("similar") {
		p.Refuse("* " + p.Peek(0).Upper())
	}
	if p.At("except", "(") && !p.atQuery(1) {
		p.Failf(p.Pos(), "* EXCEPT is not supported; write * EXCLUDE")
	}
	p.emit(")")
}

// oneOrMany reads one item, or a list of them in parentheses.
func (p *pass) oneOrMany(item func()) {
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
