package sqlgen

import (
	"fmt"
	"slices"
)

// asOfJoin joins a table that has one row for each key and time, so that the nearest match is determined.
func (g *generator) asOfJoin(left scope) (string, scope) {
	leftTime, leftKey := pick(g.Rand, left.columns...), pick(g.Rand, left.columns...)
	time, key := g.tableColumn(leftTime.kind), g.tableColumn(leftKey.kind)
	hasKey := g.chance(65)
	unique := time
	if hasKey {
		unique += ", " + key
	}
	// DuckDB sometimes matches one NULL time with another.
	rows := fmt.Sprintf("(SELECT * FROM %s WHERE %s IS NOT NULL QUALIFY row_number() OVER (PARTITION BY %s ORDER BY id) = 1)",
		pick(g.Rand, TableNames...), time, unique)
	sql, right := g.aliased(relation{rows, tableColumns, true})

	alias := fmt.Sprintf("r%d.", g.aliases)
	on := leftTime.name + pick(g.Rand, " >= ", " > ", " <= ", " < ") + alias + time
	if hasKey {
		on += " AND " + leftKey.name + " = " + alias + key
	}
	// DuckDB may never finish an ASOF RIGHT or FULL join of such small tables.
	how := pick(g.Rand, "", "", "LEFT ", "LEFT ", "SEMI ", "ANTI ")
	joined := left
	if how != "SEMI " && how != "ANTI " {
		joined = pairs(left, right)
	}
	return " ASOF " + how + "JOIN " + sql + " ON " + on, joined
}

// tableColumn names one of the tables' columns of a kind.
func (g *generator) tableColumn(k kind) string {
	others := func(c column) bool { return c.kind != k }
	return pick(g.Rand, slices.DeleteFunc(slices.Clone(tableColumns), others)...).name
}

// positionalJoin starts a FROM with two tables side by side, each in a determined order.
func (g *generator) positionalJoin() (string, scope) {
	ordered := func() (string, scope) {
		order := pick(g.Rand, "id", "id DESC", "k NULLS LAST, id")
		return g.aliased(relation{"(SELECT * FROM " + pick(g.Rand, TableNames...) + " ORDER BY " + order + ")", tableColumns, true})
	}
	leftSQL, left := ordered()
	rightSQL, right := ordered()
	return leftSQL + " POSITIONAL JOIN " + rightSQL, pairs(left, right)
}
