package tidb

import (
	"strconv"

	"mrsql/sql/syntax"
	"mrsql/sql/token"
)

// atPrefixAlias reports whether name: comes next.
func (p *parser) atPrefixAlias() bool {
	return p.Peek(1).Key() == ":" && (p.Peek(0).IsName() || p.atTextAlias())
}

func (p *parser) atTextAlias() bool { return p.Peek(0).Kind == token.String && p.Peek(0).Value != "" }

// newName reads a name that is being given, which may stand in single quotes.
func (p *parser) newName(what string) string {
	if p.atTextAlias() {
		return p.Next().Value
	}
	return p.Name(what)
}

// prefixedTable reads name: table.
func (p *parser) prefixedTable() (table syntax.Table) {
	alias := syntax.Alias{At: p.Pos(), Name: p.newName("a name")}
	p.Expect(":")
	p.nested(func() { table = p.table() })

	own := aliasOf(table)
	if own == nil {
		return &syntax.DerivedTable{Query: p.allRows(alias.At, table), Alias: alias}
	}
	if own.At != 0 {
		p.Failf(own.At, "syntax error: this table has an alias before it already")
	}
	*own = alias
	return table
}

// aliasOf returns where a table keeps its alias, or nil if it has no place for one.
func aliasOf(table syntax.Table) *syntax.Alias {
	switch table := table.(type) {
	case *syntax.TableName:
		return &table.Alias
	case *syntax.Files:
		return &table.Alias
	case *syntax.DerivedTable:
		return &table.Alias
	case *syntax.TableFunction:
		return &table.Alias
	default:
		return nil
	}
}

// nameSubqueries names the subqueries of a FROM that have no alias, as DuckDB does. It is given how many came
// before table, and returns how many there are with it.
func nameSubqueries(table syntax.Table, count int) int {
	switch table := table.(type) {
	case *syntax.Join:
		return nameSubqueries(table.Right, nameSubqueries(table.Left, count))
	case *syntax.DerivedTable:
		if table.Alias.Name != "" {
			return count
		}
		table.Alias.Name = syntax.UnnamedSubquery
		if count > 0 {
			table.Alias.Name += strconv.Itoa(count + 1)
		}
		return count + 1
	default:
		return count
	}
}
