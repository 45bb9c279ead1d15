package plan

import (
	"slices"

	"mrsql/internal/expr"
)

// comparison is `left operator right`, between an expression of a join's left side and one of its right side.
type comparison struct {
	left, right *expr.Expr
	operator    string
}

var (
	reversed = map[string]string{"<": ">", "<=": ">=", ">": "<", ">=": "<=", "<>": "<>"}
	negated  = map[string]string{"<": ">=", "<=": ">", ">": "<=", ">=": "<"}
)

// asComparison reads a conjunct as an inequality of a join whose left side has the given columns.
func asComparison(e *expr.Expr, left columnSet) (comparison, bool) {
	if isCall(e, "not") {
		opposite, ok := asComparison(e.Args[0], left)
		opposite.operator = negated[opposite.operator]
		return opposite, ok && opposite.operator != ""
	}
	if !isComparison(e) || e.Name == "=" || e.Args[0].Type.Plain() != e.Args[1].Type.Plain() {
		return comparison{}, false
	}
	for i, operator := range []string{e.Name, reversed[e.Name]} {
		own, other := e.Args[i], e.Args[1-i]
		if left.covers(own) && !left.touches(other) && !isConst(other) {
			return comparison{left: own, right: other, operator: operator}, true
		}
	}
	return comparison{}, false
}

// correlation is the conjuncts that tie right rows to a left row, sorted by their form.
type correlation struct {
	keys   []joinKey
	bounds []comparison
	// tests use the left row alone.
	tests []*expr.Expr
	// safe are the conjuncts that are not risky. They guard mayFail, the first bound that is, if there is one.
	safe    []*expr.Expr
	mayFail *expr.Expr
}

// correlationOf reports false if a conjunct has another form. Only bounds may be risky, and only in the first one's way.
func correlationOf(conjuncts []*expr.Expr, left columnSet) (correlation, bool) {
	var c correlation
	for _, e := range conjuncts {
		key, isKey := asKey(e, left)
		bound, isBound := asComparison(e, left)
		if !risky(e) {
			c.safe = append(c.safe, e)
		} else if c.mayFail == nil {
			c.mayFail = e
		}
		switch {
		case risky(e) && (!isBound || e.Volatile() || e != c.mayFail && !failsOnlyWith(e, c.mayFail)):
			return c, false
		case left.covers(e):
			c.tests = append(c.tests, e)
		case isKey:
			c.keys = append(c.keys, joinKey{left: key.right, right: key.left, nullsMatch: key.nullsMatch})
		case isBound:
			c.bounds = append(c.bounds, bound)
		default:
			return c, false
		}
	}
	return c, true
}

// failsOnlyWith reports whether the risky parts of a comparison are all computed by another one too.
func failsOnlyWith(e, other *expr.Expr) bool {
	rest := e.Replace(func(part *expr.Expr) *expr.Expr {
		if alwaysComputes(other, part) {
			return expr.NewColumn(0, part.Type)
		}
		return nil
	})
	return !risky(rest)
}

func alwaysComputes(e, part *expr.Expr) bool {
	inArg := func(arg *expr.Expr) bool { return alwaysComputes(arg, part) }
	return expr.Equal(e, part) || e.Strict() && slices.ContainsFunc(e.Args, inArg)
}

// limits returns the bound at which a left row stands among the right rows, and if there is another on the same right
// value, as in BETWEEN, the one that lies before. It reports false for any other bounds.
func (c correlation) limits() (near comparison, far *comparison, ok bool) {
	if len(c.bounds) == 1 {
		return c.bounds[0], nil, true
	}
	upper := slices.IndexFunc(c.bounds, func(bound comparison) bool { return bound.operator == ">" || bound.operator == ">=" })
	lower := slices.IndexFunc(c.bounds, func(bound comparison) bool { return bound.operator == "<" || bound.operator == "<=" })
	if len(c.bounds) != 2 || upper < 0 || lower < 0 || !expr.Equal(c.bounds[0].right, c.bounds[1].right) {
		return comparison{}, nil, false
	}
	return c.bounds[upper], &c.bounds[lower], true
}

func (c correlation) leftValues() []*expr.Expr {
	values := slices.Clone(c.tests)
	for _, key := range c.keys {
		values = append(values, key.left)
	}
	for _, bound := range c.bounds {
		values = append(values, bound.left)
	}
	return values
}
