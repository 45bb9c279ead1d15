package sqlgen

import (
	"fmt"
	"strings"
)

// keyless relates two scopes by a condition that no one hash join serves: an OR, or an inequality.
func (g *generator) keyless(left, right scope) string {
	sql := g.alternatives(left, right)
	if g.chance(50) {
		sql = g.compared(left, right, pick(g.Rand, "<", "<=", ">", ">=", "<>"))
	}
	if g.chance(35) {
		sql += optional(" AND " + g.link(left, right))
	}
	return sql
}

func (g *generator) compared(left, right scope, operator string) string {
	value := pick(g.Rand, left.columns...)
	return fmt.Sprintf("(%s %s %s)", value.name, operator, g.column(right, g.comparable(value.kind)))
}

func (g *generator) alternatives(left, right scope) string {
	if g.chance(25) {
		value := pick(g.Rand, left.columns...)
		return fmt.Sprintf("(%s IN (%s, %s))", value.name, g.column(right, value.kind), g.column(right, value.kind))
	}
	sql := g.compared(left, right, "=")
	for range 1 + g.IntN(2) {
		isNull := pick(g.Rand, pick(g.Rand, left, right).columns...).name + " IS NULL"
		both := g.compared(left, right, "=") + " AND " + g.link(left, right)
		sql += optional(" OR " + pick(g.Rand, g.compared(left, right, "="), g.link(left, right), both, isNull))
	}
	return "(" + sql + ")"
}

// rowIn looks for a row in a subquery, which uses no outer column because DuckDB refuses that.
func (g *generator) rowIn(s scope) string {
	want := make([]kind, 2+g.IntN(2))
	row := make([]string, len(want))
	for i := range want {
		want[i] = g.kind()
		row[i] = g.column(s, want[i])
	}
	return fmt.Sprintf("((%s) %sIN (%s))", strings.Join(row, ", "), g.word("not"), g.query(nil, want))
}
