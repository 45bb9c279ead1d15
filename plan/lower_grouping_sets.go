package plan

import (
	"slices"

	"mrsql/internal/expr"
	"mrsql/internal/types"
	"mrsql/plan/logical"
)

// lowerGroupingSets makes grouping sets one ordinary aggregate, over a copy of each row for every set.
// Where the calls allow it, the rows that are copied are the groups of all the keys together.
func lowerGroupingSets(p *planner, n logical.Node) logical.Node {
	group, ok := n.(*logical.Aggregate)
	if !ok || group.Sets == nil {
		return n
	}
	sets, setID := group.Sets, group.SetID
	group.Sets, group.SetID = nil, 0
	if setID == 0 {
		setID = p.columns.Add("grouping_set", types.Int.Type())
	}
	var restored, finished []logical.Assignment
	hasEmptySet := slices.ContainsFunc(sets, func(set []int) bool { return len(set) == 0 })
	if hasEmptySet {
		restored = p.restoreEmptyGroups(group.Calls)
	}
	if len(sets) > 1 && len(group.Keys) > 0 && all(group.Calls, canRegroup) {
		finished = p.aggregateTwice(group)
	}
	if !hasEmptySet {
		p.expandSets(group, sets, setID)
		return project(group, finished...)
	}
	found := p.newColumnLike(setID)
	p.expandSets(group, sets, found)
	return project(p.addEmptySets(project(group, finished...), sets, found, setID), restored...)
}

// expandSets puts the copies below an aggregate, and adds their set's number to its keys.
func (p *planner) expandSets(group *logical.Aggregate, sets [][]int, setID expr.ColumnID) {
	ids := append(idsOf(group.Keys), setID)
	copies := &expand{Input: group.Input, IDs: p.twins(ids)}
	var computed []logical.Assignment
	keys := make([]*expr.Expr, len(group.Keys))
	for i, key := range group.Keys {
		keys[i] = p.columns.Ref(p.asColumn(key.Expr, &computed))
	}
	copies.Input = project(group.Input, computed...)
	for number, set := range sets {
		row := slices.Clone(keys)
		for i, key := range keys {
			if !slices.Contains(set, i) {
				row[i] = null(key.Type)
			}
		}
		copies.Rows = append(copies.Rows, append(row, integer(number)))
	}
	group.Input = copies
	group.Keys = p.aliases(ids, copies.IDs)
}

// addEmptySets gives each set of no keys its row even if the input had none.
func (p *planner) addEmptySets(groups logical.Node, sets [][]int, found, setID expr.ColumnID) logical.Node {
	empty := &logical.Values{IDs: []expr.ColumnID{p.newColumnLike(setID)}}
	for number, set := range sets {
		if len(set) == 0 {
			empty.Rows = append(empty.Rows, []*expr.Expr{integer(number)})
		}
	}
	numbers := []*expr.Expr{p.columns.Ref(found), p.columns.Ref(empty.IDs[0])}
	join := &logical.Join{Kind: logical.Full, Left: groups, Right: empty, Condition: p.call("=", numbers...)}
	return project(join, logical.Assignment{ID: setID, Expr: p.coalesce(numbers...)})
}
