package expr

import (
	"slices"

	"mrsql/internal/function"
	"mrsql/internal/types"
)

// shape is a node without the names that only errors use.
type shape struct {
	op     Op
	exact  bool
	seeded bool
	// arity tells the arguments from the parts of a lambda.
	arity  int
	t      types.Type
	column ColumnID
	value  types.Value
	name   string
	// args holds the identities of the arguments, where a compiler has set it.
	args string
}

func (e *Expr) shape() shape {
	s := shape{op: e.Op, t: e.Type, column: e.Column, value: e.Value, exact: e.Exact}
	if e.Op == Call {
		s.name = e.Name
	}
	if e.Lambda != nil {
		s.seeded, s.arity = e.Lambda.Seeded, len(e.Args)
	}
	return s
}

// operands returns the arguments of e, and then the parts of its lambda.
func (e *Expr) operands() []*Expr {
	if e.Lambda == nil {
		return e.Args
	}
	return slices.Concat(e.Args, e.Lambda.Parts())
}

// Equal reports whether a and b are written alike. Either may be nil.
func Equal(a, b *Expr) bool {
	if a == b || a == nil || b == nil {
		return a == b
	}
	return a.shape() == b.shape() && slices.Equal(a.ArgNames, b.ArgNames) && slices.EqualFunc(a.operands(), b.operands(), Equal)
}

// Columns appends the columns that e reads and dst lacks. e may be nil.
func (e *Expr) Columns(dst []ColumnID) []ColumnID {
	if e == nil {
		return dst
	}
	if e.Op == Column && !slices.Contains(dst, e.Column) {
		return append(dst, e.Column)
	}
	for _, arg := range e.Args {
		dst = arg.Columns(dst)
	}
	return dst
}

// Replace returns e with each part for which f returns another replaced. Where f returns nil, Replace goes on
// to the part's arguments. Parts that do not change are shared. e may be nil.
func (e *Expr) Replace(f func(*Expr) *Expr) *Expr {
	if e == nil {
		return nil
	}
	if replaced := f(e); replaced != nil {
		return replaced
	}
	return e.mapArgs(func(arg *Expr) *Expr { return arg.Replace(f) })
}

// mapArgs returns e, or a copy of it if f changes an argument.
func (e *Expr) mapArgs(f func(*Expr) *Expr) *Expr {
	result := e
	for i, arg := range e.Args {
		if mapped := f(arg); mapped != arg {
			if result == e {
				result = e.withArgs(slices.Clone(e.Args))
			}
			result.Args[i] = mapped
		}
	}
	return result
}

func (e *Expr) withArgs(args []*Expr) *Expr {
	changed := *e
	changed.Args = args
	return &changed
}

// Conjuncts returns the terms of an AND, or else e alone; none if e is nil. The caller owns the slice.
func (e *Expr) Conjuncts() []*Expr {
	if e == nil {
		return nil
	}
	if e.Op != And {
		return []*Expr{e}
	}
	terms := make([]*Expr, 0, len(e.Args))
	for _, arg := range e.Args {
		terms = append(terms, arg.Conjuncts()...)
	}
	return terms
}

// Volatile reports whether e can give different values for the same row. e may be nil.
func (e *Expr) Volatile() bool {
	return e != nil && (e.Op == Call && function.IsVolatile(e.Name) || slices.ContainsFunc(e.operands(), (*Expr).Volatile))
}

// Strict reports whether this node is NULL if any of its arguments is.
func (e *Expr) Strict() bool {
	return e.Op == Cast || e.Op == TryCast || e.Op == Call && function.IsStrict(e.Name)
}

// CanFail reports whether some row makes evaluating e an error. e may be nil.
func (e *Expr) CanFail() bool {
	return e != nil && (e.Op == Call && function.CanFail(e.Name, describe(e.Args)) ||
		e.Op == Cast && e.conversion().CanFail() ||
		e.Op == Reduce && !e.Lambda.Seeded ||
		slices.ContainsFunc(e.operands(), (*Expr).CanFail))
}
