package bind

import (
	"slices"

	"mrsql/internal/expr"
	"mrsql/internal/types"
	"mrsql/sql/token"
)

func hasStrayRow(e *expr.Expr) bool { return e.Type.Reading().Doubt == types.StrayRow }

// failsOnStray reports whether e asks for the values of a text that has a stray row.
func failsOnStray(e *expr.Expr) bool {
	reads := e.Op == expr.Cast && hasStrayRow(e.Args[0]) && !e.Type.HasSpans()
	return reads || slices.ContainsFunc(e.Args, failsOnStray)
}

// guardsFirst puts the terms of an AND that cannot fail before the others, if a stray row would fail one of those.
// So the term that leaves the row out may be written last.
func guardsFirst(terms []*expr.Expr) []*expr.Expr {
	first := slices.IndexFunc(terms, failsOnStray)
	if first < 0 {
		return terms
	}

	var guards, others []*expr.Expr
	for _, term := range terms[first:] {
		if term.CanFail() {
			others = append(others, term)
		} else {
			guards = append(guards, term)
		}
	}
	return slices.Concat(terms[:first], guards, others)
}

// hideStrays makes the arguments that have a stray row NULL where an aggregate's FILTER drops the row, since arguments
// are computed for all rows.
func (b *binder) hideStrays(at token.Pos, filter *expr.Expr, args []*expr.Expr) {
	for i, arg := range args {
		if hasStrayRow(arg) || failsOnStray(arg) {
			args[i] = b.call(at, "if", filter, arg, null)
		}
	}
}
