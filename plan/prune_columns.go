package plan

import (
	"slices"

	"mrsql/internal/expr"
	"mrsql/plan/logical"
)

// pruneColumns removes the definitions of columns that nothing uses.
func pruneColumns(p *planner) {
	pruner := columnPruner{used: setOf(p.main.Columns...), readers: map[*logical.Shared][]*logical.SharedScan{}}
	shareds := p.shared()
	p.main.Root = pruner.prune(p.main.Root)
	for _, shared := range shareds {
		pruner.pruneShared(shared)
	}
}

// columnPruner meets every use of a column before its definition, so one set serves the whole query.
type columnPruner struct {
	used    columnSet
	readers map[*logical.Shared][]*logical.SharedScan
}

func (c *columnPruner) prune(n logical.Node) logical.Node {
	if !c.narrow(n) {
		return c.prune(*n.Inputs()[0])
	}
	c.used.addUses(n)
	// A lateral join's right side uses columns of its left.
	for _, input := range slices.Backward(n.Inputs()) {
		*input = c.prune(*input)
	}
	return n
}

// narrow drops a node's unused columns, and reports whether the node still has any effect.
func (c *columnPruner) narrow(n logical.Node) bool {
	switch n := n.(type) {
	case *logical.Scan:
		keep := c.usedOf(n.IDs)
		for i, position := range n.Positions {
			keep[i] = keep[i] || slices.Contains(n.Named, position)
		}
		n.IDs = only(n.IDs, keep)
		n.Positions = only(n.Positions, keep)
	case *logical.SharedScan:
		c.readers[n.Shared] = append(c.readers[n.Shared], n)
	case *logical.Values:
		c.narrowRows(&n.IDs, n.Rows)
	case *expand:
		c.narrowRows(&n.IDs, n.Rows)
	case *logical.Project:
		n.Columns = slices.DeleteFunc(n.Columns, func(a logical.Assignment) bool { return !c.used.has(a.ID) })
		return len(n.Columns) > 0
	case *logical.Aggregate:
		n.Calls = slices.DeleteFunc(n.Calls, func(call logical.AggregateCall) bool { return !c.used.has(call.ID) })
	case *logical.Window:
		n.Calls = slices.DeleteFunc(n.Calls, func(call logical.WindowCall) bool { return !c.used.has(call.ID) })
		return len(n.Calls) > 0
	case *logical.SetOperation:
		keep := c.usedOf(n.IDs)
		n.IDs = only(n.IDs, keep)
		for i, branch := range n.Branches {
			n.Branches[i].Columns = only(branch.Columns, keep)
		}
	}
	return true
}

func (c *columnPruner) narrowRows(ids *[]expr.ColumnID, rows [][]*expr.Expr) {
	keep := c.usedOf(*ids)
	*ids = only(*ids, keep)
	for i, row := range rows {
		rows[i] = only(row, keep)
	}
}

// pruneShared keeps the columns that any reader uses.
func (c *columnPruner) pruneShared(shared *logical.Shared) {
	keep := make([]bool, len(shared.Columns))
	for _, reader := range c.readers[shared] {
		for i, id := range reader.IDs {
			keep[i] = keep[i] || c.used.has(id)
		}
	}
	for _, reader := range c.readers[shared] {
		reader.IDs = only(reader.IDs, keep)
	}
	shared.Columns = only(shared.Columns, keep)
	c.used.add(shared.Columns...)
	shared.Root = c.prune(shared.Root)
}

func (c *columnPruner) usedOf(ids []expr.ColumnID) []bool {
	used := make([]bool, len(ids))
	for i, id := range ids {
		used[i] = c.used.has(id)
	}
	return used
}

// only returns a copy of the items that are marked.
func only[T any](items []T, keep []bool) []T {
	kept := make([]T, 0, len(items))
	for i, item := range items {
		if keep[i] {
			kept = append(kept, item)
		}
	}
	return kept
}
