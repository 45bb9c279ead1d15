package aggregate

import (
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// Function is an aggregate function resolved for its arguments. It is plain data.
type Function struct {
	// Name is the function's first name, whichever alias was written; count(*) is "count" with no Args.
	Name string
	// Args are the types to which the leading arguments must be cast. The arguments after them are
	// constants, held in Params: a separator, a quantile.
	Args   []types.Type
	Params []types.Value
	// Ordered functions take one more argument, last in Args: a TEXT that holds the row's sort key.
	Ordered bool
	Result  types.Type
}

// Accumulator holds one function's state for many groups, numbered from 0. Row i of the vectors that
// it is given belongs to groups[i]. It copies what it keeps.
type Accumulator interface {
	// Grow adds empty groups until there are n.
	Grow(n int)
	// Update adds rows of the function's arguments.
	Update(groups []int32, args []*vector.Vector) error
	// Merge adds rows that States gave.
	Merge(groups []int32, states []*vector.Vector) error
	// States resets the vectors, whose types are Function.States, to the partial states of groups
	// from to to. They may borrow text until the accumulator next changes.
	States(states []*vector.Vector, from, to int)
	// Results resets result to the values of groups from to to, borrowing as States does.
	Results(result *vector.Vector, from, to int) error
	// Reset drops all groups, and keeps the buffers.
	Reset()
	// Size returns, in constant time, the bytes that the present groups take.
	Size() int
}

// Combiner is an Accumulator that can also merge its own groups, which is how windows share work
// between overlapping frames.
type Combiner interface {
	Accumulator
	// Combine sets group to[k] to the rows of group left[k] followed by those of group right[k], for
	// each k in turn. Any of the three may be the same group.
	Combine(to, left, right []int32) error
}

// accumulator is what every function implements.
type accumulator interface {
	Accumulator
	stateTypes() []types.Type
}

// New returns an accumulator of no groups.
func (f Function) New() Accumulator { return declared(f.Name).accumulator(f) }

// States returns the types of the columns that hold a partial state.
func (f Function) States() []types.Type { return declared(f.Name).accumulator(f).stateTypes() }

// IgnoresDuplicates reports whether DISTINCT makes no difference to f.
func (f Function) IgnoresDuplicates() bool {
	return declared(f.Name).ignoresDuplicates && len(f.Params) == 0
}
