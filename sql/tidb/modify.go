package tidb

import (
	"mrsql/catalog"
	"mrsql/sql/syntax"
	"mrsql/sql/token"
)

// update reads what follows UPDATE.
func (p *parser) update() *syntax.Update {
	update := &syntax.Update{Table: p.target()}
	p.Expect("set")
	update.Set = list(p, p.assignment)
	if p.At("from") {
		p.Failf(p.Pos(), "UPDATE … FROM is not supported; use subqueries in SET and WHERE")
	}
	update.Where = p.condition("where")
	return update
}

// deleteFrom reads what follows DELETE.
func (p *parser) deleteFrom() *syntax.Delete {
	p.Expect("from")
	table := p.target()
	if p.At("using") {
		p.Failf(p.Pos(), "DELETE … USING is not supported; use a subquery in WHERE")
	}
	return &syntax.Delete{Table: table, Where: p.condition("where")}
}

// target reads the table to change.
func (p *parser) target() syntax.Table {
	p.Charge(selectBytes + nodeBytes)
	switch t := p.Peek(0); {
	case t.Kind == token.String:
		return &syntax.Files{At: t.Start, Reader: p.path(), Alias: p.targetAlias()}
	case catalog.ReaderNamed(t.Key()) != "" && p.Peek(1).Key() == "(":
		reader := p.reader()
		if p.params.exist() {
			p.Failf(t.Start, "a parameter in the table to change is not supported")
		}
		return &syntax.Files{At: t.Start, Reader: reader, Alias: p.targetAlias()}
	default:
		return &syntax.TableName{At: t.Start, Name: p.tableName(), Alias: p.targetAlias()}
	}
}

func (p *parser) targetAlias() syntax.Alias {
	if p.At("set") {
		return syntax.Alias{}
	}
	return p.tableAlias()
}

func (p *parser) assignment() syntax.Assignment {
	if p.At("(") {
		p.Refuse("SET of a list of columns")
	}
	p.Charge(nodeBytes)
	column := p.columnName()
	p.Expect("=")
	return syntax.Assignment{Column: column, Value: p.expression()}
}
