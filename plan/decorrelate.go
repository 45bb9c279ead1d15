package plan

import (
	"slices"

	"mrsql/internal/expr"
	"mrsql/plan/logical"
)

// decorrelate makes a lateral join an ordinary one. Joins are taken innermost first, so the right side
// has no lateral join of its own; columns from further out stay free until their own join's turn.
//
// If the right side only filters by the outer columns, those filters become the join's condition.
// Otherwise it is made to give its rows for all of its domain at once, each with its own copy of the
// outer columns, and is joined on those (Neumann and Kemper, "Unnesting Arbitrary Queries", 2015).
func decorrelate(p *planner, n logical.Node) logical.Node {
	join, ok := n.(*logical.Join)
	if !ok || !join.Lateral {
		return n
	}
	join.Lateral = false
	if unnest := asUnnest(join); unnest != nil {
		return unnest
	}
	d := newDomain(p, join)
	right, conjuncts := d.lift(join.Right)
	if !d.correlated(right) {
		join.Right = right
		join.Condition = expr.NewAnd(append(conjuncts, join.Condition)...)
		return join
	}
	join.Right = filter(right, conjuncts...)
	if !d.onlyCompares(join.Right) {
		d.keepSpellingsApart()
	}
	if scalar := d.joinScalarAggregate(); scalar != nil {
		return scalar
	}
	right, copies := d.push(join.Right)
	join.Right = right
	join.Condition = expr.NewAnd(d.matches(copies), join.Condition)
	return join
}

// outerColumns returns the columns of a join's left side that its right side uses.
func outerColumns(join *logical.Join) []expr.ColumnID {
	return freeColumns(join.Right).intersect(outputs(join.Left)).list()
}

// asUnnest serves a right side that makes its rows from the left row alone, as LATERAL VIEW explode
// and a subquery without FROM do: its operators go straight on top of the left side.
func asUnnest(join *logical.Join) logical.Node {
	var unnests, others int
	place := &join.Right
	for ; !isOneEmptyRow(*place); place = (*place).Inputs()[0] {
		switch (*place).(type) {
		case *logical.Unnest:
			unnests++
		case *logical.Filter:
			others++
		case *logical.Project:
		default:
			return nil
		}
	}
	oneEach := unnests+others == 0 && join.Condition == nil && (join.Kind == logical.Single || join.Kind == logical.Left)
	if join.Kind != logical.Inner && !oneEach {
		return nil
	}
	*place = join.Left
	return filter(join.Right, join.Condition.Conjuncts()...)
}

func isOneEmptyRow(n logical.Node) bool {
	values, ok := n.(*logical.Values)
	return ok && len(values.Rows) == 1 && len(values.IDs) == 0
}

// lift takes the correlated conjuncts out of the top of a subtree, as far down as they commute.
func (d *domain) lift(n logical.Node) (logical.Node, []*expr.Expr) {
	var conjuncts []*expr.Expr
	switch n := n.(type) {
	case *logical.Filter:
		n.Input, conjuncts = d.lift(n.Input)
		local, lifted := partition(append(conjuncts, n.Condition.Conjuncts()...), d.isLocal)
		return filter(n.Input, local...), lifted
	case *logical.Project, *logical.Sort:
		if input := n.Inputs()[0]; !isRisky(n) {
			*input, conjuncts = d.lift(*input)
		}
	case *logical.Join:
		if n.Kind != logical.Full && !isRisky(n) {
			conjuncts = d.liftFromJoin(n)
		}
	}
	return n, conjuncts
}

func (d *domain) liftFromJoin(join *logical.Join) []*expr.Expr {
	var left, right []*expr.Expr
	join.Left, left = d.lift(join.Left)
	if join.Kind != logical.Inner {
		return left
	}
	join.Right, right = d.lift(join.Right)
	local, own := partition(join.Condition.Conjuncts(), d.isLocal)
	join.Condition = expr.NewAnd(local...)
	return slices.Concat(left, right, own)
}

func (d *domain) isLocal(e *expr.Expr) bool { return !d.set.touches(e) }

// joinScalarAggregate serves a right side that is expressions over an aggregate without keys. That has
// a row for every left row, so a left join to the groups that exist does, without the domain. It
// returns nil for any other shape.
func (d *domain) joinScalarAggregate() logical.Node {
	join := d.join
	if join.Kind != logical.Inner && (join.Condition != nil || join.Kind != logical.Single && join.Kind != logical.Left) {
		return nil
	}
	place := &join.Right
	for {
		project, ok := (*place).(*logical.Project)
		if !ok {
			break
		}
		place = &project.Input
	}
	group, ok := (*place).(*logical.Aggregate)
	if !ok || len(group.Keys) > 0 {
		return nil
	}
	var restored []logical.Assignment
	groups, copies := d.sweepAggregate(group)
	if groups == nil {
		restored = d.p.restoreEmptyGroups(group.Calls)
		groups, copies = group, d.groupByDomain(group)
	}
	*place = project(&logical.Join{Kind: logical.Left, Left: join.Left, Right: groups, Condition: d.matches(copies)}, restored...)
	return filter(join.Right, join.Condition.Conjuncts()...)
}
