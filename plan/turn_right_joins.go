package plan

import (
	"mrsql/internal/fault"
	"mrsql/plan/logical"
)

// turnRightJoins makes each RIGHT JOIN a LEFT JOIN, which spares every later rule a case, and clears
// Lateral where the right side makes no use of it.
func turnRightJoins(p *planner, n logical.Node) logical.Node {
	join, ok := n.(*logical.Join)
	if !ok {
		return n
	}
	join.Lateral = join.Lateral && len(outerColumns(join)) > 0
	if join.Lateral && (join.Kind == logical.Right || join.Kind == logical.Full) {
		p.fail(fault.New(fault.Query, "the right side of a RIGHT or FULL JOIN cannot use columns of its left side"))
	}
	if join.Kind == logical.Right {
		join.Kind, join.Left, join.Right = logical.Left, join.Right, join.Left
	}
	return n
}
