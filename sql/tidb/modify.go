package tidb

import (
	"mrsql/catalog"
	"mrsql/sql/syntax"
	"mrsql/sql/token"
)

var changeWords = set("insert update delete merge")

// atChange reports whether an INSERT, an UPDATE, a DELETE or a MERGE comes next, perhaps after WITH.
func (p *parser) atChange() bool {
	if !p.At("with") {
		return changeWords[p.Key()]
	}
	depth := 0
	for n := 1; p.Peek(n).Kind != token.End; n++ {
		switch p.Peek(n).Key() {
		case "(":
			depth++
		case ")":
			depth--
			if next := p.Peek(n + 1).Key(); depth == 0 && next != "as" && next != "," {
				return changeWords[next]
			}
		}
	}
	return false
}

func (p *parser) change() (change syntax.Change) {
	var with *syntax.With
	if p.Accept("with") {
		with = p.with()
	}
	switch {
	case p.Accept("insert"):
		change = p.insert(with)
	case p.Accept("update"):
		change = p.update(with)
	case p.Accept("delete"):
		change = p.deleteFrom(with)
	default:
		change = p.merge(with)
	}
	if p.At("returning") {
		p.Failf(p.Pos(), "RETURNING is not supported; read the table after the change")
	}
	return change
}

// insert reads what follows INSERT.
func (p *parser) insert(with *syntax.With) *syntax.Insert {
	if p.At("or", "replace") || p.At("or", "ignore") {
		p.refuseUpsert("INSERT OR " + p.Peek(1).Upper())
	}
	p.Expect("into")
	insert := &syntax.Insert{Changing: syntax.Changing{With: with, Table: p.target()}}
	if p.Accept("as") {
		p.newName("a name")
	}

	insert.ByName = p.pairing() == syntax.ByName
	if !insert.ByName && !p.atQuery(0) {
		insert.Columns = p.names()
		insert.ByName = p.pairing() == syntax.ByName
	}
	if insert.ByName && insert.Columns != nil {
		p.Failf(insert.Columns[0].At, "INSERT takes either a list of columns or BY NAME")
	}

	if insert.Columns != nil || !p.Accept("default", "values") {
		insert.Query = p.query()
	}
	if p.At("on", "conflict") {
		p.refuseUpsert("ON CONFLICT")
	}
	return insert
}

func (p *parser) refuseUpsert(what string) {
	p.Failf(p.Pos(), "%s is not supported, as tables have no keys; write MERGE INTO t USING new USING (key) "+
		"WHEN MATCHED THEN UPDATE WHEN NOT MATCHED THEN INSERT", what)
}

// pairing reads BY NAME or BY POSITION, which is also what neither means.
func (p *parser) pairing() syntax.Pairing {
	if p.Accept("by", "name") {
		return syntax.ByName
	}
	p.Accept("by", "position")
	return syntax.ByPosition
}

// update reads what follows UPDATE.
func (p *parser) update(with *syntax.With) *syntax.Update {
	update := &syntax.Update{Changing: syntax.Changing{With: with, Table: p.aliasedTarget()}}
	p.Expect("set")
	update.Set = p.assignments()
	update.From = p.from()
	update.Where = p.condition("where")
	return update
}

// deleteFrom reads what follows DELETE.
func (p *parser) deleteFrom(with *syntax.With) *syntax.Delete {
	p.Expect("from")
	deletion := &syntax.Delete{Changing: syntax.Changing{With: with, Table: p.aliasedTarget()}}
	if p.Accept("using") {
		deletion.Using = p.tables()
	}
	deletion.Where = p.condition("where")
	return deletion
}

// target reads the table to change.
func (p *parser) target() syntax.Table {
	p.Charge(selectBytes + nodeBytes)
	switch t := p.Peek(0); {
	case t.Kind == token.String:
		return &syntax.Files{At: t.Start, Reader: p.path()}
	case t.Kind == token.Param:
		p.Refuse("a parameter in the table to change")
		return &syntax.Files{}
	case catalog.ReaderNamed(t.Key()) != "" && p.Peek(1).Key() == "(":
		before := p.params.count + len(p.params.named)
		reader := p.reader()
		if p.params.count+len(p.params.named) > before {
			p.Failf(t.Start, "a parameter in the table to change is not supported")
		}
		return &syntax.Files{At: t.Start, Reader: reader}
	default:
		return &syntax.TableName{At: t.Start, Name: p.tableName()}
	}
}

func (p *parser) aliasedTarget() syntax.Table {
	table := p.target()
	if !p.At("set") {
		*aliasOf(table) = p.tableAlias()
	}
	return table
}

// assignments reads what follows SET.
func (p *parser) assignments() (all []syntax.Assignment) {
	for more := true; more; more = p.Accept(",") {
		p.Charge(nodeBytes)
		if p.At("(") {
			all = append(all, p.rowAssignment()...)
			continue
		}
		column := p.columnName()
		p.Expect("=")
		all = append(all, syntax.Assignment{Column: column, Value: p.expression()})
	}
	return all
}

// rowAssignment reads (a, b) = (x, y).
func (p *parser) rowAssignment() (all []syntax.Assignment) {
	columns := p.names()
	p.Expect("=")
	if p.atQuery(0) {
		p.Failf(p.Pos(), "SET of a list of columns to a subquery is not supported; write UPDATE … FROM")
	}
	row := p.valuesRow()
	if len(row.Values) != len(columns) {
		p.Failf(row.At, "%d values are given for %d columns", len(row.Values), len(columns))
		return nil
	}
	for i, column := range columns {
		all = append(all, syntax.Assignment{Column: column, Value: row.Values[i]})
	}
	return all
}
