package sqlgen

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// Generate returns the query of a number in a seed's sequence.
func Generate(seed, number uint64) Query {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, number))}
	g.subqueries = pick(g.Rand, 0, 1, 2, 2, 3)
	sql := ""
	if g.chance(10) {
		r := g.derived()
		sql = optional("WITH w AS " + r.sql + " ")
		g.with = []relation{{sql: "w", columns: r.columns}}
	}
	want := make([]kind, 1+g.IntN(4))
	for i := range want {
		want[i] = g.kind()
	}
	if g.chance(25) {
		sql += g.block(nil, want, true)
	} else {
		sql += g.compound(nil, want)
	}
	if g.chance(35) {
		sql += optional(g.orderBy(g.Perm(len(want))[:1+g.IntN(len(want))]) + g.limit())
	}
	return Query{sql}
}

// query returns a subquery whose columns c1, c2, … are of the wanted kinds.
func (g *generator) query(outer *scope, want []kind) string {
	sql := g.compound(outer, want)
	if g.chance(8) {
		sql += optional(fmt.Sprintf("%s LIMIT %d OFFSET %d", g.orderBy(g.Perm(len(want))), 1+g.IntN(6), g.IntN(3)))
	}
	return sql
}

func (g *generator) orderBy(columns []int) string {
	var keys []string
	for _, i := range columns {
		keys = append(keys, pick(g.Rand, "c", "")+fmt.Sprint(i+1)+g.word("order"))
	}
	return " ORDER BY " + strings.Join(keys, ", ")
}

func (g *generator) limit() string {
	if g.chance(50) {
		return ""
	}
	return optional(fmt.Sprintf(" LIMIT %d", g.IntN(12)))
}

// compound is one SELECT, or several joined by set operators.
func (g *generator) compound(outer *scope, want []kind) string {
	sql := g.block(outer, want, false)
	for blocks := 1; blocks < 3 && g.chance(12); blocks++ {
		// An integer column widens the other side's numbers, and changes no kind.
		other := make([]kind, len(want))
		for i, k := range want {
			other[i] = k
			if (k == decimal || k == double) && g.chance(30) {
				other[i] = integer
			}
		}
		operator := pick(g.Rand, " UNION ", " UNION ", " INTERSECT ", " EXCEPT ") + pick(g.Rand, "", "ALL ")
		sql += optional(operator + g.block(outer, other, false))
	}
	return sql
}

// block is one SELECT. If rounded, it has a last column more, whose value is not exact.
func (g *generator) block(outer *scope, want []kind, rounded bool) string {
	from, rows := g.source(outer)
	out, last := rows, g.fill(pick(g.Rand, roundedScalars...), rows.local(), integer, 1)
	var items []string
	switch shape := g.IntN(100); {
	case shape < 33:
		var groupBy string
		groupBy, out = g.grouping(rows)
		from += groupBy
		if g.chance(25) {
			from += optional(" HAVING " + g.expression(out, boolean, 1))
		}
		last = g.fill(pick(g.Rand, roundedAggregates...), rows.local(), integer, 1)
	case shape < 53:
		out = rows.local()
		out.special = func(k kind) string { return g.window(rows, k) }
		if g.chance(15) {
			from += optional(" QUALIFY " + g.window(rows, integer) + g.fill(" {cmp} {small}", rows, integer, 0))
		}
	}
	for i, k := range want {
		items = append(items, fmt.Sprintf("%s AS c%d", g.expression(out, k, pick(g.Rand, 0, 0, 1, 1, 2, 3)), i+1))
		if i > 0 {
			items[i] = optional(", " + items[i])
		}
	}
	if rounded {
		return "SELECT " + strings.Join(items, "") + optional(", "+last+" AS rounded") + from
	}
	distinct := ""
	if g.chance(12) {
		distinct = optional("DISTINCT ")
	}
	return "SELECT " + distinct + strings.Join(items, "") + from
}
