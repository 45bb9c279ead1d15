package function

import (
	"math"

	"mrsql/internal/fault"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

func arithmeticOperators() []Function {
	return []Function{
		{
			Names:   "+ add",
			Args:    "a + b",
			Doc:     "The sum. A number added to a date is days.",
			Example: "date '2024-01-31' + interval 1 month",
			Result:  "2024-02-29 00:00:00",
			overloads: append([]overload{
				takes(tInt, tInt).gives(tInt, fallible(addExact)),
				takes(tDecimal, tDecimal).typed(sumType).gives(tDecimal, fallible(addExact)),
				takes(tDouble, tDouble).gives(tDouble, infallible(addDoubles)),
				takes(tList, tList).typed(sameLists).gives(tList, texts(concatenate)),
			}, timeSums()...),
		},
		{
			Names:   "- subtract",
			Args:    "a - b, -a",
			Doc:     "The difference, or the negative. Two dates differ by days, two timestamps by an interval.",
			Example: "date '2024-03-01' - date '2024-02-01'",
			Result:  "29",
			overloads: append([]overload{
				takes(tInt, tInt).gives(tInt, fallible(subtractExact)),
				takes(tDecimal, tDecimal).typed(sumType).gives(tDecimal, fallible(subtractExact)),
				takes(tDouble, tDouble).gives(tDouble, infallible(subtractDoubles)),
				takes(tInt).gives(tInt, exactRows(negate)),
				takes(tDecimal).typed(likeFirst).gives(tDecimal, exactRows(negate)),
				takes(tDouble).gives(tDouble, floats(negateDouble)),
			}, timeDifferences()...),
		},
		{
			Names:   "* multiply",
			Args:    "a * b",
			Doc:     "The product. Scales of decimals add up.",
			Example: "1.5 * 2.25",
			Result:  "3.375",
			overloads: []overload{
				takes(tInt, tInt).gives(tInt, fallible(multiplyExact)),
				takes(tDecimal, tDecimal).typed(productType).gives(tDecimal, fallible(multiplyExact)),
				takes(tDouble, tDouble).gives(tDouble, infallible(multiplyDoubles)),
				takes(tInterval, tDouble).gives(tInterval, intervals(intervalTimesNumber)),
				takes(tDouble, tInterval).gives(tInterval, intervals(numberTimesInterval)),
			},
		},
		{
			Names:   "/",
			Args:    "a / b",
			Doc:     "True division; NULL if b is 0.",
			Example: "7 / 2",
			Result:  "3.5",
			overloads: []overload{
				takes(tDouble, tDouble).gives(tDouble, infallible(divideDoubles)),
				takes(tInterval, tDouble).gives(tInterval, intervals(intervalOverNumber)),
			},
		},
		{
			Names:   "// divide",
			Args:    "a // b",
			Doc:     "Division of integers, towards zero; true division of other numbers. NULL if b is 0.",
			Example: "-7 // 2",
			Result:  "-3",
			overloads: []overload{
				takes(tInt, tInt).gives(tInt, fallible(divideExact)),
				takes(tDecimal, tDecimal).typed(quotientType).gives(tDecimal, fallible(divideExact)),
				takes(tDouble, tDouble).typed(textQuotientType).gives(tDouble, infallible(divideDoubles)),
			},
		},
		{
			Names:   "% mod",
			Args:    "a % b",
			Doc:     "The remainder, with the sign of a; NULL if b is 0.",
			Example: "-7 % 3",
			Result:  "-1",
			overloads: []overload{
				takes(tInt, tInt).gives(tInt, infallible(remainderExact)),
				takes(tDecimal, tDecimal).typed(remainderType).gives(tDecimal, infallible(remainderExact)),
				takes(tDouble, tDouble).gives(tDouble, byNonZero(math.Mod)),
			},
		},
		{
			Names:     "^ pow power **",
			Args:      "a ^ b",
			Doc:       "a to the power of b.",
			Example:   "2 ^ 3",
			Result:    "8.0",
			overloads: one(takes(tDouble, tDouble).gives(tDouble, floats(raiseToPower))),
		},
	}
}

func negateDouble(r row) float64 { return -r.float(0) }

func intervalTimesNumber(r row) (types.Period, error) {
	return scaleInterval(r.interval(0), r.float(1), 1)
}

func numberTimesInterval(r row) (types.Period, error) {
	return scaleInterval(r.interval(1), r.float(0), 1)
}

func intervalOverNumber(r row) (types.Period, error) {
	return scaleInterval(r.interval(0), 1, r.float(1))
}

func raiseToPower(r row) float64 { return math.Pow(r.float(0), r.float(1)) }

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
		return fault.New(fault.Query, "overflow: this product needs %d decimal places, and a DECIMAL has at most %d; "+
			"cast a factor to DOUBLE",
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
