package sqlgen

import (
	"fmt"
	"slices"
)

// A relation is what can follow FROM or JOIN.
type relation struct {
	sql     string
	columns []column
	isTable bool
}

// source returns FROM and WHERE, and the scope of their rows. Within an outer
// query, the rows mostly depend on its row.
func (g *generator) source(outer *scope) (string, scope) {
	joins := pick(g.Rand, 0, 0, 1, 1, 1, 2)
	if outer != nil {
		joins = pick(g.Rand, 0, 0, 0, 1)
	}
	from, rows := g.firstTable()
	for range joins {
		var clause string
		clause, rows = g.join(rows)
		from += optional(clause)
	}
	rows.outer = outer
	switch {
	case outer != nil && g.chance(70):
		from += " WHERE " + g.condition(*outer, rows, rows)
	case g.chance(50):
		// Random conditions are mostly unknown or false, and an empty result tests little.
		lenient := pick(g.Rand, "", "", " IS NOT TRUE", " IS NOT FALSE")
		from += optional(" WHERE " + g.expression(rows, boolean, 1+g.IntN(3)) + optional(lenient))
	}
	return " FROM " + from, rows
}

func (g *generator) firstTable() (string, scope) {
	if g.chance(4) {
		return g.positionalJoin()
	}
	return g.aliased(g.relation())
}

func (g *generator) relation() relation {
	switch {
	case len(g.with) > 0 && g.chance(50):
		return pick(g.Rand, g.with...)
	case g.subqueries > 0 && g.chance(12):
		return g.derived()
	}
	return relation{TableNames[pick(g.Rand, 0, 0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 3)], tableColumns, true}
}

func (g *generator) derived() relation {
	g.subqueries--
	want := []kind{integer, g.kind(), g.kind()}
	r := relation{sql: "(" + g.query(nil, want) + ")"}
	for i, k := range want {
		r.columns = append(r.columns, column{fmt.Sprintf("c%d", i+1), k})
	}
	return r
}

func (g *generator) aliased(r relation) (string, scope) {
	g.aliases++
	alias := fmt.Sprintf("r%d", g.aliases)
	var s scope
	for _, c := range r.columns {
		s.columns = append(s.columns, column{alias + "." + c.name, c.kind})
	}
	if r.isTable {
		s.unique = []string{s.columns[0].name}
	}
	return r.sql + " " + alias, s
}

// pairs returns the scope of a join's rows.
func pairs(left, right scope) scope {
	both := scope{columns: slices.Concat(left.columns, right.columns)}
	if left.unique != nil && right.unique != nil {
		both.unique = slices.Concat(left.unique, right.unique)
	}
	return both
}

func (g *generator) join(left scope) (string, scope) {
	if g.chance(12) {
		return g.asOfJoin(left)
	}
	r := g.relation()
	sql, right := g.aliased(r)
	both := pairs(left, right)
	how := pick(g.Rand, "", "", "INNER ", "LEFT ", "LEFT ", "LEFT OUTER ", "RIGHT ", "FULL ", "FULL ", "SEMI ", "ANTI ", "CROSS ")
	if how == "CROSS " {
		return " CROSS JOIN " + sql, both
	}
	on := " ON " + g.condition(left, right, scope{columns: both.columns, flat: true})
	if len(left.unique) == 1 && r.isTable && g.chance(12) {
		on = " USING (" + pick(g.Rand, "k", "s", "d", "k, b") + ")"
	}
	if how == "SEMI " || how == "ANTI " {
		both = left
	}
	return " " + how + "JOIN " + sql + on, both
}

// condition relates two scopes, mostly by equality, and may add a test on rest.
func (g *generator) condition(left, right, rest scope) string {
	if g.chance(15) {
		return g.keyless(left, right)
	}
	sql := g.link(left, right)
	if g.chance(15) {
		sql += optional(pick(g.Rand, " AND ", " AND ", " OR ") + g.link(left, right))
	}
	if g.chance(30) {
		sql += optional(" AND " + g.expression(rest, boolean, 2))
	}
	return sql
}

func (g *generator) link(left, right scope) string {
	if g.chance(15) {
		return g.rangeLink(left, right)
	}
	key := pick(g.Rand, left.columns...)
	other := g.column(right, g.comparable(key.kind))
	if g.chance(12) {
		other = g.expression(right.local(), key.kind, 1)
	}
	operator := "="
	if g.chance(25) {
		operator = pick(g.Rand, "<", ">=", "<>", "IS NOT DISTINCT FROM")
	}
	return "(" + key.name + " " + operator + " " + other + ")"
}
