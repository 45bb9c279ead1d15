package plan

import (
	"slices"

	"mrsql/internal/expr"
	"mrsql/plan/logical"
)

// compareExtremes serves EXISTS, ANY and ALL on an inequality. Some right value is greater than x if the greatest is,
// so the right rows of each key become one. Beside further inequalities, the greatest is a running one.
func compareExtremes(p *planner, n logical.Node) logical.Node {
	join, ok := n.(*logical.Join)
	if !ok || !testsExistence(join.Kind) || join.Condition == nil && join.Test == nil {
		return n
	}
	c, ok := correlationOf(join.Condition.Conjuncts(), outputs(join.Left))
	if !ok || risky(expr.NewAnd(join.Condition, join.Test)) {
		return n
	}
	compared, ok := takeCompared(join, &c)
	_, _, isLimited := c.limits()
	canSweep := isLimited && canReread(join.Left) && p.treatsEqualsAlike(join, c.leftValues()...)
	if !ok || len(c.bounds) > 0 && !canSweep || !p.triesManyPairs(join) {
		return n
	}

	count := p.aggregateCall("count")
	calls := []logical.AggregateCall{count}
	var holds *expr.Expr
	if compared != nil {
		holds = p.holdsOfExtremes(*compared, &calls)
	}
	if join.Test != nil {
		values := p.aggregateCall("count", compared.right)
		calls = append(calls, values)
		hasNull := p.call("<", p.columns.Ref(values.ID), p.columns.Ref(count.ID))
		join.Test, holds = expr.NewOr(holds, p.nullWhere(hasNull)), nil
	}

	var matches *expr.Expr
	if len(c.bounds) == 0 {
		join.Right, matches = p.groupByKeys(join.Right, c, calls)
	} else {
		d := p.domainOf(join, c.leftValues()...)
		rows, copies := d.sweep(join.Right, c, calls)
		join.Right, matches = rows, d.matches(copies)
	}
	join.Right = filter(join.Right, p.call(">", p.columns.Ref(count.ID), integer(0)))
	join.Condition = expr.NewAnd(matches, holds)
	return join
}

// takeCompared picks the inequality that the extremes are to answer, and reports whether the join has a use for
// one row of each key. That may be so without any inequality, if some left rows fail whatever they are paired with.
func takeCompared(join *logical.Join, c *correlation) (*comparison, bool) {
	if join.Test != nil {
		compared, ok := asComparison(join.Test, outputs(join.Left))
		return &compared, ok
	}
	if len(c.bounds) == 0 {
		return nil, len(c.tests) > 0
	}
	i := slices.IndexFunc(c.bounds, func(bound comparison) bool { return bound.operator == "<>" })
	if len(c.bounds) == 1 {
		i = 0
	}
	if i < 0 {
		// The join searches by both, and stops at the first match.
		return nil, false
	}
	compared := c.bounds[i]
	c.bounds = slices.Delete(c.bounds, i, i+1)
	return &compared, true
}

// holdsOfExtremes returns whether an inequality holds of some right value, in terms of calls that it adds.
func (p *planner) holdsOfExtremes(compared comparison, calls *[]logical.AggregateCall) *expr.Expr {
	extremes := []string{"min", "max"}
	switch compared.operator {
	case ">", ">=":
		extremes = extremes[:1]
	case "<", "<=":
		extremes = extremes[1:]
	}
	var arms []*expr.Expr
	for _, name := range extremes {
		call := p.aggregateCall(name, compared.right)
		*calls = append(*calls, call)
		arms = append(arms, p.call(compared.operator, compared.left, p.columns.Ref(call.ID)))
	}
	return expr.NewOr(arms...)
}

// groupByKeys aggregates right rows by the keys of a correlation, and returns the condition that finds a left row's group.
func (p *planner) groupByKeys(rows logical.Node, c correlation, calls []logical.AggregateCall) (logical.Node, *expr.Expr) {
	group := &logical.Aggregate{Input: rows, Calls: calls}
	var conjuncts []*expr.Expr
	for _, key := range c.keys {
		operator := "="
		if key.nullsMatch {
			operator = notDistinct
		}
		grouped := p.addKeys(group, []*expr.Expr{key.right})[0]
		conjuncts = append(conjuncts, p.call(operator, key.left, grouped))
	}
	return group, expr.NewAnd(append(conjuncts, c.tests...)...)
}
