package aggregate

import (
	"math"

	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// Quantiles computes a quantile function from values that its caller keeps in order.
type Quantiles struct {
	fractions  []types.Value
	continuous bool
	list       bool
	// around holds the two values between which a quantile lies; the first becomes the quantile.
	around *vector.Vector
	bytes  []byte
}

// Quantiles returns nil unless f is median, quantile_cont or quantile_disc.
func (f Function) Quantiles() *Quantiles {
	continuous := f.Name == "median" || f.Name == "quantile_cont"
	if !continuous && f.Name != "quantile_disc" {
		return nil
	}
	return &Quantiles{fractions: f.Params, continuous: continuous, list: f.Result != f.Args[0], around: vector.New(f.Args[0])}
}

// Descend makes a quantile function count from the other end.
func (f *Function) Descend() {
	for i, fraction := range f.Params {
		f.Params[i] = types.DoubleValue(-fraction.Float())
	}
}

// Set sets row i of result from n > 0 values. nth returns the one of a rank, from 0, as
// Vector.AppendElement spells it.
func (q *Quantiles) Set(result *vector.Vector, i, n int, nth func(rank int) ([]byte, error)) error {
	q.bytes = q.bytes[:0]
	for _, fraction := range q.fractions {
		q.around.Reset(2)
		rank, beyond := q.position(fraction.Float(), n)
		for k := range 1 + int(types.BoolWord(beyond > 0)) {
			value, err := nth(rank + k)
			if err != nil {
				return err
			}
			q.around.ReadElement(k, value)
		}
		if beyond > 0 {
			interpolate(q.around, beyond)
		}
		if !q.list {
			result.CopyRow(i, q.around, 0)
			return nil
		}
		q.bytes = q.around.AppendElement(q.bytes, 0)
	}
	result.SetBytes(i, q.bytes)
	return nil
}

// position returns the rank at or before a quantile, and how far the quantile is towards the next.
func (q *Quantiles) position(fraction float64, n int) (rank int, beyond float64) {
	switch {
	case !math.Signbit(fraction):
	case q.continuous:
		fraction++
	default:
		fromEnd, _ := q.position(-fraction, n)
		return n - 1 - fromEnd, 0
	}
	if q.continuous {
		whole, beyond := math.Modf(fraction * float64(n-1))
		return int(whole), beyond
	}
	// 0.07 * 100 is a little over 7 in binary, and must not be rounded up to 8.
	const justUnder = 1 - 0x1p-51
	return max(int(math.Ceil(fraction*float64(n)*justUnder)), 1) - 1, 0
}

// interpolate moves row 0 of v the given share of the way to row 1.
func interpolate(v *vector.Vector, share float64) {
	switch v.Type.Kind {
	case types.Double:
		v.Floats()[0] = between(v.Floats()[0], v.Floats()[1], share)
	case types.Interval:
		v.SetInterval(0, periodOfLength(partWay(v.Interval(0).Length(), v.Interval(1).Length(), share)))
	case types.Time, types.Timestamp:
		moment := partWay(types.Int128From(v.Words[0]), types.Int128From(v.Words[1]), share)
		v.Words[0] = int64(moment.Lo)
	case types.Null, types.Bool, types.Int, types.Decimal, types.Date, types.Text,
		types.List, types.Struct, types.Map, types.JSON, types.Blob:
		// ofContinuous casts or refuses these.
	}
}

// partWay returns the whole number at a share of the way from low to high, whose distance may pass 64 bits.
func partWay(low, high types.Int128, share float64) types.Int128 {
	const word = 1 << 64
	step := math.Round(high.Sub(low).Float(0) * share)
	return low.Add(types.Int128{Hi: int64(step / word), Lo: uint64(math.Mod(step, word))})
}

// periodOfLength counts in days and microseconds, and in months only what days cannot hold.
func periodOfLength(length types.Int128) types.Period {
	whole, micros := length.QuoRem(types.Int128From(types.MicrosPerDay))
	days, months := int64(whole.Lo), int64(0)
	if int64(int32(days)) != days {
		months = min(max(days/types.DaysPerMonth, math.MinInt32), math.MaxInt32)
		days -= months * types.DaysPerMonth
	}
	return types.Period{Months: int32(months), Days: int32(days), Micros: int64(micros.Lo)}
}

func between(low, high, share float64) float64 {
	if low == high {
		return low
	}
	return low*(1-share) + high*share
}
