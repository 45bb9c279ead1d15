package plan

import (
	"slices"

	"mrsql/internal/expr"
	"mrsql/internal/function/aggregate"
	"mrsql/plan/logical"
)

// sweepAggregate is push for an aggregate without keys, over rows that an inequality or a range picks, beside any
// equalities. It returns nil for any other.
func (d *domain) sweepAggregate(group *logical.Aggregate) (logical.Node, []expr.ColumnID) {
	if anyExpression(group, d.set.touches) || anyExpression(group, (*expr.Expr).Volatile) {
		return nil, nil
	}
	rows, conjuncts := d.lift(group.Input)
	group.Input = filter(rows, conjuncts...)
	c, ok := d.sweepable(rows, conjuncts)
	if !ok || !all(group.Calls, func(call logical.AggregateCall) bool { return d.canRun(call, rows, c) }) {
		return nil, nil
	}

	rows, arrival := d.p.numbered(rows)
	d.p.orderCalls(group.Calls, []logical.SortKey{arrival})
	if isRisky(group) {
		// The arguments must be spared the rows that no value of the domain picks.
		values, copies := d.scan()
		picks := renamingOf(d.outer, copies).expression(expr.NewAnd(conjuncts...))
		rows = &logical.Join{Kind: logical.Semi, Left: rows, Right: values, Condition: picks}
	}
	return d.sweep(rows, c, group.Calls)
}

// numbered returns a key for the order in which rows arrive, which a sweep would lose. It costs nothing unless it is used.
func (p *planner) numbered(rows logical.Node) (logical.Node, logical.SortKey) {
	number := p.rowNumber()
	return &logical.Window{Input: rows, Calls: []logical.WindowCall{number}}, logical.SortKey{Column: number.ID}
}

func (d *domain) sweepable(rows logical.Node, conjuncts []*expr.Expr) (correlation, bool) {
	c, ok := correlationOf(conjuncts, d.set)
	_, _, isLimited := c.limits()
	canGuard := c.mayFail == nil || canShare(rows)
	return c, ok && isLimited && canGuard && !d.correlated(rows) && !hasFewRows(rows) && !hasFewRows(d.join.Left)
}

// slidingRowBytes is a generous size for a value in a window's tree of a frame's values, which cannot spill.
const slidingRowBytes = 128

// canRun reports whether a window gives an aggregate's own result, without going over its rows anew for each frame.
func (d *domain) canRun(call logical.AggregateCall, rows logical.Node, c correlation) bool {
	near, far, _ := c.limits()
	f := call.Function
	_, combines := f.New().(aggregate.Combiner)
	distinct := call.Distinct && !f.IgnoresDuplicates()
	switch {
	case f.Name == "approx_count_distinct":
		return false
	case far != nil:
		return combines && !distinct
	case combines && (!distinct || near.operator != "<>"):
		return true
	case distinct && f.Name == "count", !distinct && (f.Quantiles() != nil || f.Name == "mode"):
		return canShare(rows) && !anyNode(rows, isJoin) && d.p.estimator.rows(rows)*slidingRowBytes < float64(d.p.Memory)/2
	}
	return false
}

func isJoin(n logical.Node) bool {
	_, ok := n.(*logical.Join)
	return ok
}

// sweep gives each value of the domain the aggregates of the rows that a correlation with limits picks for it. The
// values are sorted in among the rows, so that the aggregates are running ones.
func (d *domain) sweep(rows logical.Node, c correlation, calls []logical.AggregateCall) (logical.Node, []expr.ColumnID) {
	p := d.p
	values, copies := d.scan()
	onValues := renamingOf(d.outer, copies)
	if c.mayFail != nil {
		values, rows = d.guardBounds(values, onValues, rows, &c)
	}
	bound, far, _ := c.limits()
	both := &interleaving{p: p}
	for i, id := range copies {
		copies[i] = both.column(p.columns.Ref(id), null(p.columns.Fields[id].Type))
	}

	window := &logical.Window{}
	for _, key := range c.keys {
		window.PartitionBy = append(window.PartitionBy, both.column(onValues.expression(key.left), key.right))
	}
	leftTests, rightTests := p.sideTests(c)
	// The values that can pick no row have partitions to themselves.
	mayPick := onValues.expression(expr.NewAnd(leftTests...))
	window.PartitionBy = append(window.PartitionBy, both.named("may_match", mayPick, boolean(true)))

	isRow := both.named("is_inner", boolean(false), boolean(true))
	position := both.column(onValues.expression(bound.left), bound.right)
	order, frame := sweepOrder(bound.operator, position, isRow)
	if far != nil {
		unwanted := null(far.left.Type)
		edge := both.named("frame_start", p.built(expr.NewCase(mayPick, onValues.expression(far.left), unwanted)), unwanted)
		frame.Unit = logical.Range
		frame.Start = logical.Bound{Kind: logical.Preceding, Edge: p.columns.Ref(edge), Varies: true, Optional: true}
		frame.Start.Open = far.operator == "<"
	}
	window.OrderBy = order
	for _, call := range calls {
		window.Calls = append(window.Calls, logical.WindowCall{AggregateCall: both.call(call, isRow), Frame: frame})
	}
	window.Input = both.of(values, filter(rows, rightTests...))
	return filter(window, p.call("not", p.columns.Ref(isRow))), copies
}

// sideTests returns what must hold of a left row, and of a right row, for it to have any match.
func (p *planner) sideTests(c correlation) (left, right []*expr.Expr) {
	near, far, _ := c.limits()
	left = append(slices.Clone(c.tests), p.call("is not null", near.left))
	if far != nil {
		left = append(left, p.call("<=", far.left, near.left))
	}
	for _, key := range c.keys {
		if !key.nullsMatch {
			right = append(right, p.call("is not null", key.right))
		}
	}
	return left, append(right, p.call("is not null", near.right))
}

// guardBounds spares a correlation's bounds the values and the rows that its safe conjuncts pair with nothing.
func (d *domain) guardBounds(values logical.Node, onValues renaming, rows logical.Node, c *correlation) (logical.Node, logical.Node) {
	p, safe := d.p, expr.NewAnd(c.safe...)
	others, fresh := p.reread(&rows)
	marked := &logical.Join{Left: values, Right: others, Condition: fresh.expression(onValues.expression(safe))}
	isPaired := p.mark(marked)
	c.bounds = slices.Clone(c.bounds)
	for i, bound := range c.bounds {
		c.bounds[i].left = p.built(expr.NewCase(isPaired, bound.left, null(bound.left.Type)))
	}

	pickers, copies := d.scan()
	return marked, &logical.Join{Kind: logical.Semi, Left: rows, Right: pickers, Condition: renamingOf(d.outer, copies).expression(safe)}
}

// sweepOrder returns the order and the frame in which a value sees just the rows for which `value operator row` holds.
func sweepOrder(operator string, position, isRow expr.ColumnID) ([]logical.SortKey, logical.Frame) {
	order := []logical.SortKey{{Column: position}, {Column: isRow}}
	if operator == "<>" {
		end := logical.Bound{Kind: logical.UnboundedFollowing}
		return order[:1], logical.Frame{Unit: logical.Rows, End: end, Exclude: logical.ExcludeGroup}
	}
	order[0].Descending = operator == "<" || operator == "<="
	order[1].Descending = operator == "<=" || operator == ">="
	return order, logical.Frame{Unit: logical.Rows, End: logical.Bound{Kind: logical.CurrentRow}}
}

// interleaving builds the UNION ALL of a domain's values and a subquery's rows.
type interleaving struct {
	p                *planner
	ids              []expr.ColumnID
	ofValues, ofRows []logical.Assignment
}

func (u *interleaving) named(name string, ofValue, ofRow *expr.Expr) expr.ColumnID {
	id := u.p.columns.Add(name, ofRow.Type)
	u.ids = append(u.ids, id)
	u.ofValues = append(u.ofValues, logical.Assignment{ID: u.p.newColumnLike(id), Expr: ofValue})
	u.ofRows = append(u.ofRows, logical.Assignment{ID: u.p.newColumnLike(id), Expr: ofRow})
	return id
}

func (u *interleaving) column(ofValue, ofRow *expr.Expr) expr.ColumnID {
	if isConst(ofRow) {
		return u.named(formatExpr(u.p.columns, ofValue), ofValue, ofRow)
	}
	return u.named(formatExpr(u.p.columns, ofRow), ofValue, ofRow)
}

// call restates an aggregate of the rows over the union, where it passes over the values.
func (u *interleaving) call(call logical.AggregateCall, isRow expr.ColumnID) logical.AggregateCall {
	call.Args = slices.Clone(call.Args)
	for i, arg := range call.Args {
		if call.Filter != nil && risky(arg) {
			arg = u.p.built(expr.NewCase(call.Filter, arg, null(arg.Type)))
		}
		call.Args[i] = u.p.columns.Ref(u.column(null(arg.Type), arg))
	}
	counts := isRow
	if call.Filter != nil {
		counts = u.column(boolean(false), call.Filter)
	}
	call.Filter = u.p.columns.Ref(counts)
	return call
}

func (u *interleaving) of(values, rows logical.Node) logical.Node {
	return &logical.SetOperation{Kind: logical.Union, All: true, IDs: u.ids, Branches: []logical.Branch{
		{Root: project(values, u.ofValues...), Columns: idsOf(u.ofValues)},
		{Root: project(rows, u.ofRows...), Columns: idsOf(u.ofRows)},
	}}
}
