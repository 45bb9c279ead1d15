package tidb

import (
	"strings"

	"mrsql/catalog"
	"mrsql/plan/logical"
	"mrsql/sql/syntax"
	"mrsql/sql/token"
)

// from reads FROM, or returns nil if that does not come next.
func (p *parser) from() syntax.Table {
	if !p.Accept("from") {
		p.Charge(nodeBytes)
		return nil
	}
	return p.tables()
}

// tables reads joins with commas between them.
func (p *parser) tables() syntax.Table {
	tallest := p.height
	p.height = 0
	table := p.joins()
	for p.Accept(",") && !p.Done() && !p.At(")") && !p.At("where") {
		p.chain()
		table = &syntax.Join{Left: table, Right: p.joins()}
	}
	p.height = max(p.height, tallest)
	nameSubqueries(table, 0)
	return table
}

// joins reads tables with joins between them. A condition belongs to the last join that still lacks one.
func (p *parser) joins() syntax.Table {
	table := p.sampledTable()
	var waiting []*syntax.Join
	for {
		if p.At("lateral", "view") {
			table = p.lateralView(table)
			continue
		}
		if p.At("pivot") || p.At("unpivot") {
			table = p.reshaped(table)
			continue
		}

		join, conditional := p.joinWords()
		switch last := len(waiting) - 1; {
		case join != nil:
			p.Charge(nodeBytes)
			p.chain()
			join.Left = table
			table = p.sampledTable()
			if conditional {
				waiting = append(waiting, join)
				continue
			}
		case last >= 0:
			join, waiting = waiting[last], waiting[:last]
			p.joinCondition(join)
		default:
			return table
		}
		join.Right = table
		table = join
	}
}

// joinWords reads the words up to JOIN, if they come next, and tells whether ON or USING must follow.
func (p *parser) joinWords() (join *syntax.Join, conditional bool) {
	next := syntax.Join{At: p.Pos(), Natural: p.Accept("natural")}
	conditional = !next.Natural
	next.AsOf = !next.Natural && p.Accept("asof")
	plain := !next.Natural && !next.AsOf
	switch {
	case plain && p.Accept("cross"):
		conditional = false
	case plain && p.Accept("positional"):
		next.Positional, conditional = true, false
	case p.Accept("semi"), p.Accept("left", "semi"):
		next.Kind = logical.Semi
	case p.Accept("anti"), p.Accept("left", "anti"):
		next.Kind = logical.Anti
	case p.Accept("left", "outer"), p.Accept("left"):
		next.Kind = logical.Left
	case p.Accept("right", "outer"), p.Accept("right"):
		next.Kind = logical.Right
	case p.Accept("full", "outer"), p.Accept("full"):
		next.Kind = logical.Full
	case p.Accept("inner"), p.At("join"), !plain:
	default:
		return nil, false
	}
	p.Expect("join")
	return &next, conditional
}

func (p *parser) joinCondition(join *syntax.Join) {
	switch {
	case p.Accept("on"):
		join.On = p.expression()
	case p.At("using", "("):
		p.Next()
		join.Using = p.names()
	default:
		p.unexpected("ON or USING; a join of all pairs is written CROSS JOIN")
	}
}

// lateralView reads Hive's LATERAL VIEW [OUTER] explode(x) t AS c, as a join.
func (p *parser) lateralView(left syntax.Table) syntax.Table {
	join := &syntax.Join{At: p.Pos(), Left: left}
	p.Expect("lateral", "view")
	if p.Accept("outer") {
		join.Kind = logical.Left
	}
	p.chain()
	function := p.generator()
	function.Alias.At = p.Pos()
	if p.atBareAlias() {
		function.Alias.Name = p.Name("a name")
	}
	column := syntax.Name{At: p.Pos(), Text: "col"}
	if p.Accept("as") {
		column.Text = p.Name("a column")
	}
	function.Alias.Columns = []syntax.Name{column}
	join.Right = function
	return join
}

// table reads one table with its alias. LATERAL changes nothing: any table may use those before it.
func (p *parser) table() syntax.Table {
	p.Accept("lateral")
	p.Charge(nodeBytes)
	switch t := p.Peek(0); {
	case p.atQuery(0) && p.At("("):
		return &syntax.DerivedTable{Query: p.subquery(), Alias: p.tableAlias()}
	case p.At("values", "("):
		p.Next()
		p.Charge(selectBytes)
		return &syntax.DerivedTable{Query: syntax.QueryOf(p.valuesList()), Alias: p.tableAlias()}
	case p.atPrefixAlias():
		return p.prefixedTable()
	case p.At("("):
		return p.joinsInParentheses()
	case t.Kind == token.String, t.Kind == token.Param:
		return &syntax.Files{At: t.Start, Reader: p.path(), Alias: p.tableAlias()}
	case !t.IsName() || reserved[t.Key()] || p.Peek(1).Key() == "by":
		p.Expected("a table")
	case p.Peek(1).Key() != "(":
		return &syntax.TableName{At: t.Start, Name: p.tableName(), Alias: p.tableAlias()}
	case catalog.ReaderNamed(t.Value) != "":
		return &syntax.Files{At: t.Start, Reader: p.reader(), Alias: p.tableAlias()}
	default:
		function := p.generator()
		function.Alias = p.tableAlias()
		return function
	}
	return nil
}

func (p *parser) path() syntax.Reader { return syntax.Reader{Paths: []syntax.Constant{p.literal()}} }

// joinsInParentheses reads them with their alias, if they have one, which makes them a subquery.
func (p *parser) joinsInParentheses() (table syntax.Table) {
	p.parenthesized(func() { table = p.joins() })
	if !p.At("as") && !p.atBareAlias() {
		return table
	}
	return &syntax.DerivedTable{Query: p.allRows(p.Pos(), table), Alias: p.tableAlias()}
}

// allRows returns SELECT * FROM table.
func (p *parser) allRows(at token.Pos, table syntax.Table) *syntax.Query {
	p.Charge(selectBytes + nodeBytes)
	p.selects++
	return syntax.QueryOf(&syntax.Select{At: at, Items: []syntax.Item{&syntax.Star{At: at}}, From: table})
}

// tableName reads a name, with the dots of one such as sales.csv.
func (p *parser) tableName() string {
	parts := []string{p.Name("a table")}
	for p.Accept(".") {
		parts = append(parts, p.Name("a table"))
	}
	if p.At("/") || p.At("-") {
		p.Failf(p.Pos(), "syntax error: a path or a name with %q needs quotes, as in FROM 'data/my-file.csv'", p.Key())
	}
	return strings.Join(parts, ".")
}

func (p *parser) tableAlias() syntax.Alias {
	at := p.Pos()
	name, ok := p.alias()
	if !ok {
		return syntax.Alias{}
	}
	p.Charge(nodeBytes)
	return syntax.Alias{At: at, Name: name, Columns: p.names()}
}

// generator reads a table function or a macro.
func (p *parser) generator() *syntax.TableFunction {
	at, name := p.Pos(), strings.ToLower(p.Name("a table function"))
	table := p.generated(name, at)
	table.Ordinality = p.Accept("with", "ordinality")
	return table
}

// generated reads the arguments of a table function.
func (p *parser) generated(name string, at token.Pos) *syntax.TableFunction {
	table := &syntax.TableFunction{At: at, Name: name}
	p.Charge(selectBytes)
	p.parenthesized(func() {
		if !p.At(")") {
			table.Args = list(p, p.argument)
		}
	})
	return table
}
