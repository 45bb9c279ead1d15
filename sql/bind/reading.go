package bind

import (
	"slices"

	"mrsql/internal/expr"
	"mrsql/internal/function"
	"mrsql/internal/types"
	"mrsql/sql/token"
)

// readingsIn lists the readings of a type, at any depth.
func readingsIn(t types.Type) (readings []types.Reading) {
	switch {
	case t.HasReading():
		return []types.Reading{t.Reading()}
	case t.Kind == types.List || t.Kind == types.Map:
		return readingsIn(t.Element())
	}
	for _, field := range t.Fields() {
		readings = append(readings, readingsIn(field.Type)...)
	}
	return readings
}

func holdsReading(e *expr.Expr) bool { return readingsIn(e.Type) != nil }

func isFormatted(e *expr.Expr) bool { return function.IsFormatted(e.Type) }

// relyOn is called where the values of a type, or their order, are used. It says how they are read, or fails if that is open.
func (b *binder) relyOn(at token.Pos, t types.Type) {
	for _, r := range readingsIn(t) {
		switch r.Doubt {
		case types.NoDoubt:
			b.inform(r.Message)
		case types.MixedStyles, types.StrayRow:
			b.notify(r.Message)
		case types.TwoReadings:
			b.mistyped(at, "%s", r.Message)
		}
	}
}

// relyOnCasts finds the casts that a builder has put between e and its arguments, and relies on what they read.
func (b *binder) relyOnCasts(at token.Pos, e *expr.Expr, args []*expr.Expr) {
	if !slices.ContainsFunc(args, holdsReading) {
		return
	}
	seen := map[*expr.Expr]bool{}
	for _, arg := range args {
		seen[arg] = true
	}

	var visit func(*expr.Expr)
	visit = func(part *expr.Expr) {
		if seen[part] {
			return
		}
		seen[part] = true
		if part.Op == expr.Cast || part.Op == expr.TryCast {
			b.relyOnCast(at, part.Args[0].Type, part.Type)
		}
		for _, arg := range part.Args {
			visit(arg)
		}
	}
	visit(e)
}

func (b *binder) relyOnCast(at token.Pos, from, to types.Type) {
	switch {
	case !to.HasSpans():
		b.relyOn(at, from)
	case to.Kind == types.List || to.Kind == types.Map:
		b.relyOnCast(at, from.Element(), to.Element())
	case len(from.Fields()) == len(to.Fields()):
		for i, field := range from.Fields() {
			b.relyOnCast(at, field.Type, to.Fields()[i].Type)
		}
	}
}

// refuseTwoReadings fails if any of values has two readings.
func (b *binder) refuseTwoReadings(at token.Pos, values ...*expr.Expr) {
	for _, e := range values {
		if hasTwoReadings(e) {
			b.relyOn(at, e.Type)
		}
	}
}

func hasTwoReadings(e *expr.Expr) bool { return e.Type.Reading().Doubt == types.TwoReadings }

// value returns the value of e if it is a text that has one, and else e itself.
func (b *binder) value(at token.Pos, e *expr.Expr) *expr.Expr {
	b.relyOn(at, e.Type)
	return expr.ValueOf(e)
}

// rank returns what e is ordered by.
func (b *binder) rank(at token.Pos, e *expr.Expr) *expr.Expr {
	b.relyOn(at, e.Type)
	return expr.RankOf(b.collationKey(at, e))
}
