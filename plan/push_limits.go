package plan

import "mrsql/plan/logical"

// pushLimits computes projections after a limit rather than before it, where that brings the limit to
// a sort and so makes a top-N, spares a top-N their cost, or spares them rows on which they could fail.
func pushLimits(_ *planner, n logical.Node) logical.Node {
	limit, ok := n.(*logical.Limit)
	if !ok {
		return n
	}
	if limit.Count == 0 {
		return &logical.Values{IDs: outputs(n).list()}
	}
	return pushLimit(limit)
}

func pushLimit(limit *logical.Limit) logical.Node {
	switch input := limit.Input.(type) {
	case *logical.Project:
		if gainsFromLimit(input) {
			limit.Input = input.Input
			input.Input = pushLimit(limit)
			return input
		}
	case *logical.Sort:
		return project(limit, takeUnsorted(input)...)
	}
	return limit
}

func gainsFromLimit(n logical.Node) bool {
	switch n := n.(type) {
	case *logical.Project:
		return anyExpression(n, failsOnBadValues) || gainsFromLimit(n.Input)
	case *logical.Sort:
		return true
	}
	return false
}

// takeUnsorted removes and returns the columns computed just below a sort that are not its keys.
func takeUnsorted(sort *logical.Sort) []logical.Assignment {
	below, ok := sort.Input.(*logical.Project)
	if !ok {
		return nil
	}
	var keys columnSet
	keys.addUses(sort)
	var early, late []logical.Assignment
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
