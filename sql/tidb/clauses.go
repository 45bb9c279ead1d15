package tidb

// clauses reads a select from WHERE to QUALIFY.
func (p *pass) clauses() {
	p.where()
	if p.Accept("group", "by") {
		p.emit("GROUP BY")
		if at := p.Pos(); p.Accept("all") {
			p.leaf(GroupAll, at, "")
		} else {
			p.groupings()
		}
	}
	if !p.At("having") && !p.At("window") && !p.At("qualify") {
		return
	}
	p.emit("HAVING")
	p.open(Clauses, p.Pos())
	if p.At("having") {
		p.marker(Having, p.Next().Start, p.expression)
	}
	p.windows()
	if p.At("qualify") {
		p.marker(Qualify, p.Next().Start, p.expression)
	}
	p.windows()
	p.emit(")")
}

func (p *pass) where() {
	if p.Accept("where") {
		p.emit("WHERE")
		p.expression()
	}
}

func (p *pass) windows() {
	for more := p.Accept("window"); more; more = p.Accept(",") {
		at, name := p.Pos(), p.Name("a name for the window")
		p.Expect("as")
		p.marker(Window, at, p.window).Text = name
	}
}

func (p *pass) groupings() {
	for {
		p.comma()
		p.grouping()
		if !p.Accept(",") || p.Done() || afterQuery[p.Key()] && p.Peek(1).Key() != "," || p.At("having") {
			return
		}
	}
}

// grouping reads an item of GROUP BY. A list of keys goes as TiDB's row, unless it is empty.
func (p *pass) grouping() {
	at := p.Pos()
	inside := func() { p.parenthesized(p.groupings) }
	switch {
	case p.Accept("(", ")"):
		p.marker(GroupList, at, func() {})
	case p.At("rollup", "("):
		p.marker(Rollup, p.Next().Start, inside)
	case p.At("cube", "("):
		p.marker(Cube, p.Next().Start, inside)
	case p.Accept("grouping", "sets"):
		p.marker(GroupingSets, at, inside)
	default:
		p.expression()
	}
}

// orderAndLimit writes LIMIT and OFFSET as items of ORDER BY, as TiDB takes only digits for them.
func (p *pass) orderAndLimit() {
	if !p.At("order") && !p.At("limit") && !p.At("offset") && !p.At("fetch") {
		return
	}
	p.emit("ORDER BY")
	if p.Accept("order") {
		p.Expect("by")
		p.list(p.sortKey)
	}
	limited := p.limit()
	if p.At("offset") {
		p.marker(Offset, p.Next().Start, p.expression)
		p.acceptRows()
	}
	if !limited {
		p.limit()
	}
}

func (p *pass) limit() bool {
	switch at := p.Pos(); {
	case p.Accept("limit", "all"):
		p.marker(Limit, at, func() { p.leaf(Null, at, "") })
	case p.Accept("limit"):
		if p.Peek(1).Key() == "percent" || p.Peek(1).Key() == "%" {
			p.Refuse("LIMIT by a percentage")
		}
		p.marker(Limit, at, p.expression)
		if p.At(",") {
			p.Failf(at, "LIMIT offset, count is not supported; write LIMIT count OFFSET offset")
		}
	case p.Accept("fetch"):
		p.marker(Limit, at, p.fetch)
	default:
		return false
	}
	return true
}

// fetch reads the rest of FETCH FIRST n ROWS ONLY.
func (p *pass) fetch() {
	if !p.Accept("next") {
		p.Expect("first")
	}
	if at := p.Pos(); p.acceptRows() {
		p.leaf(Number, at, "1")
	} else if p.value(); !p.acceptRows() {
		p.Expected("ROWS")
	}
	if p.At("with", "ties") {
		p.Refuse("WITH TIES")
	}
	p.Expect("only")
}

func (p *pass) acceptRows() bool { return p.Accept("rows") || p.Accept("row") }
