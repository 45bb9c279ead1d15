package plan

import (
	"math"
	"slices"

	"mrsql/internal/expr"
	"mrsql/internal/types"
	"mrsql/plan/stage"
)

// maxBounds is the most inequalities that a join searches by: enough for a rectangle.
const maxBounds = 4

// inequality is low <= high, or if strict, low < high.
type inequality struct {
	low, high *expr.Expr
	strict    bool
}

// findBounds returns the bounds that a condition implies for a join whose build side has the given columns.
func findBounds(condition *expr.Expr, built columnSet) []stage.Bound {
	var bounds []stage.Bound
	for _, conjunct := range condition.Conjuncts() {
		if !conjunct.Volatile() {
			bounds = append(bounds, boundsOf(conjunct, built)...)
		}
	}
	leadWithRarerDirection(bounds)
	return bounds[:min(len(bounds), maxBounds)]
}

// leadWithRarerDirection picks the bound that the build side is sorted by. A search is as good as the best
// pair of that bound and another, and only bounds of opposite directions enclose a range.
func leadWithRarerDirection(bounds []stage.Bound) {
	above := 0
	for _, bound := range bounds {
		if bound.Above {
			above++
		}
	}
	aboveIsRarer := 2*above < len(bounds)
	if i := slices.IndexFunc(bounds, func(bound stage.Bound) bool { return bound.Above == aboveIsRarer }); i > 0 {
		bounds[0], bounds[i] = bounds[i], bounds[0]
	}
}

func boundsOf(conjunct *expr.Expr, built columnSet) (bounds []stage.Bound) {
	// This is how an anti join tests x > ALL (…).
	orNull := conjunct.Op == expr.Coalesce && len(conjunct.Args) == 2 && isTrue(conjunct.Args[1])
	if orNull {
		conjunct = conjunct.Args[0]
	}
	written, ok := asInequality(conjunct)
	if !ok {
		return nil
	}
	if bound, ok := written.asBound(built); ok {
		bound.OrNull = orNull
		return []stage.Bound{bound}
	}
	if orNull {
		return nil
	}
	for _, part := range written.withoutAbs() {
		for _, solved := range part.withoutDifference() {
			if bound, ok := solved.asBound(built); ok {
				bounds = append(bounds, bound)
				break
			}
		}
	}
	return bounds
}

func asInequality(e *expr.Expr) (inequality, bool) {
	switch {
	case isCall(e, "<"), isCall(e, "<="):
		return inequality{low: e.Args[0], high: e.Args[1], strict: e.Name == "<"}, true
	case isCall(e, ">"), isCall(e, ">="):
		return inequality{low: e.Args[1], high: e.Args[0], strict: e.Name == ">"}, true
	case isCall(e, "not") && !isCall(e.Args[0], "not"):
		opposite, ok := asInequality(e.Args[0])
		return inequality{low: opposite.high, high: opposite.low, strict: !opposite.strict}, ok
	}
	return inequality{}, false
}

func (q inequality) asBound(built columnSet) (stage.Bound, bool) {
	ofBuild := func(e *expr.Expr) bool { return built.touches(e) && built.covers(e) }
	ofProbe := func(e *expr.Expr) bool { return !built.touches(e) && len(e.Columns(nil)) > 0 }
	switch {
	case q.low.Type.Ordering() != q.high.Type.Ordering():
	case ofBuild(q.low) && ofProbe(q.high):
		return stage.Bound{Build: q.low, Probe: q.high, Strict: q.strict}, true
	case ofProbe(q.low) && ofBuild(q.high):
		return stage.Bound{Probe: q.low, Build: q.high, Strict: q.strict, Above: true}, true
	}
	return stage.Bound{}, false
}

// withoutAbs makes abs(a - b) < c into a - b < c and b - a < c.
func (q inequality) withoutAbs() []inequality {
	if !isCall(q.low, "abs") || !isDifference(q.low.Args[0]) {
		return []inequality{q}
	}
	forward := q.low.Args[0]
	backward, err := expr.NewCall("-", forward.Args[1], forward.Args[0])
	if err != nil {
		return nil
	}
	return []inequality{{forward, q.high, q.strict}, {backward, q.high, q.strict}}
}

// withoutDifference returns what a - b < c implies: a < b + c and a - c < b. It does the like for c < a - b.
func (q inequality) withoutDifference() (implied []inequality) {
	difference, distance, operator := q.low, q.high, "<"
	if !isDifference(difference) {
		difference, distance, operator = q.high, q.low, ">"
	}
	if !isDifference(difference) {
		return nil
	}
	a, b := difference.Args[0], difference.Args[1]
	switch kind := a.Type.Kind; {
	case kind == types.Int, kind == types.Decimal, kind == types.Date:
	case kind == types.Timestamp && isConst(distance) && distance.Value.Interval().Months == 0:
	case kind == types.Double && isConst(distance) && operator == "<" && math.Abs(distance.Value.Float()) < math.MaxFloat64:
		// The difference may have been rounded down to c. It may also be NaN, which is above every c.
		distance = expr.NewConst(types.DoubleValue(math.Nextafter(distance.Value.Float(), math.Inf(1))))
		q.strict = false
	default:
		return nil
	}
	if !q.strict {
		operator += "="
	}
	add := func(left, right *expr.Expr) {
		if comparison, err := expr.NewCall(operator, left, right); err == nil {
			solved, _ := asInequality(comparison)
			implied = append(implied, solved)
		}
	}
	if sum, err := expr.NewCall("+", b, distance); err == nil && sum.Type.Kind == a.Type.Kind {
		add(a, sum)
	}
	if rest, err := expr.NewCall("-", a, distance); err == nil && rest.Type.Kind == a.Type.Kind {
		add(rest, b)
	}
	return implied
}

func isDifference(e *expr.Expr) bool {
	return isCall(e, "-") && len(e.Args) == 2 && e.Args[0].Type.Kind == e.Args[1].Type.Kind
}
