package function

import (
	"math"

	"mrsql/internal/types"
	"mrsql/internal/vector"
)

func roundingFunctions() []Function {
	return []Function{
		{
			Names: "round",
			Args:  "x[, places]",
			Doc: "x rounded to so many decimal places, halves away from zero. " +
				"Negative places round to tens, hundreds and so on.",
			Example:   "round(2.345, 2)",
			Result:    "2.35",
			overloads: rounders(halfAway, math.Round),
		},
		{
			Names:     "round_even roundbankers",
			Args:      "x[, places]",
			Doc:       "As round, with halves to the even neighbour.",
			Example:   "round_even(2.345, 2)",
			Result:    "2.34",
			overloads: rounders(halfEven, math.RoundToEven),
		},
		{
			Names:     "trunc",
			Args:      "x[, places]",
			Doc:       "x without its further digits.",
			Example:   "trunc(-2.7)",
			Result:    "-2",
			overloads: rounders(towardsZero, math.Trunc),
		},
		{
			Names:     "floor",
			Args:      "x[, places]",
			Doc:       "x rounded down.",
			Example:   "floor(-2.1)",
			Result:    "-3",
			overloads: rounders(down, math.Floor),
		},
		{
			Names:     "ceil ceiling",
			Args:      "x[, places]",
			Doc:       "x rounded up.",
			Example:   "ceil(2.1)",
			Result:    "3",
			overloads: rounders(up, math.Ceil),
		},
	}
}

func rounders(mode rounding, whole func(float64) float64) []overload {
	exact := specialized(func(c call) (body, error) {
		// The result's type has the wanted places, unless their number was cast to become a constant.
		fixed := len(c.args) == 1 || c.args[1].Const != nil && c.args[1].Const.Word >= int64(c.result.Scale)
		if fixed && !c.args[0].Type.IsWide() {
			return infallible(func(out *vector.Vector, args []*vector.Vector) { roundWords(out, args[0], mode) }), nil
		}
		return rows(func(out *vector.Vector, r row) error { return roundExact(out, r, mode) }), nil
	})
	return []overload{
		takes(tInt, tInt).optional(1).gives(tInt, exact),
		takes(tDecimal, tInt).optional(1).typed(roundedType).gives(tDecimal, exact),
		takes(tDouble, tInt).optional(1).gives(tDouble, floats(func(r row) float64 { return roundDouble(r.float(0), places(r), whole) })),
	}
}

func places(r row) int {
	if !r.has(1) {
		return 0
	}
	return int(bounded(r.int(1)))
}

// roundedType drops decimal places only if their number is a constant.
func roundedType(s *Signature, args []Arg) error {
	whole, scale := digits(args[0])
	switch {
	case len(args) == 1:
		scale = 0
	case args[1].Const != nil && args[1].Type.Kind == tInt:
		scale = int(max(0, min(int64(scale), args[1].Const.Word)))
	}
	s.Result = decimalType(whole+1, scale)
	return nil
}

// roundWords drops the decimal places that out's type lacks, by adding a bias to each size before it divides.
func roundWords(out, in *vector.Vector, mode rounding) {
	power := uint64(types.Pow10[in.Type.Scale-out.Type.Scale])
	if power == 1 {
		copy(out.Words, in.Words)
		return
	}
	var bias [2]uint64 // for a positive and a negative number
	var forOdd uint64
	switch mode {
	case halfAway:
		bias = [2]uint64{power / 2, power / 2}
	case halfEven:
		bias, forOdd = [2]uint64{power/2 - 1, power/2 - 1}, 1
	case down:
		bias[1] = power - 1
	case up:
		bias[0] = power - 1
	}
	for i, x := range in.Words {
		sign := x >> 63
		size := uint64(x ^ sign - sign)
		kept := size / power
		kept += uint64(types.BoolWord(size%power+bias[sign&1]+kept&forOdd >= power))
		out.Words[i] = int64(kept) ^ sign - sign
	}
}

func roundExact(out *vector.Vector, r row, mode rounding) error {
	in := r.args[0]
	kept := min(places(r), int(in.Type.Scale))
	x, ok := dropDigits(in.Int128(r.i), int(in.Type.Scale)-kept, mode), true
	if zeros := int(out.Type.Scale) - kept; zeros > 0 {
		x, ok = x.Mul(types.WidePow10[min(zeros, types.MaxDigits)])
	}
	if !ok || !fits(x, out.Type) {
		return errOverflow(out.Type, in.Value(r.i).String()+", rounded,")
	}
	out.SetInt128(r.i, x)
	return nil
}

func roundDouble(x float64, places int, whole func(float64) float64) float64 {
	power := math.Pow10(max(places, -places))
	switch {
	case places < 0 && math.IsInf(power, 0):
		return 0
	case places < 0:
		return whole(x/power) * power
	case math.IsInf(x*power, 0) || math.IsInf(power, 0):
		return x
	default:
		return whole(x*power) / power
	}
}
