package tidb

import (
	"strings"

	"mrsql/catalog"
	"mrsql/internal/fault"
	"mrsql/internal/function"
	"mrsql/plan/logical"
	"mrsql/sql/token"
)

func (p *pass) from() {
	p.emit("FROM")
	if !p.Accept("from") {
		p.leaf(OneRow, p.Pos(), "")
		return
	}
	tallest := p.height
	p.height = 0
	for p.joins(); p.Accept(","); p.joins() {
		p.emit(",")
		p.chain()
	}
	p.height = max(p.height, tallest)
}

// join is a JOIN that waits for its condition.
type join struct {
	at    token.Pos
	kind  logical.JoinKind
	flags Flags
	cross bool
}

// joins reads tables with joins between them. Every join goes as JOIN … ON marker: TiDB lacks most
// kinds, and regroups those without ON.
func (p *pass) joins() {
	p.table()
	var waiting []join
	for {
		if p.At("lateral", "view") {
			p.lateralView()
		} else if next, ok := p.joinWords(); ok {
			p.emit("JOIN")
			p.chain()
			p.table()
			if next.cross || next.flags == Natural {
				p.on(next, func() {})
			} else {
				waiting = append(waiting, next)
			}
		} else if last := len(waiting) - 1; last >= 0 {
			p.joinCondition(waiting[last])
			waiting = waiting[:last]
		} else {
			return
		}
	}
}

func (p *pass) joinWords() (join, bool) {
	next := join{at: p.Pos()}
	if p.Accept("natural") {
		next.flags = Natural
	}
	switch {
	case next.flags != Natural && p.Accept("cross"):
		next.cross = true
	case p.Accept("semi"), p.Accept("left", "semi"):
		next.kind = logical.Semi
	case p.Accept("anti"), p.Accept("left", "anti"):
		next.kind = logical.Anti
	case p.Accept("left", "outer"), p.Accept("left"):
		next.kind = logical.Left
	case p.Accept("right", "outer"), p.Accept("right"):
		next.kind = logical.Right
	case p.Accept("full", "outer"), p.Accept("full"):
		next.kind = logical.Full
	case p.Accept("inner"), p.At("join"), next.flags == Natural:
	default:
		return next, false
	}
	p.Expect("join")
	return next, true
}

func (p *pass) joinCondition(j join) {
	switch {
	case p.Accept("on"):
		p.on(j, p.expression)
	case p.At("using", "("):
		p.Next()
		p.on(j, func() {}).Names = ReadNames(p.Cursor)
	default:
		Unexpected(p.Cursor, "ON or USING; a join of all pairs is written CROSS JOIN")
	}
}

func (p *pass) on(j join, condition func()) *Mark {
	p.emit("ON")
	mark := p.open(Join, j.at)
	mark.N, mark.Flags = int32(j.kind), j.flags
	condition()
	p.emit(")")
	return mark
}

// lateralView reads Hive's LATERAL VIEW [OUTER] explode(x) t AS c, as a join.
func (p *pass) lateralView() {
	j := join{at: p.Pos()}
	if p.Expect("lateral", "view"); p.Accept("outer") {
		j.kind = logical.Left
	}
	p.emit("JOIN")
	p.chain()
	p.generator()
	p.emit("AS")
	alias := p.leaf(Alias, p.Pos(), "")
	if p.atBareAlias() {
		alias.Text = p.Name("a name")
	}
	alias.Names = []Name{{At: p.Pos(), Text: "col"}}
	if p.Accept("as") {
		alias.Names[0].Text = p.Name("a column")
	}
	p.on(j, func() {})
}

// tabular holds the statements that DuckDB also takes as subqueries.
var tabular = set("describe summarize show pivot unpivot")

// table reads one table with its alias. LATERAL changes nothing: any table may use those before it.
func (p *pass) table() {
	p.Accept("lateral")
	switch t := p.Peek(0); {
	case p.atQuery(0) && p.At("("):
		p.subquery()
	case p.At("values", "("):
		p.emit("(")
		p.term(false)
		p.emit(")")
	case p.At("(") && tabular[p.Peek(1).Key()] && (p.Peek(2).IsName() || p.Peek(2).Kind == token.String):
		p.Failf(p.Peek(1).Start, "%s as a subquery is not supported", p.Peek(1).Upper())
	case t.IsName() && p.Peek(1).Key() == ":":
		p.Failf(t.Start, "an alias before its table is not supported; write table AS alias")
	case p.At("("):
		if !p.joinsInParentheses() {
			return
		}
	case t.Kind == token.String, t.Kind == token.Param:
		p.leaf(Files, t.Start, "").Reader = &Reader{Paths: []Literal{p.literal()}}
	case !t.IsName() || reserved[t.Key()] || p.Peek(1).Key() == "by":
		p.Expected("a table")
	case p.Peek(1).Key() != "(":
		p.leaf(Table, t.Start, "").Text = p.tableName()
	case catalog.ReaderNamed(t.Value) != "":
		p.leaf(Files, t.Start, "").Reader = p.reader()
	default:
		p.generator()
	}
	p.tableAlias()
}

// joinsInParentheses reports whether they have an alias, which makes them a subquery.
func (p *pass) joinsInParentheses() bool {
	first := len(p.pieces)
	p.emit("(")
	p.parenthesized(p.joins)
	p.emit(")")
	if !p.At("as") && !p.atBareAlias() {
		return false
	}
	_, star := p.placeholder(Star, p.Pos(), "()")
	p.pieces[first].text = "(SELECT " + star + " FROM"
	return true
}

// tableName reads a name, with the dots of one such as sales.csv.
func (p *pass) tableName() string {
	parts := []string{p.Name("a table")}
	for p.Accept(".") {
		parts = append(parts, p.Name("a table"))
	}
	if p.At("/") || p.At("-") {
		p.Failf(p.Pos(), "syntax error: a path or a name with %q needs quotes, as in FROM 'data/my-file.csv'", p.Key())
	}
	return strings.Join(parts, ".")
}

func (p *pass) tableAlias() {
	at := p.Pos()
	if alias, ok := p.alias(); ok {
		p.emit("AS")
		p.leaf(Alias, at, alias).Names = ReadNames(p.Cursor)
	}
}

// IsGenerator reports whether a function makes rows.
func IsGenerator(name string) bool {
	class := function.ClassOf(name)
	return class == function.Unnest || class == function.Table
}

// generator reads a table function.
func (p *pass) generator() {
	at, name := p.Pos(), strings.ToLower(p.Name("a table function"))
	if !IsGenerator(name) {
		known := append(catalog.Readers(), function.Names(function.Unnest, function.Table)...)
		p.Failf(at, "unknown table function %q%s", name, fault.Suggest(name, known))
	}
	if mark := p.generated(name, at); p.Accept("with", "ordinality") {
		mark.Flags = Ordinality
	}
}

// generated reads the arguments of a table function, and writes the subquery that selects it.
func (p *pass) generated(function string, at token.Pos) *Mark {
	p.emit("(")
	p.emit("SELECT")
	mark := p.marker(Generator, at, func() { p.parenthesized(func() { p.list(p.argument) }) })
	mark.Text = function
	p.emit(")")
	return mark
}
