package plan

import (
	"slices"

	"mrsql/internal/expr"
	"mrsql/plan/logical"
	"mrsql/plan/stage"
)

// flow is the stages that give a subtree's rows, still open to more operators. It has several only
// above a UNION ALL.
type flow []*stage.Stage

func (f flow) then(operator stage.Operator) flow {
	for _, s := range f {
		s.Operators = append(s.Operators, operator)
	}
	return f
}

func (f flow) project(columns []logical.Assignment) flow {
	if len(columns) == 0 {
		return f
	}
	return f.then(&stage.Project{Columns: columns})
}

// cutter cuts a tree into stages.
type cutter struct {
	*planner
	plan *stage.Plan
	// body, within a recursion's step, is where finished stages go.
	body  *[]*stage.Stage
	kept  map[*logical.Shared]stage.ExchangeID
	loops map[*logical.Recursion]*stage.Loop
}

func cut(p *planner) *stage.Plan {
	c := &cutter{
		planner: p,
		plan:    &stage.Plan{Columns: p.columns, Settings: p.Settings},
		kept:    map[*logical.Shared]stage.ExchangeID{},
		loops:   map[*logical.Recursion]*stage.Loop{},
	}
	root := p.main.Root
	result := &stage.Exchange{Columns: p.main.Columns}
	c.exchange(result, root)
	if limit, ok := root.(*logical.Limit); ok && topN(limit) == nil {
		root = limit.Input
		result.Limit = &stage.Limit{Count: limit.Count, Offset: limit.Offset}
	}
	c.finish(c.limited(c.cut(root, setOf(result.Columns...)), result), stage.Result)
	return c.plan
}

// exchange adds an exchange for the rows of a subtree.
func (c *cutter) exchange(x *stage.Exchange, of logical.Node) stage.ExchangeID {
	x.Rows = c.estimator.rows(of)
	x.Bytes = x.Rows * c.estimator.rowSize(x.Columns)
	c.plan.Exchanges = append(c.plan.Exchanges, x)
	return stage.ExchangeID(len(c.plan.Exchanges) - 1)
}

// finish ends a flow's stages in an exchange.
func (c *cutter) finish(f flow, output stage.ExchangeID) stage.ExchangeID {
	for _, s := range f {
		s.Output = output
	}
	c.emit(f...)
	return output
}

func (c *cutter) emit(stages ...*stage.Stage) {
	if c.body != nil {
		*c.body = append(*c.body, stages...)
	} else {
		c.plan.Stages = append(c.plan.Stages, stages...)
	}
}

func (c *cutter) read(id stage.ExchangeID) flow {
	return flow{{Source: &stage.Read{Exchange: id}, Rows: c.plan.Exchanges[id].Rows}}
}

// through sends the needed columns of a flow, which gives the rows of a subtree, through an exchange.
func (c *cutter) through(f flow, x *stage.Exchange, of logical.Node, needed columnSet) flow {
	x.Columns = needed.intersect(outputs(of)).list()
	return c.read(c.finish(f, c.exchange(x, of)))
}

// cut returns the flow of a subtree, of which the nodes above use some of the columns needed.
func (c *cutter) cut(n logical.Node, needed columnSet) flow {
	if c.body != nil && !readsLoop(n) {
		defer c.outsideLoop()()
		return c.through(c.cut(n, needed), &stage.Exchange{}, n, needed)
	}
	below := slices.Clone(needed)
	below.addUses(n)
	switch n := n.(type) {
	case *logical.Scan:
		if reader := c.sharedScans[n]; reader != nil {
			return c.cut(reader, needed)
		}
		return flow{{Source: &stage.Scan{Table: n.Table, Positions: n.Positions, IDs: n.IDs}, Rows: n.Table.Rows}}
	case *logical.Values:
		return flow{{Source: &stage.Values{IDs: n.IDs, Rows: n.Rows}, Rows: float64(len(n.Rows))}}
	case *logical.SharedScan:
		return c.readAs(c.keep(n.Shared), n.Shared.Columns, n.IDs, needed)
	case *logical.WorkScan:
		work := c.loops[n.Recursion].Work
		return c.readAs(work, c.plan.Exchanges[work].Columns, n.IDs, needed)
	case *seenScan:
		seen := c.loops[n.Recursion].All
		return c.readAs(seen, c.plan.Exchanges[seen].Columns, n.IDs, needed)
	case *logical.Filter:
		return c.cutFiltered(n, below).then(&stage.Filter{Condition: n.Condition})
	case *logical.Project:
		return c.cut(n.Input, below).project(n.Columns)
	case *expand:
		return c.cut(n.Input, below).then(&stage.Expand{IDs: n.IDs, Rows: n.Rows})
	case *logical.Unnest:
		return c.cut(n.Input, below).then(&stage.Unnest{Generators: n.Generators, Outer: n.Outer})
	case *logical.Join:
		return c.cutJoin(n, nil, needed, below)
	case *logical.AsOfJoin:
		return c.cutAsOfJoin(n, needed, below)
	case *logical.Aggregate:
		return c.cutAggregate(n)
	case *logical.Window:
		return c.cutWindow(n, below)
	case *logical.Sort:
		return c.through(c.cut(n.Input, below), &stage.Exchange{Arrangement: stage.Sorted, Order: n.Keys}, n, needed)
	case *logical.Limit:
		return c.cutLimit(n, needed)
	case *logical.SetOperation:
		var f flow
		for _, branch := range n.Branches {
			f = append(f, c.cutBranch(branch, n.IDs)...)
		}
		return f
	default:
		return c.cutRecursion(n.(*logical.Recursion))
	}
}

// outsideLoop makes the stages that follow run once, before any loop, until its result is called.
func (c *cutter) outsideLoop() (resume func()) {
	body := c.body
	c.body = nil
	return func() { c.body = body }
}

// cutBranch returns the flow of a branch, with its columns as ids.
func (c *cutter) cutBranch(b logical.Branch, ids []expr.ColumnID) flow {
	return c.cut(b.Root, setOf(b.Columns...)).project(c.aliases(ids, b.Columns))
}

// keep returns the exchange that holds a Shared's rows, and computes it on first use.
func (c *cutter) keep(shared *logical.Shared) stage.ExchangeID {
	if _, ok := c.kept[shared]; !ok {
		columns := setOf(shared.Columns...)
		f := c.cut(shared.Root, columns)
		c.kept[shared] = c.finish(f, c.exchange(&stage.Exchange{Columns: columns.list()}, shared.Root))
	}
	return c.kept[shared]
}

// readAs reads an exchange that has several readers, each of which has its own ids for its columns.
func (c *cutter) readAs(id stage.ExchangeID, columns, ids []expr.ColumnID, needed columnSet) flow {
	unneeded := func(alias logical.Assignment) bool { return !needed.has(alias.ID) }
	return c.read(id).project(slices.DeleteFunc(c.aliases(ids, columns), unneeded))
}

func (c *cutter) cutAggregate(group *logical.Aggregate) flow {
	if len(group.Keys)+len(group.Calls) == 0 {
		return flow{{Source: &stage.Values{Rows: [][]*expr.Expr{{}}}, Rows: 1}}
	}
	var used columnSet
	used.addUses(group)
	f := c.cut(group.Input, used).project(group.Keys)
	keys := idsOf(group.Keys)
	x := &stage.Exchange{Arrangement: stage.Hashed, Columns: keys, Keys: keys, Combine: true, Calls: group.Calls}
	return flow{{Source: &stage.Reduce{Exchange: c.finish(f, c.exchange(x, group))}, Rows: x.Rows}}
}

func (c *cutter) cutWindow(window *logical.Window, below columnSet) flow {
	f, keys := c.cut(window.Input, below), window.PartitionBy
	if window.Needed != nil {
		f = f.then(&stage.Shortlist{PartitionBy: keys, OrderBy: window.OrderBy, RankLimit: *window.Needed})
	}
	if len(keys) == 0 {
		// Without keys the rows would be cut into ranges, and the one partition must stay whole.
		everything := c.define(integer(1))
		f = f.project([]logical.Assignment{everything})
		keys = []expr.ColumnID{everything.ID}
	}
	x := &stage.Exchange{Arrangement: stage.Sorted, Keys: keys, Order: window.OrderBy}
	return c.through(f, x, window.Input, below).
		then(&stage.Window{PartitionBy: window.PartitionBy, OrderBy: window.OrderBy, Calls: window.Calls})
}

// topN returns the sort that a limit fuses with, or nil.
func topN(limit *logical.Limit) *logical.Sort {
	sort, _ := limit.Input.(*logical.Sort)
	return sort
}

func (c *cutter) cutLimit(limit *logical.Limit, needed columnSet) flow {
	x := &stage.Exchange{Limit: &stage.Limit{Count: limit.Count, Offset: limit.Offset}}
	input, below := limit.Input, slices.Clone(needed)
	if sort := topN(limit); sort != nil {
		x.Arrangement = stage.Sorted
		x.Order = sort.Keys
		input = sort.Input
		below.addUses(sort)
	}
	return c.through(c.limited(c.cut(input, below), x), x, limit, needed)
}

// limited lets a recursion stop once it has the rows for a limit, if a flow gives just its rows.
func (c *cutter) limited(f flow, x *stage.Exchange) flow {
	read, ok := f[0].Source.(*stage.Read)
	isProject := func(operator stage.Operator) bool { _, ok := operator.(*stage.Project); return ok }
	if !ok || x.Arrangement != stage.InOrder || x.Limit == nil || x.Limit.Count < 0 || !all(f[0].Operators, isProject) {
		return f
	}
	for _, loop := range c.loops {
		if rows := x.Limit.Count + x.Limit.Offset; loop.All == read.Exchange && rows >= 0 {
			c.plan.Exchanges[loop.All].Limit = &stage.Limit{Count: rows}
		}
	}
	return f
}

func (c *cutter) cutRecursion(r *logical.Recursion) flow {
	work, next := c.twins(r.IDs), c.twins(r.IDs)
	loop := &stage.Loop{
		Work: c.exchange(&stage.Exchange{Columns: work}, r.Seed.Root),
		Next: c.exchange(&stage.Exchange{Columns: next}, r.Step.Root),
		All:  c.exchange(&stage.Exchange{Columns: r.IDs}, r),
	}
	c.loops[r] = loop
	c.finish(c.cutBranch(r.Seed, work), loop.Work)
	outer := c.body
	c.body = &loop.Body
	c.finish(c.cutBranch(r.Step, next), loop.Next)
	c.body = outer
	c.emit(&stage.Stage{Loop: loop})
	return c.read(loop.All)
}
