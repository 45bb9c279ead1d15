package function

import (
	"math"

	"mrsql/internal/fault"
	"mrsql/internal/types"
)

// listDistanceFunctions take lists of numbers for points in space.
func listDistanceFunctions() []Function {
	return []Function{
		{
			Names:     "list_inner_product list_dot_product array_inner_product array_dot_product",
			Args:      "a, b",
			Doc:       "The sum of the products of the elements. Here and below, the lists have one length and no NULL.",
			Example:   "list_inner_product([1, 2], [3, 4])",
			Result:    "11.0",
			overloads: measuring(func(s pairSums) (float64, error) { return s.products, nil }),
		},
		{
			Names:     "list_negative_inner_product list_negative_dot_product array_negative_inner_product array_negative_dot_product",
			Args:      "a, b",
			Doc:       "The same, negated.",
			Example:   "list_negative_inner_product([1, 2], [3, 4])",
			Result:    "-11.0",
			overloads: measuring(func(s pairSums) (float64, error) { return -s.products, nil }),
		},
		{
			Names:     "list_distance array_distance",
			Args:      "a, b",
			Doc:       "The Euclidean distance; also `a <-> b`.",
			Example:   "list_distance([0, 0], [3, 4])",
			Result:    "5.0",
			overloads: measuring(func(s pairSums) (float64, error) { return math.Sqrt(s.squaredDifferences), nil }),
		},
		{
			Names:     "list_cosine_similarity array_cosine_similarity",
			Args:      "a, b",
			Doc:       "The cosine of the angle between them; -1 if one is all zeros.",
			Example:   "list_cosine_similarity([1, 0], [2, 0])",
			Result:    "1.0",
			overloads: measuring(pairSums.cosine),
		},
		{
			Names:     "list_cosine_distance array_cosine_distance",
			Args:      "a, b",
			Doc:       "1 less that cosine.",
			Example:   "list_cosine_distance([1, 0], [0, 1])",
			Result:    "1.0",
			overloads: measuring(pairSums.cosineDistance),
		},
	}
}

// pairSums are sums over the pairs of elements of two lists.
type pairSums struct {
	pairs                                            int
	products, squaresA, squaresB, squaredDifferences float64
}

func (s pairSums) cosine() (float64, error) {
	if s.pairs == 0 {
		return 0, errNull
	}
	cosine := s.products / math.Sqrt(s.squaresA*s.squaresB)
	if math.IsNaN(cosine) {
		return -1, nil
	}
	return max(-1, min(cosine, 1)), nil
}

func (s pairSums) cosineDistance() (float64, error) {
	cosine, err := s.cosine()
	return 1 - cosine, err
}

func measuring(measure func(pairSums) (float64, error)) []overload {
	return one(takes(tList, tList).typed(ofPoints).gives(tDouble, tryFloats(func(r row) (float64, error) {
		sums, err := sumPairs(r.bytes(0), r.bytes(1))
		if err != nil {
			return 0, err
		}
		return measure(sums)
	})))
}

func ofPoints(s *Signature, _ []Arg) error {
	point := types.ListOf(tDouble.Type())
	s.Params[0], s.Params[1] = point, point
	return nil
}

func sumPairs(a, b []byte) (s pairSums, err error) {
	for len(a) > 0 && len(b) > 0 {
		var first, second types.Datum
		first, a = tDouble.Type().ReadElement(a)
		second, b = tDouble.Type().ReadElement(b)
		if first.Null || second.Null {
			return s, fault.New(fault.Data, "a list must not hold NULL for a distance or an inner product")
		}
		x, y := first.Float(), second.Float()
		s.pairs++
		s.products += x * y
		s.squaresA += x * x
		s.squaresB += y * y
		s.squaredDifferences += (x - y) * (x - y)
	}
	if len(a) > 0 || len(b) > 0 {
		return s, fault.New(fault.Data, "the lists must have the same length for a distance or an inner product")
	}
	return s, nil
}
