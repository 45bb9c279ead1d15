package plan

import (
	"mrsql/internal/expr"
	"mrsql/plan/logical"
)

// foldConstants computes the constant parts of a node's expressions.
func foldConstants(_ *planner, n logical.Node) logical.Node {
	parts{expression: func(e **expr.Expr) { *e = expr.Fold(*e) }}.visit(n)
	return n
}
