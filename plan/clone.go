package plan

import (
	"cmp"
	"slices"

	"mrsql/internal/expr"
	"mrsql/sql/tree"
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
func (r renaming) uses(n tree.Node) {
	parts{expression: func(e **expr.Expr) { *e = r.expression(*e) }, use: r.column}.visit(n)
}

// clone copies a subtree, with new columns in place of those that it defines.
func (p *planner) clone(root tree.Node) (tree.Node, renaming) {
	fresh := renaming{}
	recursions := map[*tree.Recursion]*tree.Recursion{}
	var copyTree func(tree.Node) tree.Node
	copyTree = func(original tree.Node) tree.Node {
		n := copyNode(original)
		switch n := n.(type) {
		case *tree.Recursion:
			recursions[original.(*tree.Recursion)] = n
		case *tree.WorkScan:
			n.Recursion = cmp.Or(recursions[n.Recursion], n.Recursion)
		case *seenScan:
			n.Recursion = cmp.Or(recursions[n.Recursion], n.Recursion)
		}
		for _, input := range n.Inputs() {
			*input = copyTree(*input)
		}
		fresh.uses(n)
		parts{define: func(id *expr.ColumnID) {
			fresh[*id] = p.twin(*id)
			*id = fresh[*id]
		}}.visit(n)
		return n
	}
	return copyTree(root), fresh
}

// share makes a Shared of a subtree, and returns a reader of it that has the subtree's columns.
func (p *planner) share(name string, root tree.Node) *tree.SharedScan {
	ids := outputs(root).list()
	root, fresh := p.clone(root)
	shared := &tree.Shared{Name: name, Branch: tree.Branch{Root: root, Columns: fresh.columns(ids)}}
	return &tree.SharedScan{Shared: shared, IDs: ids}
}

// copyNode copies a node and its slices, but not its inputs.
func copyNode(n tree.Node) tree.Node {
	switch n := n.(type) {
	case *tree.Scan:
		c := *n
		c.Positions, c.IDs = slices.Clone(n.Positions), slices.Clone(n.IDs)
		return &c
	case *tree.SharedScan:
		return &tree.SharedScan{Shared: n.Shared, Alias: n.Alias, IDs: slices.Clone(n.IDs)}
	case *tree.WorkScan:
		return &tree.WorkScan{Recursion: n.Recursion, IDs: slices.Clone(n.IDs)}
	case *seenScan:
		return &seenScan{Recursion: n.Recursion, IDs: slices.Clone(n.IDs)}
	case *tree.Values:
		return &tree.Values{IDs: slices.Clone(n.IDs), Rows: copyRows(n.Rows)}
	case *expand:
		return &expand{Input: n.Input, IDs: slices.Clone(n.IDs), Rows: copyRows(n.Rows)}
	case *tree.Filter:
		return new(*n)
	case *tree.Join:
		return new(*n)
	case *tree.Limit:
		return new(*n)
	case *tree.Project:
		return &tree.Project{Input: n.Input, Columns: slices.Clone(n.Columns)}
	case *tree.Unnest:
		return &tree.Unnest{Input: n.Input, Generators: slices.Clone(n.Generators), Outer: n.Outer}
	case *tree.Sort:
		return &tree.Sort{Input: n.Input, Keys: slices.Clone(n.Keys)}
	case *tree.Aggregate:
		c := *n
		c.Keys, c.Calls = slices.Clone(n.Keys), slices.Clone(n.Calls)
		for i := range c.Calls {
			c.Calls[i].Args = slices.Clone(c.Calls[i].Args)
		}
		return &c
	case *tree.Window:
		c := *n
		c.PartitionBy, c.OrderBy, c.Calls = slices.Clone(n.PartitionBy), slices.Clone(n.OrderBy), slices.Clone(n.Calls)
		for i := range c.Calls {
			c.Calls[i].Args = slices.Clone(c.Calls[i].Args)
		}
		return &c
	case *tree.SetOperation:
		c := &tree.SetOperation{Kind: n.Kind, All: n.All, IDs: slices.Clone(n.IDs)}
		for _, branch := range n.Branches {
			c.Branches = append(c.Branches, copyBranch(branch))
		}
		return c
	case *tree.Recursion:
		return &tree.Recursion{IDs: slices.Clone(n.IDs), Seed: copyBranch(n.Seed), Step: copyBranch(n.Step), All: n.All}
	}
	return n
}

func copyBranch(b tree.Branch) tree.Branch {
	return tree.Branch{Root: b.Root, Columns: slices.Clone(b.Columns)}
}

func copyRows(rows [][]*expr.Expr) [][]*expr.Expr {
	rows = slices.Clone(rows)
	for i, row := range rows {
		rows[i] = slices.Clone(row)
	}
	return rows
}
