package expr

import (
	"mrsql/internal/fault"
	"mrsql/internal/function"
	"mrsql/internal/types"
)

// expandMacro returns the expression that a call of a macro stands for.
func expandMacro(name string, args []*Expr) (*Expr, error) {
	term, err := function.Expand(name, len(args))
	if err != nil {
		return nil, err
	}
	return substitute(term, args)
}

func substitute(term function.Term, args []*Expr) (*Expr, error) {
	operands := make([]*Expr, len(term.Args))
	for i, inner := range term.Args {
		operand, err := substitute(inner, args)
		if err != nil {
			return nil, err
		}
		operands[i] = operand
	}
	switch term.Op {
	case function.Argument:
		return args[term.Index], nil
	case function.NullLike:
		return NewConst(types.NullValue(args[term.Index].Type)), nil
	case function.Constant:
		return NewConst(term.Value), nil
	case function.Call:
		return NewCall(term.Name, operands...)
	case function.Case:
		return NewCase(operands...)
	case function.Coalesce:
		return NewCoalesce(operands...)
	case function.Try:
		return newTry(operands[0])
	}
	return nil, fault.New(fault.Bug, "unknown term %d in a macro", term.Op)
}
