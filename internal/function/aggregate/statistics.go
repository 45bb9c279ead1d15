package aggregate

import (
	"math"

	"mrsql/internal/vector"
)

// Summaries hold means and sums of powers of the distances from them, not sums of powers of the
// values, which would cancel. They merge by the formulas of Chan, Golub and LeVeque, and of Pébay.

// The parts of the summaries of one argument.
const (
	rows = iota
	mean
	squares
	cubes
	fourths
)

// The parts of a summary of pairs. It starts as the spread of y.
const (
	meanY = iota + mean
	squaresY
	meanX
	squaresX
	productsXY
)

// nothingIfFinite is 0, or NaN for a value that has no distance from itself.
func nothingIfFinite(x float64) float64 { return x * 0 * x }

func ofValue(s *summary, x, _ float64) { *s = summary{rows: 1, mean: x, squares: nothingIfFinite(x)} }

var spread = summarizer{width: squares + 1, merge: mergeSpread, update: updateSpread}

// updateSpread is Welford's method. Its division does not wait for the mean of the row before.
func updateSpread(states []float64, groups []int32, args []*vector.Vector) {
	const width = squares + 1
	v := args[0]
	for i, x := range v.Floats()[:len(groups)] {
		if !v.IsNull(i) {
			s := (*[width]float64)(states[int(groups[i])*width:])
			s[rows]++
			distance := x - s[mean]
			s[mean] += distance * (1 / s[rows])
			s[squares] += distance * (x - s[mean])
		}
	}
}

func mergeSpread(a, b []float64) {
	n := a[rows] + b[rows]
	distance, share := b[mean]-a[mean], b[rows]/n
	a[squares] += b[squares] + distance*distance*a[rows]*share
	a[mean] += distance * share
	a[rows] = n
}

var shape = summarizer{width: fourths + 1, of: ofValue, merge: func(a, b []float64) {
	n := a[rows] + b[rows]
	p, q, d := a[rows]/n, b[rows]/n, b[mean]-a[mean]
	a[fourths] += b[fourths] + d*d*d*d*n*p*q*(p*p-p*q+q*q) +
		6*d*d*(p*p*b[squares]+q*q*a[squares]) + 4*d*(p*b[cubes]-q*a[cubes])
	a[cubes] += b[cubes] + d*d*d*n*p*q*(p-q) + 3*d*(p*b[squares]-q*a[squares])
	mergeSpread(a, b)
}}

var pairs = summarizer{
	width:  productsXY + 1,
	update: updatePairs,
	merge: func(a, b []float64) {
		dy, dx, share := b[meanY]-a[meanY], b[meanX]-a[meanX], b[rows]/(a[rows]+b[rows])
		a[productsXY] += b[productsXY] + dx*dy*a[rows]*share
		a[squaresX] += b[squaresX] + dx*dx*a[rows]*share
		a[meanX] += dx * share
		mergeSpread(a, b)
	},
}

// updatePairs is updateSpread for two arguments.
func updatePairs(states []float64, groups []int32, args []*vector.Vector) {
	const width = productsXY + 1
	ys, xs := args[0].Floats()[:len(groups)], args[1].Floats()[:len(groups)]
	hasNulls := args[0].Nulls != nil || args[1].Nulls != nil
	for i, g := range groups {
		if hasNulls && anyNull(args, i) {
			continue
		}
		s := (*[width]float64)(states[int(g)*width:])
		s[rows]++
		share := 1 / s[rows]
		dy, dx := ys[i]-s[meanY], xs[i]-s[meanX]
		s[meanY] += dy * share
		s[meanX] += dx * share
		restY, restX := ys[i]-s[meanY], xs[i]-s[meanX]
		s[squaresY] += dy * restY
		s[squaresX] += dx * restX
		s[productsXY] += dx * restY
	}
}

var productOf = summarizer{
	width: 2,
	of:    func(s *summary, x, _ float64) { s[rows], s[1] = 1, x },
	merge: func(a, b []float64) { a[rows], a[1] = a[rows]+b[rows], a[1]*b[1] },
}

var logarithms = summarizer{
	width: 2,
	of:    func(s *summary, x, _ float64) { s[rows], s[1] = 1, math.Log(x) },
	merge: func(a, b []float64) { a[rows], a[1] = a[rows]+b[rows], a[1]+b[1] },
}

func part(i int) statistic { return func(s *summary) (float64, bool) { return s[i], true } }

func rootOf(square statistic) statistic {
	return func(s *summary) (float64, bool) {
		x, ok := square(s)
		return math.Sqrt(x), ok
	}
}

func product(s *summary) (float64, bool) { return s[1], true }

func geometricMean(s *summary) (float64, bool) { return math.Exp(s[1] / s[rows]), true }

func sampleVariance(s *summary) (float64, bool) { return s[squares] / (s[rows] - 1), s[rows] > 1 }

func populationVariance(s *summary) (float64, bool) { return s[squares] / s[rows], true }

func standardError(s *summary) (float64, bool) { return math.Sqrt(s[squares]) / s[rows], true }

func skewness(s *summary) (float64, bool) {
	n := s[rows]
	return n * math.Sqrt(n-1) / (n - 2) * s[cubes] / math.Pow(s[squares], 1.5), n > 2 && s[squares] != 0
}

func populationKurtosis(s *summary) (float64, bool) {
	return s[rows]*s[fourths]/(s[squares]*s[squares]) - 3, s[squares] != 0
}

func sampleKurtosis(s *summary) (float64, bool) {
	n := s[rows]
	excess, ok := populationKurtosis(s)
	return (n - 1) * ((n+1)*excess + 6) / ((n - 2) * (n - 3)), ok && n > 3
}

func sampleCovariance(s *summary) (float64, bool) { return s[productsXY] / (s[rows] - 1), s[rows] > 1 }

func populationCovariance(s *summary) (float64, bool) { return s[productsXY] / s[rows], true }

func correlation(s *summary) (float64, bool) {
	return max(-1, min(1, s[productsXY]/(math.Sqrt(s[squaresX])*math.Sqrt(s[squaresY])))), true
}

func slope(s *summary) (float64, bool) { return s[productsXY] / s[squaresX], true }

func intercept(s *summary) (float64, bool) {
	return s[meanY] - s[productsXY]/s[squaresX]*s[meanX], s[squaresX] != 0
}

func determination(s *summary) (float64, bool) {
	if s[squaresY] == 0 {
		return 1, s[squaresX] != 0
	}
	r, _ := correlation(s)
	return r * r, s[squaresX] != 0
}
