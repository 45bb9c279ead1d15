package function

import "mrsql/internal/fault"

// Term is an expression over the arguments of a macro's call. Package expr gives it types.
type Term struct {
	Op TermOp
	// Index is the number, from 0, of the argument that an Argument or a NullLike refers to.
	Index int
	// Name is the function of a Call.
	Name string
	Args []Term
}

// TermOp says what a term is.
type TermOp uint8

// The terms.
const (
	Argument TermOp = iota
	// NullLike is a NULL that has the type of an argument.
	NullLike
	Call
	// Case has the Args when, then, when, then, … and perhaps else.
	Case
	Coalesce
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
	return f.expand(args...), nil
}

func nullLike(argument Term) Term { return Term{Op: NullLike, Index: argument.Index} }

func callOf(name string, args ...Term) Term { return Term{Op: Call, Name: name, Args: args} }

func caseOf(args ...Term) Term { return Term{Op: Case, Args: args} }

func coalesceOf(args ...Term) Term { return Term{Op: Coalesce, Args: args} }
