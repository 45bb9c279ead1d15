package bind

import (
	"slices"

	"mrsql/internal/expr"
	"mrsql/internal/function"
	"mrsql/internal/types"
	"mrsql/plan/logical"
	"mrsql/sql/syntax"
	"mrsql/sql/token"
)

// expression binds any expression. It is not lifted.
func (k *block) expression(node syntax.Expr) *expr.Expr {
	k.work++
	if k.err != nil {
		return null
	}
	switch node := node.(type) {
	case *syntax.Number, *syntax.String, *syntax.Bool, *syntax.Null, *syntax.Param:
		return k.literal(node)
	case *syntax.NamedParam:
		return k.namedParam(node)
	case *syntax.Column:
		return k.reference(node)
	case *syntax.Call:
		return k.function(*node)
	case *syntax.Cast:
		return k.writtenCast(node)
	case *syntax.Subscript:
		return k.subscript(node)
	case *syntax.Slice:
		return k.slice(node)
	case *syntax.ArrayQuery:
		return k.arrayQuery(node)
	case *syntax.Field:
		return k.fieldOf(node)
	case *syntax.Named:
		return k.failf(node.Pos(), "this function takes no named arguments; leave out %s :=", node.Name.Text)
	case *syntax.Lambda:
		return k.failf(node.Pos(), "a lambda can only be the second argument of list_transform, list_filter or list_reduce")
	case *syntax.Columns, *syntax.StarNames:
		return k.failf(node.Pos(), "COLUMNS(…) is not supported here; it can stand in the select list, WHERE, ORDER BY and DISTINCT ON")
	case *syntax.Unpack:
		return k.failf(node.Pos(), "unpacked columns can only stand in a list, such as a function's arguments")
	case *syntax.Paren:
		return k.expression(node.Inner)
	case *syntax.Unary:
		return k.unary(node)
	case *syntax.Binary:
		return k.binary(node)
	case *syntax.And:
		return expr.NewAnd(guardsFirst(k.conditions(node.Operands))...)
	case *syntax.Or:
		return expr.NewOr(k.conditions(node.Operands)...)
	case *syntax.IsNull:
		return k.isNull(node)
	case *syntax.IsTruth:
		return k.isTruth(node)
	case *syntax.Between:
		return k.between(node)
	case *syntax.Match:
		return k.negatedIf(node.Not, node.At, k.match(node))
	case *syntax.Contains:
		return k.negatedIf(node.Not, node.At, k.containment(node.At, k.expression(node.Value), node.Within))
	case *syntax.InList:
		return k.negatedIf(node.Not, node.Pos(), k.inList(node))
	case *syntax.InQuery:
		return k.negatedIf(node.Not, node.Pos(), k.anyRow(node.Pos(), "=", k.expressions(comparedRow(node.Value)), node.Query))
	case *syntax.Case:
		return k.caseExpression(node)
	case *syntax.Subquery:
		return k.scalarSubquery(node)
	case *syntax.Exists:
		return k.addMark("exists", k.subquery(node.Query, logical.Mark))
	case *syntax.Quantified:
		return k.quantified(node)
	case *syntax.Row:
		return k.call(node.Pos(), "row", k.expressions(node.Values)...)
	default:
		return k.unhandled(node)
	}
}

func (k *block) conditions(nodes []syntax.Expr) []*expr.Expr {
	bound := make([]*expr.Expr, len(nodes))
	for i, node := range nodes {
		bound[i] = k.condition(node)
	}
	return bound
}

func (k *block) writtenCast(node *syntax.Cast) *expr.Expr {
	e := k.expression(node.Value)
	if node.Try {
		cast, err := expr.NewTryCast(e, node.Type)
		return k.built(node.At, cast, err, e)
	}
	return k.cast(node.At, e, node.Type)
}

func (k *block) expressions(nodes []syntax.Expr) []*expr.Expr {
	bound := make([]*expr.Expr, len(nodes))
	for i, node := range nodes {
		bound[i] = k.expression(node)
	}
	return bound
}

// condition binds an expression as a BOOLEAN.
func (k *block) condition(node syntax.Expr) *expr.Expr {
	e := k.expression(node)
	if e.Type.Kind == types.Bool {
		return e
	}
	return k.coerce(node.Pos(), e, types.Bool.Type())
}

func (b *binder) cast(at token.Pos, e *expr.Expr, t types.Type) *expr.Expr {
	cast, err := expr.NewCast(e, t)
	return b.built(at, cast, err, e)
}

func (b *binder) coerce(at token.Pos, e *expr.Expr, t types.Type) *expr.Expr {
	cast, err := expr.Coerce(e, t)
	return b.built(at, cast, err, e)
}

func (b *binder) commonType(at token.Pos, values ...*expr.Expr) types.Type {
	t, err := expr.CommonType(values...)
	if err != nil {
		b.fail(at, err)
	}
	return t
}

func (b *binder) call(at token.Pos, name string, args ...*expr.Expr) *expr.Expr {
	args = b.collatedArguments(at, name, args)
	if slices.ContainsFunc(args, holdsReading) {
		e := b.callByValue(at, name, args)
		if e != nil {
			return e
		}
	}
	return b.plainCall(at, name, args...)
}

// plainCall is call for arguments that are in the order of their types.
func (b *binder) plainCall(at token.Pos, name string, args ...*expr.Expr) *expr.Expr {
	if name == "contains" && len(args) == 2 {
		b.noteQuotedSearch(args[0], args[1])
	}
	if b.err != nil {
		return null
	}
	e, err := expr.NewCall(name, args...)
	if err == nil && function.ReadsClock(name) {
		return b.cast(at, b.now, e.Type)
	}
	return b.built(at, e, err, args...)
}

func (b *binder) negatedIf(not bool, at token.Pos, e *expr.Expr) *expr.Expr {
	if not {
		return b.call(at, "not", e)
	}
	return e
}

func (k *block) binary(node *syntax.Binary) *expr.Expr {
	switch left, right := rowOf(node.Left), rowOf(node.Right); {
	case len(left) == 1 || len(right) == 1:
	case node.Function == "=" || node.Function == "<>":
		equal := k.rowsEqual(node.At, k.expressions(left), k.expressions(right))
		return k.negatedIf(node.Function == "<>", node.At, equal)
	case isOrdering(node.Function):
		return k.rowsOrdered(node.At, node.Function, k.repeatables(k.expressions(left)), k.repeatables(k.expressions(right)))
	}
	x, y := k.expression(node.Left), k.expression(node.Right)
	if node.Function == "timezone" {
		x, y = y, x
	}
	return k.call(node.At, node.Function, x, y)
}

func (k *block) unary(node *syntax.Unary) *expr.Expr {
	at := node.Pos()
	if node.Operator == "not" {
		return k.call(at, "not", k.condition(node.Value))
	}
	if number := negatedNumber(node); number != nil {
		return k.number(at, "-"+number.Text)
	}
	e := k.expression(node.Value)
	if node.Operator == "+" && (e.Type.IsNumber() || e.Type.Kind == types.Interval) {
		return e
	}
	return k.call(at, node.Operator, e)
}

// negatedNumber returns the n of -n, or nil.
func negatedNumber(node *syntax.Unary) *syntax.Number {
	if number, ok := node.Value.(*syntax.Number); ok && node.Operator == "-" {
		return number
	}
	return nil
}

func (k *block) caseExpression(node *syntax.Case) *expr.Expr {
	var subject *expr.Expr
	if node.Subject != nil {
		subject = k.repeatable(k.expression(node.Subject))
	}
	args := make([]*expr.Expr, 0, 2*len(node.Whens)+1)
	for _, when := range node.Whens {
		if subject == nil {
			args = append(args, k.condition(when.Test))
		} else {
			args = append(args, k.call(when.Test.Pos(), "=", subject, k.expression(when.Test)))
		}
		args = append(args, k.expression(when.Result))
	}
	args = append(args, null)
	if node.Else != nil {
		args[len(args)-1] = k.expression(node.Else)
	}
	e, err := expr.NewCase(args...)
	return k.built(node.Pos(), e, err, args...)
}
