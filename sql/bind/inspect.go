package bind

import (
	"strings"

	"mrsql/internal/expr"
	"mrsql/internal/types"
	"mrsql/plan/logical"
	"mrsql/sql/syntax"
)

var nullText = expr.NewConst(types.NullValue(types.Text.Type()))

func (b *binder) showTables(node *syntax.ShowTables) result {
	l := b.newListing(node.At, "name")
	for _, name := range b.tableNames(node.At) {
		l.add(record{"name": types.TextValue(name)})
	}
	return l.result
}

// describeQuery lists a query's columns and their types. If it only reads a table, the
// first row also has the call that reads it as it was found to be written.
func (b *binder) describeQuery(node *syntax.Describe, outer *scope) result {
	described := b.query(node.Query, outer)
	b.mentionAll(described.ids)
	if b.err != nil {
		return failed()
	}
	l := b.newListing(node.At, "column_name column_type read_as")
	call := readCall(described.root)
	for i, t := range b.columns.Types(described.ids) {
		r := record{"column_name": types.TextValue(described.names[i]), "column_type": types.TextValue(t.String())}
		b.inform(outline(described.names[i], t))
		if t.HasReading() {
			r["read_as"] = types.TextValue(t.Reading().Message)
			b.inform(t.Reading().Message)
		}
		if i == 0 && call != "" {
			r["read_as"] = types.TextValue(call)
		}
		l.add(r)
	}
	if call != "" {
		b.inform("read as " + call) // A table on a terminal would cut the call short.
	}
	return l.result
}

// The length from which a type is hard to read as SQL spells it, and the most paths that its outline has.
const longType, maxOutlined = 60, 100

// outline restates a long nested type as the paths to its plain values. It is "" for any other type.
func outline(name string, t types.Type) string {
	if t.Depth() < 2 || len(t.String()) < longType {
		return ""
	}
	paths := appendPaths(nil, name, t)
	if len(paths) > maxOutlined {
		paths = append(paths[:maxOutlined], "…")
	}
	return name + " holds " + strings.Join(paths, ", ")
}

func appendPaths(paths []string, path string, t types.Type) []string {
	t = t.Opened()
	switch {
	case t.Kind == types.List && t.Depth() > 1:
		return appendPaths(paths, path+"[]", t.Element())
	case t.Kind == types.Struct && !t.IsRow():
		for _, field := range t.Fields() {
			paths = appendPaths(paths, path+"."+field.Name, field.Type)
		}
		return paths
	default:
		return append(paths, path+" "+t.String())
	}
}

func readCall(root logical.Node) string {
	if scan, ok := root.(*logical.Scan); ok && (len(scan.Table.Files) > 0 || scan.Table.Delta != nil) {
		return scan.Table.Describe()
	}
	return ""
}

var summaryNames = []string{
	"column_name", "column_type", "min", "max", "approx_unique", "avg", "std", "q25", "q50", "q75", "count", "null_percentage",
}

// summarize gives statistics for each column of a query. One Aggregate computes them all,
// and an Unnest of one list for each statistic turns its row into a row for each column.
func (b *binder) summarize(node *syntax.Summarize, outer *scope) result {
	input := b.query(node.Query, outer)
	b.mentionAll(input.ids)
	if b.err != nil {
		return failed()
	}
	k := b.newBlock(relation{node: input.root}, nil, "SUMMARIZE")
	lists := make([][]*expr.Expr, len(summaryNames))
	for i, id := range input.ids {
		for j, statistic := range k.statistics(input.names[i], b.columns.Ref(id)) {
			lists[j] = append(lists[j], statistic)
		}
	}
	unnest := &logical.Unnest{Input: k.assemble()}
	r := result{root: unnest, names: summaryNames}
	for j, name := range summaryNames {
		list := b.call(0, "list_value", lists[j]...)
		r.ids = append(r.ids, b.columns.Add(name, list.Type.Element()))
		unnest.Generators = append(unnest.Generators, logical.Generator{ID: r.ids[j], List: list})
	}
	return r
}

// statistics returns a column's value for each of summaryNames.
func (k *block) statistics(name string, x *expr.Expr) []*expr.Expr {
	of := func(function string, args ...*expr.Expr) *expr.Expr {
		return k.columns.Ref(k.addCall(k.resolve(0, function, args, nil)))
	}
	textIf := func(applies bool, function string, args ...*expr.Expr) *expr.Expr {
		if !applies {
			return nullText
		}
		return k.cast(0, of(function, args...), types.Text.Type())
	}
	value := k.summarized(x)
	numeric := value.Type.IsNumber()
	extreme := func(function string) *expr.Expr {
		if value != x {
			return textIf(true, "arg_"+function, x, value)
		}
		return textIf(!hasTwoReadings(x), function, x)
	}
	quantile := func(fraction float64) *expr.Expr {
		return textIf(numeric || isTemporal(value), "quantile_disc", value, expr.NewConst(types.DoubleValue(fraction)))
	}
	rows := of("count")
	missing := k.call(0, "/", k.call(0, "*", k.call(0, "-", rows, of("count", x)), integer(100)), rows)
	return []*expr.Expr{
		text(name), text(x.Type.String()), extreme("min"), extreme("max"),
		of("approx_count_distinct", x), textIf(numeric, "avg", value), textIf(numeric, "stddev_samp", value),
		quantile(0.25), quantile(0.5), quantile(0.75), rows, k.cast(0, missing, types.DecimalOf(9, 2)),
	}
}

// summarized returns the values that a column's statistics are of. A stray row has none: it is no reason to show nothing.
func (b *binder) summarized(x *expr.Expr) *expr.Expr {
	r := x.Type.Reading()
	if !r.HasValues() {
		return x
	}
	value, err := expr.NewTryCast(x, r.Value)
	return b.built(0, value, err, x)
}
