package expr

import (
	"mrsql/internal/types"
)

// ColumnID names a column throughout one statement, wherever an operator moves it. 0 is no column.
type ColumnID int32

// Op is the form of an expression.
type Op uint8

// The forms of expression. Only those that do not evaluate every argument on every row are forms of
// their own; operators such as + and = are calls.
const (
	// Column is the column Expr.Column. Expr.Name, if set, is what the user calls it; a Cast of it takes that name.
	Column Op = iota
	// Const is Expr.Value.
	Const
	// Call is the function or operator Expr.Name of Args, which have the types that it declares.
	Call
	// Cast converts Args[0] to Expr.Type. Expr.Name, if set, is the user's column for an error to name.
	Cast
	// TryCast is a Cast that gives NULL where that fails.
	TryCast
	// And and Or take two or more arguments.
	And
	Or
	// Case has the arguments when, then, when, then, …, else.
	Case
	// Coalesce is the first of Args that is not NULL.
	Coalesce
	// In tests Args[0] against the other arguments, which have its type.
	In
	// Transform is the list of what Expr.Lambda gives for the elements of Args[0]. The other arguments are what that captures.
	Transform
	// Reduce folds the elements of Args[0] into one value with Expr.Lambda. The seed, if any, and what that captures follow.
	Reduce
	// Try is Args[0], or NULL for a row on whose values that fails.
	Try
)

// Expr is a typed scalar expression. It is plain data, and is never changed once built, so trees share parts.
type Expr struct {
	Op     Op
	Type   types.Type
	Column ColumnID
	Value  types.Value
	Name   string
	Args   []*Expr
	// ArgNames is nil, or has for each argument of a Call its name, which may be "".
	ArgNames []string
	// Exact marks a Cast from text that the user did not write: it fails rather than lose a digit.
	Exact bool
	// Lambda belongs to a Transform or a Reduce.
	Lambda *Lambda
}

// NewColumn returns a reference to a column.
func NewColumn(id ColumnID, t types.Type) *Expr { return &Expr{Op: Column, Type: t, Column: id} }

// NewConst returns a constant.
func NewConst(v types.Value) *Expr { return &Expr{Op: Const, Type: v.Type, Value: v} }

// isNull reports whether e is the constant NULL.
func (e *Expr) isNull() bool { return e.Op == Const && e.Value.Null }

// is reports whether e is the constant TRUE or FALSE that truth says.
func (e *Expr) is(truth bool) bool { return e.Op == Const && e.Value == types.BoolValue(truth) }
