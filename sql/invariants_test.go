package sql

import (
	"fmt"
	"maps"
	"slices"

	"mrsql/internal/expr"
	"mrsql/internal/types"
	"mrsql/plan/logical"
)

// checkStatement returns the first promise of package tree that a bound statement breaks.
func checkStatement(s logical.Statement) error {
	switch s := s.(type) {
	case *logical.Explain:
		return checkStatement(s.Statement)
	case *logical.Copy:
		return checkStatement(s.Query)
	case *logical.Insert:
		return checkStatement(s.Query)
	case *logical.Modify:
		return checkStatement(s.Query)
	case *logical.CreateTableAs:
		return checkStatement(s.Query)
	case *logical.Query:
		c := &checker{columns: s.Columns, defined: reach{}, shared: map[*logical.Shared]bool{}}
		c.branch(logical.Branch{Root: s.Root, Columns: s.Output}, s.Output, nil)
		return c.err
	}
	return nil
}

// reach is a set of columns that can be used.
type reach map[expr.ColumnID]bool

func union(a, b reach) reach {
	both := reach{}
	maps.Copy(both, a)
	maps.Copy(both, b)
	return both
}

type checker struct {
	columns *logical.Columns
	defined reach
	shared  map[*logical.Shared]bool
	err     error
}

func (c *checker) require(holds bool, id expr.ColumnID, broken string) {
	if !holds && c.err == nil {
		c.err = fmt.Errorf("column %d %v %s", id, c.columns.Fields[id], broken)
	}
}

func (c *checker) define(in reach, ids ...expr.ColumnID) reach {
	for _, id := range ids {
		if id != 0 {
			c.require(!c.defined[id], id, "is defined twice")
			c.defined[id], in[id] = true, true
		}
	}
	return in
}

func (c *checker) use(in, outer reach, exprs ...*expr.Expr) {
	for _, e := range exprs {
		for _, id := range e.Columns(nil) {
			c.require(in[id] || outer[id], id, "is out of reach")
		}
	}
}

func (c *checker) test(in, outer reach, condition *expr.Expr) {
	c.use(in, outer, condition)
	if condition != nil && condition.Type.Kind != types.Bool && c.err == nil {
		c.err = fmt.Errorf("a condition is %s", condition.Type)
	}
}

func (c *checker) assign(in, outer, out reach, columns []logical.Assignment) reach {
	for _, a := range columns {
		c.use(in, outer, a.Expr)
		c.require(c.columns.Fields[a.ID].Type == a.Expr.Type, a.ID, "has another type than its value")
	}
	for _, a := range columns {
		c.define(out, a.ID)
	}
	return out
}

func (c *checker) branch(b logical.Branch, becomes []expr.ColumnID, outer reach) {
	in := c.node(b.Root, outer)
	for i, id := range b.Columns {
		c.require(in[id], id, "is not in its branch")
		c.require(c.columns.Fields[id].Type == c.columns.Fields[becomes[i]].Type, id, "has another type than its result")
	}
}

func (c *checker) call(in, outer reach, call logical.AggregateCall) {
	c.use(in, outer, call.Args...)
	c.test(in, outer, call.Filter)
	for i, t := range call.Function.Args {
		c.require(call.Args[i].Type == t, call.ID, "has an argument of the wrong type")
	}
}

func (c *checker) sortKeys(in reach, keys []logical.SortKey) {
	for _, key := range keys {
		c.require(in[key.Column], key.Column, "is a key out of reach")
	}
}

// node returns the columns that a node gives.
func (c *checker) node(n logical.Node, outer reach) reach {
	switch n := n.(type) {
	case *logical.Scan:
		return c.define(reach{}, n.IDs...)
	case *logical.WorkScan:
		return c.define(reach{}, n.IDs...)
	case *logical.Values:
		c.use(nil, nil, slices.Concat(n.Rows...)...)
		return c.define(reach{}, n.IDs...)
	case *logical.SharedScan:
		if !c.shared[n.Shared] {
			c.shared[n.Shared] = true
			c.branch(n.Shared.Branch, n.IDs, nil)
		}
		return c.define(reach{}, n.IDs...)
	case *logical.SetOperation:
		for _, b := range n.Branches {
			c.branch(b, n.IDs, outer)
		}
		return c.define(reach{}, n.IDs...)
	case *logical.Recursion:
		c.branch(n.Seed, n.IDs, outer)
		c.branch(n.Step, n.IDs, outer)
		return c.define(reach{}, n.IDs...)
	case *logical.Join:
		return c.join(n, outer)
	case *logical.AsOfJoin:
		left, right := c.node(n.Left, outer), c.node(n.Right, outer)
		c.use(left, outer, n.LeftTime, n.LeftTest)
		c.use(right, outer, n.RightTime, n.RightTest)
		return union(left, right)
	}
	return c.unary(n, c.node(*n.Inputs()[0], outer), outer)
}

func (c *checker) join(n *logical.Join, outer reach) reach {
	left, beside := c.node(n.Left, outer), outer
	if n.Lateral {
		beside = union(left, outer)
	} else if n.Kind == logical.Single || n.Kind == logical.Mark {
		beside = nil
	}
	both := union(left, c.node(n.Right, beside))
	c.test(both, outer, n.Condition)
	c.test(both, outer, n.Test)
	if n.Kind == logical.Semi || n.Kind == logical.Anti || n.Kind == logical.Mark {
		return c.define(left, n.Mark)
	}
	return both
}

func (c *checker) unary(n logical.Node, in, outer reach) reach {
	switch n := n.(type) {
	case *logical.Filter:
		c.test(in, outer, n.Condition)
	case *logical.Project:
		c.assign(in, outer, in, n.Columns)
	case *logical.Sort:
		c.sortKeys(in, n.Keys)
	case *logical.Unnest:
		for _, g := range n.Generators {
			c.use(in, outer, g.List, g.Start, g.Stop, g.Step)
			defer c.define(in, g.ID)
		}
	case *logical.Window:
		c.sortKeys(in, n.OrderBy)
		for _, id := range n.PartitionBy {
			c.require(in[id], id, "is a key out of reach")
		}
		for _, call := range n.Calls {
			c.call(in, outer, call.AggregateCall)
			c.use(in, outer, call.Frame.Start.Edge, call.Frame.End.Edge)
			defer c.define(in, call.ID)
		}
	case *logical.Aggregate:
		out := c.assign(in, outer, reach{}, n.Keys)
		for _, call := range n.Calls {
			c.call(in, outer, call)
			c.define(out, call.ID)
		}
		return c.define(out, n.SetID)
	}
	return in
}
