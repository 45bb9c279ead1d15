package expr

import (
	"slices"

	"mrsql/internal/fault"
	"mrsql/internal/function"
	"mrsql/internal/types"
)

// conditional is a function that does not evaluate every argument, and so is built as a CASE or a COALESCE.
type conditional struct {
	function.Function
	// most is 0 where any number of arguments will do.
	fewest, most int
	build        func(args ...*Expr) (*Expr, error)
}

func conditionals() []conditional {
	return []conditional{
		{function.Function{Names: "coalesce", Args: "value, …", Doc: "The first value that is not NULL.",
			Example: "coalesce(null, 2, 3)", Result: "2"}, 1, 0, NewCoalesce},
		{function.Function{Names: "ifnull nvl", Args: "value, other", Doc: "value, or other if that is NULL.",
			Example: "nvl(null, 'none')", Result: "none"}, 2, 2, NewCoalesce},
		{function.Function{Names: "nvl2", Args: "value, a, b", Doc: "a if value is not NULL, else b.",
			Example: "nvl2(null, 'a', 'b')", Result: "b"}, 3, 3, newNvl2},
		{function.Function{Names: "nullif", Args: "value, other", Doc: "NULL if value equals other, else value.",
			Example: "nullif(0, 0)", Result: "NULL"}, 2, 2, newNullIf},
		{function.Function{Names: "if iif", Args: "test, a, b", Doc: "a if test is true, else b.",
			Example: "if(1 > 2, 'a', 'b')", Result: "b"}, 3, 3, NewCase},
		{function.Function{Names: "decode", Args: "value, key, result, …[, default]", Doc: "The result after the first key that matches value. NULL matches NULL.",
			Example: "decode(2, 1, 'one', 2, 'two', 'many')", Result: "two"}, 3, 0, newDecode},
	}
}

// Conditionals returns the declarations of the functions that NewCall turns into other forms.
func Conditionals() []function.Function {
	var declared []function.Function
	for _, c := range conditionals() {
		declared = append(declared, c.Function)
	}
	return declared
}

func newConditional(name string, args []*Expr) (*Expr, error) {
	var known []string
	for _, c := range conditionals() {
		names := c.AllNames()
		switch {
		case !slices.Contains(names, name):
			known = append(known, names...)
		case len(args) < c.fewest || c.most > 0 && len(args) > c.most:
			return nil, fault.New(fault.Query, "%q does not take %d arguments; write %s(%s)", name, len(args), name, c.Args)
		default:
			return c.build(args...)
		}
	}
	return nil, fault.New(fault.Query, "unknown function %q%s", name, fault.Suggest(name, append(function.Names(), known...)))
}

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
	if args, err = coerceAll(args, t); err != nil {
		return nil, err
	}
	if len(args) == 1 {
		return args[0], nil
	}
	return foldConstant(&Expr{Op: Coalesce, Type: t, Args: args}), nil
}

func newNvl2(args ...*Expr) (*Expr, error) {
	test, err := NewCall("is not null", args[0])
	if err != nil {
		return nil, err
	}
	return NewCase(test, args[1], args[2])
}

func newNullIf(args ...*Expr) (*Expr, error) {
	test, err := NewCall("=", args...)
	if err != nil {
		return nil, err
	}
	return NewCase(test, NewConst(types.NullValue(args[0].Type)), args[0])
}

func newDecode(args ...*Expr) (_ *Expr, err error) {
	branches := slices.Clone(args[1:])
	for i := 0; i+1 < len(branches); i += 2 {
		if branches[i], err = NewCall("is not distinct from", args[0], branches[i]); err != nil {
			return nil, err
		}
	}
	return NewCase(branches...)
}
