package function

import (
	"math"
	"math/big"
	"math/bits"

	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// betweenNumbers casts among BOOLEAN, BIGINT, DECIMAL and DOUBLE.
func (c Conversion) betweenNumbers() body {
	switch {
	case c.To.Kind == tBool && c.From.Kind == tDouble:
		return bools(func(r row) bool { return r.float(0) != 0 })
	case c.To.Kind == tBool:
		return bools(func(r row) bool { return r.args[0].Int128(r.i) != types.Int128{} })
	case c.To.Kind == tDouble:
		return infallible(exactToDouble)
	case c.From.Kind == tDouble:
		return fallible(c.doubleToExact)
	}
	fromWhole, fromScale := digits(Arg{Type: c.From})
	toWhole, toScale := digits(Arg{Type: c.To})
	if c.To.Kind == tInt {
		toWhole = types.WordDigits
	}
	b := fallible(c.rescale)
	b.fails = toWhole < fromWhole || toWhole == fromWhole && toScale < fromScale
	return b
}

func exactToDouble(out *vector.Vector, args []*vector.Vector) {
	const exactBits, exactPower = 53, 22 // within these one division rounds correctly
	result, in := out.Floats(), args[0]
	power := math.Pow10(int(in.Type.Scale))
	if in.High == nil && in.Type.Scale == 0 {
		for i, x := range in.Words[:len(result)] {
			result[i] = float64(x)
		}
		return
	}
	var size int64
	for i, x := range in.Words[:len(result)] {
		result[i] = float64(x) / power
		size |= x ^ x>>63
	}
	if in.High == nil && size < 1<<exactBits && in.Type.Scale <= exactPower {
		return
	}
	for i := range result {
		result[i] = in.Int128(i).Float(int(in.Type.Scale))
	}
}

// doubleToExact rounds halves to even for a BIGINT, and away from zero for a DECIMAL, as DuckDB does.
func (c Conversion) doubleToExact(out *vector.Vector, args []*vector.Vector) error {
	power := math.Pow10(int(c.To.Scale))
	for i, f := range args[0].Floats() {
		if c.To.Kind == tInt {
			f = math.RoundToEven(f)
		} else {
			f = math.Round(f * power)
		}
		if x, ok := wholeDouble(f); ok && fits(x, c.To) {
			out.SetInt128(i, x)
		} else if err := c.refuse(out, args[0], i); err != nil {
			return err
		}
	}
	return nil
}

// wholeDouble converts a double that has no fraction.
func wholeDouble(f float64) (types.Int128, bool) {
	size := math.Abs(f)
	if size < 1<<63 {
		return types.Int128From(int64(f)), true
	}
	if !(size < 1<<127) {
		return types.Int128{}, false
	}
	n, _ := big.NewFloat(size).Int(nil)
	x := types.Int128{Lo: new(big.Int).And(n, new(big.Int).SetUint64(math.MaxUint64)).Uint64(), Hi: n.Rsh(n, 64).Int64()}
	if f < 0 {
		x = x.Neg()
	}
	return x, true
}

func (c Conversion) rescale(out *vector.Vector, args []*vector.Vector) error {
	in, shift := args[0], int(c.To.Scale)-int(c.From.Scale)
	if in.High == nil && 0 <= shift && shift <= types.WordDigits && scaleUpWords(out, in.Words, types.Pow10[shift]) {
		return nil
	}
	for i := range out.Words {
		x, ok := in.Int128(i), true
		if shift >= 0 {
			x, ok = x.Mul(types.WidePow10[shift])
		} else {
			x = dropDigits(x, -shift, halfAway)
		}
		if ok && fits(x, c.To) {
			out.SetInt128(i, x)
		} else if err := c.refuse(out, in, i); err != nil {
			return err
		}
	}
	return nil
}

// scaleUpWords multiplies in one word, and reports whether all products are sure to fit in out's type.
func scaleUpWords(out *vector.Vector, in []int64, factor int64) bool {
	result := out.Words[:len(in)]
	var size int64
	for i, x := range in {
		result[i] = x * factor
		size |= x ^ x>>63
	}
	high, bound := bits.Mul64(uint64(size)+1, uint64(factor))
	return high == 0 && bound <= math.MaxInt64 && fits(types.Int128From(int64(bound)), out.Type)
}

// rounding says which way the digits that are dropped move the rest.
type rounding uint8

const (
	halfAway rounding = iota
	halfEven
	towardsZero
	down
	up
)

// dropDigits returns x / 10^count.
func dropDigits(x types.Int128, count int, mode rounding) types.Int128 {
	if count > types.MaxDigits {
		return types.Int128{}
	}
	var kept, dropped types.Int128
	if n := int64(x.Lo); x.IsInt64() && count <= types.WordDigits {
		kept, dropped = types.Int128From(n/types.Pow10[count]), types.Int128From(n%types.Pow10[count])
	} else {
		kept, dropped = x.QuoRem(types.WidePow10[count])
	}
	half := dropped.Abs().Cmp(types.WidePow10[count].Sub(dropped.Abs()))
	var away bool
	switch mode {
	case halfAway:
		away = half >= 0
	case halfEven:
		away = half > 0 || half == 0 && kept.Lo&1 == 1
	case down:
		away = dropped.Hi < 0
	case up:
		away = dropped.Neg().Hi < 0
	}
	if away {
		return kept.Add(types.Int128From(x.Hi>>63 | 1))
	}
	return kept
}
