package logical

import (
	"mrsql/catalog"
	"mrsql/internal/expr"
	"mrsql/internal/function/aggregate"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// Query is a bound query.
type Query struct {
	Root Node
	// Output lists the result's columns, among Root's and possibly repeated, and Names their names.
	Output []expr.ColumnID
	Names  []string
	// Columns holds every column that the tree uses.
	Columns *Columns
	Hints   []Hint
}

// Columns gives each ColumnID its type, and a name for plans and messages.
type Columns struct {
	// Fields is indexed by ColumnID; the first is unused.
	Fields []types.Field
}

// Add makes a new column.
func (c *Columns) Add(name string, t types.Type) expr.ColumnID {
	if len(c.Fields) == 0 {
		c.Fields = append(c.Fields, types.Field{})
	}
	c.Fields = append(c.Fields, types.Field{Name: name, Type: t})
	return expr.ColumnID(len(c.Fields) - 1)
}

// Ref returns a reference to a column. It has the column's name, for the errors of casts.
func (c *Columns) Ref(id expr.ColumnID) *expr.Expr {
	return &expr.Expr{Op: expr.Column, Type: c.Fields[id].Type, Column: id, Name: c.Fields[id].Name}
}

// Types returns the types of some columns.
func (c *Columns) Types(ids []expr.ColumnID) []types.Type {
	columnTypes := make([]types.Type, len(ids))
	for i, id := range ids {
		columnTypes[i] = c.Fields[id].Type
	}
	return columnTypes
}

// Hint asks for a strategy for the joins of some tables, by their lower-case aliases.
type Hint struct {
	Broadcast bool
	Tables    []string
}

// Node is a relational operator. Exactly one node defines each ColumnID. A node's expressions use
// its inputs' columns and, below the right side of a Lateral join, the columns of that join's left.
type Node interface {
	// Inputs returns the places of the node's inputs, so that a rewrite can replace them.
	Inputs() []*Node
}

// Assignment defines a column.
type Assignment struct {
	ID   expr.ColumnID
	Expr *expr.Expr
}

// SortKey is a column to sort by.
type SortKey struct {
	Column expr.ColumnID
	vector.Order
}

// Scan reads a table: IDs[i] is its column Positions[i].
type Scan struct {
	Table     *catalog.Table
	Alias     string
	Positions []int
	IDs       []expr.ColumnID
	// Named lists the positions of guessed columns that the query names. They are read, and so
	// checked, even if the plan needs no value of theirs.
	Named []int
}

// Values is rows of expressions that use no input. A query without FROM is one row of no columns.
type Values struct {
	IDs  []expr.ColumnID
	Rows [][]*expr.Expr
}

// Filter keeps the rows where Condition is true.
type Filter struct {
	Input     Node
	Condition *expr.Expr
}

// Project adds columns, computed from those of its input, which it also passes on.
type Project struct {
	Input   Node
	Columns []Assignment
}

// Unnest repeats each row for every element of its lists, or every number of its series, side by side
// and padded with NULL. Table functions such as generate_series are an Unnest over one row.
type Unnest struct {
	Input      Node
	Generators []Generator
	// Outer keeps, once, a row for which nothing is generated.
	Outer bool
}

// Generator defines a column from a List, or else from the series Start, Start + Step, … to Stop:
// of BIGINT, or of TIMESTAMP with an INTERVAL as Step.
type Generator struct {
	ID                expr.ColumnID
	List              *expr.Expr
	Start, Stop, Step *expr.Expr
	// Exclusive leaves Stop out of the series.
	Exclusive bool
}

// JoinKind says which rows a join gives.
type JoinKind uint8

// The kinds of join.
const (
	Inner JoinKind = iota
	Left
	Right
	Full
	// Semi and Anti give the left rows that have a match, and those that have none.
	Semi
	Anti
	// RightSemi and RightAnti do so for the right rows. Only the planner makes them.
	RightSemi
	RightAnti
	// Single is a Left join for which a second match is an error: a scalar subquery.
	Single
	// Mark gives each left row, with the BOOLEAN column Join.Mark: EXISTS, IN and ANY.
	Mark
)

var joinKindNames = [...]string{
	"inner", "left", "right", "full", "semi", "anti", "right semi", "right anti", "single", "mark",
}

func (k JoinKind) String() string { return joinKindNames[k] }

// Join pairs the rows of two inputs for which Condition, if it is not nil, is true. A subquery is a
// Single or Mark join below the node whose expression uses its column.
type Join struct {
	Kind        JoinKind
	Left, Right Node
	Condition   *expr.Expr
	// Lateral is set if Right may use columns of Left, or of a query further out.
	Lateral bool
	// Mark is true if the left row has a match. With a Test it is instead the three-valued OR of Test
	// over the row's matches: x IN (SELECT y …) has the Test x = y.
	Mark expr.ColumnID
	Test *expr.Expr
}

// Aggregate gives one row, of Keys and Calls, for each group; without Keys, one row in all.
// DISTINCT is an Aggregate without Calls.
type Aggregate struct {
	Input Node
	Keys  []Assignment
	Calls []AggregateCall
	// Sets, if not nil, are the grouping sets, as indexes of Keys. Keys outside a set are NULL in
	// its rows, and the BIGINT column SetID holds its index in Sets.
	Sets  [][]int
	SetID expr.ColumnID
}

// AggregateCall defines a column by an aggregate function. Args match Function.Args.
type AggregateCall struct {
	ID       expr.ColumnID
	Function aggregate.Function
	Args     []*expr.Expr
	Distinct bool
	// Filter, if not nil, picks the rows that count.
	Filter *expr.Expr
}

// Window adds the columns of window functions that share their partitions and order.
type Window struct {
	Input       Node
	PartitionBy []expr.ColumnID
	OrderBy     []SortKey
	Calls       []WindowCall
	// Needed, if not nil, says that a filter above drops all but the first rows of each partition.
	Needed *RankLimit
}

// RankLimit is the rows for which a Function, one of row_number, rank and dense_rank, is at most Rank.
type RankLimit struct {
	Function string
	Rank     int
}

// WindowCall defines a column by a window function, or by an aggregate over a frame.
type WindowCall struct {
	// AggregateCall's Function is the aggregate if Name is "".
	AggregateCall
	// Name is row_number, rank, dense_rank, percent_rank, cume_dist, ntile (a BIGINT), lag or lead (a
	// value, a BIGINT and a default of the value's type), first_value, last_value, or nth_value (a
	// value and a BIGINT).
	Name        string
	IgnoreNulls bool
	// Reordered calls see their frame in an order of their own: their last argument is a TEXT that holds the sort key.
	Reordered bool
	Frame     Frame
}

// FrameUnit is what a frame's offsets count.
type FrameUnit uint8

// The units of a frame.
const (
	Range FrameUnit = iota
	Rows
	Groups
)

// BoundKind is where one end of a frame lies.
type BoundKind uint8

// The ends of a frame, in their order.
const (
	UnboundedPreceding BoundKind = iota
	Preceding
	CurrentRow
	Following
	UnboundedFollowing
)

// Frame is the rows that a window function sees. It is always spelled out.
type Frame struct {
	Unit       FrameUnit
	Start, End Bound
	Exclude    Exclusion
}

// Exclusion is the rows around the current one that a frame leaves out.
type Exclusion uint8

// The exclusions. Ties are the row's peers, and its group is those and the row.
const (
	ExcludeNothing Exclusion = iota
	ExcludeRow
	ExcludeGroup
	ExcludeTies
)

// Bound is one end of a frame.
type Bound struct {
	Kind BoundKind
	// Offset is the constant of Preceding and Following in Rows and Groups.
	Offset int64
	// Edge, for those in Range, is the value of the one sort key at which the frame ends, such as
	// key - 3. It has the key's type.
	Edge *expr.Expr
	// Varies is set if the offset is computed for each row. In Rows and Groups, Edge is then that offset, a BIGINT.
	Varies bool
	// Only the planner sets these, on an Edge that Varies. Open leaves out the rows whose key is the Edge itself.
	// Optional takes a NULL Edge to mean that the row's result is not wanted.
	Open, Optional bool
}

// Sort orders rows; equal rows keep their order. Nodes above it that handle a row at a time keep its order.
type Sort struct {
	Input Node
	Keys  []SortKey
}

// Limit skips Offset rows and gives the next Count, or all the rest if Count is negative.
type Limit struct {
	Input         Node
	Count, Offset int64
}

// SetKind is a set operation.
type SetKind uint8

// The set operations.
const (
	Union SetKind = iota
	Intersect
	Except
)

// SetOperation combines two branches, or for a Union two or more, into the columns IDs.
type SetOperation struct {
	Kind     SetKind
	All      bool
	IDs      []expr.ColumnID
	Branches []Branch
}

// Branch is a subtree with the columns taken from it, by position. They have the types of the
// columns that they become.
type Branch struct {
	Root    Node
	Columns []expr.ColumnID
}

// Shared is a WITH query or a view. It is bound once, and stands in no tree itself: each use is a SharedScan.
type Shared struct {
	Name string
	Branch
}

// SharedScan reads a Shared: IDs[i] is its Columns[i].
type SharedScan struct {
	Shared *Shared
	Alias  string
	IDs    []expr.ColumnID
}

// Recursion is WITH RECURSIVE: the rows of Seed, then those of Step over the rows that the round before
// added, until a round adds none. Unless All, a row that was seen before is not added.
type Recursion struct {
	IDs        []expr.ColumnID
	Seed, Step Branch
	All        bool
}

// WorkScan reads, within a Step, the rows that the last round added: IDs[i] is Recursion.IDs[i].
type WorkScan struct {
	Recursion *Recursion
	IDs       []expr.ColumnID
}
