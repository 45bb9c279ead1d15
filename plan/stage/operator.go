package stage

import (
	"mrsql/catalog"
	"mrsql/internal/expr"
	"mrsql/plan/logical"
)

// Source is where a stage's rows come from: one of Scan, Values, Read, Reduce and ShuffleJoin.
type Source interface {
	// Defines lists the columns that it can give.
	Defines(p *Plan) []expr.ColumnID
}

// Scan reads a table: IDs[i] is its column Positions[i]. All are read, whether or not they are used.
type Scan struct {
	Table     *catalog.Table
	Positions []int
	IDs       []expr.ColumnID
}

// Values gives rows of expressions that use no column.
type Values struct {
	IDs  []expr.ColumnID
	Rows [][]*expr.Expr
}

// Read gives the rows of an InOrder or Sorted exchange.
type Read struct {
	Exchange ExchangeID
}

// Reduce merges the partial states of a Combine exchange, and gives its Keys and its Calls' columns.
// Without Keys it gives exactly one row.
type Reduce struct {
	Exchange ExchangeID
}

// ShuffleJoin joins the Hashed exchange Probe to its Join's build side, a partition at a time.
// Only Plan.SplitAt makes one.
type ShuffleJoin struct {
	Probe ExchangeID
	Join  *Join
}

// Operator is a step of a stage's chain: one of Filter, Project, Expand, Unnest, Window, Shortlist, Join and AsOfJoin.
type Operator interface {
	// Defines lists the columns that it adds to its input's.
	Defines(p *Plan) []expr.ColumnID
	// Uses lists the columns that it reads, possibly with repeats.
	Uses() []expr.ColumnID
}

// Filter keeps the rows where Condition is true.
type Filter struct {
	Condition *expr.Expr
}

// Project adds columns computed from its input's.
type Project struct {
	Columns []logical.Assignment
}

// Expand gives each row once for each of Rows, whose expressions define the columns IDs. It serves
// grouping sets and several DISTINCT aggregates.
type Expand struct {
	IDs  []expr.ColumnID
	Rows [][]*expr.Expr
}

// Unnest is as logical.Unnest.
type Unnest struct {
	Generators []logical.Generator
	Outer      bool
}

// Window is as logical.Window. Each partition comes whole and in order to one task, as from an exchange
// that is Sorted with PartitionBy as its Keys and OrderBy as its Order.
type Window struct {
	PartitionBy []expr.ColumnID
	OrderBy     []logical.SortKey
	Calls       []logical.WindowCall
}

// Join joins the stage's rows, the left or probe side, to the right or build side, which earlier
// stages wrote to the Hashed exchange Build. In a chain it probes a broadcast table; to run it as a
// shuffle join, its stage is split there (Plan.SplitAt). That is settled once Build is measured.
type Join struct {
	Kind  logical.JoinKind
	Build ExchangeID
	// Keys are equal to Build's Keys, one by one, and have their types. Without any, and without
	// Bounds, every pair is tried.
	Keys []expr.ColumnID
	// NullsMatch tells for each key whether NULL equals NULL; it is nil if it does for none.
	NullsMatch []bool
	// Residual, if not nil, must also be true of a pair.
	Residual *expr.Expr
	// Bounds find the pairs that are worth testing, among those with equal keys.
	Bounds []Bound
	// Mark and Test are as in logical.Join.
	Mark expr.ColumnID
	Test *expr.Expr
	// NullAware makes a Mark or Anti join with one key, no Residual and no Test follow IN and NOT IN:
	// without a match, a NULL on either side makes the mark NULL, unless the build side is empty.
	NullAware bool

	// Strategy is Broadcast or Shuffle, for the Reason that EXPLAIN gives. One that a hint or a
	// setting Forced changes only if it cannot run.
	Strategy Strategy
	Forced   bool
	Reason   string
	// ProbeRows estimates the rows that reach the join.
	ProbeRows float64
	// Limit, if positive, is the limit on broadcasts for this join, in place of that of the Settings.
	Limit int64
}

// Broadcastable returns the largest build side that Auto broadcasts for this join, given that for any.
func (j *Join) Broadcastable(limit int64) int64 {
	if j.Limit > 0 {
		return j.Limit
	}
	return limit
}
