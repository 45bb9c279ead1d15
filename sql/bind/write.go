package bind

import (
	"slices"
	"strings"

	"mrsql/catalog"
	"mrsql/internal/expr"
	"mrsql/internal/fault"
	"mrsql/internal/format/number"
	"mrsql/internal/types"
	"mrsql/plan/logical"
	"mrsql/sql/syntax"
	"mrsql/sql/token"
)

func (b *binder) copyTo(node *syntax.Copy) (*logical.Copy, error) {
	path := b.outputPath(node.Path)
	query, err := b.storedQuery(node.Query, nil)
	if err != nil {
		return nil, err
	}
	c := &logical.Copy{
		Query:               query,
		Path:                path,
		Format:              node.Format,
		Compression:         node.Compression,
		Delimiter:           node.Delimiter,
		NoHeader:            node.NoHeader,
		Settings:            node.Settings,
		Append:              node.Append,
		Overwrite:           node.Overwrite,
		OverwritePartitions: node.OverwritePartitions,
	}
	return c, partition(c, b.source, node.PartitionBy)
}

// partition sets the PartitionBy of a COPY, and sorts its query by those columns first.
func partition(c *logical.Copy, source token.Source, names []syntax.Name) error {
	q := c.Query
	var keys []logical.SortKey
	for _, name := range names {
		i := slices.IndexFunc(q.Names, func(n string) bool { return strings.EqualFold(n, name.Text) })
		switch {
		case i < 0:
			advice := fault.Suggest(name.Text, q.Names)
			return source.Place(name.At, certainf("the query has no column %q to partition by%s", name.Text, advice))
		case slices.Contains(c.PartitionBy, i):
			return source.Place(name.At, certainf("PARTITION_BY names %q twice", name.Text))
		case len(c.PartitionBy)+1 == len(q.Names):
			return source.Place(name.At, certainf("PARTITION_BY takes every column, which leaves none for the files"))
		}
		c.PartitionBy, keys = append(c.PartitionBy, i), append(keys, logical.SortKey{Column: q.Output[i]})
	}
	if keys == nil {
		return nil
	}
	sort := &logical.Sort{Input: q.Root, Keys: keys}
	if own, ok := q.Root.(*logical.Sort); ok {
		sort.Input, sort.Keys = own.Input, append(keys, own.Keys...)
	}
	q.Root = sort
	return nil
}

// modify binds an UPDATE or a DELETE.
func (b *binder) modify(target syntax.Table, set []syntax.Assignment, where syntax.Expr) (*logical.Modify, error) {
	from := b.from(target, nil)
	scan, ok := from.node.(*logical.Scan)
	if !ok || scan.Table.OffsetPosition() < 0 {
		b.failf(target.Pos(), "UPDATE and DELETE change a table that is one delimited file, which this is not")
		return nil, b.err
	}
	k := b.newBlock(from, nil, "WHERE")
	if where != nil {
		k.filter(k.condition(where))
	}
	m := &logical.Modify{Verb: "UPDATE", Table: scan.Table, Identity: []int{scan.Table.OffsetPosition()}}
	action := logical.UpdateRow
	if len(set) == 0 {
		m.Verb, action = "DELETE", logical.DeleteRow
	}
	r := result{ids: []expr.ColumnID{b.idOf(from.columns.all[scan.Table.OffsetPosition()])}, names: []string{"file_offset"}}
	r.ids = append(r.ids, k.emit("action", expr.NewConst(types.IntValue(int64(action)))), k.emit("clause", expr.NewConst(types.IntValue(0))))
	r.names = append(r.names, "action", "clause")
	k.place.clause = "SET"
	for _, assignment := range set {
		k.assign(m, &r, assignment.Column, assignment.Value)
	}
	m.Clauses = []logical.Clause{{Action: action, Assigned: m.Set}}
	r.root = k.assemble()
	if slices.ContainsFunc(k.rows, func(s step) bool { _, joins := s.node.(*logical.Join); return joins }) {
		r = b.sorted(r, []logical.SortKey{{Column: r.ids[0]}})
	}
	var err error
	m.Query, err = b.finish(r)
	return m, err
}

// assign adds one column = value of an UPDATE.
func (k *block) assign(m *logical.Modify, r *result, target syntax.Name, value syntax.Expr) {
	found := k.scope.find(target)
	if found == nil {
		k.unknownColumn(k.scope, &syntax.Column{Name: target}, nil)
		return
	}
	position := found[0].position
	column := &m.Table.Columns[position]
	if column.Hidden || column.PerFile {
		k.failf(target.At, "column %q is not in the file, so it cannot be set", column.Name)
	}
	if slices.Contains(m.Set, position) {
		k.failf(target.At, "column %q is set twice", column.Name)
	}
	k.mention(k.idOf(found[0]))
	computed := k.expression(value)
	if column.Type.Reading().Style != "" && computed.Type.Kind != types.Text && usesReading(computed) {
		k.failf(value.Pos(), "column %q is written in a style of its own, which a computed %s would not have; "+
			"set it to a text in that style, as format and strftime make", column.Name, computed.Type)
	}
	e := k.stored(value.Pos(), computed, column.Type.Plain(), isDeclared(m.Table, position))
	m.Set = append(m.Set, position)
	r.ids, r.names = append(r.ids, k.emit(column.Name, e)), append(r.names, column.Name)
}

// usesReading reports whether e computes with the value of a formatted text.
func usesReading(e *expr.Expr) bool {
	isCast := e.Op == expr.Cast || e.Op == expr.TryCast
	if isCast && e.Args[0].Type.HasReading() && e.Type.Kind != types.Text {
		return true
	}
	return slices.ContainsFunc(e.Args, usesReading)
}

// isDeclared reports whether the user gave a column its type.
func isDeclared(t *catalog.Table, position int) bool {
	for i, field := range t.Options.Types {
		if field.Name == "" && i == position || strings.EqualFold(field.Name, t.Columns[position].Name) {
			return true
		}
	}
	return t.Options.Columns != nil
}

// stored converts a new value for a column. A type that was only inferred is no reason to round a number.
func (b *binder) stored(at token.Pos, e *expr.Expr, t types.Type, declared bool) *expr.Expr {
	if t.IsNumber() && e.Op == expr.Const && e.Type.Kind == types.Text {
		if _, _, isNumber := number.ParseDecimal([]byte(e.Value.Text), 0); isNumber {
			e = b.number(at, strings.TrimSpace(e.Value.Text))
		}
	}
	switch {
	case t.Kind == types.Null:
		return e
	case declared || !t.IsNumber():
		return b.cast(at, e, t)
	case e.Type.IsNumber():
		return b.coerce(at, e, b.commonType(at, e, expr.NewColumn(0, t)))
	}
	return b.coerce(at, e, t)
}
