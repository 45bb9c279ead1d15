package aggregate

import (
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// doubleSum adds up doubles. The word of a NULL is 0, so NULLs matter only to the count.
type doubleSum struct {
	slots[doubleTotal]
	average bool
}

type doubleTotal struct {
	sum   float64
	count int64
}

func (t *doubleTotal) add(x float64, count int64) {
	t.sum += x
	t.count += count
}

func (s *doubleSum) stateTypes() []types.Type { return totalTypes(doubleType, s.average) }

func (s *doubleSum) Update(groups []int32, args []*vector.Vector) error {
	s.prefetch(groups)
	v, totals := args[0], s.states
	values := v.Floats()[:len(groups)]
	switch {
	case v.Nulls != nil:
		for i, null := range v.Nulls[:len(groups)] {
			totals[groups[i]].add(values[i], types.BoolWord(!null))
		}
	case len(totals) == 1:
		var sum float64
		for _, x := range values {
			sum += x
		}
		totals[0].add(sum, int64(len(values)))
	case worthLanes(len(totals), len(groups)):
		var partial [laneSlots]doubleTotal
		for i, g := range groups {
			partial[lane(g, uint8(i)%lanes)].add(values[i], 1)
		}
		for slot, total := range partial[:lanes*len(totals)] {
			totals[slot/lanes].add(total.sum, total.count)
		}
	default:
		for i, g := range groups {
			totals[g].add(values[i], 1)
		}
	}
	return nil
}

func (s *doubleSum) Merge(groups []int32, states []*vector.Vector) error {
	if !s.average {
		return s.Update(groups, states)
	}
	for i, sum := range states[0].Floats()[:len(groups)] {
		s.states[groups[i]].add(sum, states[1].Words[i])
	}
	return nil
}

func (s *doubleSum) Combine(to, left, right []int32) error {
	for k, g := range to {
		total, other := s.states[left[k]], s.states[right[k]]
		total.add(other.sum, other.count)
		s.states[g] = total
	}
	return nil
}

func (s *doubleSum) States(states []*vector.Vector, from, to int) {
	s.write(states[0], from, to, false)
	if s.average {
		states[1].Reset(to - from)
		for i, total := range s.states[from:to] {
			states[1].Words[i] = total.count
		}
	}
}

func (s *doubleSum) Results(result *vector.Vector, from, to int) error {
	s.write(result, from, to, s.average)
	return nil
}

func (s *doubleSum) write(v *vector.Vector, from, to int, divide bool) {
	v.Reset(to - from)
	values := v.Floats()
	for i, total := range s.states[from:to] {
		switch {
		case total.count == 0:
			v.SetNull(i)
		case divide:
			values[i] = total.sum / float64(total.count)
		default:
			values[i] = total.sum
		}
	}
}
