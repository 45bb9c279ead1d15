package plan

import "mrsql/plan/logical"

// lowerRecursion makes a recursion without ALL add only the rows that it has not seen.
func lowerRecursion(p *planner, n logical.Node) logical.Node {
	r, ok := n.(*logical.Recursion)
	if !ok || r.All {
		return n
	}
	seed, step := p.twins(r.IDs), p.twins(r.IDs)
	seen := &seenScan{Recursion: r, IDs: p.twins(r.IDs)}
	unseen := &logical.Join{
		Kind: logical.Anti, Left: p.distinct(step, r.Step), Right: seen,
		Condition: p.compareColumns(notDistinct, step, seen.IDs),
	}
	r.Seed = logical.Branch{Root: p.distinct(seed, r.Seed), Columns: seed}
	r.Step = logical.Branch{Root: unseen, Columns: step}
	r.All = true
	return r
}
