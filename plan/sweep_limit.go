package plan

import (
	"slices"

	"mrsql/internal/expr"
	"mrsql/internal/function/aggregate"
	"mrsql/internal/types"
	"mrsql/plan/logical"
)

// maxSweptRows is the largest LIMIT, with its OFFSET, whose rows a running aggregate keeps.
const maxSweptRows = 100

// sweepLimit is push for the first rows, in some order, of those that a sweep can pick: the
// latest price before a trade. They are a running aggregate of each column. It returns nil for any other limit.
func (d *domain) sweepLimit(limit *logical.Limit, order []logical.SortKey) (logical.Node, []expr.ColumnID) {
	if limit.Count < 1 || limit.Count > maxSweptRows || limit.Offset > maxSweptRows-limit.Count {
		return nil, nil
	}
	input, conjuncts := d.lift(limit.Input)
	limit.Input = filter(input, conjuncts...)
	rows, late := d.withoutOuterValues(input)
	_, ok := d.sweepable(rows, conjuncts)
	p, columns := d.p, outputs(rows)
	isEarly := func(key logical.SortKey) bool { return columns.has(key.Column) }
	if !ok || !all(order, isEarly) || slices.ContainsFunc(conjuncts, setOf(idsOf(late)...).touches) {
		return nil, nil
	}
	rows, arrival := p.numbered(rows)
	key := p.sortKey(append(slices.Clone(order), arrival))

	// The rows' columns are defined anew above the sweep.
	rows, fresh := p.clone(rows)
	for i, e := range conjuncts {
		conjuncts[i] = fresh.expression(e)
	}
	c, _ := correlationOf(conjuncts, d.set)
	sweepFirst := d.sweepFirstRows
	if limit.Count == 1 && limit.Offset == 0 {
		sweepFirst = d.sweepFirstRow
	}
	first, copies := sweepFirst(firstRows{
		rows: rows, correlation: c, key: fresh.expression(key), limit: limit, ids: columns.list(), fresh: fresh,
	})

	first = project(first, late...)
	if len(late) > 0 {
		renamingOf(d.outer, copies).uses(first)
	}
	return first, copies
}

// withoutOuterValues takes off the top of a subtree the columns that are computed from outer ones.
func (d *domain) withoutOuterValues(n logical.Node) (logical.Node, []logical.Assignment) {
	top, ok := n.(*logical.Project)
	if !ok || isRisky(top) {
		return n, nil
	}
	var early, late []logical.Assignment
	for _, column := range top.Columns {
		if d.isLocal(column.Expr) {
			early = append(early, column)
		} else {
			late = append(late, column)
		}
	}
	return project(top.Input, early...), late
}

// firstRows asks for the rows within a limit, by a sort key. They are to have the columns ids, which fresh finds in rows.
type firstRows struct {
	rows        logical.Node
	correlation correlation
	key         *expr.Expr
	limit       *logical.Limit
	ids         []expr.ColumnID
	fresh       renaming
}

func (d *domain) sweepFirstRow(f firstRows) (logical.Node, []expr.ColumnID) {
	p := d.p
	count := p.aggregateCall("count")
	calls := []logical.AggregateCall{count}
	for _, id := range f.ids {
		call := p.aggregateCall("arg_min_null", p.columns.Ref(f.fresh[id]), f.key)
		call.ID = id
		calls = append(calls, call)
	}
	swept, copies := d.sweep(f.rows, f.correlation, calls)
	return filter(swept, p.call(">", p.columns.Ref(count.ID), integer(0))), copies
}

// sweepFirstRows keeps a list of whole rows, as structs.
func (d *domain) sweepFirstRows(f firstRows) (logical.Node, []expr.ColumnID) {
	p := d.p
	var values []*expr.Expr
	for _, id := range f.ids {
		values = append(values, p.columns.Ref(f.fresh[id]))
	}
	row := p.call("row", values...)
	kept := types.IntValue(f.limit.Offset + f.limit.Count)
	signature := []aggregate.Arg{{Type: row.Type}, {Type: f.key.Type}, {Type: kept.Type, Const: &kept}}
	function, err := aggregate.Resolve("arg_min", signature, false)
	if err != nil {
		p.fail(err)
		return f.rows, d.outer
	}
	call := logical.AggregateCall{ID: p.columns.Add("first_rows", function.Result), Function: function, Args: []*expr.Expr{row, f.key}}
	swept, copies := d.sweep(f.rows, f.correlation, []logical.AggregateCall{call})

	list := p.call("list_slice", p.columns.Ref(call.ID), integer(int(f.limit.Offset)+1), expr.NewConst(kept))
	generator := logical.Generator{ID: p.columns.Add("row", row.Type), List: list}
	columns := make([]logical.Assignment, len(f.ids))
	for i, id := range f.ids {
		columns[i] = logical.Assignment{ID: id, Expr: p.call("struct_extract", p.columns.Ref(generator.ID), integer(i+1))}
	}
	return project(&logical.Unnest{Input: swept, Generators: []logical.Generator{generator}}, columns...), copies
}
