package expr

import (
	"slices"

	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// Evaluate returns the value of an expression that reads no column.
func Evaluate(e *Expr) (types.Value, error) { return evaluate(e, nil) }

func evaluate(e *Expr, budget *Budget) (types.Value, error) {
	if e.Op == Const {
		return e.Value, nil
	}
	p, err := Compile([]*Expr{e}, nil)
	if err != nil {
		return types.Value{}, err
	}
	p.Within(budget)
	results, err := p.Eval(&vector.Batch{Len: 1})
	if err != nil {
		return types.Value{}, err
	}
	return results[0].Value(0), nil
}

// Fold computes the constant parts of e, and drops the branches and terms that they decide.
// A part that fails is left, since no row may reach it. e may be nil.
func Fold(e *Expr) *Expr {
	if e == nil || e.Op == Column || e.Op == Const {
		return e
	}
	e = e.mapArgs(Fold)
	switch {
	case e.Op == And || e.Op == Or:
		e = foldLogical(e)
	case e.Op == Case:
		e = foldCase(e)
	case e.Op == Coalesce:
		e = foldCoalesce(e)
	case e.Strict() && slices.ContainsFunc(e.Args, (*Expr).isNull), e.Op == In && e.Args[0].isNull():
		return NewConst(types.NullValue(e.Type))
	}
	return foldConstant(e)
}

func allConstant(exprs []*Expr) bool {
	return !slices.ContainsFunc(exprs, func(e *Expr) bool { return e.Op != Const })
}

// longestFolded returns the longest text that e may be folded into. Plans are outside the pool, and a
// constant is copied into every stage and every plan that is printed, so it may be little longer than its SQL.
func longestFolded(e *Expr) int {
	const growth, slack, most = 8, 16 << 10, 1 << 20
	text := 0
	for _, arg := range e.Args {
		text += len(arg.Value.Text) + 8
	}
	return min(growth*text+slack, most)
}

// foldConstant computes e if its arguments are constants.
func foldConstant(e *Expr) *Expr {
	if e.Op == Column || e.Op == Const || !allConstant(e.Args) || e.Volatile() {
		return e
	}
	var v types.Value
	var err error
	if e.Op == Cast || e.Op == TryCast {
		v, err = e.conversion().Value(e.Args[0].Value)
	} else {
		v, err = evaluate(e, &Budget{room: spareRoom, value: longestFolded(e)})
	}
	if err != nil || len(v.Text) > longestFolded(e) {
		return e
	}
	return NewConst(v)
}

func foldLogical(e *Expr) *Expr {
	decides := e.Op == Or
	var open []*Expr
	for _, arg := range e.Args {
		if arg.is(decides) {
			return arg
		}
		if !arg.is(!decides) {
			open = append(open, arg)
		}
	}
	if len(open) == 0 {
		return NewConst(types.BoolValue(!decides))
	}
	return newLogical(e.Op, open)
}

func foldCase(e *Expr) *Expr {
	var open []*Expr
	otherwise := e.Args[len(e.Args)-1]
	for i := 0; i+1 < len(e.Args); i += 2 {
		if e.Args[i].is(true) {
			otherwise = e.Args[i+1]
			break
		}
		if e.Args[i].Op != Const {
			open = append(open, e.Args[i], e.Args[i+1])
		}
	}
	if len(open) == 0 {
		return otherwise
	}
	return e.withArgs(append(open, otherwise))
}

func foldCoalesce(e *Expr) *Expr {
	open := slices.DeleteFunc(slices.Clone(e.Args), (*Expr).isNull)
	if at := slices.IndexFunc(open, func(arg *Expr) bool { return arg.Op == Const }); at >= 0 {
		open = open[:at+1]
	}
	switch len(open) {
	case 0:
		return e.Args[0]
	case 1:
		return open[0]
	default:
		return e.withArgs(open)
	}
}
