package plan

import (
	"slices"

	"mrsql/internal/expr"
	"mrsql/internal/types"
	"mrsql/plan/logical"
)

// domain decorrelates the right side of one lateral join.
type domain struct {
	p     *planner
	join  *logical.Join
	outer []expr.ColumnID
	set   columnSet
	// exact is set if the right side could fail on values outside the domain.
	exact bool
	// source is the part of the left side that gives the domain, once something has read it.
	source logical.Node
	// recursions are those that carry the outer columns from round to round.
	recursions []*logical.Recursion
}

func newDomain(p *planner, join *logical.Join) *domain {
	outer := outerColumns(join)
	return &domain{p: p, join: join, outer: outer, set: setOf(outer...), exact: anyNode(join.Right, isRisky)}
}

func (d *domain) correlated(root logical.Node) bool {
	var used columnSet
	return anyNode(root, func(n logical.Node) bool {
		if work, ok := n.(*logical.WorkScan); ok {
			return slices.Contains(d.recursions, work.Recursion)
		}
		used.addUses(n)
		return used.hasAny(d.outer)
	})
}

// matches returns the condition that pairs left rows with the rows that were made for them.
func (d *domain) matches(copies []expr.ColumnID) *expr.Expr {
	if d.source == nil {
		return d.p.compareColumns("=", d.outer, copies)
	}
	return d.p.compareColumns(notDistinct, d.outer, copies)
}

// scan returns the domain's rows.
func (d *domain) scan() (logical.Node, []expr.ColumnID) {
	if d.source == nil {
		place := definer(&d.join.Left, d.outer)
		if canShare(*place) {
			*place = d.p.share("outer rows", *place)
		}
		d.source = *place
	}
	rows, fresh := d.p.clone(d.source)
	copies := d.p.twins(d.outer)
	return d.p.distinct(copies, logical.Branch{Root: rows, Columns: fresh.columns(d.outer)}), copies
}

// definer returns the lowest part of a subtree that has the same values of some columns.
func definer(place *logical.Node, ids []expr.ColumnID) *logical.Node {
	var input *logical.Node
	switch n := (*place).(type) {
	case *logical.Project:
		input = &n.Input
	case *logical.Join:
		if n.Kind == logical.Left || n.Kind == logical.Single || n.Kind == logical.Mark {
			input = &n.Left
		}
	}
	if input == nil || !all(ids, outputs(*input).has) {
		return place
	}
	return definer(input, ids)
}

// push returns a subtree's rows for every value of the domain, and the columns that hold that value.
// It may also give rows for values outside the domain, which then match no left row.
func (d *domain) push(n logical.Node) (logical.Node, []expr.ColumnID) {
	n, conjuncts := d.lift(n)
	var copies []expr.ColumnID
	if d.correlated(n) {
		n, copies = d.pushBelow(n)
	} else {
		n, copies = d.attach(n, conjuncts)
	}
	rename := renamingOf(d.outer, copies)
	for i, e := range conjuncts {
		conjuncts[i] = rename.expression(e)
	}
	return filter(n, conjuncts...), copies
}

// attach adds the domain to an uncorrelated subtree. If the conjuncts over it equate every outer column
// with a value of its own, those values stand in for the domain, and the conjuncts that said so come
// to say that they are not NULL.
func (d *domain) attach(n logical.Node, conjuncts []*expr.Expr) (logical.Node, []expr.ColumnID) {
	values := make([]logical.Assignment, len(d.outer))
	places := make([]int, len(d.outer))
	for i, id := range d.outer {
		places[i] = slices.IndexFunc(conjuncts, func(e *expr.Expr) bool {
			key, ok := asKey(e, d.set)
			values[i].Expr = key.left
			return ok && !key.nullsMatch && isColumn(key.right) && key.right.Column == id
		})
		if places[i] < 0 || d.exact {
			rows, copies := d.scan()
			return &logical.Join{Kind: logical.Inner, Left: n, Right: rows}, copies
		}
	}
	for i := range values {
		values[i] = d.p.define(values[i].Expr)
		conjuncts[places[i]] = d.p.call("is not null", values[i].Expr)
	}
	return project(n, values...), idsOf(values)
}

// pushBelow is push for a correlated node from which nothing more can be lifted.
func (d *domain) pushBelow(n logical.Node) (logical.Node, []expr.ColumnID) {
	switch n := n.(type) {
	case *logical.Values:
		rows, copies := d.scan()
		renamingOf(d.outer, copies).uses(n)
		return &expand{Input: rows, IDs: n.IDs, Rows: n.Rows}, copies
	case *logical.WorkScan:
		copies := d.p.twins(d.outer)
		n.IDs = slices.Concat(n.IDs, copies)
		return n, copies
	case *logical.Recursion:
		d.recursions = append(d.recursions, n)
		return n, d.pushBranches(&n.IDs, &n.Seed, &n.Step)
	case *logical.SetOperation:
		branches := make([]*logical.Branch, len(n.Branches))
		for i := range branches {
			branches[i] = &n.Branches[i]
		}
		return n, d.pushBranches(&n.IDs, branches...)
	case *logical.Aggregate:
		return d.pushAggregate(n)
	case *logical.Join:
		return d.pushJoin(n)
	case *logical.AsOfJoin:
		return d.pushAsOfJoin(n)
	case *logical.Limit:
		return d.pushLimit(n)
	}
	copies := d.pushInput(n, n.Inputs()[0])
	if window, ok := n.(*logical.Window); ok {
		window.PartitionBy = slices.Concat(copies, window.PartitionBy)
	}
	return n, copies
}

// pushInput pushes the domain into an input of a node, whose uses of the outer columns it then serves.
func (d *domain) pushInput(n logical.Node, input *logical.Node) (copies []expr.ColumnID) {
	*input, copies = d.push(*input)
	renamingOf(d.outer, copies).uses(n)
	return copies
}

func (d *domain) pushBranches(ids *[]expr.ColumnID, branches ...*logical.Branch) []expr.ColumnID {
	for _, branch := range branches {
		root, copies := d.push(branch.Root)
		*branch = logical.Branch{Root: root, Columns: append(renamingOf(d.outer, copies).columns(branch.Columns), copies...)}
	}
	copies := d.p.twins(d.outer)
	*ids = slices.Concat(*ids, copies)
	return copies
}

func (d *domain) groupByDomain(group *logical.Aggregate) []expr.ColumnID {
	copies := d.pushInput(group, &group.Input)
	keys := d.p.twins(copies)
	group.Keys = append(group.Keys, d.p.aliases(keys, copies)...)
	return keys
}

func (d *domain) pushAggregate(group *logical.Aggregate) (logical.Node, []expr.ColumnID) {
	if len(group.Keys) > 0 {
		return group, d.groupByDomain(group)
	}
	if swept, copies := d.sweepAggregate(group); swept != nil {
		return swept, copies
	}
	// Without keys it has a row even for the values that no input row has.
	restored := d.p.restoreEmptyGroups(group.Calls)
	keys := d.groupByDomain(group)
	rows, copies := d.scan()
	join := &logical.Join{Kind: logical.Left, Left: rows, Right: group, Condition: d.p.compareColumns(notDistinct, copies, keys)}
	return project(join, restored...), copies
}

func (d *domain) pushJoin(join *logical.Join) (logical.Node, []expr.ColumnID) {
	switch {
	case join.Kind != logical.Full && !d.correlated(join.Right):
		return join, d.pushInput(join, &join.Left)
	case join.Kind == logical.Inner && !d.correlated(join.Left):
		return join, d.pushInput(join, &join.Right)
	}
	left := d.pushInput(join, &join.Left)
	right := d.pushInput(join, &join.Right)
	join.Condition = expr.NewAnd(d.p.compareColumns(notDistinct, left, right), join.Condition)
	if join.Kind != logical.Full {
		return join, left
	}
	return d.either(join, left, right)
}

// either adds the domain's columns to a join that may pad those of one side or the other with NULL.
func (d *domain) either(join logical.Node, left, right []expr.ColumnID) (logical.Node, []expr.ColumnID) {
	either := make([]logical.Assignment, len(left))
	for i := range either {
		either[i].ID = d.p.newColumnLike(left[i])
		either[i].Expr = d.p.coalesce(d.p.columns.Ref(left[i]), d.p.columns.Ref(right[i]))
	}
	return project(join, either...), idsOf(either)
}

// pushLimit numbers the rows of each value of the domain, and keeps those within the limit.
func (d *domain) pushLimit(limit *logical.Limit) (logical.Node, []expr.ColumnID) {
	order := takeSort(&limit.Input)
	if swept, copies := d.sweepLimit(limit, order); swept != nil {
		return swept, copies
	}
	window := &logical.Window{Input: limit.Input, OrderBy: order, Calls: []logical.WindowCall{d.p.rowNumber()}}
	copies := d.pushInput(window, &window.Input)
	window.PartitionBy = slices.Clone(copies)
	var conjuncts []*expr.Expr
	number := d.p.columns.Ref(window.Calls[0].ID)
	if limit.Offset > 0 {
		conjuncts = append(conjuncts, d.p.call(">", number, expr.NewConst(types.IntValue(limit.Offset))))
	}
	if last := limit.Offset + limit.Count; limit.Count >= 0 && last >= 0 {
		conjuncts = append(conjuncts, d.p.call("<=", number, expr.NewConst(types.IntValue(last))))
	}
	return filter(window, conjuncts...), copies
}
