package bind

import (
	"context"
	"slices"
	"strings"

	"mrsql/catalog"
	"mrsql/internal/expr"
	"mrsql/internal/fault"
	"mrsql/internal/types"
	"mrsql/plan/logical"
	"mrsql/sql/syntax"
)

// AppendedRows returns the INSERT that a COPY of q to a table's file comes to. Its columns go by name, or by
// position if the table has none of their names.
func AppendedRows(ctx context.Context, q *logical.Query, table *catalog.Table) (*logical.Insert, error) {
	t := &target{table: table, inserts: true}
	given, err := t.columnsFor(q.Names)
	if err != nil {
		return nil, err
	}

	b := newBinder(ctx, Env{}, &syntax.Tree{Hints: q.Hints}, Parsers{})
	b.columns = q.Columns
	k := b.newBlock(relation{node: q.Root}, nil, "COPY")
	var whole result
	for _, position := range t.visible() {
		column := &table.Columns[position]
		value := expr.NewConst(types.NullValue(column.Type.Plain()))
		if i := slices.Index(given, position); i >= 0 {
			value = b.fittedTo(0, b.columns.Ref(q.Output[i]), t, position)
		}
		whole.ids, whole.names = append(whole.ids, k.emit(column.Name, value)), append(whole.names, column.Name)
	}
	whole.root = k.assemble()
	query, err := b.finish(whole)
	return &logical.Insert{Table: table, Query: query, Given: given}, err
}

func (t *target) columnsFor(names []string) ([]int, error) {
	visible := t.visible()
	var own []string
	for _, position := range visible {
		own = append(own, t.table.Columns[position].Name)
	}

	var given []int
	stranger := -1
	for i, name := range names {
		found := slices.IndexFunc(own, func(other string) bool { return strings.EqualFold(other, name) })
		switch {
		case found < 0 && stranger < 0:
			stranger = i
		case found < 0:
		case slices.Contains(given, visible[found]):
			return nil, certainf("the query has two columns %q for the one of %s", name, t.table.Name)
		default:
			given = append(given, visible[found])
		}
	}
	switch {
	case stranger < 0:
		return given, nil
	case given == nil && len(names) == len(visible):
		return visible, nil
	}
	name := names[stranger]
	return nil, fault.New(fault.Query, "%s has no column %q%s", t.table.Name, name, fault.Suggest(name, own))
}
