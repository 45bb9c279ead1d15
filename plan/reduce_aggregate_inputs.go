package plan

import (
	"slices"

	"mrsql/internal/expr"
	"mrsql/sql/tree"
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
func reduceAggregateInputs(p *planner, n tree.Node) tree.Node {
	join, ok := n.(*tree.Join)
	if !ok || join.Kind == tree.Full {
		return n
	}
	if !p.reduce(join.Condition, join.Right, &join.Left) && (join.Kind == tree.Inner || join.Kind == tree.Semi) {
		p.reduce(join.Condition, join.Left, &join.Right)
	}
	return n
}

// reduce filters an aggregate within one side of a join by the other, and reports whether it did.
func (p *planner) reduce(condition *expr.Expr, side tree.Node, other *tree.Node) bool {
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
	kept := joinRows(tree.Semi, rows, few, e.keyStats(keys, rows, few), 1)
	if rows < minReducedRows || max(kept, few) > rows*maxReducedShare {
		return false
	}
	if _, ok := (*other).(*tree.SharedScan); !ok {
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
	*place = &tree.Join{Kind: tree.Semi, Left: *place, Right: reader, Condition: expr.NewAnd(conjuncts...)}
	e.forget()
	return true
}

// groupedBy finds an aggregate whose group keys give some of a subtree's join keys. It returns those
// with their right sides spelled in the aggregate's input.
func groupedBy(n tree.Node, keys []joinKey) (*tree.Aggregate, []joinKey) {
	within := func(columns columnSet, definitions []tree.Assignment) []joinKey {
		var found []joinKey
		for _, key := range keys {
			if columns.covers(key.right) {
				if key.right = substitute(key.right, definitions); !risky(key.right) && !risky(key.left) {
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
	case *tree.Filter:
		return groupedBy(n.Input, keys)
	case *tree.Project:
		return groupedBy(n.Input, within(outputs(n), n.Columns))
	case *tree.Aggregate:
		if keys = within(setOf(idsOf(n.Keys)...), n.Keys); len(keys) > 0 {
			return n, keys
		}
	case *tree.Join:
		if n.Kind == tree.Full {
			break
		}
		if group, found := groupedBy(n.Left, within(outputs(n.Left), nil)); group != nil || n.Kind != tree.Inner {
			return group, found
		}
		return groupedBy(n.Right, within(outputs(n.Right), nil))
	}
	return nil, nil
}

// lowestWith returns the lowest place in a tree of inner joins that has some columns.
func lowestWith(place *tree.Node, ids []expr.ColumnID) *tree.Node {
	join, isJoin := (*place).(*tree.Join)
	_, isProject := (*place).(*tree.Project)
	if !isProject && (!isJoin || join.Kind != tree.Inner) {
		return place
	}
	inputs := (*place).Inputs()
	if i := slices.IndexFunc(inputs, func(input *tree.Node) bool { return all(ids, outputs(*input).has) }); i >= 0 {
		return lowestWith(inputs[i], ids)
	}
	return place
}
