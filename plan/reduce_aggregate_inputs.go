package plan

import (
	"slices"

	"mrsql/internal/expr"
	"mrsql/plan/logical"
)

const (
	// minReducedRows is the input below which an aggregate costs less than another stage would.
	minReducedRows = 20_000
	// maxReducedShare is the largest share of an aggregate's input that a worthwhile reduction keeps.
	maxReducedShare = 0.25
)

// reduceAggregateInputs spares an aggregate the groups that a join above it would throw away. If the
// join's other side is small and has few of the keys, it is computed once, and also filters the
// aggregate's input by a semi join.
func reduceAggregateInputs(p *planner, n logical.Node) logical.Node {
	join, ok := n.(*logical.Join)
	if !ok || join.Kind == logical.Full {
		return n
	}
	if !p.reduce(join.Condition, join.Right, &join.Left) && (join.Kind == logical.Inner || join.Kind == logical.Semi) {
		p.reduce(join.Condition, join.Left, &join.Right)
	}
	return n
}

// reduce filters an aggregate within one side of a join by the other, and reports whether it did.
func (p *planner) reduce(condition *expr.Expr, side logical.Node, other *logical.Node) bool {
	keys, _ := splitCondition(condition, outputs(side))
	group, keys := groupedBy(side, keys)
	if group == nil || !canShare(*other) {
		return false
	}
	e := p.estimator
	rows, few := e.rows(group.Input), e.rows(*other)
	for i, key := range keys {
		keys[i] = joinKey{left: key.right, right: key.left, nullsMatch: key.nullsMatch}
	}
	kept := joinRows(logical.Semi, rows, few, e.keyStats(keys, rows, few), 1)
	if rows < minReducedRows || max(kept, few) > rows*maxReducedShare {
		return false
	}
	if _, ok := (*other).(*logical.SharedScan); !ok {
		*other = p.share("join keys", *other)
	}
	reader, fresh := p.clone(*other)
	var conjuncts []*expr.Expr
	var used columnSet
	for _, key := range keys {
		operator := "="
		if key.nullsMatch {
			operator = notDistinct
		}
		conjuncts = append(conjuncts, p.call(operator, key.left, fresh.expression(key.right)))
		used.addUsed(key.left)
	}
	place := lowestWith(&group.Input, used.list())
	*place = &logical.Join{Kind: logical.Semi, Left: *place, Right: reader, Condition: expr.NewAnd(conjuncts...)}
	e.forget()
	return true
}

// groupedBy finds an aggregate whose group keys give some of a subtree's join keys. It returns those
// with their right sides spelled in the aggregate's input.
func groupedBy(n logical.Node, keys []joinKey) (*logical.Aggregate, []joinKey) {
	within := func(columns columnSet, definitions []logical.Assignment) []joinKey {
		var found []joinKey
		for _, key := range keys {
			if columns.covers(key.right) {
				key.right = substitute(key.right, definitions)
				if !risky(key.right) && !risky(key.left) {
					found = append(found, key)
				}
			}
		}
		return found
	}
	if len(keys) == 0 {
		return nil, nil
	}
	switch n := n.(type) {
	case *logical.Filter:
		return groupedBy(n.Input, keys)
	case *logical.Project:
		return groupedBy(n.Input, within(outputs(n), n.Columns))
	case *logical.Aggregate:
		keys = within(setOf(idsOf(n.Keys)...), n.Keys)
		if len(keys) > 0 {
			return n, keys
		}
	case *logical.Join:
		if n.Kind == logical.Full {
			break
		}
		if group, found := groupedBy(n.Left, within(outputs(n.Left), nil)); group != nil || n.Kind != logical.Inner {
			return group, found
		}
		return groupedBy(n.Right, within(outputs(n.Right), nil))
	}
	return nil, nil
}

// lowestWith returns the lowest place in a tree of inner joins that has some columns.
func lowestWith(place *logical.Node, ids []expr.ColumnID) *logical.Node {
	join, isJoin := (*place).(*logical.Join)
	_, isProject := (*place).(*logical.Project)
	if !isProject && (!isJoin || join.Kind != logical.Inner) {
		return place
	}
	inputs := (*place).Inputs()
	if i := slices.IndexFunc(inputs, func(input *logical.Node) bool { return all(ids, outputs(*input).has) }); i >= 0 {
		return lowestWith(inputs[i], ids)
	}
	return place
}
