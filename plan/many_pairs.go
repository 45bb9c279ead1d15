package plan

import (
	"slices"

	"mrsql/internal/expr"
	"mrsql/internal/types"
	"mrsql/plan/logical"
)

// fewPairs is how many pairs a join may try for each row of its inputs before a longer plan that tries fewer pays.
const fewPairs = 8

// triesManyPairs reports whether a join's keys, if it has any, leave each row many others to be compared with.
func (p *planner) triesManyPairs(join *logical.Join) bool {
	if hasFewRows(join.Left) || hasFewRows(join.Right) {
		return false
	}
	keys, _ := splitCondition(join.Condition, outputs(join.Right))
	if len(keys) == 0 {
		return true
	}

	left, right := p.estimator.rows(join.Left), p.estimator.rows(join.Right)
	stats := p.estimator.keyStats(keys, left, right)
	hot := 1.0
	for _, key := range stats {
		hot *= key.left.hotShare() * key.right.hotShare()
	}
	pairs := left * right * max(1/keyValues(left, right, stats), hot)
	return pairs > fewPairs*(left+right)
}

// hasFewRows takes no filter's word for it, since an estimate that is too low would make a join quadratic.
func hasFewRows(n logical.Node) bool {
	switch n := n.(type) {
	case *logical.Scan:
		return n.Table.Rows <= fewPairs
	case *logical.Values:
		return len(n.Rows) <= fewPairs
	case *logical.SharedScan:
		return hasFewRows(n.Shared.Root)
	case *logical.Limit:
		return n.Count >= 0 && n.Count <= fewPairs || hasFewRows(n.Input)
	case *logical.Aggregate:
		return len(n.Keys) == 0 || hasFewRows(n.Input)
	case *logical.Filter, *logical.Project, *logical.Sort, *logical.Window:
		return hasFewRows(*n.Inputs()[0])
	}
	return false
}

// canReread reports whether copies of a subtree can be made to give the same rows.
func canReread(n logical.Node) bool {
	if canShare(n) {
		return true
	}
	switch n.(type) {
	case *logical.Filter, *logical.Project:
		return !anyExpression(n, (*expr.Expr).Volatile) && canReread(*n.Inputs()[0])
	case *logical.WorkScan:
		return true
	}
	return false
}

// reread returns a copy of a subtree that canReread. Unless that is a table, its rows are computed once for all copies.
func (p *planner) reread(place *logical.Node) (logical.Node, renaming) {
	_, isShared := (*place).(*logical.SharedScan)
	if !isShared && !isBareTable(*place) && canShare(*place) {
		*place = p.share("join input", *place)
	}
	return p.clone(*place)
}

// testsExistence reports whether a kind of join asks only whether a left row has a match.
func testsExistence(kind logical.JoinKind) bool {
	return kind == logical.Semi || kind == logical.Anti || kind == logical.Mark
}

// mark adds to the left rows of a Mark join without a column a new one, and returns a reference to it.
func (p *planner) mark(join *logical.Join) *expr.Expr {
	join.Kind = logical.Mark
	join.Mark = p.columns.Add("match", boolean(true).Type)
	return p.columns.Ref(join.Mark)
}

// concludeFrom returns what a join that testsExistence gives, from its left rows and the value of its mark.
func (p *planner) concludeFrom(join *logical.Join, rows logical.Node, mark *expr.Expr) logical.Node {
	switch join.Kind {
	case logical.Semi:
		return filter(rows, mark)
	case logical.Anti:
		return filter(rows, p.call("not", mark))
	default:
		return project(rows, logical.Assignment{ID: join.Mark, Expr: mark})
	}
}

// domainOf returns the domain of the left columns that some expressions of an ordinary join use.
func (p *planner) domainOf(join *logical.Join, used ...*expr.Expr) *domain {
	var columns columnSet
	for _, e := range used {
		columns.addUsed(e)
	}
	columns = columns.intersect(outputs(join.Left))
	return &domain{p: p, join: join, outer: columns.list(), set: columns}
}

// treatsEqualsAlike reports whether some expressions of a join give equal results for equal left values, so that one
// value of a domain can stand for them all. A cast to text tells 0.0 from -0.0, and a sum tells a month from 30 days.
func (p *planner) treatsEqualsAlike(join *logical.Join, used ...*expr.Expr) bool {
	return all(used, func(e *expr.Expr) bool {
		columns := p.domainOf(join, e).outer
		if e == nil || isColumn(e) || all(p.columns.Types(columns), hasOneSpelling) {
			return true
		}
		return passesOnEquality(e) && p.treatsEqualsAlike(join, e.Args...)
	})
}

// hasOneSpelling reports whether equal values of a type are known to be the same value.
func hasOneSpelling(t types.Type) bool {
	return slices.Contains([]types.Kind{types.Bool, types.Int, types.Decimal, types.Text, types.Date, types.Timestamp}, t.Kind)
}

// passesOnEquality reports whether an operation is known to give equal results for equal arguments.
func passesOnEquality(e *expr.Expr) bool {
	isArithmetic := e.Type.Kind == types.Double && (isCall(e, "+") || isCall(e, "-") || isCall(e, "*"))
	isLogic := e.Op == expr.And || e.Op == expr.Or || isCall(e, "not")
	return isArithmetic || isLogic || isComparison(e) || isCall(e, notDistinct)
}
