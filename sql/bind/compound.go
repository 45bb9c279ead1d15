package bind

import (
	"slices"

	"mrsql/internal/expr"
	"mrsql/internal/types"
	"mrsql/plan/logical"
	"mrsql/sql/syntax"
	"mrsql/sql/token"
)

// operand is a bound branch, and where it starts.
type operand struct {
	result
	at token.Pos
}

// compound binds branches with set operators between them. INTERSECT binds tightest, and a run of
// equal UNIONs becomes one node.
func (b *binder) compound(branches []syntax.Branch, outer *scope) result {
	first, branches := b.intersections(branches, outer)
	run := []operand{first}
	for len(branches) > 0 {
		op := branches[0].Operator
		var next operand
		next, branches = b.intersections(branches, outer)
		run = append(run, next)
		if len(branches) == 0 || op.Kind != logical.Union || branches[0].Operator != op {
			run = []operand{{b.combine(op, run), first.at}}
		}
	}
	return run[0].result
}

// intersections binds the first branch with those that INTERSECT ties to it, and returns the rest.
func (b *binder) intersections(branches []syntax.Branch, outer *scope) (operand, []syntax.Branch) {
	bind := func(branch syntax.Branch) operand { return operand{b.term(branch.Term, nil, outer), branch.At} }
	left := bind(branches[0])
	for branches = branches[1:]; len(branches) > 0 && branches[0].Operator.Kind == logical.Intersect; branches = branches[1:] {
		left.result = b.combine(branches[0].Operator, []operand{left, bind(branches[0])})
	}
	return left, branches
}

func (b *binder) combine(op syntax.SetOperator, operands []operand) result {
	if b.err != nil {
		return failed()
	}
	names, cells := operands[0].names, make([][]*expr.Expr, len(operands))
	if op.ByName {
		names, cells = b.alignByName(operands)
	} else {
		for i, o := range operands {
			cells[i] = b.cellsOf(o, len(names))
		}
	}
	if b.err != nil {
		return failed()
	}
	node := &logical.SetOperation{Kind: op.Kind, All: op.All}
	column := make([]*expr.Expr, len(operands))
	for j, name := range names {
		for i := range operands {
			column[i] = cells[i][j]
		}
		node.IDs = append(node.IDs, b.combinedColumn(operands[1].at, name, givenCells(op, column)))
		if op.Kind != logical.Union || !op.All {
			b.refuseCollation(operands[1].at, "UNION, INTERSECT and EXCEPT", column...)
		}
		b.inheritCollation(node.IDs[j], column...)
	}
	resultTypes := b.columns.Types(node.IDs)
	r := result{root: node, ids: node.IDs, names: names, byName: op.ByName}
	for i, o := range operands {
		r.branches = append(r.branches, o.result)
		node.Branches = append(node.Branches, b.converted(o.at, o.root, cells[i], resultTypes))
	}
	return r
}

// cellsOf returns the columns of a branch, which must be as many as the first's.
func (b *binder) cellsOf(o operand, width int) []*expr.Expr {
	if len(o.ids) != width {
		b.failf(o.at, "this branch has %d columns, and the first has %d", len(o.ids), width)
	}
	b.mentionAll(o.ids)
	cells := make([]*expr.Expr, len(o.ids))
	for i, id := range o.ids {
		cells[i] = b.columns.Ref(id)
	}
	return cells
}

// alignByName returns all the branches' names, and each branch's values for them: NULL where it has none.
func (b *binder) alignByName(operands []operand) (names []string, cells [][]*expr.Expr) {
	places := map[string]int{}
	for _, o := range operands {
		for _, name := range o.names {
			if _, known := places[fold(name)]; !known {
				places[fold(name)], names = len(names), append(names, name)
			}
		}
	}
	for _, o := range operands {
		b.spend(o.at, len(names))
		if b.err != nil {
			break
		}
		row := slices.Repeat([]*expr.Expr{null}, len(names))
		for i, cell := range b.cellsOf(o, len(o.ids)) {
			place := places[fold(o.names[i])]
			if row[place] != null {
				b.failf(o.at, "UNION BY NAME needs distinct names, and this branch has %q twice", o.names[i])
			}
			row[place] = cell
		}
		cells = append(cells, row)
	}
	return names, cells
}

// givenCells returns the branches' columns that decide the type of the result's. What EXCEPT and INTERSECT leave of a
// formatted text is still in its style, whatever the other text is.
func givenCells(op syntax.SetOperator, column []*expr.Expr) []*expr.Expr {
	if op.Kind != logical.Union && column[0].Type.HasReading() && column[1].Type.Kind == types.Text {
		return column[:1]
	}
	return column
}

// combinedColumn makes the column that holds the values of several. As in DuckDB, if one is plain text, all become text.
func (b *binder) combinedColumn(at token.Pos, name string, values []*expr.Expr) expr.ColumnID {
	if !slices.ContainsFunc(values, func(e *expr.Expr) bool { return e.Type.Kind == types.Text }) {
		return b.columns.Add(name, b.commonType(at, values...))
	}
	t, err := expr.CommonType(values...)
	if err != nil || !t.HasReading() && !slices.ContainsFunc(values, isFormatted) {
		t = types.Text.Type()
	}
	return b.columns.Add(name, t)
}

// converted returns the branch that gives cells, over root, as these types.
func (b *binder) converted(at token.Pos, root logical.Node, cells []*expr.Expr, resultTypes []types.Type) logical.Branch {
	project := &logical.Project{Input: root}
	branch := logical.Branch{Root: root}
	for i, cell := range cells {
		id := cell.Column
		if cell.Op != expr.Column || cell.Type != resultTypes[i] {
			id = b.columns.Add(b.describe(cell), resultTypes[i])
			project.Columns = append(project.Columns, logical.Assignment{ID: id, Expr: b.cast(at, cell, resultTypes[i])})
			branch.Root = project
		}
		branch.Columns = append(branch.Columns, id)
	}
	return branch
}
