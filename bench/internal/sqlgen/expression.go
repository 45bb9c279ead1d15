package sqlgen

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
)

type generator struct {
	*rand.Rand
	aliases    int
	subqueries int // how many more the query may have
	with       []relation
}

// A scope is what an expression can name.
type scope struct {
	columns []column
	unique  []string // columns that together tell all rows apart, if any do
	outer   *scope   // of the enclosing query
	// special makes the aggregates or window functions that may stand for a column.
	special func(kind) string
	flat    bool // no subqueries here
}

// local is the scope for the arguments of an aggregate or a window function.
func (s scope) local() scope {
	return scope{columns: s.columns, unique: s.unique, flat: true}
}

func (g *generator) chance(percent int) bool { return g.IntN(100) < percent }

func (g *generator) kind() kind { return pick(g.Rand, kinds...) }

// comparable returns a kind that compares with k, often another one.
func (g *generator) comparable(k kind) kind {
	switch {
	case (k == integer || k == decimal || k == double) && g.chance(40):
		return pick(g.Rand, numbers...)
	case k == date && g.chance(20):
		return timestamp
	}
	return k
}

func (g *generator) expression(s scope, k kind, depth int) string {
	if depth == 0 || g.chance(20) {
		return g.leaf(s, k)
	}
	var full string
	switch {
	case !s.flat && g.subqueries > 0 && k == boolean && g.chance(25):
		full = g.subqueryTest(s)
	case !s.flat && g.subqueries > 0 && g.chance(6):
		full = g.scalarSubquery(s, k)
	case k != boolean && g.chance(25) || g.chance(5):
		full = g.fill(pick(g.Rand, anyKind...), s, k, depth-1)
	default:
		full = g.fill(pick(g.Rand, scalars[k]...), s, g.kind(), depth-1)
	}
	return part(byte(k), full, g.column(s, k))
}

func (g *generator) leaf(s scope, k kind) string {
	switch {
	case s.special != nil && g.chance(65):
		return part(byte(k), narrowed(k, s.special(k)), g.column(s, k))
	case s.outer != nil && g.chance(20):
		return g.leaf(*s.outer, k)
	case g.chance(2):
		return "CAST(NULL AS " + typeNames[k] + ")"
	case g.chance(20):
		return g.literal(k)
	}
	return g.column(s, k)
}

// column names a column of a kind, or gives a literal if there is none.
func (g *generator) column(s scope, k kind) string {
	var names []string
	for _, c := range s.columns {
		if c.kind == k {
			names = append(names, c.name)
		}
	}
	if len(names) == 0 {
		return g.literal(k)
	}
	return pick(g.Rand, names...)
}

func (g *generator) literal(k kind) string {
	value := pick(g.Rand, values[k]...)
	switch k {
	case text:
		return "'" + strings.ReplaceAll(value, "'", "''") + "'"
	case date, timestamp:
		return typeNames[k] + " '" + value + "'"
	case double:
		value += "e0"
	}
	if value[0] == '-' {
		return "(" + value + ")"
	}
	return value
}

var placeholder = regexp.MustCompile(`\{\w+\}`)

// fill completes a template; x is the kind of its {x}.
func (g *generator) fill(template string, s scope, x kind, depth int) string {
	textColumn := g.column(s, text)
	return placeholder.ReplaceAllStringFunc(template, func(match string) string {
		switch name := match[1 : len(match)-1]; {
		case len(name) > 1:
			return g.word(name)
		case name == "x":
			return g.expression(s, x, depth)
		case name == "n":
			return g.expression(s, pick(g.Rand, numbers...), depth)
		case name == "S":
			return textColumn
		default:
			return g.expression(s, kind(name[0]), depth)
		}
	})
}

func (g *generator) word(name string) string { return pick(g.Rand, words[name]...) }

// subqueryTest is a condition on a subquery's rows.
func (g *generator) subqueryTest(s scope) string {
	g.subqueries--
	if g.chance(15) {
		return g.rowIn(s)
	}
	k := g.kind()
	rows := g.query(&s, []kind{g.comparable(k)})
	switch g.IntN(5) {
	case 0, 1:
		return fmt.Sprintf("(%sEXISTS (%s))", g.word("not"), rows)
	case 2, 3:
		return fmt.Sprintf("(%s %sIN (%s))", g.expression(s, k, 1), g.word("not"), rows)
	}
	return fmt.Sprintf("(%s %s %s (%s))", g.expression(s, k, 1), g.word("cmp"), pick(g.Rand, "ANY", "ALL"), rows)
}

func (g *generator) scalarSubquery(s scope, k kind) string {
	g.subqueries--
	from, inner := g.source(&s)
	if g.chance(15) {
		return fmt.Sprintf("(SELECT %s AS c1%s ORDER BY 1%s LIMIT 1)", g.column(inner, k), from, g.word("order"))
	}
	return narrowed(k, fmt.Sprintf("(SELECT %s%s)", g.aggregate(inner, k, plainAggregates[k]), from))
}

// narrowed takes an exact sum down from 38 digits. Where such a one meets a larger scale in CASE or
// UNION, DuckDB rounds the other value, and mrsql does not.
func narrowed(k kind, aggregate string) string {
	switch {
	case k == decimal:
		return "CAST(" + aggregate + " AS DECIMAL(14, 4))"
	case k == integer && strings.Contains(aggregate, "sum("):
		return "CAST(" + aggregate + " AS BIGINT)"
	}
	return aggregate
}
