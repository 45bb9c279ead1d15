package bind

import (
	"strconv"

	"mrsql/internal/expr"
	"mrsql/plan/logical"
	"mrsql/sql/syntax"
	"mrsql/sql/token"
)

// values binds VALUES, whose columns are col0, col1, ….
func (b *binder) values(node *syntax.Values, outer *scope) result {
	return b.valuesOf(b.valuesRows(node, outer, (*block).expression))
}

// boundRows are the rows of VALUES, with where each starts, and the blocks of those that need one.
type boundRows struct {
	rows   [][]*expr.Expr
	places []token.Pos
	blocks map[int]*block
}

// valuesOf gives each column the type that holds all its cells.
func (b *binder) valuesOf(bound boundRows) result {
	if b.err != nil {
		return failed()
	}
	rows, places, blocks := bound.rows, bound.places, bound.blocks
	r := result{}
	cells := make([]*expr.Expr, len(rows))
	for j := range rows[0] {
		for i, row := range rows {
			cells[i] = row[j]
		}
		t := b.commonType(places[0], cells...)
		for i, row := range rows {
			row[j] = b.coerce(places[i], row[j], t)
		}
		r.names = append(r.names, "col"+strconv.Itoa(j))
		r.ids = append(r.ids, b.columns.Add(r.names[j], t))
		b.inheritCollation(r.ids[j], cells...)
	}
	r.root = &logical.Values{IDs: r.ids, Rows: rows}
	if len(blocks) > 0 {
		r.root = b.computedRows(r, rows, blocks)
	}
	return r
}

func (b *binder) valuesRows(node *syntax.Values, outer *scope, bindCell func(*block, syntax.Expr) *expr.Expr) boundRows {
	bound := boundRows{blocks: map[int]*block{}}
	if node.Literals != nil {
		for at, row := range b.literalRows(node.Literals) {
			bound.rows, bound.places = append(bound.rows, row), append(bound.places, at)
		}
		return bound
	}

	k := b.newBlock(relation{node: oneRow()}, outer, "VALUES")
	width := len(node.Rows[0].Values)
	for i, row := range node.Rows {
		cells := make([]*expr.Expr, len(row.Values))
		for j, cell := range row.Values {
			cells[j] = bindCell(k, cell)
		}
		bound.rows, bound.places = append(bound.rows, cells), append(bound.places, row.At)
		if len(row.Values) != width {
			b.failf(row.At, "this row of VALUES has %d values, and the first has %d", len(row.Values), width)
		}
		if k.rows != nil || k.foreign != nil {
			bound.blocks[i], k = k, b.newBlock(relation{node: oneRow()}, outer, "VALUES")
		}
	}
	return bound
}

// computedRows is VALUES in which some rows, those that have a block, use subqueries or outer columns.
// A Values node can do neither, so each row becomes a select.
func (b *binder) computedRows(r result, rows [][]*expr.Expr, blocks map[int]*block) logical.Node {
	union := &logical.SetOperation{Kind: logical.Union, All: true, IDs: r.ids}
	for i, row := range rows {
		project := &logical.Project{Input: oneRow()}
		if blocks[i] != nil {
			project.Input = blocks[i].assemble()
		}
		ids := r.ids
		if len(rows) > 1 {
			ids = b.deriveAll(r)
		}
		for j, cell := range row {
			project.Columns = append(project.Columns, logical.Assignment{ID: ids[j], Expr: cell})
		}
		union.Branches = append(union.Branches, logical.Branch{Root: project, Columns: ids})
	}
	if len(rows) == 1 {
		return union.Branches[0].Root
	}
	return union
}

// deriveAll makes new columns for the values of a result's.
func (b *binder) deriveAll(r result) []expr.ColumnID {
	ids := make([]expr.ColumnID, len(r.ids))
	for i, id := range r.ids {
		ids[i] = b.derive(r.names[i], id)
	}
	return ids
}
