package function

import (
	"math"
	"math/bits"

	"mrsql/internal/fault"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

func arithmeticOperators() []Function {
	return []Function{
		{
			Names: "+", Args: "a + b", Doc: "The sum. A number added to a date is days.",
			Example: "date '2024-01-31' + interval 1 month", Result: "2024-02-29 00:00:00",
			overloads: append([]overload{
				takes(tInt, tInt).gives(tInt, partial(addExact)),
				takes(tDecimal, tDecimal).typed(sumType).gives(tDecimal, partial(addExact)),
				takes(tDouble, tDouble).gives(tDouble, total(addDoubles)),
			}, timeSums()...),
		},
		{
			Names: "-", Args: "a - b, -a", Doc: "The difference, or the negative. Two dates differ by days, two timestamps by an interval.",
			Example: "date '2024-03-01' - date '2024-02-01'", Result: "29",
			overloads: append([]overload{
				takes(tInt, tInt).gives(tInt, partial(subtractExact)),
				takes(tDecimal, tDecimal).typed(sumType).gives(tDecimal, partial(subtractExact)),
				takes(tDouble, tDouble).gives(tDouble, total(subtractDoubles)),
				takes(tInt).gives(tInt, exactRows(negate)),
				takes(tDecimal).typed(likeFirst).gives(tDecimal, exactRows(negate)),
				takes(tDouble).gives(tDouble, floats(func(r row) float64 { return -r.float(0) })),
			}, timeDifferences()...),
		},
		{
			Names: "*", Args: "a * b", Doc: "The product. Scales of decimals add up.",
			Example: "1.5 * 2.25", Result: "3.375",
			overloads: []overload{
				takes(tInt, tInt).gives(tInt, partial(multiplyExact)),
				takes(tDecimal, tDecimal).typed(productType).gives(tDecimal, partial(multiplyExact)),
				takes(tDouble, tDouble).gives(tDouble, total(multiplyDoubles)),
				takes(tInterval, tDouble).gives(tInterval, intervals(func(r row) (types.Period, error) { return scaleInterval(r.interval(0), r.float(1), 1) })),
				takes(tDouble, tInterval).gives(tInterval, intervals(func(r row) (types.Period, error) { return scaleInterval(r.interval(1), r.float(0), 1) })),
			},
		},
		{
			Names: "/", Args: "a / b", Doc: "True division; NULL if b is 0.",
			Example: "7 / 2", Result: "3.5",
			overloads: []overload{
				takes(tDouble, tDouble).gives(tDouble, total(divideDoubles)),
				takes(tInterval, tDouble).gives(tInterval, intervals(func(r row) (types.Period, error) { return scaleInterval(r.interval(0), 1, r.float(1)) })),
			},
		},
		{
			Names: "// divide", Args: "a // b", Doc: "Division of integers, towards zero; true division of other numbers. NULL if b is 0.",
			Example: "-7 // 2", Result: "-3",
			overloads: []overload{
				takes(tInt, tInt).gives(tInt, partial(divideExact)),
				takes(tDecimal, tDecimal).typed(quotientType).gives(tDecimal, partial(divideExact)),
				takes(tDouble, tDouble).typed(textQuotientType).gives(tDouble, total(divideDoubles)),
			},
		},
		{
			Names: "% mod", Args: "a % b", Doc: "The remainder, with the sign of a; NULL if b is 0.",
			Example: "-7 % 3", Result: "-1",
			overloads: []overload{
				takes(tInt, tInt).gives(tInt, total(remainderExact)),
				takes(tDecimal, tDecimal).typed(remainderType).gives(tDecimal, total(remainderExact)),
				takes(tDouble, tDouble).gives(tDouble, byNonZero(math.Mod)),
			},
		},
		{
			Names: "^ pow power **", Args: "a ^ b", Doc: "a to the power of b.", Example: "2 ^ 3", Result: "8.0",
			overloads: one(takes(tDouble, tDouble).gives(tDouble, floats(func(r row) float64 { return math.Pow(r.float(0), r.float(1)) }))),
		},
	}
}

// alignScales casts two decimals to the larger scale, and returns the most digits before the point and that scale.
func alignScales(s *Signature, args []Arg) (whole, scale int) {
	aWhole, aScale := digits(args[0])
	bWhole, bScale := digits(args[1])
	scale = max(aScale, bScale)
	s.Params[0], s.Params[1] = decimalType(aWhole, scale), decimalType(bWhole, scale)
	return max(aWhole, bWhole), scale
}

func sumType(s *Signature, args []Arg) error {
	whole, scale := alignScales(s, args)
	s.Result = decimalType(whole+1, scale)
	return nil
}

func remainderType(s *Signature, args []Arg) error {
	s.Result = decimalType(alignScales(s, args))
	return nil
}

func productType(s *Signature, args []Arg) error {
	aWhole, aScale := digits(args[0])
	bWhole, bScale := digits(args[1])
	if aScale+bScale > types.MaxDigits {
		return fault.New(fault.Query, "overflow: this product needs %d decimal places, and a DECIMAL has at most %d; cast a factor to DOUBLE",
			aScale+bScale, types.MaxDigits)
	}
	s.Result = decimalType(aWhole+bWhole, aScale+bScale)
	return nil
}

// quotientType treats decimals without a scale, such as sums of integers, as integers.
func quotientType(s *Signature, _ []Arg) error {
	if s.Params[0].Scale > 0 || s.Params[1].Scale > 0 {
		s.Params[0], s.Params[1] = tDouble.Type(), tDouble.Type()
	}
	s.Result = s.Params[0]
	return nil
}

// textQuotientType reads text as an integer beside another, since '7' // 2 must not be 3.5.
func textQuotientType(s *Signature, args []Arg) error {
	for _, arg := range args {
		if _, isLiteral := arg.literal(); isLiteral || arg.Type.Kind == tDouble || arg.Type.Scale > 0 {
			return nil
		}
	}
	s.Params[0], s.Params[1], s.Result = types.HugeInt, types.HugeInt, types.HugeInt
	return nil
}

// operands returns the words of a binary call, cut to one length so that loops need no bounds checks.
func operands(out *vector.Vector, args []*vector.Vector) (result, a, b []int64) {
	n := len(out.Words)
	return out.Words, args[0].Words[:n], args[1].Words[:n]
}

func floatOperands(out *vector.Vector, args []*vector.Vector) (result, a, b []float64) {
	result = out.Floats()
	return result, args[0].Floats()[:len(result)], args[1].Floats()[:len(result)]
}

func bothNarrow(args []*vector.Vector) bool { return args[0].High == nil && args[1].High == nil }

// The exact kernels serve integers and decimals. Each works in one word and gathers the signs of an overflow
// without branching; only a batch that shows some is done again in 128 bits.

func addExact(out *vector.Vector, args []*vector.Vector) error {
	result, a, b := operands(out, args)
	var overflow int64
	for i := range result {
		x, y := a[i], b[i]
		result[i] = x + y
		overflow |= (x ^ (x + y)) & (y ^ (x + y))
	}
	if overflow >= 0 && bothNarrow(args) {
		return nil
	}
	return redoWide(out, args, "+", func(x, y types.Int128) (types.Int128, bool) { return x.Add(y), true })
}

func subtractExact(out *vector.Vector, args []*vector.Vector) error {
	result, a, b := operands(out, args)
	var overflow int64
	for i := range result {
		x, y := a[i], b[i]
		result[i] = x - y
		overflow |= (x ^ y) & (x ^ (x - y))
	}
	if overflow >= 0 && bothNarrow(args) {
		return nil
	}
	return redoWide(out, args, "-", func(x, y types.Int128) (types.Int128, bool) { return x.Sub(y), true })
}

func multiplyExact(out *vector.Vector, args []*vector.Vector) error {
	result, a, b := operands(out, args)
	var aBits, bBits int64
	for i := range result {
		x, y := a[i], b[i]
		result[i] = x * y
		aBits |= x ^ x>>63
		bBits |= y ^ y>>63
	}
	if bits.Len64(uint64(aBits))+bits.Len64(uint64(bBits)) < 63 && bothNarrow(args) {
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

func addDoubles(out *vector.Vector, args []*vector.Vector) {
	result, a, b := floatOperands(out, args)
	for i := range result {
		result[i] = a[i] + b[i]
	}
}

func subtractDoubles(out *vector.Vector, args []*vector.Vector) {
	result, a, b := floatOperands(out, args)
	for i := range result {
		result[i] = a[i] - b[i]
	}
}

func multiplyDoubles(out *vector.Vector, args []*vector.Vector) {
	result, a, b := floatOperands(out, args)
	for i := range result {
		result[i] = a[i] * b[i]
	}
}

func divideDoubles(out *vector.Vector, args []*vector.Vector) {
	result, a, b := floatOperands(out, args)
	for i := range result {
		if result[i] = a[i] / b[i]; b[i] == 0 {
			out.SetNull(i)
		}
	}
}

// byNonZero makes a body of a function of two doubles that is NULL where the second is 0.
func byNonZero(f func(x, y float64) float64) body {
	return tryFloats(func(r row) (float64, error) {
		if r.float(1) == 0 {
			return 0, errNull
		}
		return f(r.float(0), r.float(1)), nil
	}).safe()
}
