package stage

import "mrsql/internal/expr"

// Bound is an inequality between the sides of a join: Build <= Probe, or if Above, Build >= Probe.
// The two have types that are ordered alike.
//
// A bound only spares work. A pair that fails it would be dropped anyway, by the join's Residual or by
// a Filter that follows, so it need not be applied to a row for which it cannot be computed.
type Bound struct {
	Probe, Build *expr.Expr
	Above        bool
	// Strict excludes equal values, and OrNull admits the pairs in which either is NULL.
	Strict, OrNull bool
}
