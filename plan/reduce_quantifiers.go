package plan

import (
	"slices"

	"mrsql/internal/expr"
	"mrsql/plan/logical"
)

// reduceQuantifiers serves x > ANY (…) and its like, where the answer is a value and so may be NULL. Only two
// of the rows for each key decide it: the one with the least value, or the greatest, and one with NULL.
func reduceQuantifiers(p *planner, n logical.Node) logical.Node {
	join, ok := n.(*logical.Join)
	if !ok || join.Kind != logical.Mark || join.Test == nil || join.Test.Volatile() {
		return n
	}
	right := outputs(join.Right)
	test, ok := asInequality(join.Test)
	if !ok {
		return n
	}
	bound, ok := test.asBound(right)
	keys, rest := splitCondition(join.Condition, right)
	if !ok || len(rest) > 0 || risky(bound.Build) {
		return n
	}
	extreme := "min"
	if bound.Above {
		extreme = "max"
	}
	call := p.aggregateCall(extreme, bound.Build)
	group := &logical.Aggregate{
		Input: join.Right,
		Keys:  []logical.Assignment{p.define(p.call("is null", bound.Build))},
		Calls: []logical.AggregateCall{call},
	}
	conjuncts := slices.Clone(join.Condition.Conjuncts())
	for i, key := range keys {
		column := p.define(key.right)
		group.Keys = append(group.Keys, column)
		conjuncts[i] = p.call(conjuncts[i].Name, key.left, p.columns.Ref(column.ID))
	}
	join.Right, join.Condition = group, expr.NewAnd(conjuncts...)
	join.Test = join.Test.Replace(func(e *expr.Expr) *expr.Expr {
		if expr.Equal(e, bound.Build) {
			return p.columns.Ref(call.ID)
		}
		return nil
	})
	return join
}
