package plan

import (
	"slices"

	"mrsql/internal/expr"
	"mrsql/plan/logical"
)

// strengthenJoins makes an outer join inner on each side whose padded rows a filter or a join above
// it would reject anyway.
func strengthenJoins(_ *planner, root logical.Node) logical.Node {
	if anyNode(root, isOuterJoin) {
		strengthen(root, nil)
	}
	return root
}

func isOuterJoin(n logical.Node) bool {
	join, ok := n.(*logical.Join)
	return ok && (join.Kind == logical.Left || join.Kind == logical.Full)
}

// strengthen handles a subtree whose rows are rejected if any of some columns is NULL.
func strengthen(n logical.Node, rejected columnSet) {
	switch n := n.(type) {
	case *logical.Filter:
		strengthen(n.Input, withRequired(rejected, n.Condition))
	case *logical.Project:
		rejected = slices.Clone(rejected)
		for _, column := range n.Columns {
			if rejected.has(column.ID) {
				rejected.addSet(nullIfNull(column.Expr))
			}
		}
		strengthen(n.Input, rejected)
	case *logical.Join:
		strengthenJoin(n, rejected)
	default:
		for _, input := range n.Inputs() {
			strengthen(*input, nil)
		}
	}
}

func strengthenJoin(join *logical.Join, rejected columnSet) {
	rejects := func(side logical.Node) bool { return !rejected.intersect(outputs(side)).empty() }
	if join.Kind == logical.Full && rejects(join.Right) {
		join.Left, join.Right = join.Right, join.Left
	}
	if join.Kind == logical.Full && rejects(join.Left) {
		join.Kind = logical.Left
	}
	if join.Kind == logical.Left && rejects(join.Right) {
		join.Kind = logical.Inner
	}
	matched := withRequired(rejected, join.Condition)
	switch join.Kind {
	case logical.Inner, logical.Semi:
		strengthen(join.Left, matched)
		strengthen(join.Right, matched)
	case logical.Full:
		strengthen(join.Left, nil)
		strengthen(join.Right, nil)
	default:
		strengthen(join.Left, rejected)
		strengthen(join.Right, withRequired(nil, join.Condition))
	}
}

// withRequired returns a set with the columns added that must not be NULL for a condition to be true.
func withRequired(s columnSet, condition *expr.Expr) columnSet {
	s = slices.Clone(s)
	for _, e := range condition.Conjuncts() {
		switch {
		case e.Op == expr.Or:
			common := withRequired(nil, e.Args[0])
			for _, arg := range e.Args[1:] {
				common = common.intersect(withRequired(nil, arg))
			}
			s.addSet(common)
		case isCall(e, "is not null"):
			s.addSet(nullIfNull(e.Args[0]))
		default:
			s.addSet(nullIfNull(e))
		}
	}
	return s
}

// nullIfNull returns columns of which any one, being NULL, makes e NULL.
func nullIfNull(e *expr.Expr) columnSet {
	switch {
	case isColumn(e):
		return setOf(e.Column)
	case e.Op == expr.In:
		return nullIfNull(e.Args[0])
	}
	var s columnSet
	if e.Strict() {
		for _, arg := range e.Args {
			s.addSet(nullIfNull(arg))
		}
	}
	return s
}
