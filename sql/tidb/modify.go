package tidb

import "mrsql/catalog"

import "mrsql/sql/token"

// ReadUpdate reads what follows UPDATE as a query: its items are the new values, each with the
// column that it sets as its alias.
func ReadUpdate(c *token.Cursor) *Query {
	return read(c, func(p *pass) {
		target := p.aside(p.target)
		p.Expect("set")
		p.emit("SELECT")
		p.list(p.assignment)
		if p.At("from") {
			p.Failf(p.Pos(), "UPDATE … FROM is not supported; use subqueries in SET and WHERE")
		}
		p.pieces = append(p.pieces, target...)
		p.where()
	})
}

// ReadDelete reads what follows DELETE FROM as the query of the rows to delete.
func ReadDelete(c *token.Cursor) *Query {
	return read(c, func(p *pass) {
		p.selectAll()
		p.target()
		if p.At("using") {
			p.Failf(p.Pos(), "DELETE … USING is not supported; use a subquery in WHERE")
		}
		p.where()
	})
}

func (p *pass) target() {
	p.emit("FROM")
	switch t := p.Peek(0); {
	case t.Kind == token.String:
		p.leaf(Files, t.Start, "").Reader = &Reader{Paths: []Literal{p.literal()}}
	case catalog.ReaderNamed(t.Key()) != "" && p.Peek(1).Key() == "(":
		p.leaf(Files, t.Start, "").Reader = p.reader()
	default:
		p.leaf(Table, t.Start, "").Text = p.tableName()
	}
	if p.params.count > 0 {
		p.Failf(p.marks[len(p.marks)-1].At, "a parameter in the table to change is not supported")
	}
	if !p.At("set") {
		p.tableAlias()
	}
}

func (p *pass) assignment() {
	if p.At("(") {
		p.Refuse("SET of a list of columns")
	}
	column := p.columnName()
	p.Expect("=")
	p.expression()
	p.emit("AS")
	p.leaf(Item, column.At, "").Name = column
}
