package expr

import (
	"slices"
	"strings"

	"mrsql/internal/fault"
	"mrsql/internal/function"
	"mrsql/internal/types"
)

// NewCall returns a call of a function or an operator, or the expression that a macro stands for.
func NewCall(name string, args ...*Expr) (*Expr, error) { return NewNamedCall(name, nil, args...) }

// NewNamedCall is NewCall with Expr.ArgNames.
func NewNamedCall(name string, argNames []string, args ...*Expr) (*Expr, error) {
	name = strings.ToLower(name)
	if function.ClassOf(name) == function.Macro {
		return expandMacro(name, args)
	}
	args, err := completeArgs(name, args)
	if err != nil {
		return nil, err
	}
	s, args, err := resolveCall(name, argNames, args)
	if err != nil {
		return nil, err
	}
	e := &Expr{Op: Call, Type: s.Result, Name: s.Name, Args: make([]*Expr, len(args)), ArgNames: argNames}
	if isComparison(s.Name) {
		e.Args, err = coerceCompared(args, s.Params[0])
	} else {
		for i := 0; i < len(args) && err == nil; i++ {
			e.Args[i], err = Coerce(args[i], s.Params[i])
		}
	}
	if err != nil {
		return nil, err
	}
	// Compiling checks constant patterns and formats now, while the error can be given a position.
	if _, err := function.Compile(e.Name, describeNamed(e.Args, e.ArgNames), e.Type); err != nil {
		return nil, err
	}
	if e.Name == "timezone" || e.Name == "collate" {
		return e, nil // left for Fold, so that a second AT TIME ZONE can see the first, and a comparison its collation
	}
	return foldConstant(e), nil
}

// completeArgs applies the rules that depend on more than the types of arguments.
func completeArgs(name string, args []*Expr) ([]*Expr, error) {
	switch {
	case name == "+" && len(args) == 1:
		return []*Expr{NewConst(types.IntValue(0)), args[0]}, nil
	case name == "not" && len(args) == 1:
		operand, err := condition(args[0])
		return []*Expr{operand}, err
	case name == "timezone" && len(args) == 2 && args[1].Op == Call && args[1].Name == name:
		// In x AT TIME ZONE a AT TIME ZONE b, the first zone is the one that x is in.
		utc, err := NewCall("to_utc_timestamp", args[1].Args[1], args[1].Args[0])
		return []*Expr{args[0], utc}, err
	default:
		return args, nil
	}
}

func describe(exprs []*Expr) []function.Arg {
	args := make([]function.Arg, len(exprs))
	for i, e := range exprs {
		args[i].Type = e.Type
		if e.Op == Const {
			args[i].Const = &e.Value
		}
	}
	return args
}

func describeNamed(exprs []*Expr, names []string) []function.Arg {
	args := describe(exprs)
	for i, name := range names {
		args[i].Name = name
	}
	return args
}

func isComparison(name string) bool {
	switch name {
	case "=", "<>", "<", "<=", ">", ">=", "is distinct from", "is not distinct from":
		return true
	default:
		return false
	}
}

// coerceCompared casts args to t, or, if all but one are constants that its type holds exactly, to that
// type. A column is then compared as it is.
func coerceCompared(args []*Expr, t types.Type) ([]*Expr, error) {
	cast, err := coerceAll(args, t)
	at := slices.IndexFunc(args, func(e *Expr) bool { return e.Op != Const })
	if err != nil || at < 0 {
		return cast, err
	}
	own := args[at].Type
	if own == t || t.Kind == types.Double || own.Kind != types.Int && own.Kind != types.Decimal && own.Kind != types.Date {
		return cast, nil
	}
	narrow := slices.Clone(args)
	for i, e := range cast {
		if i == at {
			continue
		}
		narrow[i] = exactly(e, own)
		if narrow[i] == nil {
			return cast, nil
		}
	}
	return narrow, nil
}

// exactly returns the constant of type t that equals e, or nil.
func exactly(e *Expr, t types.Type) *Expr {
	if e.Op != Const {
		return nil
	}
	v, err := function.Conversion{From: e.Type, To: t}.Value(e.Value)
	if err != nil {
		return nil
	}
	if back, err := (function.Conversion{From: t, To: e.Type}).Value(v); err != nil || back != e.Value {
		return nil
	}
	return NewConst(v)
}

func coerceAll(args []*Expr, t types.Type) (cast []*Expr, err error) {
	cast = make([]*Expr, len(args))
	for i := 0; i < len(args) && err == nil; i++ {
		cast[i], err = Coerce(args[i], t)
	}
	return cast, err
}

// NewCast returns the user's CAST of e, or e itself if it has the type.
func NewCast(e *Expr, t types.Type) (*Expr, error) { return newCast(Cast, e, t, false) }

// NewTryCast returns a cast that gives NULL where it would fail.
func NewTryCast(e *Expr, t types.Type) (*Expr, error) { return newCast(TryCast, e, t, false) }

// Coerce returns a cast that the user did not write. It reads text strictly and loses no digit of it;
// a literal that cannot be read so is an error at once.
func Coerce(e *Expr, t types.Type) (*Expr, error) {
	isText := e.Type.Kind == types.Text
	readsText := isText || e.Type.IsTextual() && !t.HasSpans()
	cast, err := newCast(Cast, e, t, readsText)
	if err == nil && isText && e.Op == Const && cast.Op != Const {
		_, err = Evaluate(cast)
		return nil, fault.New(fault.Query, "%v", err)
	}
	return cast, err
}

func newCast(op Op, e *Expr, t types.Type, exact bool) (*Expr, error) {
	if e.Type == t {
		return e, nil
	}
	cast := &Expr{Op: op, Type: t, Args: []*Expr{e}, Exact: exact}
	if e.Op == Column {
		cast.Name = e.Name
	}
	if _, err := cast.conversion().Kernel(); err != nil {
		return nil, err
	}
	return foldConstant(cast), nil
}

func (e *Expr) conversion() function.Conversion {
	return function.Conversion{From: e.Args[0].Type, To: e.Type, Try: e.Op == TryCast, Exact: e.Exact, Column: e.Name}
}

// CommonType returns the type that holds the values of all exprs.
func CommonType(exprs ...*Expr) (types.Type, error) { return function.CommonType(describe(exprs)) }

// NewAnd joins BOOLEAN arguments, leaving out nil ones. It returns nil if none is left.
func NewAnd(args ...*Expr) *Expr { return newLogical(And, args) }

// NewOr is as NewAnd.
func NewOr(args ...*Expr) *Expr { return newLogical(Or, args) }

func newLogical(op Op, args []*Expr) *Expr {
	flat := make([]*Expr, 0, len(args))
	for _, arg := range args {
		switch {
		case arg == nil:
		case arg.Op == op:
			flat = append(flat, arg.Args...)
		default:
			flat = append(flat, arg)
		}
	}
	switch len(flat) {
	case 0:
		return nil
	case 1:
		return flat[0]
	default:
		return &Expr{Op: op, Type: types.Bool.Type(), Args: flat}
	}
}

// NewIn returns x IN (list).
func NewIn(x *Expr, list ...*Expr) (*Expr, error) {
	switch len(list) {
	case 0:
		return NewConst(types.BoolValue(false)), nil
	case 1:
		return NewCall("=", x, list[0])
	}
	args := append([]*Expr{x}, list...)
	t, err := function.ComparisonType(describe(args))
	if err != nil {
		return nil, err
	}
	args, err = coerceCompared(args, t)
	if err != nil {
		return nil, err
	}
	return foldConstant(&Expr{Op: In, Type: types.Bool.Type(), Args: args}), nil
}

// condition casts a test to BOOLEAN: a number is true unless it is 0.
func condition(e *Expr) (*Expr, error) { return Coerce(e, types.Bool.Type()) }
