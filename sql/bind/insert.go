package bind

import (
	"slices"

	"mrsql/internal/expr"
	"mrsql/internal/types"
	"mrsql/plan/logical"
	"mrsql/sql/syntax"
)

func (b *binder) insert(node *syntax.Insert) (*logical.Insert, error) {
	b.appendedTo = node.Table
	t := b.target(node.Table, "INSERT")
	if t == nil {
		return nil, b.err
	}
	b.refuseParquetFile(t, "INSERT")
	rows, given := b.insertedRows(node, t)
	if b.err != nil {
		return nil, b.err
	}

	k := b.newBlock(relation{node: rows.root}, nil, "INSERT")
	var whole result
	for _, position := range t.visible() {
		column := &t.table.Columns[position]
		value := expr.NewConst(types.NullValue(column.Type.Plain()))
		if i := slices.Index(given, position); i >= 0 {
			value = b.stored(node.Query.Pos(), b.columns.Ref(rows.ids[i]), t, position)
		}
		whole.ids, whole.names = append(whole.ids, k.emit(column.Name, value)), append(whole.names, column.Name)
	}
	whole.root = k.assemble()
	query, err := b.finish(whole)
	return &logical.Insert{Table: t.table, Query: query, Given: given}, err
}

// insertedRows binds the rows of an INSERT, and returns them with the target's column for each of theirs.
func (b *binder) insertedRows(node *syntax.Insert, t *target) (rows result, given []int) {
	if node.Query == nil {
		return result{root: oneRow()}, nil
	}
	at, outer := node.Query.Pos(), b.with(node.With, nil)
	if values := plainValues(node.Query); values != nil {
		if node.ByName {
			b.failf(at, "VALUES have no names for BY NAME to go by; list the columns after the table")
		}
		return b.insertedValues(values, node.Columns, t, outer)
	}

	rows = b.query(node.Query, outer)
	b.mentionAll(rows.ids)
	names := node.Columns
	if node.ByName {
		names = namesAt(at, rows.names)
	}
	return rows, b.positionsFor(t, names, len(rows.ids), at)
}

// plainValues returns the VALUES that are all of a query, or nil.
func plainValues(query *syntax.Query) *syntax.Values {
	if query.With != nil || len(query.Branches) > 1 || query.Ending.At != 0 {
		return nil
	}
	values, _ := query.Branches[0].Term.(*syntax.Values)
	return values
}

// insertedValues converts each cell for its column, so that the cells need no type in common.
func (b *binder) insertedValues(node *syntax.Values, names []syntax.Name, t *target, outer *scope) (result, []int) {
	bound := b.valuesRows(node, outer, (*block).newValue)
	if b.err != nil {
		return failed(), nil
	}
	given := b.positionsFor(t, names, len(bound.rows[0]), bound.places[0])
	if b.err != nil {
		return failed(), nil
	}
	for i, row := range bound.rows {
		for j := range row {
			row[j] = b.stored(bound.places[i], row[j], t, given[j])
		}
	}
	return b.valuesOf(bound), given
}
