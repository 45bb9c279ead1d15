package expr_test

import (
	"math"
	"math/rand/v2"
	"slices"

	"mrsql/internal/expr"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func call(name string, args ...*expr.Expr) *expr.Expr { return must(expr.NewCall(name, args...)) }
func text(s string) *expr.Expr                        { return expr.NewConst(types.TextValue(s)) }
func integer(n int64) *expr.Expr                      { return expr.NewConst(types.IntValue(n)) }
func typed(t types.Type, s string) *expr.Expr         { return must(expr.Coerce(text(s), t)) }

func values(t types.Type, texts ...string) []types.Value {
	list := []types.Value{types.NullValue(t)}
	for _, s := range texts {
		list = append(list, typed(t, s).Value)
	}
	return list
}

// samples holds, for each type, the values that kernels treat apart.
var samples = [][]types.Value{
	values(types.Bool.Type(), "true", "false"),
	values(types.Int.Type(), "0", "1", "-1", "2", "3", "-7", "12", "4000000000", "9223372036854775807", "-9223372036854775808"),
	values(types.DecimalOf(9, 2), "0", "1", "-2.5", "0.05", "9999999.99"),
	values(types.DecimalOf(38, 4), "0", "1", "-2.5", "922337203685477.5807",
		"-123456789012345678901234.5678", "9999999999999999999999999999999999.9999"),
	values(types.HugeInt, "0", "2", "-3", "18446744073709551618"),
	append(values(types.Double.Type(), "0", "-0", "1", "-2.5", "1e300", "nan"), types.DoubleValue(math.Inf(-1))),
	append(values(types.Date.Type(), "1970-01-01", "2024-02-29", "0001-01-01"), types.Value{Type: types.Date.Type(), Word: 106751990}),
	values(types.Timestamp.Type(), "2024-02-29", "1969-12-31 23:59:59.5", "9999-12-31 12:00:00"),
	values(types.Time.Type(), "00:00", "08:15:00.25", "24:00"),
	values(types.Interval.Type(), "0 days", "1 month", "30 days", "-1 day 90 minutes", "2147483647 months"),
	values(types.Text.Type(), "", "a", "abcdefgh", "abcdefghi", "abcdefghj", "é_ü%", " 12 ", "2.5", "2024-02-29",
		"%Y %b", "{} %d", `{"a": [1, "x"]}`, "$.a[1]", `(a)|\d*`, "month", "UTC"),
	{types.NullValue(types.ListOf(types.Text.Type())), call("string_split", text("b,,é,b"), text(",")).Value},
	{call("list_value", integer(2), expr.NewConst(types.NullValue(types.Int.Type())), integer(1)).Value},
	{types.NullValue(types.Null.Type())},
}

// generator makes batches with a column for each list of samples, and expressions over them.
type generator struct{ *rand.Rand }

func pick[T any](g generator, from ...T) T { return from[g.IntN(len(from))] }

var sampleColumns = func() (ids []expr.ColumnID) {
	for i := range samples {
		ids = append(ids, expr.ColumnID(i+1))
	}
	return ids
}()

// batch draws each column from a few of its samples, so that some batches have no NULLs, and some no wide values.
// The text of the longer ones is coded.
func (g generator) batch(rows int) *vector.Batch {
	b := &vector.Batch{Len: rows}
	for _, all := range samples {
		some, column := []types.Value{pick(g, all...), pick(g, all...), pick(g, all...)}, vector.New(all[0].Type)
		for range rows {
			column.AppendValue(pick(g, some...))
		}
		if column.Type.HasSpans() && rows > 2*len(some) {
			addCodes(column, append(some, all[len(all)-1]))
		}
		b.Columns = append(b.Columns, column)
	}
	return b
}

// addCodes gives v a dictionary of the values, some of which no row may have.
func addCodes(v *vector.Vector, values []types.Value) {
	values = slices.DeleteFunc(values, func(value types.Value) bool { return value.Null })
	if len(values) == 0 {
		return
	}
	entries := vector.New(v.Type)
	for _, value := range values {
		entries.AppendValue(value)
	}
	codes := v.MakeCodes(&vector.Dictionary{Values: entries})
	for i := range codes {
		codes[i] = int32(max(slices.Index(values, v.Value(i)), 0))
	}
}

func (g generator) leaf(kinds ...types.Kind) *expr.Expr {
	for {
		i := g.IntN(len(samples))
		switch t := samples[i][0].Type; {
		case len(kinds) > 0 && !slices.Contains(kinds, t.Kind):
		case g.IntN(3) == 0:
			return expr.NewConst(pick(g, samples[i]...))
		default:
			return expr.NewColumn(sampleColumns[i], t)
		}
	}
}

var (
	numbers = []types.Kind{types.Int, types.Decimal, types.Double}
	truths  = []types.Kind{types.Bool}
)

// expression returns a tree of conditionals and operators whose type is one of kinds.
func (g generator) expression(depth int, kinds []types.Kind) *expr.Expr {
	if depth == 0 {
		return g.leaf(kinds...)
	}
	of := func(kinds []types.Kind) *expr.Expr { return g.expression(g.IntN(depth), kinds) }
	operands := pick(g, numbers, numbers[:2], []types.Kind{types.Text},
		[]types.Kind{types.Date, types.Timestamp}, []types.Kind{types.Interval})
	switch form := g.IntN(8); {
	case form == 0:
		return must(expr.NewCase(of(truths), of(kinds), of(truths), of(kinds), of(kinds)))
	case form == 1:
		return must(expr.NewCoalesce(of(kinds), of(kinds), of(kinds)))
	case form == 2:
		return call("nullif", of(kinds), of(kinds))
	case kinds[0] == types.Int:
		return call(pick(g, "+", "-", "*", "//", "%"), of(kinds), of(kinds))
	case kinds[0] == types.Text:
		return call("||", of(kinds), of(kinds))
	case kinds[0] != types.Bool:
		return of(kinds)
	case form == 3:
		return must(expr.NewIn(of(operands), g.leaf(operands...), g.leaf(operands...)))
	case form == 4:
		return pick(g, expr.NewAnd, expr.NewOr)(of(truths), of(truths), call("not", of(truths)))
	case form == 5:
		x := of(operands)
		return expr.NewAnd(call(">=", x, g.leaf(operands...)), of(truths), call("<", x, g.leaf(operands...)))
	default:
		return call(pick(g, "=", "<>", "<", "<=", ">", ">=", "is distinct from"), of(operands), of(operands))
	}
}
