package expr

import (
	"slices"

	"mrsql/internal/function"
	"mrsql/internal/types"
)

// resolveCall resolves a call, and returns its arguments with each formatted text as its value, unless the function
// takes a text in that place.
func resolveCall(name string, argNames []string, args []*Expr) (function.Signature, []*Expr, error) {
	s, err := function.Resolve(name, describeNamed(args, argNames))
	if isComparison(s.Name) || !slices.ContainsFunc(args, func(e *Expr) bool { return function.IsFormatted(e.Type) }) {
		return s, args, err
	}

	values := slices.Clone(args)
	for i, arg := range args {
		takesText := err == nil && s.Params[i].HasSpans()
		if function.IsFormatted(arg.Type) && !takesText {
			values[i] = ValueOf(arg)
		}
	}
	s, err = function.Resolve(name, describeNamed(values, argNames))
	return s, values, err
}

// ValueOf returns e with the texts in it that have values, at any depth, read as those.
func ValueOf(e *Expr) *Expr { return readAs(e, valueType) }

// RankOf is ValueOf for an order, in which nanoseconds count too.
func RankOf(e *Expr) *Expr { return readAs(e, rankType) }

func readAs(e *Expr, target func(types.Type) types.Type) *Expr {
	t := target(e.Type)
	if t == e.Type {
		return e
	}
	cast := &Expr{Op: Cast, Type: t, Args: []*Expr{e}, Exact: true}
	if e.Op == Column {
		cast.Name = e.Name
	}
	return foldConstant(cast)
}

func valueType(t types.Type) types.Type {
	if r := t.Reading(); r.HasValues() {
		return r.Value
	}
	return t.MapParts(valueType)
}

func rankType(t types.Type) types.Type {
	switch {
	case function.HasNanos(t):
		return function.Nanoseconds
	case t.HasReading():
		return valueType(t)
	default:
		return t.MapParts(rankType)
	}
}
