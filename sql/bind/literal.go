package bind

import (
	"math"
	"strings"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"mrsql/internal/expr"
	"mrsql/internal/format/number"
	"mrsql/internal/vector"
	"mrsql/sql/respell"
	"mrsql/sql/token"
)

var null = expr.NewConst(vector.NullValue(vector.Null.Type()))

func text(s string) *expr.Expr { return expr.NewConst(vector.TextValue(s)) }

func integer(n int64) *expr.Expr { return expr.NewConst(vector.IntValue(n)) }

func boolean(b bool) *expr.Expr { return expr.NewConst(vector.BoolValue(b)) }

func (b *binder) literal(mark *respell.Mark) *expr.Expr {
	switch mark.Role {
	case respell.Number:
		return b.number(mark.At, mark.Text)
	case respell.String:
		return text(mark.Text)
	case respell.Bool:
		return boolean(mark.Text == "true")
	case respell.Null:
		return null
	case respell.Param:
		if int(mark.N) >= len(b.env.Params) {
			return b.failf(mark.At, "parameter %d has no value", mark.N+1)
		}
		return expr.NewConst(b.env.Params[mark.N])
	}
	return b.failf(mark.At, "syntax error: this needs parentheses around its operands")
}

// number types a literal as DuckDB does: exact while 38 digits hold it, unless it has an exponent.
func (b *binder) number(at token.Pos, spelled string) *expr.Expr {
	digits := []byte(spelled)
	if !strings.ContainsAny(spelled, "eE") {
		whole, fraction, hasPoint := strings.Cut(strings.TrimPrefix(spelled, "-"), ".")
		if n, ok := number.ParseInt(digits); ok && !hasPoint {
			return integer(n)
		}
		precision := len(whole) + len(fraction)
		if x, _, ok := number.ParseDecimal(digits, min(len(fraction), vector.MaxDigits)); ok && precision <= vector.MaxDigits {
			if !hasPoint {
				precision = vector.MaxDigits
			}
			return expr.NewConst(vector.DecimalValue(vector.DecimalOf(precision, len(fraction)), x))
		}
	}
	f, ok := number.ParseDouble(digits)
	if !ok || math.IsInf(f, 0) {
		return b.failf(at, "the number %.40s is too large for a DOUBLE", spelled)
	}
	return expr.NewConst(vector.DoubleValue(f))
}

// count binds a constant whole number that is not negative. It returns -1 for NULL.
func (b *binder) count(node ast.ExprNode, clause string) int64 {
	at := b.start(node)
	e := b.cast(at, b.newBlock(relation{}, nil, clause).expression(node), vector.Int.Type())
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
