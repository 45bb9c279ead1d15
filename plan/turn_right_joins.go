package plan

import (
	"mrsql/internal/fault"
	"mrsql/sql/tree"
)

// turnRightJoins makes each RIGHT JOIN a LEFT JOIN, which spares every later rule a case, and clears
// Lateral where the right side makes no use of it.
func turnRightJoins(p *planner, n tree.Node) tree.Node {
	join, ok := n.(*tree.Join)
	if !ok {
		return n
	}
	join.Lateral = join.Lateral && len(outerColumns(join)) > 0
	if join.Lateral && (join.Kind == tree.Right || join.Kind == tree.Full) {
		p.fail(fault.New(fault.Query, "the right side of a RIGHT or FULL JOIN cannot use columns of its left side"))
	}
	if join.Kind == tree.Right {
		join.Kind, join.Left, join.Right = tree.Left, join.Right, join.Left
	}
	return n
}
