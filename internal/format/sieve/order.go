package sieve

import (
	"cmp"
	"slices"

	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// The steps are put in order again after so many batches.
const (
	firstReorder = 2
	reorderEvery = 16
)

// About the nanoseconds that it takes to decode a row of a column.
const (
	wordCost = 1
	textCost = 3
)

// step is a test, and what it has done lately.
type step struct {
	Test
	batch vector.Batch
	// cost is that of a row, with decoding.
	cost           float64
	tried, dropped float64
}

func newStep(test Test, columnTypes []types.Type) *step {
	t := &step{Test: test, cost: test.Cost, tried: 2, dropped: 1}
	t.batch.Columns = make([]*vector.Vector, len(test.Columns))
	for _, column := range test.Columns {
		if columnTypes[column].HasSpans() {
			t.cost += textCost
		} else {
			t.cost += wordCost
		}
	}
	return t
}

func (t *step) apply() ([]int32, error) {
	passed, err := t.Select(&t.batch)
	t.tried += float64(t.batch.Len)
	t.dropped += float64(t.batch.Len - len(passed))
	return passed, err
}

// yield is the rows that a step drops in a nanosecond. That of a risky one is below all others'.
func (t *step) yield() float64 {
	if t.Risky {
		return -1
	}
	return t.dropped / t.tried / max(t.cost, wordCost)
}

// reorder puts the steps with the highest yield first, and lets the past count for less.
func (s *Sieve) reorder() {
	slices.SortStableFunc(s.steps, func(a, b *step) int { return cmp.Compare(b.yield(), a.yield()) })
	for i, t := range s.steps {
		if t.tried > vector.BatchRows {
			t.tried /= 2
			t.dropped /= 2
		}
		for _, column := range t.Columns {
			s.columns[column].lastUse = i
		}
	}
	for _, column := range s.output {
		s.columns[column].lastUse = len(s.steps)
	}
}
