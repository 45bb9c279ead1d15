package aggregate

import (
	"math/big"

	"mrsql/internal/fault"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

func newSum(f Function) accumulator { return newTotal(f, false) }

func newAverage(f Function) accumulator { return newTotal(f, true) }

func newTotal(f Function, average bool) accumulator {
	t := f.Args[0]
	switch t.Kind {
	case types.Double:
		return &doubleSum{average: average}
	case types.Interval:
		return &intervalSum{average: average}
	case types.Bool, types.Int, types.Decimal, types.Time, types.Timestamp:
	case types.Null, types.Date, types.Text, types.List, types.Struct, types.Map, types.JSON, types.Blob:
		// The signatures cast or refuse these.
	}
	return &exactSum{average: average, scale: int(t.Scale)}
}

// totalTypes are the states of a sum, which is NULL without values, or of an average, which adds a count.
func totalTypes(sum types.Type, average bool) []types.Type {
	if average {
		return []types.Type{sum, intType}
	}
	return []types.Type{sum}
}

// exactSum adds up words, and wide decimals, in 128 bits.
type exactSum struct {
	slots[exactTotal]
	scale   int
	average bool
}

// exactTotal is a sum of count values. Only an average needs more of count than whether it is 0.
type exactTotal struct {
	sum   types.Int128
	count int64
}

func (t *exactTotal) add(word, count int64) {
	t.sum = t.sum.Add(types.Int128From(word))
	t.count += count
}

// addWide reports whether the sum still fits in 128 bits.
func (t *exactTotal) addWide(x types.Int128, count int64) bool {
	before := t.sum
	t.sum = before.Add(x)
	t.count += count
	return (before.Hi^t.sum.Hi)&(x.Hi^t.sum.Hi) >= 0
}

func errSumOverflow() error {
	return fault.New(fault.Data, "overflow: a sum has more than %d digits; cast its argument to DOUBLE", types.MaxDigits)
}

func (s *exactSum) stateTypes() []types.Type {
	return totalTypes(types.DecimalOf(types.MaxDigits, s.scale), s.average)
}

func (s *exactSum) Update(groups []int32, args []*vector.Vector) error {
	s.prefetch(groups)
	v, totals := args[0], s.states
	words := v.Words[:len(groups)]
	switch {
	case v.High != nil:
		for i, g := range groups {
			if !totals[g].addWide(v.Int128(i), types.BoolWord(!v.IsNull(i))) {
				return errSumOverflow()
			}
		}
	case v.Nulls != nil:
		for i, null := range v.Nulls[:len(groups)] {
			totals[groups[i]].add(words[i], types.BoolWord(!null))
		}
	case len(totals) == 1:
		totals[0].addAll(words)
	default:
		s.addWords(groups, words)
	}
	return nil
}

func (s *exactSum) addWords(groups []int32, words []int64) {
	totals := s.states
	for i, word := range words[:len(groups)] {
		totals[groups[i]].add(word, 1)
	}
}

// addAll adds the halves of the words apart, so that the loop carries nothing.
func (t *exactTotal) addAll(words []int64) {
	var high, low int64
	for _, word := range words {
		high += word >> 32
		low += int64(uint32(word))
	}
	t.sum = t.sum.Add(types.Mul64(high, 1<<32))
	t.add(low, int64(len(words)))
}

func (s *exactSum) Merge(groups []int32, states []*vector.Vector) error {
	if !s.average {
		return s.Update(groups, states)
	}
	for i, g := range groups {
		if !s.states[g].addWide(states[0].Int128(i), states[1].Words[i]) {
			return errSumOverflow()
		}
	}
	return nil
}

func (s *exactSum) Combine(to, left, right []int32) error {
	totals := s.states
	for k, g := range to {
		total, other := totals[left[k]], &totals[right[k]]
		if !total.addWide(other.sum, other.count) {
			return errSumOverflow()
		}
		totals[g] = total
	}
	return nil
}

func (s *exactSum) States(states []*vector.Vector, from, to int) {
	s.sums(states[0], from, to)
	if s.average {
		states[1].Reset(to - from)
		for i, total := range s.states[from:to] {
			states[1].Words[i] = total.count
		}
	}
}

func (s *exactSum) sums(v *vector.Vector, from, to int) {
	v.Reset(to - from)
	totals, words := s.states[from:to], v.Words
	var wide int64
	for i, total := range totals {
		words[i] = int64(total.sum.Lo)
		wide |= total.sum.Hi ^ words[i]>>63
		if total.count == 0 {
			v.SetNull(i)
		}
	}
	if wide != 0 {
		for i := range v.Widen() {
			v.High[i] = totals[i].sum.Hi
		}
	}
}

func (s *exactSum) Results(result *vector.Vector, from, to int) error {
	if !s.average {
		s.sums(result, from, to)
		for i := range result.High {
			if !result.Int128(i).Fits(types.MaxDigits) {
				return errSumOverflow()
			}
		}
		return nil
	}
	result.Reset(to - from)
	for i, total := range s.states[from:to] {
		switch {
		case total.count == 0:
			result.SetNull(i)
		case result.Type == doubleType:
			result.Floats()[i] = total.mean(s.scale)
		default:
			result.Words[i] = total.roundedMean()
		}
	}
	return nil
}

// mean returns the double nearest to the exact mean, so that equal means compare equal.
func (t exactTotal) mean(scale int) float64 {
	const exactBits = 53
	if size := t.sum.Abs(); size.Hi == 0 && size.Lo>>exactBits == 0 && scale <= types.WordDigits {
		if divisor := types.Mul64(t.count, types.Pow10[scale]); divisor.Hi == 0 && divisor.Lo>>exactBits == 0 {
			return float64(int64(t.sum.Lo)) / float64(divisor.Lo)
		}
	}
	divisor := types.WidePow10[scale].Big()
	divisor.Mul(divisor, big.NewInt(t.count))
	var sum, by, mean big.Float
	f, _ := mean.SetPrec(exactBits).Quo(sum.SetInt(t.sum.Big()), by.SetInt(divisor)).Float64()
	return f
}

// roundedMean returns the mean of words, rounding a half up.
func (t exactTotal) roundedMean() int64 {
	mean, rest := t.sum.Add(types.Int128From(t.count / 2)).QuoRem(types.Int128From(t.count))
	return int64(mean.Lo) + rest.Hi
}
