package plan

import (
	"slices"

	"mrsql/internal/expr"
)

// normalize returns the conjuncts of a condition, which may be nil, without those that are always true
// and with the terms that all arms of an OR share taken out of it.
func normalize(condition *expr.Expr) []*expr.Expr {
	var conjuncts []*expr.Expr
	for _, e := range condition.Conjuncts() {
		switch {
		case isTrue(e):
		case e.Op == expr.Or:
			conjuncts = append(conjuncts, factorOr(e)...)
		case isCall(e, "not") && isCall(e.Args[0], "not"):
			conjuncts = append(conjuncts, normalize(e.Args[0].Args[0])...)
		default:
			conjuncts = append(conjuncts, e)
		}
	}
	return conjuncts
}

// factorOr makes a AND (b OR c) of (a AND b) OR (a AND c), which can uncover a join's key.
func factorOr(or *expr.Expr) []*expr.Expr {
	first := or.Args[0].Conjuncts()
	if len(first) > maxCompared {
		return []*expr.Expr{or}
	}
	common, _ := partition(first, func(e *expr.Expr) bool {
		return !risky(e) && all(or.Args[1:], func(arm *expr.Expr) bool { return containsExpr(arm.Conjuncts(), e) })
	})
	if len(common) == 0 {
		return []*expr.Expr{or}
	}
	arms := make([]*expr.Expr, len(or.Args))
	for i, arm := range or.Args {
		rest := slices.DeleteFunc(slices.Clone(arm.Conjuncts()), func(e *expr.Expr) bool { return containsExpr(common, e) })
		if len(rest) == 0 {
			return common
		}
		arms[i] = expr.NewAnd(rest...)
	}
	return append(common, expr.NewOr(arms...))
}

// restrictTo returns a condition on some columns alone that e implies, or nil.
func restrictTo(columns columnSet, e *expr.Expr) *expr.Expr {
	if e.Op != expr.And && e.Op != expr.Or {
		if columns.touches(e) && columns.covers(e) && !risky(e) {
			return e
		}
		return nil
	}
	terms := make([]*expr.Expr, len(e.Args))
	for i, arg := range e.Args {
		terms[i] = restrictTo(columns, arg)
		if terms[i] == nil && e.Op == expr.Or {
			return nil
		}
	}
	if e.Op == expr.Or {
		return expr.NewOr(terms...)
	}
	return expr.NewAnd(terms...)
}

// implyByEqualities returns b < 5 for a = b AND a < 5, and the like.
func implyByEqualities(conjuncts []*expr.Expr) []*expr.Expr {
	var classes equalColumns
	for _, e := range conjuncts {
		if isColumnEquality(e) {
			classes.unite(e.Args[0].Column, e.Args[1].Column)
		}
	}
	var implied []*expr.Expr
	for _, e := range conjuncts {
		column, ok := comparedWithConstants(e)
		if i := classes.find(column); ok && i >= 0 {
			for _, other := range classes[i] {
				if other != column {
					implied = append(implied, renaming{column: other}.expression(e))
				}
			}
		}
	}
	return implied
}

func isColumnEquality(e *expr.Expr) bool {
	return isCall(e, "=") && all(e.Args, isColumn) && e.Args[0].Column != e.Args[1].Column
}

// comparedWithConstants returns the column of a conjunct such as a < 5 or a IN (1, 2).
func comparedWithConstants(e *expr.Expr) (expr.ColumnID, bool) {
	switch {
	case (isComparison(e) || e.Op == expr.In) && isColumn(e.Args[0]):
		return e.Args[0].Column, all(e.Args[1:], isConst)
	case isComparison(e) && isColumn(e.Args[1]):
		return e.Args[1].Column, isConst(e.Args[0])
	}
	return 0, false
}

// equalColumns is classes of columns that equalities connect.
type equalColumns [][]expr.ColumnID

// find returns the index of a column's class, or -1.
func (c equalColumns) find(id expr.ColumnID) int {
	return slices.IndexFunc(c, func(class []expr.ColumnID) bool { return slices.Contains(class, id) })
}

func (c *equalColumns) unite(a, b expr.ColumnID) {
	switch i, j := c.find(a), c.find(b); {
	case i < 0 && j < 0:
		*c = append(*c, []expr.ColumnID{a, b})
	case i < 0:
		(*c)[j] = append((*c)[j], a)
	case j < 0:
		(*c)[i] = append((*c)[i], b)
	case i != j:
		(*c)[i] = append((*c)[i], (*c)[j]...)
		*c = slices.Delete(*c, j, j+1)
	}
}
