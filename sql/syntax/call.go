package syntax

import (
	"mrsql/internal/function"
	"mrsql/plan/logical"
	"mrsql/sql/token"
)

// IsGenerator reports whether a function makes rows.
func IsGenerator(name string) bool {
	class := function.ClassOf(name)
	return class == function.Unnest || class == function.Table
}

// Call is a call of a function of any kind.
type Call struct {
	At token.Pos
	// Name is in lower case.
	Name    string
	Args    []Expr
	OrderBy []SortKey
	Filter  Expr
	Over    *Window
	// Star is set for count(*).
	Star, Distinct, IgnoreNulls, WithinGroup bool
	// Columns lists the columns named anywhere in the call, and HasSelect tells whether a select list or COLUMNS is in it.
	// They decide which query an aggregate belongs to.
	Columns   []*Column
	HasSelect bool
}

// SortKey is an item of any ORDER BY.
type SortKey struct {
	At token.Pos
	// Value is nil for ALL.
	Value                  Expr
	Descending, NullsFirst bool
	// Text is the value as it was typed.
	Text string
}

// Window is what follows OVER.
type Window struct {
	At token.Pos
	// Base names the window that this one extends, or is "".
	Base        string
	PartitionBy []Expr
	OrderBy     []SortKey
	Frame       *Frame
}

// Frame is ROWS, RANGE or GROUPS. End is nil without BETWEEN.
type Frame struct {
	Unit       logical.FrameUnit
	Start, End *Bound
	Exclude    logical.Exclusion
}

// Bound is one end of a Frame. Offset is set for n PRECEDING and n FOLLOWING.
type Bound struct {
	At     token.Pos
	Kind   logical.BoundKind
	Offset Expr
}

// Pos implements Node.
func (n *Call) Pos() token.Pos { return n.At }

func (*Call) expr() {}

// HasClauses reports whether the call has ORDER BY, FILTER or OVER.
func (n *Call) HasClauses() bool { return n.OrderBy != nil || n.Filter != nil || n.Over != nil }
