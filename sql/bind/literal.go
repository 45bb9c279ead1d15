package bind

import (
	"iter"

	"mrsql/internal/expr"
	"mrsql/internal/format/number"
	"mrsql/internal/types"
	"mrsql/sql/syntax"
	"mrsql/sql/token"
)

var null = expr.NewConst(types.NullValue(types.Null.Type()))

func text(s string) *expr.Expr { return expr.NewConst(types.TextValue(s)) }

func integer(n int64) *expr.Expr { return expr.NewConst(types.IntValue(n)) }

func boolean(b bool) *expr.Expr { return expr.NewConst(types.BoolValue(b)) }

func (b *binder) literal(node syntax.Expr) *expr.Expr {
	switch node := node.(type) {
	case *syntax.Number:
		return b.number(node.At, node.Text)
	case *syntax.String:
		return text(node.Text)
	case *syntax.Bool:
		return boolean(node.Value)
	case *syntax.Null:
		return null
	case *syntax.Param:
		if node.Index >= len(b.env.Params) {
			return b.failf(node.At, "parameter %d has no value", node.Index+1)
		}
		return expr.NewConst(b.env.Params[node.Index])
	default:
		return b.unhandled(node)
	}
}

// literalRows binds the items of a long list, each with its place.
func (b *binder) literalRows(list *syntax.Literals) iter.Seq2[token.Pos, []*expr.Expr] {
	return func(yield func(token.Pos, []*expr.Expr) bool) {
		for nodes := range list.Rows() {
			row := make([]*expr.Expr, len(nodes))
			for i := range nodes {
				row[i] = b.literal(nodes[i])
			}
			b.spend(nodes[0].Pos(), len(row))
			if !yield(nodes[0].Pos(), row) || b.err != nil {
				return
			}
		}
	}
}

func (b *binder) number(at token.Pos, spelled string) *expr.Expr {
	value, ok := number.ParseLiteral(spelled)
	if !ok {
		return b.failf(at, "the number %.40s is too large for a DOUBLE", spelled)
	}
	return expr.NewConst(value)
}

// count binds a constant whole number that is not negative. It returns -1 for NULL.
func (b *binder) count(node syntax.Expr, clause string) int64 {
	return b.countOf(node.Pos(), b.newBlock(relation{}, nil, clause).expression(node), clause)
}

// countOf is count for an expression that is bound.
func (b *binder) countOf(at token.Pos, e *expr.Expr, clause string) int64 {
	e = b.cast(at, e, types.Int.Type())
	if len(e.Columns(nil)) > 0 {
		b.failf(at, "%s takes a constant; a subquery there is not supported", clause)
	}
	if b.err != nil {
		return 0
	}
	value, err := expr.Evaluate(e)
	switch {
	case err != nil:
		b.failf(at, "%s takes a whole number: %v", clause, err)
	case value.Null:
		return -1
	case value.Word < 0:
		b.failf(at, "%s cannot be negative", clause)
	}
	return value.Word
}
