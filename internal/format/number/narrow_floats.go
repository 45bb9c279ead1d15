package number

import (
	"math"
	"strconv"
)

// FromSingle returns the double of the shortest decimal that reads back as f, so that what was stored
// as 0.1 prints as 0.1, and equals it.
func FromSingle(f float32) float64 {
	x := float64(f)
	if size := math.Abs(x); size >= 1e-12 && size < 1e6 {
		// Six digits always survive a float, so shorter decimals are among those of six; nine always do.
		_, exponent := math.Frexp(size)
		first := 5 - (exponent*1233)>>12 // 1233/4096 is the logarithm of 2
		for decimals := max(first, 0); decimals <= 22; decimals++ {
			unit := math.Pow10(decimals)
			if rounded := math.RoundToEven(x*unit) / unit; float32(rounded) == f {
				return rounded
			}
		}
	}
	if f == 0 || math.IsNaN(x) || math.IsInf(x, 0) {
		return x
	}
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'e', -1, 32), 64)
	return x
}

// FromHalf returns the value of a floating-point number of 16 bits.
func FromHalf(bits uint16) float64 {
	exponent, fraction := int(bits>>10&31), float64(bits&1023)
	var f float64
	switch {
	case exponent == 0:
		f = math.Ldexp(fraction, -24)
	case exponent < 31:
		f = math.Ldexp(1024+fraction, exponent-25)
	case fraction == 0:
		f = math.Inf(1)
	default:
		f = math.NaN()
	}
	return math.Copysign(f, float64(int16(bits)))
}
