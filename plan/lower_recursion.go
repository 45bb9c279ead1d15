package plan

import "mrsql/sql/tree"

// lowerRecursion makes a recursion without ALL add only the rows that it has not seen.
func lowerRecursion(p *planner, n tree.Node) tree.Node {
	r, ok := n.(*tree.Recursion)
	if !ok || r.All {
		return n
	}
	seed, step := p.twins(r.IDs), p.twins(r.IDs)
	seen := &seenScan{Recursion: r, IDs: p.twins(r.IDs)}
	unseen := &tree.Join{
		Kind: tree.Anti, Left: p.distinct(step, r.Step), Right: seen,
		Condition: p.compareColumns(notDistinct, step, seen.IDs),
	}
	r.Seed = tree.Branch{Root: p.distinct(seed, r.Seed), Columns: seed}
	r.Step = tree.Branch{Root: unseen, Columns: step}
	r.All = true
	return r
}
