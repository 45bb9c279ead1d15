package plan

import (
	"slices"

	"mrsql/internal/types"
	"mrsql/plan/logical"
)

// lowerSetOperations spells every set operation with UNION ALL, aggregates and joins.
func lowerSetOperations(p *planner, n logical.Node) logical.Node {
	set, ok := n.(*logical.SetOperation)
	switch {
	case !ok || set.Kind == logical.Union && set.All:
		return n
	case set.Kind == logical.Union:
		ids := set.IDs
		set.All, set.IDs = true, p.twins(ids)
		for i := range set.Branches {
			keepDuplicates(&set.Branches[i].Root)
		}
		return p.distinct(ids, logical.Branch{Root: set, Columns: set.IDs})
	case set.All:
		return p.countCopies(set)
	}
	left, right := set.Branches[0], set.Branches[1]
	join := &logical.Join{
		Kind: logical.Semi, Left: left.Root, Right: right.Root,
		Condition: p.compareColumns(notDistinct, left.Columns, right.Columns),
	}
	if set.Kind == logical.Except {
		join.Kind = logical.Anti
	}
	return p.distinct(set.IDs, logical.Branch{Root: join, Columns: left.Columns})
}

// keepDuplicates takes the DISTINCT off a branch whose duplicates are removed further up.
func keepDuplicates(root *logical.Node) {
	if group, ok := (*root).(*logical.Aggregate); ok && len(group.Calls) == 0 && len(group.Keys) > 0 && group.Sets == nil {
		*root = project(group.Input, group.Keys...)
	}
}

// countCopies lowers INTERSECT ALL and EXCEPT ALL: it counts each row on both sides, and then
// repeats it as often as the operation says.
func (p *planner) countCopies(set *logical.SetOperation) logical.Node {
	side := p.columns.Add("side", types.Int.Type())
	both := &logical.SetOperation{Kind: logical.Union, All: true, IDs: append(p.twins(set.IDs), side)}
	group := p.distinct(set.IDs, logical.Branch{Root: both, Columns: both.IDs})
	for i, branch := range set.Branches {
		tag := logical.Assignment{ID: p.newColumnLike(side), Expr: integer(i)}
		both.Branches = append(both.Branches, logical.Branch{
			Root: project(branch.Root, tag), Columns: append(slices.Clone(branch.Columns), tag.ID),
		})
		count := p.aggregateCall("count")
		count.Filter = p.call("=", p.columns.Ref(side), integer(i))
		group.Calls = append(group.Calls, count)
	}
	operator := "least"
	if set.Kind == logical.Except {
		operator = "-"
	}
	return &logical.Unnest{Input: group, Generators: []logical.Generator{{
		ID:    p.columns.Add("copy", types.Int.Type()),
		Start: integer(1),
		Stop:  p.call(operator, p.columns.Ref(group.Calls[0].ID), p.columns.Ref(group.Calls[1].ID)),
		Step:  integer(1),
	}}}
}
