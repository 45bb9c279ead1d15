package bind

import (
	"iter"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"mrsql/internal/expr"
	"mrsql/internal/format/number"
	"mrsql/internal/types"
	"mrsql/sql/tidb"
	"mrsql/sql/token"
)

var null = expr.NewConst(types.NullValue(types.Null.Type()))

func text(s string) *expr.Expr { return expr.NewConst(types.TextValue(s)) }

func integer(n int64) *expr.Expr { return expr.NewConst(types.IntValue(n)) }

func boolean(b bool) *expr.Expr { return expr.NewConst(types.BoolValue(b)) }

func (b *binder) literal(mark *tidb.Mark) *expr.Expr {
	switch mark.Role {
	case tidb.Number:
		return b.number(mark.At, mark.Text)
	case tidb.String:
		return text(mark.Text)
	case tidb.Bool:
		return boolean(mark.Text == "true")
	case tidb.Null:
		return null
	case tidb.Param:
		if int(mark.N) >= len(b.env.Params) {
			return b.failf(mark.At, "parameter %d has no value", mark.N+1)
		}
		return expr.NewConst(b.env.Params[mark.N])
	}
	return b.failf(mark.At, "syntax error: this needs parentheses around its operands")
}

// literalRows binds the items of a Literals mark, each with its place.
func (b *binder) literalRows(list *tidb.Mark) iter.Seq2[token.Pos, []*expr.Expr] {
	return func(yield func(token.Pos, []*expr.Expr) bool) {
		for marks := range b.text.Literals(list) {
			row := make([]*expr.Expr, len(marks))
			for i := range marks {
				row[i] = b.literal(&marks[i])
			}
			b.spend(marks[0].At, len(row))
			if !yield(marks[0].At, row) || b.err != nil {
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
func (b *binder) count(node ast.ExprNode, clause string) int64 {
	at := b.start(node)
	e := b.cast(at, b.newBlock(relation{}, nil, clause).expression(node), types.Int.Type())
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
