package function

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"

	"mrsql/internal/fault"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

func mathFunctions() []Function {
	aDouble, twoDoubles := takes(tDouble), takes(tDouble, tDouble)
	magnitude := exactRows(absExact)
	exactSign := words(signExact)
	return []Function{
		{
			Names:   "abs",
			Args:    "x",
			Doc:     "x without its sign.",
			Example: "abs(-1.50)",
			Result:  "1.50",
			overloads: []overload{
				takes(tInt).gives(tInt, magnitude),
				takes(tDecimal).typed(likeFirst).gives(tDecimal, magnitude),
				ofDouble(math.Abs)[0],
			},
		},
		{
			Names:   "sign",
			Args:    "x",
			Doc:     "-1, 0 or 1.",
			Example: "sign(-7)",
			Result:  "-1",
			overloads: []overload{
				takes(tInt).gives(tInt, exactSign),
				takes(tDecimal).gives(tInt, exactSign),
				aDouble.gives(tInt, words(signDouble)),
			},
		},
		{
			Names:     "sqrt",
			Args:      "x",
			Doc:       "The square root; NaN below 0.",
			Example:   "sqrt(6.25)",
			Result:    "2.5",
			overloads: ofDouble(math.Sqrt),
		},
		{
			Names:     "cbrt",
			Args:      "x",
			Doc:       "The cube root.",
			Example:   "cbrt(27)",
			Result:    "3.0",
			overloads: ofDouble(math.Cbrt),
		},
		{
			Names:     "exp",
			Args:      "x",
			Doc:       "e to the power of x.",
			Example:   "exp(0)",
			Result:    "1.0",
			overloads: ofDouble(math.Exp),
		},
		{
			Names:     "ln",
			Args:      "x",
			Doc:       "The natural logarithm.",
			Example:   "ln(1)",
			Result:    "0.0",
			overloads: ofDouble(math.Log),
		},
		{
			Names:     "log",
			Args:      "[base, ]x",
			Doc:       "The logarithm, to base 10 unless one is given.",
			Example:   "log(2, 8)",
			Result:    "3.0",
			overloads: append(ofDouble(log10), twoDoubles.gives(tDouble, floats(logToBase))),
		},
		{
			Names:     "log10",
			Args:      "x",
			Doc:       "The logarithm to base 10.",
			Example:   "log10(1000)",
			Result:    "3.0",
			overloads: ofDouble(log10),
		},
		{
			Names:     "log2",
			Args:      "x",
			Doc:       "The logarithm to base 2.",
			Example:   "log2(1024)",
			Result:    "10.0",
			overloads: ofDouble(math.Log2),
		},
		{
			Names:     "pi",
			Doc:       "π.",
			Example:   "pi()",
			Result:    "3.141592653589793",
			overloads: one(takes().gives(tDouble, floats(pi))),
		},
		{
			Names:     "degrees",
			Args:      "x",
			Doc:       "Radians as degrees.",
			Example:   "degrees(pi())",
			Result:    "180.0",
			overloads: ofDouble(degrees),
		},
		{
			Names:     "radians",
			Args:      "x",
			Doc:       "Degrees as radians.",
			Example:   "radians(180) = pi()",
			Result:    "true",
			overloads: ofDouble(radians),
		},
		{
			Names:     "sin",
			Args:      "x",
			Doc:       "The sine of radians.",
			Example:   "sin(pi() / 2)",
			Result:    "1.0",
			overloads: ofDouble(math.Sin),
		},
		{
			Names:     "cos",
			Args:      "x",
			Doc:       "The cosine.",
			Example:   "cos(0)",
			Result:    "1.0",
			overloads: ofDouble(math.Cos),
		},
		{
			Names:     "tan",
			Args:      "x",
			Doc:       "The tangent.",
			Example:   "round(tan(1), 3)",
			Result:    "1.557",
			overloads: ofDouble(math.Tan),
		},
		{
			Names:     "cot",
			Args:      "x",
			Doc:       "The cotangent.",
			Example:   "round(cot(1), 3)",
			Result:    "0.642",
			overloads: ofDouble(cotangent),
		},
		{
			Names:     "asin",
			Args:      "x",
			Doc:       "The inverse of sin.",
			Example:   "degrees(asin(1))",
			Result:    "90.0",
			overloads: ofDouble(math.Asin),
		},
		{
			Names:     "acos",
			Args:      "x",
			Doc:       "The inverse of cos.",
			Example:   "degrees(acos(-1))",
			Result:    "180.0",
			overloads: ofDouble(math.Acos),
		},
		{
			Names:     "atan",
			Args:      "x",
			Doc:       "The inverse of tan.",
			Example:   "degrees(atan(1))",
			Result:    "45.0",
			overloads: ofDouble(math.Atan),
		},
		{
			Names:     "atan2",
			Args:      "y, x",
			Doc:       "The angle of the point (x, y).",
			Example:   "degrees(atan2(1, -1))",
			Result:    "135.0",
			overloads: one(twoDoubles.gives(tDouble, floats(atan2))),
		},
		{
			Names:     "sinh",
			Args:      "x",
			Doc:       "The hyperbolic sine.",
			Example:   "round(sinh(1), 3)",
			Result:    "1.175",
			overloads: ofDouble(math.Sinh),
		},
		{
			Names:     "cosh",
			Args:      "x",
			Doc:       "The hyperbolic cosine.",
			Example:   "round(cosh(1), 3)",
			Result:    "1.543",
			overloads: ofDouble(math.Cosh),
		},
		{
			Names:     "tanh",
			Args:      "x",
			Doc:       "The hyperbolic tangent.",
			Example:   "round(tanh(1), 3)",
			Result:    "0.762",
			overloads: ofDouble(math.Tanh),
		},
		{
			Names:     "asinh",
			Args:      "x",
			Doc:       "The inverse of sinh.",
			Example:   "round(asinh(1), 3)",
			Result:    "0.881",
			overloads: ofDouble(math.Asinh),
		},
		{
			Names:     "acosh",
			Args:      "x",
			Doc:       "The inverse of cosh.",
			Example:   "round(acosh(2), 3)",
			Result:    "1.317",
			overloads: ofDouble(math.Acosh),
		},
		{
			Names:     "atanh",
			Args:      "x",
			Doc:       "The inverse of tanh.",
			Example:   "round(atanh(0.5), 3)",
			Result:    "0.549",
			overloads: ofDouble(math.Atanh),
		},
		{
			Names:     "gamma",
			Args:      "x",
			Doc:       "The gamma function.",
			Example:   "gamma(5)",
			Result:    "24.0",
			overloads: ofDouble(math.Gamma),
		},
		{
			Names:     "lgamma",
			Args:      "x",
			Doc:       "The logarithm of gamma.",
			Example:   "lgamma(2)",
			Result:    "0.0",
			overloads: ofDouble(logGamma),
		},
		{
			Names:     "factorial",
			Args:      "n",
			Doc:       "The product of 1 to n.",
			Example:   "factorial(5)",
			Result:    "120",
			overloads: one(takes(tInt).typed(givesType(types.HugeInt)).gives(tDecimal, rows(factorial))),
		},
		{
			Names:     "gcd greatest_common_divisor",
			Args:      "a, b",
			Doc:       "The greatest common divisor.",
			Example:   "gcd(12, -18)",
			Result:    "6",
			overloads: one(takes(tInt, tInt).gives(tInt, exactRows(gcdExact))),
		},
		{
			Names:     "lcm least_common_multiple",
			Args:      "a, b",
			Doc:       "The least common multiple.",
			Example:   "lcm(4, 6)",
			Result:    "12",
			overloads: one(takes(tInt, tInt).gives(tInt, exactRows(lcm))),
		},
		{
			Names:     "fmod",
			Args:      "a, b",
			Doc:       "The remainder with the sign of b; NULL if b is 0.",
			Example:   "fmod(-7, 3)",
			Result:    "2.0",
			overloads: one(twoDoubles.gives(tDouble, byNonZero(flooredMod))),
		},
		{
			Names:     "fdiv",
			Args:      "a, b",
			Doc:       "The quotient, rounded down; NULL if b is 0.",
			Example:   "fdiv(-7, 2)",
			Result:    "-4.0",
			overloads: one(twoDoubles.gives(tDouble, byNonZero(flooredQuotient))),
		},
		{
			Names:     "even",
			Args:      "x",
			Doc:       "x rounded away from 0 to an even number.",
			Example:   "even(2.1)",
			Result:    "4.0",
			overloads: ofDouble(nextEven),
		},
		{
			Names:     "nextafter",
			Args:      "x, y",
			Doc:       "The DOUBLE next to x in the direction of y.",
			Example:   "nextafter(1, 2)",
			Result:    "1.0000000000000002",
			overloads: one(twoDoubles.gives(tDouble, floats(nextAfter))),
		},
		{
			Names:     "signbit",
			Args:      "x",
			Doc:       "Whether x has a minus sign, as -0.0 does.",
			Example:   "signbit(-1)",
			Result:    "true",
			overloads: one(aDouble.gives(tBool, bools(hasSignBit))),
		},
		{
			Names:     "isnan",
			Args:      "x",
			Doc:       "Whether x is NaN.",
			Example:   "isnan(sqrt(-1))",
			Result:    "true",
			overloads: one(aDouble.gives(tBool, words(isNotANumber))),
		},
		{
			Names:     "isinf",
			Args:      "x",
			Doc:       "Whether x is infinite.",
			Example:   "isinf(ln(0))",
			Result:    "true",
			overloads: one(aDouble.gives(tBool, bools(isInfinite))),
		},
		{
			Names:     "isfinite",
			Args:      "x",
			Doc:       "Whether x is neither infinite nor NaN.",
			Example:   "isfinite(1e308)",
			Result:    "true",
			overloads: one(aDouble.gives(tBool, bools(isFinite))),
		},
		{
			Names:     "random rand",
			Doc:       "A random number from 0 up to 1, anew for each row.",
			Example:   "random() < 1",
			Result:    "true",
			volatile:  true,
			overloads: one(takes().gives(tDouble, floats(randomFraction))),
		},
	}
}

func absExact(x types.Int128, _ row) types.Int128 { return x.Abs() }

func signExact(r row) int64 { return int64(r.args[0].Int128(r.i).Cmp(types.Int128{})) }

func signDouble(r row) int64 {
	return int64(cmp.Compare(r.float(0), 0)) * (1 - isNaN(r.float(0)))
}

func logToBase(r row) float64 { return log10(r.float(1)) / log10(r.float(0)) }

func pi(row) float64 { return math.Pi }

func degrees(x float64) float64 { return x * (180 / math.Pi) }

func radians(x float64) float64 { return x * (math.Pi / 180) }

func cotangent(x float64) float64 { return 1 / math.Tan(x) }

func atan2(r row) float64 { return math.Atan2(r.float(0), r.float(1)) }

func logGamma(x float64) float64 {
	y, _ := math.Lgamma(x)
	return y
}

func gcdExact(_ types.Int128, r row) types.Int128 { return gcd(r.int(0), r.int(1)) }

func flooredMod(x, y float64) float64 { return x - y*math.Floor(x/y) }

func flooredQuotient(x, y float64) float64 { return math.Floor(x / y) }

func nextEven(x float64) float64 {
	whole := math.Ceil(math.Abs(x))
	if math.Mod(whole, 2) == 1 {
		whole++
	}
	return math.Copysign(whole, x)
}

func nextAfter(r row) float64 { return math.Nextafter(r.float(0), r.float(1)) }

func hasSignBit(r row) bool { return math.Signbit(r.float(0)) }

func isNotANumber(r row) int64 { return isNaN(r.float(0)) }

func isInfinite(r row) bool { return math.IsInf(r.float(0), 0) }

func isFinite(r row) bool { return math.Abs(r.float(0)) <= math.MaxFloat64 }

func randomFraction(row) float64 { return rand.Float64() }

func ofDouble(f func(float64) float64) []overload {
	return one(takes(tDouble).gives(tDouble, infallible(func(out *vector.Vector, args []*vector.Vector) {
		result := out.Floats()
		for i, x := range args[0].Floats() {
			result[i] = f(x)
		}
	})))
}

// log10 is exact for powers of ten, where math.Log10 is not: floor(log10(1000)) must be 3.
func log10(x float64) float64 {
	y := math.Log10(x)
	if whole := math.Round(y); math.Abs(whole) < 400 && math.Pow10(int(whole)) == x {
		return whole
	}
	return y
}

func factorial(out *vector.Vector, r row) error {
	const largest = 33
	n := r.int(0)
	if n < 0 {
		return fault.New(fault.Data, "%d has no factorial", n)
	}
	if n > largest {
		return errOverflow(out.Type, fmt.Sprintf("factorial(%d)", n))
	}
	product := types.Int128From(1)
	for ; n > 1; n-- {
		product, _ = product.Mul(types.Int128From(n))
	}
	out.SetInt128(r.i, product)
	return nil
}

func gcd(a, b int64) types.Int128 {
	for b != 0 {
		a, b = b, a%b
	}
	return types.Int128From(a).Abs()
}

func lcm(a types.Int128, r row) types.Int128 {
	if r.int(0) == 0 {
		return a
	}
	multiple, _ := types.Mul64(r.int(0), r.int(1)).Abs().QuoRem(gcd(r.int(0), r.int(1)))
	return multiple
}
