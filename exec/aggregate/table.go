package aggregate

import (
	"mrsql/internal/function/aggregate"
	"mrsql/internal/memory"
	"mrsql/internal/types"
	"mrsql/internal/vector"
	"mrsql/plan/logical"
	"mrsql/plan/stage"
)

// PartialTypes returns the columns of the rows that an exchange with Combine holds: its keys, then
// the states of each call.
func PartialTypes(x *stage.Exchange, columns *logical.Columns) []types.Type {
	partial := columns.Types(x.Keys)
	for _, call := range x.Calls {
		partial = append(partial, call.Function.States()...)
	}
	return partial
}

// table is groups with the state of each call.
type table struct {
	*groups
	accumulators []aggregate.Accumulator
	// Call i has the columns bounds[i] to bounds[i+1] of a partial row.
	bounds []int
	cutter vector.Cutter

	account  *memory.Account
	reserved int64
}

// stateBytes is about what a column of states takes for a row: in its accumulator, in a batch and as a record.
const stateBytes = 24

func newTable(x *stage.Exchange, columns *logical.Columns, account *memory.Account) table {
	t := table{groups: newGroups(columns.Types(x.Keys)), bounds: []int{len(x.Keys)}, account: account}
	for i, call := range x.Calls {
		t.accumulators = append(t.accumulators, call.Function.New())
		t.bounds = append(t.bounds, t.bounds[i]+len(call.Function.States()))
	}
	t.cutter = vector.NewCutter(t.bounds[len(x.Calls)] * stateBytes)
	return t
}

func (t *table) states(partial *vector.Batch, call int) []*vector.Vector {
	return partial.Columns[t.bounds[call]:t.bounds[call+1]]
}

func (t *table) grow(n int) {
	for _, accumulator := range t.accumulators {
		accumulator.Grow(n)
	}
}

// slack is the factor by which arrays that double may exceed what is in them.
const slack = 2

// measure reserves and returns the most that the present groups may take. The reservation never
// shrinks, as the arrays are kept for the next groups.
func (t *table) measure() int64 {
	size := int64(t.size())
	for _, accumulator := range t.accumulators {
		size += int64(accumulator.Size())
	}
	size *= slack
	if size > t.reserved {
		t.account.Reserve(size - t.reserved)
		t.reserved = size
	}
	return size
}

// maxRoom keeps a table's text within what spans can address.
const maxRoom = vector.MaxData

// drain gives the groups to give, a batch at a time with the keys already in out, and drops them.
func (t *table) drain(out *vector.Batch, give func(from, to int) error) error {
	for from := 0; from < t.len(); from += t.cutter.Rows {
		to := min(from+t.cutter.Rows, t.len())
		out.Len = to - from
		for c, key := range t.keys.Columns {
			out.Columns[c].Slice(key, from, to)
		}
		if err := give(from, to); err != nil {
			return err
		}
	}
	t.reset()
	t.resetStates()
	return nil
}

func (t *table) resetStates() {
	for _, accumulator := range t.accumulators {
		accumulator.Reset()
	}
}

// Close gives back the memory.
func (t *table) Close() {
	t.account.Release(t.reserved)
	t.reserved = 0
}
