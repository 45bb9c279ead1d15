package bind

import (
	"mrsql/internal/expr"
	"mrsql/sql/syntax"
	"mrsql/sql/token"
)

func isOrdering(comparison string) bool {
	return comparison == "<" || comparison == "<=" || comparison == ">" || comparison == ">="
}

// rowsOrdered binds (a, b) < (c, d) and its kin. The first pair that is not equal decides, so a NULL there gives NULL.
// Each value is used twice.
func (b *binder) rowsOrdered(at token.Pos, comparison string, left, right []*expr.Expr) *expr.Expr {
	if len(left) != len(right) {
		return b.failf(at, "cannot compare %d columns with %d", len(left), len(right))
	}
	last := len(left) - 1
	var branches []*expr.Expr
	for i := range last {
		decides := b.call(at, "is distinct from", b.call(at, "=", left[i], right[i]), boolean(true))
		branches = append(branches, decides, b.call(at, comparison, left[i], right[i]))
	}
	branches = append(branches, b.call(at, comparison, left[last], right[last]))
	e, err := expr.NewCase(branches...)
	return b.built(at, e, err, branches...)
}

func (k *block) rowBetween(node *syntax.Between) *expr.Expr {
	values := func(row syntax.Expr) []*expr.Expr { return k.repeatables(k.expressions(rowOf(row))) }
	at, row := node.Pos(), values(node.Value)
	within := expr.NewAnd(k.rowsOrdered(at, ">=", row, values(node.Low)), k.rowsOrdered(at, "<=", row, values(node.High)))
	return k.negatedIf(node.Not, at, within)
}

func (k *block) repeatables(values []*expr.Expr) []*expr.Expr {
	for i := range values {
		values[i] = k.repeatable(values[i])
	}
	return values
}
