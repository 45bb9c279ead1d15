package function

import (
	"mrsql/internal/fault"
	"mrsql/internal/types"
)

// Term is an expression over the arguments of a macro's call. Package expr gives it types.
type Term struct {
	Op TermOp
	// Index is the number, from 0, of the argument that an Argument or a NullLike refers to.
	Index int
	// Name is the function of a Call.
	Name string
	Args []Term
	// Value is that of a Constant.
	Value types.Value
}

// TermOp says what a term is.
type TermOp uint8

// The terms.
const (
	Argument TermOp = iota
	// NullLike is a NULL that has the type of an argument.
	NullLike
	Constant
	Call
	// Case has the Args when, then, when, then, … and perhaps else.
	Case
	Coalesce
	Try
)

// Expand returns what a call with count arguments stands for. ClassOf(name) must be Macro.
func Expand(name string, count int) (Term, error) {
	f := Lookup(name)
	if !f.Arity.Allows(count) {
		return Term{}, fault.New(fault.Query, "%q does not take %d arguments; write %s(%s)", name, count, name, f.Args)
	}
	args := make([]Term, count)
	for i := range args {
		args[i] = Term{Op: Argument, Index: i}
	}
	if f.expandNamed != nil {
		return f.expandNamed(name, args...), nil
	}
	return f.expand(args...), nil
}

func nullLike(argument Term) Term { return Term{Op: NullLike, Index: argument.Index} }

func constantOf(value types.Value) Term { return Term{Op: Constant, Value: value} }

func callOf(name string, args ...Term) Term { return Term{Op: Call, Name: name, Args: args} }

func caseOf(args ...Term) Term { return Term{Op: Case, Args: args} }

func coalesceOf(args ...Term) Term { return Term{Op: Coalesce, Args: args} }

func tryOf(args ...Term) Term { return Term{Op: Try, Args: args} }
