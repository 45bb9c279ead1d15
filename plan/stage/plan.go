// Package stage is a plan as plain data: what package plan makes and package exec runs. It is not
// part of mrsql's Go API, and may change.
//
// A stage is a source, a fused chain of operators, and an exchange that takes its rows. It runs as
// tasks, one for each split of a table or part of an exchange. An exchange is the rows between
// stages: a shuffle, the build side of a join, a kept subquery, or the result.
//
// Sources and operators only say which columns they define. A column stays in the rows for as long
// as something later in the stage uses it; see Plan.Live.
package stage

import (
	"mrsql/internal/expr"
	"mrsql/plan/logical"
)

// Plan is the stages of one query.
type Plan struct {
	// Stages are in an order in which every writer of an exchange comes before its readers.
	Stages []*Stage
	// Exchanges is indexed by ExchangeID. The first is the Result.
	Exchanges []*Exchange
	Columns   *logical.Columns
	Settings  Settings
}

// Strategy is a way to run a join.
type Strategy uint8

// The strategies. Auto is only a setting: a planned join has one of the others.
const (
	Auto Strategy = iota
	Broadcast
	Shuffle
)

func (s Strategy) String() string { return [...]string{"auto", "broadcast", "shuffle"}[s] }

// Settings are the user's choices for planning and running. A zero leaves the choice to mrsql.
type Settings struct {
	Join Strategy
	// BroadcastLimit is the largest build side that Auto broadcasts; see Settings.Broadcastable.
	BroadcastLimit int64
	Reducers       int
	// SortBuffer is the bytes that a worker buffers before it sorts and spills a run.
	SortBuffer int64
}

// defaultBroadcastLimit is a little above the largest table that was measured to win by broadcast, when
// keys come in order or repeat; docs/performance.md has the sweep.
const defaultBroadcastLimit = 256 << 20

// Broadcastable returns the largest build side, in the bytes that RowSize counts, that Auto
// broadcasts for a query that may use the given memory.
func (s Settings) Broadcastable(memory int64) int64 {
	if s.BroadcastLimit > 0 {
		return s.BroadcastLimit
	}
	return min(defaultBroadcastLimit, memory/2)
}

// RowSize estimates what a row of a build side takes in a hash table, given the bytes of its text.
func RowSize(columns int, text float64) float64 { return 32 + 8*float64(columns) + text }

// Stage is one step of a plan.
type Stage struct {
	Source    Source
	Operators []Operator
	Output    ExchangeID
	// Loop, if set, is all that the stage has.
	Loop *Loop
	// Rows estimates how many rows come from the source.
	Rows float64
}

// Loop runs a recursive query. While Work, which earlier stages filled, has rows, they are added to
// All, Body runs, and what it wrote to Next becomes Work. All three are InOrder, with columns of the
// same types by position. Body may read Work and All; the other exchanges that it writes start empty
// in each round.
type Loop struct {
	Work, Next, All ExchangeID
	Body            []*Stage
}

// Scratch lists the exchanges that a round writes for its own use, also in the loops within it.
func (l *Loop) Scratch() (ids []ExchangeID) {
	for _, s := range l.Body {
		switch {
		case s.Loop != nil:
			ids = append(ids, s.Loop.All, s.Loop.Work)
		case s.Output != l.Next:
			ids = append(ids, s.Output)
		}
	}
	return ids
}

// ExchangeID is an index of Plan.Exchanges.
type ExchangeID int

// Result is the exchange that goes to the user. It is InOrder; its Columns may repeat.
const Result ExchangeID = 0

// Arrangement is how an exchange hands its rows to the tasks that read it.
type Arrangement uint8

const (
	// InOrder keeps rows in the order of the stages and tasks that wrote them.
	InOrder Arrangement = iota
	// Hashed brings rows with equal Keys to one task. Aggregates and joins read it.
	Hashed
	// Sorted gives rows by Order, and equal rows as InOrder does. Without Keys that is one total
	// order, cut into ranges; with Keys, rows with equal Keys come together, to one task.
	Sorted
)

// Exchange is rows between stages. Several stages may write to it, as UNION ALL does. An InOrder one
// may have several readers, and a Hashed one may be the build side of several joins.
type Exchange struct {
	Arrangement Arrangement
	// Columns are what it holds. Keys and Order need not be among them, except in a Hashed one.
	Columns []expr.ColumnID
	Keys    []expr.ColumnID
	Order   []logical.SortKey
	// Limit, if not nil, is the rows that an InOrder exchange or a Sorted one without Keys (top-N)
	// gives to its readers. Its writers stop or drop rows as early as they can.
	Limit *Limit
	// Calls, with Combine set, are aggregates by Keys, for which a Hashed exchange holds partial states.
	// Its Columns are its Keys, and it is read by a Reduce.
	Combine bool
	Calls   []logical.AggregateCall
	// Rows and Bytes estimate its size.
	Rows, Bytes float64
}

// Limit skips Offset rows and keeps the next Count, or all the rest if Count is negative.
type Limit struct {
	Count, Offset int64
}
