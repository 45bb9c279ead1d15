package bind

import (
	"slices"
	"strings"

	"mrsql/internal/expr"
	"mrsql/internal/types"
	"mrsql/sql/syntax"
	"mrsql/sql/token"
)

func (k *block) isNull(node *syntax.IsNull) *expr.Expr {
	if node.Not {
		return k.call(node.Pos(), "is not null", k.expression(node.Value))
	}
	return k.call(node.Pos(), "is null", k.expression(node.Value))
}

func (k *block) isTruth(node *syntax.IsTruth) *expr.Expr {
	name := "is not distinct from"
	if node.Not {
		name = "is distinct from"
	}
	return k.call(node.Pos(), name, k.condition(node.Value), boolean(node.Truth))
}

func (k *block) between(node *syntax.Between) *expr.Expr {
	if len(rowOf(node.Value)) > 1 && len(rowOf(node.Low)) > 1 && len(rowOf(node.High)) > 1 {
		return k.rowBetween(node)
	}
	at, x := node.Pos(), k.repeatable(k.expression(node.Value))
	low, high := k.expression(node.Low), k.expression(node.High)
	if node.Not {
		return expr.NewOr(k.call(at, "<", x, low), k.call(at, ">", x, high))
	}
	return expr.NewAnd(k.call(at, ">=", x, low), k.call(at, "<=", x, high))
}

// match binds LIKE and its kin, without their NOT.
func (k *block) match(node *syntax.Match) *expr.Expr {
	args := []*expr.Expr{k.expression(node.Value), k.expression(node.Pattern)}
	if node.IgnoreCase {
		args = append(args, text("i"))
	}
	if node.Escape != nil {
		args = append(args, k.expression(node.Escape))
	}
	return k.call(node.At, node.Function, args...)
}

// containment binds x IN list and x IN text. Unlike in x IN (a, b), a NULL element is just no match.
func (k *block) containment(at token.Pos, x *expr.Expr, whole syntax.Expr) *expr.Expr {
	list, ok := whole.(*syntax.Call)
	if !ok || list.Name != "list_value" || len(list.Args) == 0 || list.HasClauses() {
		within := k.expression(whole)
		if !canHold(within.Type.Opened(), x.Type) {
			return k.mistyped(at, "IN without parentheses finds a value in a list, a key in a map, or a text in a text; "+
				"write IN (a, b) for other values")
		}
		return k.call(at, "contains", within, x)
	}
	elements := k.expressions(list.Args)
	if slices.ContainsFunc(elements, func(e *expr.Expr) bool { return e.Op != expr.Const || e.Value.Null }) {
		return k.call(at, "contains", k.call(list.At, list.Name, elements...), x)
	}
	return k.oneOf(at, x, elements)
}

// canHold reports whether a value of type part can be sought in one of type whole.
func canHold(whole, part types.Type) bool {
	if whole.Kind == types.Null || whole.Kind == types.List || whole.Kind == types.Map || whole.IsRow() {
		return true
	}
	return whole.IsTextual() && (part.IsTextual() || part.Kind == types.Null)
}

// packed returns several values as one row, and a lone value as it is.
func (b *binder) packed(at token.Pos, values []*expr.Expr) *expr.Expr {
	if len(values) == 1 {
		return values[0]
	}
	return b.call(at, "row", values...)
}

// rowOf returns the values of (a, b), or any other expression as a row of one.
func rowOf(node syntax.Expr) []syntax.Expr {
	if row, ok := syntax.Unparen(node).(*syntax.Row); ok {
		return row.Values
	}
	return []syntax.Expr{node}
}

// comparedRow is rowOf for what is compared with a subquery's rows, where row(a, b) is (a, b) too.
func comparedRow(node syntax.Expr) []syntax.Expr {
	call, ok := syntax.Unparen(node).(*syntax.Call)
	if ok && call.Name == "row" && len(call.Args) > 1 && modifierOf(*call) == "" && call.Over == nil {
		return call.Args
	}
	return rowOf(node)
}

func (b *binder) rowsEqual(at token.Pos, left, right []*expr.Expr) *expr.Expr {
	if len(right) == 1 && right[0].Type.Opened().Kind == types.Struct {
		return b.call(at, "=", b.packed(at, left), right[0])
	}
	if len(left) != len(right) {
		return b.failf(at, "cannot compare %d columns with %d", len(left), len(right))
	}
	pairs := make([]*expr.Expr, len(left))
	for i := range left {
		pairs[i] = b.call(at, "=", left[i], right[i])
	}
	return expr.NewAnd(pairs...)
}

// noteQuotedSearch warns of a search that was written for the JSON text of a file's list.
func (b *binder) noteQuotedSearch(within, sought *expr.Expr) {
	if within.Type.Origin == types.Legacy && within.Type.Opened().Kind == types.List && spellsQuote(sought) {
		b.inform(`IN and contains look at a list's elements, and the text that is sought holds a "; ` +
			`leave out the quotes, or search the list's JSON with x::TEXT`)
	}
}

func spellsQuote(e *expr.Expr) bool {
	if e.Op == expr.Const {
		return e.Type.Kind == types.Text && strings.Contains(e.Value.Text, `"`)
	}
	return slices.ContainsFunc(e.Args, spellsQuote)
}
