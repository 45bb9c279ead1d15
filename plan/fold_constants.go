package plan

import (
	"mrsql/internal/expr"
	"mrsql/sql/tree"
)

// foldConstants computes the constant parts of a node's expressions.
func foldConstants(_ *planner, n tree.Node) tree.Node {
	parts{expression: func(e **expr.Expr) { *e = expr.Fold(*e) }}.visit(n)
	return n
}
