package expr_test

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"mrsql/internal/expr"
	"mrsql/internal/function"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

func show(e *expr.Expr) string {
	return e.Format(func(id expr.ColumnID) string { return fmt.Sprint("c", id) })
}

// interpret is the reference: one row, with the conditionals as SQL defines them. Kernels see one row, and no NULL if they are strict.
func interpret(e *expr.Expr, b *vector.Batch, row int) (types.Value, error) {
	switch e.Op {
	case expr.Column:
		return b.Columns[e.Column-1].Value(row), nil
	case expr.Const:
		return e.Value, nil
	case expr.In:
		var tests []*expr.Expr
		for _, item := range e.Args[1:] {
			tests = append(tests, &expr.Expr{Op: expr.Call, Type: e.Type, Name: "=", Args: []*expr.Expr{e.Args[0], item}})
		}
		return interpret(expr.NewOr(tests...), b, row)
	}
	flat, sawNull := *e, false
	flat.Args = nil
	for i := 0; i < len(e.Args); i++ {
		v, err := interpret(e.Args[i], b, row)
		switch last := i == len(e.Args)-1; {
		case err != nil, e.Op == expr.Coalesce && (!v.Null || last), e.Op == expr.Case && last,
			e.Op == expr.And && v == types.BoolValue(false), e.Op == expr.Or && v == types.BoolValue(true):
			return v, err
		case e.Op == expr.Case && v == types.BoolValue(true):
			return interpret(e.Args[i+1], b, row)
		case e.Op == expr.Case:
			i++
		}
		flat.Args, sawNull = append(flat.Args, expr.NewConst(v)), sawNull || v.Null
	}
	switch isLogical := e.Op == expr.And || e.Op == expr.Or; {
	case sawNull && (isLogical || e.Strict()):
		return types.NullValue(e.Type), nil
	case isLogical:
		return types.BoolValue(e.Op == expr.And), nil
	default:
		return expr.Evaluate(&flat)
	}
}

// checkBatches runs one program over batches of several lengths, and compares each row with the reference.
func checkBatches(t *testing.T, g generator, e *expr.Expr) {
	t.Helper()
	program := must(expr.Compile([]*expr.Expr{e}, sampleColumns))
	for _, rows := range []int{3, 12, 0, 5} {
		b := g.batch(rows)
		var want []types.Value
		var wantErr error
		for row := 0; row < rows && wantErr == nil; row++ {
			var v types.Value
			v, wantErr = interpret(e, b, row)
			want = append(want, v)
		}
		got, err := program.Eval(b)
		switch {
		case err != nil && wantErr == nil:
			t.Fatalf("%s: %v, though no row fails alone", show(e), err)
		case err != nil && !e.CanFail():
			t.Fatalf("%s: %v, though it cannot fail", show(e), err)
		case wantErr == nil:
			checkRows(t, e, got[0], want)
			checkRows(t, e, must(must(expr.Compile([]*expr.Expr{expr.Fold(e)}, sampleColumns)).Eval(b))[0], want)
			checkFilter(t, e, b, want)
		}
	}
}

func checkRows(t *testing.T, e *expr.Expr, got *vector.Vector, want []types.Value) {
	t.Helper()
	if got.Type != e.Type || got.Len() != len(want) || got.High != nil && !got.Type.IsWide() {
		t.Fatalf("%s: a vector of %d %s, with High %v", show(e), got.Len(), got.Type, got.High)
	}
	for i := range want {
		v := got.Value(i)
		if v.String() != want[i].String() || v.Null != want[i].Null || v.Null && got.Int128(i) != (types.Int128{}) {
			t.Fatalf("%s: row %d is %s (word %d), want %s", show(e), i, v, got.Words[i], want[i])
		}
		if !utf8.ValidString(v.String()) && e.Op == expr.Call && e.Name != "create_sort_key" {
			t.Fatalf("%s: %q is not UTF-8", show(e), v)
		}
	}
}

func checkFilter(t *testing.T, e *expr.Expr, b *vector.Batch, truths []types.Value) {
	t.Helper()
	if e.Type.Kind != types.Bool {
		return
	}
	var want []int32
	for i, truth := range truths {
		if truth == types.BoolValue(true) {
			want = append(want, int32(i))
		}
	}
	if got, err := must(expr.CompileFilter(e, sampleColumns)).Select(b); err != nil || !slices.Equal(got, want) {
		t.Fatalf("%s selects %v, %v; want %v", show(e), got, err, want)
	}
}

func TestBatchesAgreeWithOneRowAtATime(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(1, 2))}
	for range 4000 {
		checkBatches(t, g, g.expression(3, pick(g, truths, truths, numbers, []types.Kind{types.Text}, []types.Kind{types.Interval})))
	}
}

func TestEveryFunctionTakesExtremeValues(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(3, 4))}
	for _, topic := range function.Topics() {
		for _, f := range topic.Functions {
			if f.Class != function.Scalar {
				continue
			}
			name := f.AllNames()[0]
			for tries, built := 0, 0; tries < 400 && built < 25; tries++ {
				args := make([]*expr.Expr, pick(g, 1, 1, 2, 2, 2, 3, 3, 4, 6))
				for i := range args {
					args[i] = g.leaf(pick(g, nil, nil, []types.Kind{types.Text}, []types.Kind{types.Int})...)
				}
				if e, err := expr.NewCall(name, args...); err == nil && !e.Volatile() {
					checkBatches(t, g, e)
					built++
				}
			}
		}
	}
}

func TestEveryCastTakesExtremeValues(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(5, 6))}
	for range 1500 {
		if e, err := pick(g, expr.NewCast, expr.NewTryCast, expr.Coerce)(g.leaf(), g.leaf().Type); err == nil {
			checkBatches(t, g, e)
		}
	}
}

func TestExactArithmeticIsRightOrAnOverflow(t *testing.T) {
	exact := slices.DeleteFunc(slices.Concat(samples[1:5]...), func(v types.Value) bool { return v.Null })
	rational := func(v types.Value) *big.Rat { r, _ := new(big.Rat).SetString(v.String()); return r }
	for name, f := range map[string]func(z, x, y *big.Rat) *big.Rat{"+": (*big.Rat).Add, "-": (*big.Rat).Sub, "*": (*big.Rat).Mul} {
		for _, a := range exact {
			for _, b := range exact {
				e, want := call(name, expr.NewConst(a), expr.NewConst(b)), f(new(big.Rat), rational(a), rational(b))
				_, unfit := expr.Coerce(text(want.FloatString(int(e.Type.Scale))), e.Type)
				got, err := expr.Evaluate(e)
				overflows := unfit != nil && err != nil && strings.Contains(err.Error(), "overflow")
				isRight := unfit == nil && err == nil && rational(got).Cmp(want) == 0
				if !overflows && !isRight {
					t.Errorf("%s %s %s = %s, %v; want %s", a, name, b, got, err, want.FloatString(8))
				}
			}
		}
	}
}
