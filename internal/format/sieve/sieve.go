// Package sieve lets the reader of a columnar source decode only what a query keeps. It is not part of
// mrsql's Go API, and may change.
//
// A sieve is a stage's leading filters and join filters, as tests that each look at a few columns. For a
// batch of rows it has the source decode the columns of the first test, those of the next only for the rows
// that passed, and the remaining ones only for the rows that passed all.
package sieve

import (
	"slices"

	"mrsql/internal/format"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// Reader is a reader that can apply a sieve.
type Reader interface {
	format.Reader
	// Sift comes before the first Claim. From then on Next returns the batches of s.Read, which may be empty.
	Sift(s *Sieve)
}

// Source is the rows of one batch, before they are decoded.
type Source interface {
	// Decode returns the given rows of one of the scan's columns. They are ascending and at least one, so as many
	// as the batch has are all of it. A column is asked for at most once in a batch, and the vector holds until the next.
	Decode(column int, rows []int32) (*vector.Vector, error)
}

// Test is a condition on some columns of a scan.
type Test struct {
	Columns []int
	// Select returns, in order, the rows that pass of a batch that has just those columns.
	Select func(*vector.Batch) ([]int32, error)
	// Risky is set if Select can fail. Such tests keep their order, after all others.
	Risky bool
	// Pure is set if Select answers by the values alone and counts nothing, so that it may be asked about values that are no rows.
	Pure bool
	// Cost is about the nanoseconds that Select takes for a row.
	Cost float64
	// Admits, if not nil, reports whether a row may pass whose first column has a word from least to greatest.
	Admits func(least, greatest int64) bool
}

// Sieve reads batches through tests. It serves one goroutine.
type Sieve struct {
	steps   []*step
	output  []int
	columns []column
	// rows are those of the source's batch that have passed so far, and decoded the columns that hold them.
	rows, rowBuffer []int32
	decoded         []*column
	batch           vector.Batch
	batches         int
	examined        int64
}

// column is one of the scan's.
type column struct {
	// values is nil until the column is decoded in this batch.
	values *vector.Vector
	// lastUse is the last step that looks at it, or one past them if it is in the output.
	lastUse int
	// kept are what values is gathered into, by turns.
	kept [2]vector.Vector
}

// New returns a sieve for a scan of columns of the given types, whose batches have the columns numbered in output.
func New(columnTypes []types.Type, tests []Test, output []int) *Sieve {
	s := &Sieve{output: output, columns: make([]column, len(columnTypes))}
	s.batch.Columns = make([]*vector.Vector, len(output))
	for _, test := range tests {
		s.steps = append(s.steps, newStep(test, columnTypes))
	}
	s.reorder()
	return s
}

// Open returns a sieve that passes every row and column, for a reader that is given none.
func Open(columnTypes []types.Type) *Sieve {
	output := make([]int, len(columnTypes))
	for i := range output {
		output[i] = i
	}
	return New(columnTypes, nil, output)
}

// Output returns the numbers of the columns that its batches have.
func (s *Sieve) Output() []int { return s.output }

// Examined counts the rows that Read has been given.
func (s *Sieve) Examined() int64 { return s.examined }

// CanFail reports whether some test is risky.
func (s *Sieve) CanFail() bool {
	return slices.ContainsFunc(s.steps, func(t *step) bool { return t.Risky })
}

// Excludes reports whether no row can pass whose value in a column has a word from least to greatest, or is
// NULL if nulls is set. The column's type is ordered by its words.
func (s *Sieve) Excludes(column int, least, greatest int64, nulls bool) bool {
	return slices.ContainsFunc(s.steps, func(t *step) bool {
		if t.Admits == nil || t.Columns[0] != column {
			return false
		}
		admitsNull := nulls && t.Admits(0, 0)
		return !admitsNull && !t.Admits(least, greatest)
	})
}

// Read returns those that pass of the n rows of a source, 0 < n <= BatchRows. The batch holds until the next
// Read. If it is empty, its columns are not to be looked at.
func (s *Sieve) Read(source Source, n int) (*vector.Batch, error) {
	return s.ReadAmong(source, vector.All(n))
}

// ReadAmong is Read for only some of a source's rows, which are ascending and at least one. No test sees the others.
func (s *Sieve) ReadAmong(source Source, rows []int32) (*vector.Batch, error) {
	s.begin(rows)
	for i, t := range s.steps {
		if err := s.fill(&t.batch, t.Columns, source); err != nil {
			return nil, err
		}
		passed, err := t.apply()
		if err != nil {
			return nil, err
		}
		if len(passed) == 0 {
			s.batch.Len = 0
			return &s.batch, nil
		}
		if len(passed) < len(s.rows) {
			s.keep(passed, i)
		}
	}
	return &s.batch, s.fill(&s.batch, s.output, source)
}

func (s *Sieve) begin(rows []int32) {
	s.examined += int64(len(rows))
	s.batches++
	if s.batches == firstReorder || s.batches%reorderEvery == 0 {
		s.reorder()
	}

	s.rows = rows
	for _, c := range s.decoded {
		c.values = nil
	}
	s.decoded = s.decoded[:0]
}

// fill makes b some columns of the rows that have passed so far.
func (s *Sieve) fill(b *vector.Batch, columns []int, source Source) error {
	b.Len = len(s.rows)
	for i, number := range columns {
		c := &s.columns[number]
		if c.values == nil {
			values, err := source.Decode(number, s.rows)
			if err != nil {
				return err
			}
			c.values = values
			s.decoded = append(s.decoded, c)
		}
		b.Columns[i] = c.values
	}
	return nil
}

// keep drops the rows that failed a step, also from the columns that are needed after it.
func (s *Sieve) keep(passed []int32, step int) {
	for _, c := range s.decoded {
		if c.lastUse > step {
			c.gather(passed)
		}
	}

	noneSkipped := int(s.rows[len(s.rows)-1]) == len(s.rows)-1
	if step == 0 && noneSkipped {
		s.rows = passed
		return
	}
	s.rowBuffer = vector.Resize(s.rowBuffer, len(passed))
	kept, rows := s.rowBuffer, s.rows
	for i, at := range passed {
		kept[i] = rows[at]
	}
	s.rows = kept
}

func (c *column) gather(rows []int32) {
	kept := &c.kept[0]
	if kept == c.values {
		kept = &c.kept[1]
	}
	kept.Type = c.values.Type
	kept.Gather(c.values, rows)
	c.values = kept
}
