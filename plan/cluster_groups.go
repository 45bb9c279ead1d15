package plan

import (
	"mrsql/plan/logical"
)

const (
	// manyCalls is the number of calls from which a group's states are far wider than the rows that it is made of,
	// if each column serves callsPerColumn of them.
	manyCalls, callsPerColumn = 32, 8
	// stateBytes is about what one call takes for a group, with the slack that a combiner's table keeps.
	stateBytes = 40
	// combinedShare is the part of the memory that one combiner's states can count on. It errs low: a needless
	// sort of narrow rows costs little beside a combiner that overflows.
	combinedShare = 1.0 / 128
)

// clusterGroups sorts narrow rows by their keys before very many calls aggregate them into many groups. A combiner
// could hold few such groups, and would shuffle the states of all the calls for nearly every row.
func clusterGroups(p *planner, n logical.Node) logical.Node {
	group, ok := n.(*logical.Aggregate)
	if !ok || len(group.Keys) == 0 || len(group.Calls) < manyCalls {
		return n
	}
	var used columnSet
	used.addUses(group)
	narrow := len(used.list())*callsPerColumn <= len(group.Calls)
	states := p.estimator.rows(group) * float64(len(group.Calls)) * stateBytes
	if !narrow || states <= float64(p.Memory)*combinedShare {
		return n
	}

	sort := &logical.Sort{}
	var computed []logical.Assignment
	for i, key := range group.Keys {
		id := p.asColumn(key.Expr, &computed)
		sort.Keys = append(sort.Keys, logical.SortKey{Column: id})
		group.Keys[i].Expr = p.columns.Ref(id)
	}
	sort.Input, group.Input = project(group.Input, computed...), sort
	return group
}
