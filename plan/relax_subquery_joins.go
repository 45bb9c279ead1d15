package plan

import (
	"slices"

	"mrsql/plan/logical"
)

// relaxSubqueryJoins spares a subquery's join the work that its right side's shape makes needless: a
// scalar subquery that cannot give two rows is an ordinary join, and EXISTS alone needs only one row.
func relaxSubqueryJoins(_ *planner, n logical.Node) logical.Node {
	join, ok := n.(*logical.Join)
	if !ok {
		return n
	}
	switch join.Kind {
	case logical.Single:
		if join.Condition == nil && hasOneRow(join.Right) {
			join.Kind = logical.Inner
			if isOneEmptyRow(join.Left) {
				return join.Right
			}
		} else if isUniqueBy(join.Right, matchedColumns(join)) {
			join.Kind = logical.Left
		}
	case logical.Semi, logical.Anti, logical.Mark:
		if join.Condition == nil && join.Test == nil {
			join.Right = &logical.Limit{Input: join.Right, Count: 1}
		}
	}
	return n
}

// matchedColumns returns the columns of a join's right side that are keys.
func matchedColumns(join *logical.Join) columnSet {
	var matched columnSet
	keys, _ := splitCondition(join.Condition, outputs(join.Right))
	for _, key := range keys {
		if isColumn(key.right) {
			matched.add(key.right.Column)
		}
	}
	return matched
}

func hasOneRow(n logical.Node) bool {
	switch n := n.(type) {
	case *logical.Project:
		return hasOneRow(n.Input)
	case *logical.Aggregate:
		return len(n.Keys) == 0
	case *logical.Values:
		return len(n.Rows) == 1
	}
	return false
}

// isUniqueBy reports whether no two rows of a subtree can agree on all of some columns.
func isUniqueBy(n logical.Node, columns columnSet) bool {
	switch n := n.(type) {
	case *logical.Filter, *logical.Sort, *logical.Window:
		return isUniqueBy(*n.Inputs()[0], columns)
	case *logical.Project:
		columns = slices.Clone(columns)
		for _, column := range n.Columns {
			if columns.has(column.ID) && isColumn(column.Expr) {
				columns.add(column.Expr.Column)
			}
		}
		return isUniqueBy(n.Input, columns)
	case *logical.Limit:
		return n.Count == 0 || n.Count == 1 || isUniqueBy(n.Input, columns)
	case *logical.Aggregate:
		return all(idsOf(n.Keys), columns.has)
	case *logical.Values:
		return len(n.Rows) <= 1
	}
	return false
}
