package plan

import (
	"cmp"
	"slices"

	"mrsql/internal/expr"
	"mrsql/plan/logical"
)

// renaming maps columns to those that take their place.
type renaming map[expr.ColumnID]expr.ColumnID

func renamingOf(from, to []expr.ColumnID) renaming {
	r := make(renaming, len(from))
	for i, id := range from {
		r[id] = to[i]
	}
	return r
}

func (r renaming) column(id *expr.ColumnID) {
	if to, ok := r[*id]; ok {
		*id = to
	}
}

func (r renaming) columns(ids []expr.ColumnID) []expr.ColumnID {
	ids = slices.Clone(ids)
	each(r.column, ids)
	return ids
}

func (r renaming) expression(e *expr.Expr) *expr.Expr {
	return e.Replace(func(e *expr.Expr) *expr.Expr {
		if to, ok := r[e.Column]; ok && e.Op == expr.Column {
			return expr.NewColumn(to, e.Type)
		}
		return nil
	})
}

// uses renames the columns that a node uses.
func (r renaming) uses(n logical.Node) {
	parts{expression: func(e **expr.Expr) { *e = r.expression(*e) }, use: r.column}.visit(n)
}

// clone copies a subtree, with new columns in place of those that it defines.
func (p *planner) clone(root logical.Node) (logical.Node, renaming) {
	fresh := renaming{}
	recursions := map[*logical.Recursion]*logical.Recursion{}
	var copyTree func(logical.Node) logical.Node
	copyTree = func(original logical.Node) logical.Node {
		n := copyNode(original)
		switch n := n.(type) {
		case *logical.Recursion:
			recursions[original.(*logical.Recursion)] = n
		case *logical.WorkScan:
			n.Recursion = cmp.Or(recursions[n.Recursion], n.Recursion)
		case *seenScan:
			n.Recursion = cmp.Or(recursions[n.Recursion], n.Recursion)
		}
		for _, input := range n.Inputs() {
			*input = copyTree(*input)
		}
		fresh.uses(n)
		parts{define: func(id *expr.ColumnID) {
			fresh[*id] = p.newColumnLike(*id)
			*id = fresh[*id]
		}}.visit(n)
		return n
	}
	return copyTree(root), fresh
}

// share makes a Shared of a subtree, and returns a reader of it that has the subtree's columns.
func (p *planner) share(name string, root logical.Node) *logical.SharedScan {
	ids := outputs(root).list()
	root, fresh := p.clone(root)
	shared := &logical.Shared{Name: name, Branch: logical.Branch{Root: root, Columns: fresh.columns(ids)}}
	return &logical.SharedScan{Shared: shared, IDs: ids}
}

// copyNode copies a node and its slices, but not its inputs.
func copyNode(n logical.Node) logical.Node {
	switch n := n.(type) {
	case *logical.Scan:
		c := *n
		c.Positions = slices.Clone(n.Positions)
		c.IDs = slices.Clone(n.IDs)
		return &c
	case *logical.SharedScan:
		return &logical.SharedScan{Shared: n.Shared, Alias: n.Alias, IDs: slices.Clone(n.IDs)}
	case *logical.WorkScan:
		return &logical.WorkScan{Recursion: n.Recursion, IDs: slices.Clone(n.IDs)}
	case *seenScan:
		return &seenScan{Recursion: n.Recursion, IDs: slices.Clone(n.IDs)}
	case *logical.Values:
		return &logical.Values{IDs: slices.Clone(n.IDs), Rows: copyRows(n.Rows)}
	case *expand:
		return &expand{Input: n.Input, IDs: slices.Clone(n.IDs), Rows: copyRows(n.Rows)}
	case *logical.Filter:
		return new(*n)
	case *logical.Join:
		return new(*n)
	case *logical.AsOfJoin:
		c := *n
		c.Keys = slices.Clone(n.Keys)
		return &c
	case *logical.Limit:
		return new(*n)
	case *logical.Project:
		return &logical.Project{Input: n.Input, Columns: slices.Clone(n.Columns)}
	case *logical.Unnest:
		return &logical.Unnest{Input: n.Input, Generators: slices.Clone(n.Generators), Outer: n.Outer}
	case *logical.Sort:
		return &logical.Sort{Input: n.Input, Keys: slices.Clone(n.Keys)}
	case *logical.Aggregate:
		c := *n
		c.Keys = slices.Clone(n.Keys)
		c.Calls = slices.Clone(n.Calls)
		for i := range c.Calls {
			c.Calls[i].Args = slices.Clone(c.Calls[i].Args)
		}
		return &c
	case *logical.Window:
		c := *n
		c.PartitionBy = slices.Clone(n.PartitionBy)
		c.OrderBy = slices.Clone(n.OrderBy)
		c.Calls = slices.Clone(n.Calls)
		for i := range c.Calls {
			c.Calls[i].Args = slices.Clone(c.Calls[i].Args)
		}
		return &c
	case *logical.SetOperation:
		c := &logical.SetOperation{Kind: n.Kind, All: n.All, IDs: slices.Clone(n.IDs)}
		for _, branch := range n.Branches {
			c.Branches = append(c.Branches, copyBranch(branch))
		}
		return c
	case *logical.Recursion:
		return &logical.Recursion{IDs: slices.Clone(n.IDs), Seed: copyBranch(n.Seed), Step: copyBranch(n.Step), All: n.All}
	}
	return n
}

func copyBranch(b logical.Branch) logical.Branch {
	return logical.Branch{Root: b.Root, Columns: slices.Clone(b.Columns)}
}

func copyRows(rows [][]*expr.Expr) [][]*expr.Expr {
	rows = slices.Clone(rows)
	for i, row := range rows {
		rows[i] = slices.Clone(row)
	}
	return rows
}
