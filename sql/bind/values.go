package bind

import (
	"strconv"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"mrsql/internal/expr"
	"mrsql/plan/logical"
	"mrsql/sql/tidb"
	"mrsql/sql/token"
)

// values binds VALUES, whose columns are col0, col1, ….
func (b *binder) values(fields []*ast.SelectField, outer *scope) result {
	rows, places, blocks := b.valuesRows(fields, outer)
	if b.err != nil {
		return failed()
	}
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
	}
	if r.root = (&logical.Values{IDs: r.ids, Rows: rows}); len(blocks) > 0 {
		r.root = b.computedRows(r, rows, blocks)
	}
	return r
}

// valuesRows binds the rows of VALUES. It also returns where each starts, and the blocks of those that need one.
func (b *binder) valuesRows(fields []*ast.SelectField, outer *scope) (rows [][]*expr.Expr, places []token.Pos, blocks map[int]*block) {
	_, first := b.text.Marker(fields[0].Expr)
	if list, _ := b.text.Marker(first[0]); list.Role == tidb.Literals {
		for at, row := range b.literalRows(list) {
			rows, places = append(rows, row), append(places, at)
		}
		return rows, places, nil
	}

	blocks = map[int]*block{}
	k := b.newBlock(relation{node: oneRow()}, outer, "VALUES")
	for i, field := range fields {
		mark, cells := b.text.Marker(field.Expr)
		rows, places = append(rows, k.expressions(cells)), append(places, mark.At)
		if len(cells) != len(first) {
			b.failf(mark.At, "this row of VALUES has %d values, and the first has %d", len(cells), len(first))
		}
		if k.rows != nil || k.foreign != nil {
			blocks[i], k = k, b.newBlock(relation{node: oneRow()}, outer, "VALUES")
		}
	}
	return rows, places, blocks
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
