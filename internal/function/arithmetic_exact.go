package function

import (
	"math"

	"mrsql/internal/fault"
	"mrsql/internal/types"
	"mrsql/internal/vector"
	"mrsql/internal/wordloop"
)

func bothNarrow(args []*vector.Vector) bool { return args[0].High == nil && args[1].High == nil }

// The exact kernels serve integers and decimals. Each works in one word and gathers the signs of an overflow
// without branching; only a batch that shows some is done again in 128 bits.

func addExact(out *vector.Vector, args []*vector.Vector) error {
	if bothNarrow(args) && wordloop.Add(operands(out, args)) {
		return nil
	}
	return redoWide(out, args, "+", func(x, y types.Int128) (types.Int128, bool) { return x.Add(y), true })
}

func subtractExact(out *vector.Vector, args []*vector.Vector) error {
	if bothNarrow(args) && wordloop.Subtract(operands(out, args)) {
		return nil
	}
	return redoWide(out, args, "-", func(x, y types.Int128) (types.Int128, bool) { return x.Sub(y), true })
}

func multiplyExact(out *vector.Vector, args []*vector.Vector) error {
	if bothNarrow(args) && wordloop.Multiply(operands(out, args)) {
		return nil
	}
	return redoWide(out, args, "*", types.Int128.Mul)
}

func redoWide(out *vector.Vector, args []*vector.Vector, operator string, f func(x, y types.Int128) (types.Int128, bool)) error {
	for i := range out.Words {
		x, ok := f(args[0].Int128(i), args[1].Int128(i))
		if !ok || !fits(x, out.Type) {
			return errOverflow(out.Type, args[0].Value(i).String()+" "+operator+" "+args[1].Value(i).String())
		}
		out.SetInt128(i, x)
	}
	return nil
}

// fits reports whether x is a value of an integer or decimal type.
func fits(x types.Int128, t types.Type) bool {
	if t.Kind == tDecimal {
		return x.Fits(int(t.Precision))
	}
	return x.IsInt64()
}

func errOverflow(t types.Type, what string) error {
	return fault.New(fault.Data, "overflow: %s does not fit in %s", what, t)
}

// exactRows makes a body of a function from an integer or a decimal to another.
func exactRows(f func(x types.Int128, r row) types.Int128) body {
	return rows(func(out *vector.Vector, r row) error {
		x := f(r.args[0].Int128(r.i), r)
		if !fits(x, out.Type) {
			return errOverflow(out.Type, string(types.AppendDecimal(nil, x, int(out.Type.Scale))))
		}
		out.SetInt128(r.i, x)
		return nil
	})
}

func negate(x types.Int128, _ row) types.Int128 { return x.Neg() }

func divideExact(out *vector.Vector, args []*vector.Vector) error {
	result, a, b := operands(out, args)
	wide := !bothNarrow(args)
	for i := range result {
		if b[i] == 0 || a[i] == math.MinInt64 {
			wide = true
			break
		}
		result[i] = a[i] / b[i]
	}
	if !wide {
		return nil
	}
	nullWhereZero(out, args[1])
	return redoWide(out, args, "//", func(x, y types.Int128) (quotient types.Int128, ok bool) {
		if y != (types.Int128{}) {
			quotient, _ = x.QuoRem(y)
		}
		return quotient, true
	})
}

func nullWhereZero(out, divisor *vector.Vector) {
	for i := range out.Words {
		if divisor.Int128(i) == (types.Int128{}) {
			out.SetNull(i)
		}
	}
}

func remainderExact(out *vector.Vector, args []*vector.Vector) {
	result, a, b := operands(out, args)
	narrow := bothNarrow(args)
	for i := range result {
		if narrow && b[i] != 0 {
			result[i] = a[i] % b[i]
		} else if y := args[1].Int128(i); y == (types.Int128{}) {
			out.SetNull(i)
		} else {
			_, remainder := args[0].Int128(i).QuoRem(y)
			out.SetInt128(i, remainder)
		}
	}
}
