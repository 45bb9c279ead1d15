package aggregate

import (
	"slices"

	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// summaryWidth is the most numbers in a summary.
const summaryWidth = 6

// summary describes some rows by a few numbers, the first of which counts the rows.
type summary [summaryWidth]float64

// statistic computes a function's result from a summary of at least one row; ok is false for NULL.
type statistic func(s *summary) (result float64, ok bool)

// summarizer is a kind of summary.
type summarizer struct {
	width int
	// of summarizes one row, of one argument or two.
	of func(s *summary, first, second float64)
	// merge adds b's rows to a. Neither is empty.
	merge func(a, b []float64)
	// update, if not nil, adds a batch, in place of of and merge.
	update func(states []float64, groups []int32, args []*vector.Vector)
}

func (kind summarizer) giving(result statistic) func(Function) accumulator {
	return func(Function) accumulator { return &summaries{summarizer: kind, result: result} }
}

// summaries holds width numbers for each group.
type summaries struct {
	summarizer
	slots[float64]
	result statistic
	row    summary
}

func (s *summaries) stateTypes() []types.Type {
	return slices.Repeat([]types.Type{doubleType}, s.width)
}

func (s *summaries) Grow(n int) { s.slots.Grow(n * s.width) }

func (s *summaries) group(g int) []float64 { return s.states[g*s.width:][:s.width] }

func (s *summaries) add(to, from []float64) {
	switch {
	case to[0] == 0:
		copy(to, from)
	case from[0] != 0:
		s.merge(to, from)
	}
}

func (s *summaries) Update(groups []int32, args []*vector.Vector) error {
	if s.update != nil {
		s.update(s.states, groups, args)
		return nil
	}
	first, second := args[0].Floats(), args[len(args)-1].Floats()
	for i, g := range groups {
		if !anyNull(args, i) {
			s.of(&s.row, first[i], second[i])
			s.add(s.group(int(g)), s.row[:])
		}
	}
	return nil
}

func (s *summaries) Merge(groups []int32, states []*vector.Vector) error {
	for i, g := range groups {
		for j, v := range states {
			s.row[j] = v.Floats()[i]
		}
		s.add(s.group(int(g)), s.row[:])
	}
	return nil
}

func (s *summaries) Combine(to, left, right []int32) error {
	both := s.row[:s.width]
	for k, g := range to {
		copy(both, s.group(int(left[k])))
		s.add(both, s.group(int(right[k])))
		copy(s.group(int(g)), both)
	}
	return nil
}

func (s *summaries) States(states []*vector.Vector, from, to int) {
	for j, v := range states {
		v.Reset(to - from)
		for i := range v.Words {
			v.Floats()[i] = s.group(from + i)[j]
		}
	}
}

func (s *summaries) Results(result *vector.Vector, from, to int) error {
	result.Reset(to - from)
	for i := range result.Words {
		copy(s.row[:], s.group(from+i))
		if x, ok := s.result(&s.row); ok && s.row[0] > 0 {
			result.Floats()[i] = x
		} else {
			result.SetNull(i)
		}
	}
	return nil
}
