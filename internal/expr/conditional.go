package expr

import (
	"slices"

	"mrsql/internal/types"
)

// NewCase returns a CASE of the arguments when, then, when, then, … and perhaps else.
func NewCase(args ...*Expr) (*Expr, error) {
	args = slices.Clone(args)
	if len(args)%2 == 0 {
		args = append(args, NewConst(types.NullValue(types.Null.Type())))
	}
	var results []*Expr
	for i, arg := range args {
		if !isWhen(i, args) {
			results = append(results, arg)
		}
	}
	t, err := CommonType(results...)
	for i := 0; i < len(args) && err == nil; i++ {
		if isWhen(i, args) {
			args[i], err = condition(args[i])
		} else {
			args[i], err = Coerce(args[i], t)
		}
	}
	if err != nil {
		return nil, err
	}
	return foldConstant(&Expr{Op: Case, Type: t, Args: args}), nil
}

func isWhen(i int, args []*Expr) bool { return i%2 == 0 && i < len(args)-1 }

// NewCoalesce returns the first of one or more arguments that is not NULL.
func NewCoalesce(args ...*Expr) (*Expr, error) {
	t, err := CommonType(args...)
	if err != nil {
		return nil, err
	}
	args, err = coerceAll(args, t)
	if err != nil {
		return nil, err
	}
	if len(args) == 1 {
		return args[0], nil
	}
	return foldConstant(&Expr{Op: Coalesce, Type: t, Args: args}), nil
}
