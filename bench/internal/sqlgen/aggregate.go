package sqlgen

import (
	"fmt"
	"slices"
	"strings"
)

// aggregate calls one that can also be a window function, or one of more.
func (g *generator) aggregate(rows scope, k kind, more []string) string {
	templates := slices.Concat(windowAggregates[k], more)
	call := g.fill(pick(g.Rand, "min({x})", "max({x})"), rows.local(), k, 1)
	if len(templates) > 0 && g.chance(70) {
		call = g.fill(pick(g.Rand, templates...), rows.local(), g.kind(), 1)
	}
	if g.chance(12) {
		call += optional(" FILTER (WHERE " + g.expression(rows.local(), boolean, 1) + ")")
	}
	return call
}

// grouping returns a GROUP BY clause, which may be empty, and the scope of the groups.
func (g *generator) grouping(rows scope) (string, scope) {
	groups := scope{flat: true, special: func(k kind) string { return g.aggregate(rows, k, plainAggregates[k]) }}
	var keys []string
	for _, i := range g.Perm(len(rows.columns))[:min(len(rows.columns), pick(g.Rand, 0, 1, 1, 1, 2, 2, 3))] {
		groups.columns = append(groups.columns, rows.columns[i])
		keys = append(keys, rows.columns[i].name)
	}
	list := strings.Join(keys, ", ")
	switch {
	case len(keys) == 0:
		return "", groups
	case g.chance(15):
		computed := column{"coalesce(" + keys[0] + ", " + g.literal(groups.columns[0].kind) + ")", groups.columns[0].kind}
		groups.columns[0], keys[0] = computed, computed.name
		return " GROUP BY " + strings.Join(keys, ", "), groups
	case g.chance(70):
		return " GROUP BY " + list, groups
	}
	groups.columns = append(groups.columns, column{"grouping(" + list + ")", integer})
	return " GROUP BY " + pick(g.Rand, "ROLLUP ("+list+")", "CUBE ("+list+")",
		fmt.Sprintf("GROUPING SETS ((%s), (%s), ())", keys[0], list)), groups
}

// window calls a window function. Those that see the position of a row among
// its peers need rows that can be told apart.
func (g *generator) window(rows scope, k kind) string {
	rows = rows.local()
	partition := ""
	if g.chance(65) {
		partition = optional("PARTITION BY " + pick(g.Rand, rows.columns...).name + " ")
	}
	key := pick(g.Rand, rows.columns...)
	order := "ORDER BY " + key.name + g.word("order")
	var call, frame string
	switch {
	case rows.unique != nil && g.chance(55):
		order += ", " + strings.Join(rows.unique, ", ")
		call, frame = g.positional(rows, k)
	case k == integer && g.chance(35):
		call = pick(g.Rand, "rank()", "dense_rank()")
	case g.chance(30):
		call, order = g.aggregate(rows, k, nil), ""
	case g.chance(25):
		call, frame = g.aggregate(rows, k, nil), g.frame("GROUPS", rows)
	case key.kind == integer || key.kind == decimal || key.kind == double:
		call, frame = g.aggregate(rows, k, nil), g.frame("RANGE", rows)
	default:
		call = g.aggregate(rows, k, nil)
	}
	return call + " OVER (" + partition + order + frame + ")"
}

func (g *generator) positional(rows scope, k kind) (call, frame string) {
	switch {
	case k == integer && g.chance(30):
		return pick(g.Rand, "row_number()", "ntile(3)"), ""
	case g.chance(30):
		return g.fill(pick(g.Rand, "lag({x})", "lead({x}, {small})", "lag({x}, {signed}, {x})", "lead({x}{nulls})"), rows, k, 1), ""
	case g.chance(35):
		template := pick(g.Rand, "first_value({x}{nulls})", "last_value({x}{nulls})", "nth_value({x}, 2{nulls})")
		return g.fill(template, rows, k, 1), g.frame("ROWS", rows)
	}
	return g.aggregate(rows, k, nil), g.frame("ROWS", rows)
}

// bounds is in the order in which a frame's start and end must be.
var bounds = []string{
	"UNBOUNDED PRECEDING", "3 PRECEDING", "1 PRECEDING", "CURRENT ROW", "1 FOLLOWING", "2 FOLLOWING", "UNBOUNDED FOLLOWING",
}

func (g *generator) frame(unit string, rows scope) string {
	if g.chance(20) {
		return ""
	}
	start := g.IntN(len(bounds) - 1)
	end := max(1, start+g.IntN(len(bounds)-start))
	exclusion := ""
	if g.chance(35) {
		exclusion = " EXCLUDE " + pick(g.Rand, "CURRENT ROW", "GROUP", "TIES", "NO OTHERS")
	}
	return optional(fmt.Sprintf(" %s BETWEEN %s AND %s%s", unit, g.bound(start, rows), g.bound(end, rows), exclusion))
}

// bound sometimes computes its offset, which is then neither NULL nor negative.
func (g *generator) bound(i int, rows scope) string {
	offset, side, _ := strings.Cut(bounds[i], " ")
	if offset == "UNBOUNDED" || offset == "CURRENT" || !g.chance(25) {
		return bounds[i]
	}
	return "coalesce(abs((" + g.fill("{i}", rows, integer, 1) + ") % 4), 1) " + side
}
