package bind

import (
	"slices"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"mrsql/internal/expr"
	"mrsql/internal/types"
	"mrsql/sql/tidb"
	"mrsql/sql/token"
)

func (k *block) isNull(node *ast.IsNullExpr) *expr.Expr {
	if node.Not {
		return k.call(k.start(node), "is not null", k.expression(node.Expr))
	}
	return k.call(k.start(node), "is null", k.expression(node.Expr))
}

func (k *block) isTruth(node *ast.IsTruthExpr) *expr.Expr {
	name := "is not distinct from"
	if node.Not {
		name = "is distinct from"
	}
	return k.call(k.start(node), name, k.condition(node.Expr), boolean(node.True != 0))
}

func (k *block) between(node *ast.BetweenExpr) *expr.Expr {
	if mark, _ := k.text.Marker(node.Left); mark.Role == tidb.Pattern {
		return k.negatedIf(node.Not, mark.At, k.match(mark, node.Expr, node.Right))
	}
	at, x := k.start(node), k.repeatable(k.expression(node.Expr))
	low, high := k.expression(node.Left), k.expression(node.Right)
	if node.Not {
		return expr.NewOr(k.call(at, "<", x, low), k.call(at, ">", x, high))
	}
	return expr.NewAnd(k.call(at, ">=", x, low), k.call(at, "<=", x, high))
}

// match binds LIKE and its kin.
func (k *block) match(mark *tidb.Mark, subject, pattern ast.ExprNode) *expr.Expr {
	switch {
	case mark.Text == "in":
		return k.containment(mark.At, k.expression(subject), pattern)
	case mark.Has(tidb.IgnoreCase):
		return k.call(mark.At, mark.Text, k.expression(subject), k.expression(pattern), text("i"))
	}
	args := []ast.ExprNode{subject, pattern}
	if outer, ok := pattern.(*ast.BinaryOperationExpr); ok {
		if left, escape := k.tagged(outer); escape != nil && escape.Role == tidb.Escape {
			args = []ast.ExprNode{subject, left, outer.R}
		}
	}
	return k.call(mark.At, mark.Text, k.expressions(args)...)
}

// containment binds x IN list and x IN text. Unlike in x IN (a, b), a NULL element is just no match.
func (k *block) containment(at token.Pos, x *expr.Expr, whole ast.ExprNode) *expr.Expr {
	mark, nodes := k.text.Marker(whole)
	if mark.Role != tidb.Call || mark.Text != "list_value" || len(nodes) == 0 {
		within := k.expression(whole)
		if !isTextOrNull(within) && within.Type.Kind != types.List || within.Type.Kind == types.Text && !isTextOrNull(x) {
			return k.mistyped(at, "IN without parentheses finds a value in a list, or a text in a text; write IN (a, b) for other values")
		}
		return k.call(at, "contains", within, x)
	}
	elements := k.expressions(nodes)
	if slices.ContainsFunc(elements, func(e *expr.Expr) bool { return e.Op != expr.Const || e.Value.Null }) {
		return k.call(at, "contains", k.call(mark.At, mark.Text, elements...), x)
	}
	return k.oneOf(at, x, elements)
}

func isTextOrNull(e *expr.Expr) bool { return e.Type.Kind == types.Text || e.Type.Kind == types.Null }

const rowOutOfPlace = "a row of values is supported only in =, <> and IN"

// rowOf returns the values of (a, b), or any other expression as a row of one.
func rowOf(node ast.ExprNode) []ast.ExprNode {
	if row, ok := bare(node).(*ast.RowExpr); ok {
		return row.Values
	}
	return []ast.ExprNode{node}
}

func (b *binder) rowsEqual(at token.Pos, left, right []*expr.Expr) *expr.Expr {
	if len(left) != len(right) {
		return b.failf(at, "cannot compare %d columns with %d", len(left), len(right))
	}
	pairs := make([]*expr.Expr, len(left))
	for i := range left {
		pairs[i] = b.call(at, "=", left[i], right[i])
	}
	return expr.NewAnd(pairs...)
}
