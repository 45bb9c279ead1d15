package plan

import "mrsql/sql/tree"

// pushLimits computes projections after a limit rather than before it, where that brings the limit to
// a sort and so makes a top-N, spares a top-N their cost, or spares them rows on which they could fail.
func pushLimits(_ *planner, n tree.Node) tree.Node {
	limit, ok := n.(*tree.Limit)
	if !ok {
		return n
	}
	if limit.Count == 0 {
		return &tree.Values{IDs: outputs(n).list()}
	}
	return pushLimit(limit)
}

func pushLimit(limit *tree.Limit) tree.Node {
	switch input := limit.Input.(type) {
	case *tree.Project:
		if gainsFromLimit(input) {
			limit.Input = input.Input
			input.Input = pushLimit(limit)
			return input
		}
	case *tree.Sort:
		return project(limit, takeUnsorted(input)...)
	}
	return limit
}

func gainsFromLimit(n tree.Node) bool {
	switch n := n.(type) {
	case *tree.Project:
		return anyExpression(n, failsOnBadValues) || gainsFromLimit(n.Input)
	case *tree.Sort:
		return true
	}
	return false
}

// takeUnsorted removes and returns the columns computed just below a sort that are not its keys.
func takeUnsorted(sort *tree.Sort) []tree.Assignment {
	below, ok := sort.Input.(*tree.Project)
	if !ok {
		return nil
	}
	var keys columnSet
	keys.addUses(sort)
	var early, late []tree.Assignment
	for _, column := range below.Columns {
		if keys.has(column.ID) {
			early = append(early, column)
		} else {
			late = append(late, column)
		}
	}
	sort.Input = project(below.Input, early...)
	return late
}
