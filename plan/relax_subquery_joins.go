package plan

import (
	"slices"

	"mrsql/sql/tree"
)

// relaxSubqueryJoins spares a subquery's join the work that its right side's shape makes needless: a
// scalar subquery that cannot give two rows is an ordinary join, and EXISTS alone needs only one row.
func relaxSubqueryJoins(_ *planner, n tree.Node) tree.Node {
	join, ok := n.(*tree.Join)
	if !ok {
		return n
	}
	switch join.Kind {
	case tree.Single:
		if join.Condition == nil && hasOneRow(join.Right) {
			if join.Kind = tree.Inner; isOneEmptyRow(join.Left) {
				return join.Right
			}
		} else if isUniqueBy(join.Right, matchedColumns(join)) {
			join.Kind = tree.Left
		}
	case tree.Semi, tree.Anti, tree.Mark:
		if join.Condition == nil && join.Test == nil {
			join.Right = &tree.Limit{Input: join.Right, Count: 1}
		}
	}
	return n
}

// matchedColumns returns the columns of a join's right side that are keys.
func matchedColumns(join *tree.Join) columnSet {
	var matched columnSet
	keys, _ := splitCondition(join.Condition, outputs(join.Right))
	for _, key := range keys {
		if isColumn(key.right) {
			matched.add(key.right.Column)
		}
	}
	return matched
}

func hasOneRow(n tree.Node) bool {
	switch n := n.(type) {
	case *tree.Project:
		return hasOneRow(n.Input)
	case *tree.Aggregate:
		return len(n.Keys) == 0
	case *tree.Values:
		return len(n.Rows) == 1
	}
	return false
}

// isUniqueBy reports whether no two rows of a subtree can agree on all of some columns.
func isUniqueBy(n tree.Node, columns columnSet) bool {
	switch n := n.(type) {
	case *tree.Filter, *tree.Sort, *tree.Window:
		return isUniqueBy(*n.Inputs()[0], columns)
	case *tree.Project:
		columns = slices.Clone(columns)
		for _, column := range n.Columns {
			if columns.has(column.ID) && isColumn(column.Expr) {
				columns.add(column.Expr.Column)
			}
		}
		return isUniqueBy(n.Input, columns)
	case *tree.Limit:
		return n.Count == 0 || n.Count == 1 || isUniqueBy(n.Input, columns)
	case *tree.Aggregate:
		return all(idsOf(n.Keys), columns.has)
	case *tree.Values:
		return len(n.Rows) <= 1
	}
	return false
}
