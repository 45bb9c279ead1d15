package aggregate

import (
	"mrsql/internal/fault"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// intervalSum adds up the months, the days and the microseconds of intervals, each apart.
type intervalSum struct {
	slots[intervalTotal]
	average bool
}

type intervalTotal struct {
	months, days, count int64
	micros              types.Int128
}

func (t intervalTotal) plus(u intervalTotal) intervalTotal {
	return intervalTotal{t.months + u.months, t.days + u.days, t.count + u.count, t.micros.Add(u.micros)}
}

// period divides t by n; what is left of a unit goes to the next smaller one.
func (t intervalTotal) period(n int64) (p types.Period, fits bool) {
	months, days := t.months/n, t.days+t.months%n*types.DaysPerMonth
	micros, _ := t.micros.Add(types.Mul64(days%n, types.MicrosPerDay)).QuoRem(types.Int128From(n))
	p = types.Period{Months: int32(months), Days: int32(days / n), Micros: int64(micros.Lo)}
	return p, int64(p.Months) == months && int64(p.Days) == days/n && micros.IsInt64()
}

func (*intervalSum) stateTypes() []types.Type {
	return []types.Type{intType, intType, intType, types.HugeInt}
}

func (s *intervalSum) Update(groups []int32, args []*vector.Vector) error {
	for i, g := range groups {
		if p := args[0].Interval(i); !args[0].IsNull(i) {
			s.states[g] = s.states[g].plus(intervalTotal{int64(p.Months), int64(p.Days), 1, types.Int128From(p.Micros)})
		}
	}
	return nil
}

func (s *intervalSum) Merge(groups []int32, states []*vector.Vector) error {
	for i, g := range groups {
		s.states[g] = s.states[g].plus(intervalTotal{states[0].Words[i], states[1].Words[i], states[2].Words[i], states[3].Int128(i)})
	}
	return nil
}

func (s *intervalSum) Combine(to, left, right []int32) error {
	for k, g := range to {
		s.states[g] = s.states[left[k]].plus(s.states[right[k]])
	}
	return nil
}

func (s *intervalSum) States(states []*vector.Vector, from, to int) {
	for _, v := range states {
		v.Reset(to - from)
	}
	for i, t := range s.states[from:to] {
		states[0].Words[i], states[1].Words[i], states[2].Words[i] = t.months, t.days, t.count
		states[3].SetInt128(i, t.micros)
	}
}

func (s *intervalSum) Results(result *vector.Vector, from, to int) error {
	result.Reset(to - from)
	for i, total := range s.states[from:to] {
		if total.count == 0 {
			result.SetNull(i)
			continue
		}
		divisor := int64(1)
		if s.average {
			divisor = total.count
		}
		p, fits := total.period(divisor)
		if !fits {
			return fault.New(fault.Data, "overflow: a sum of intervals is too long")
		}
		result.SetInterval(i, p)
	}
	return nil
}
