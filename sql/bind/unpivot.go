package bind

import (
	"slices"
	"strings"

	"mrsql/internal/expr"
	"mrsql/plan/logical"
	"mrsql/sql/syntax"
	"mrsql/sql/token"
)

// unpivot binds UNPIVOT as an Unnest of lists side by side: one of the names, and one for each column of values.
func (b *binder) unpivot(node *syntax.Unpivot, outer *scope) result {
	k := b.newBlock(b.separated(b.from(node.From, outer)), outer, "UNPIVOT")
	names, values := k.unpivoted(node)
	if b.err != nil {
		return failed()
	}

	var r result
	for _, c := range k.columnsBesides(slices.Concat(values...)) {
		r.add(c.name, k.idOf(c))
	}
	unnest := &logical.Unnest{}
	generate := func(name string, elements []*expr.Expr) *expr.Expr {
		list := b.call(node.At, "list_value", elements...)
		if b.err != nil {
			return null
		}
		id := b.columns.Add(name, list.Type.Element())
		unnest.Generators = append(unnest.Generators, logical.Generator{ID: id, List: list})
		r.add(name, id)
		return b.columns.Ref(id)
	}

	generate(node.Name, names)
	var present []*expr.Expr
	for i, name := range node.Values {
		b.checkUnpivoted(node.At, values[i])
		value := generate(name.Text, values[i])
		present = append(present, b.call(node.At, "is not null", value))
	}
	k.add(step{node: unnest})
	if !node.IncludeNulls {
		k.filter(expr.NewAnd(present...))
	}
	b.limitWidth(node.At, len(r.ids))
	r.root = k.assemble()
	r.names = b.rename(r.names, nil)
	return r
}

// unpivoted binds ON. It returns the name of each item, and for each column of values what the items give it.
func (k *block) unpivoted(node *syntax.Unpivot) (names []*expr.Expr, values [][]*expr.Expr) {
	k.listItems(node.On)
	if len(k.items) == 0 {
		k.failf(node.At, "no column is left to unpivot")
	}
	k.spend(node.At, len(k.items))
	columnNames := map[expr.ColumnID]string{}
	for _, c := range k.scope.columns.all {
		if !c.hidden {
			columnNames[k.idOf(c)] = c.name
		}
	}

	values = make([][]*expr.Expr, len(node.Values))
	for _, it := range k.items {
		parts := k.unpivotedParts(it)
		if len(parts) != len(values) {
			k.failf(it.at, "this has %d columns, and UNPIVOT has names for %d; write INTO NAME n VALUE a, b", len(parts), len(values))
			return nil, nil
		}
		words := make([]string, len(parts))
		for i, part := range parts {
			ids := part.Columns(nil)
			k.mentionAll(ids)
			values[i] = append(values[i], part)
			if len(ids) > 0 && slices.Min(ids) == slices.Max(ids) {
				words[i] = columnNames[ids[0]]
			}
		}

		switch {
		case it.hasAlias || it.column != nil:
			names = append(names, text(it.name))
		case slices.Contains(words, ""):
			k.failf(it.at, "an expression in UNPIVOT is named after its one column; give this one a name with AS")
		default:
			names = append(names, text(strings.Join(words, "_")))
		}
	}
	return names, values
}

// unpivotedParts binds an item, or each part of a row. As in DuckDB, a text there is a column's name.
func (k *block) unpivotedParts(it *item) []*expr.Expr {
	switch syntax.Unparen(it.node).(type) {
	case *syntax.Row, *syntax.String:
	default:
		return []*expr.Expr{k.item(it)}
	}
	var parts []*expr.Expr
	for _, node := range rowOf(syntax.Unparen(it.node)) {
		if name, ok := node.(*syntax.String); ok {
			node = &syntax.Column{Name: syntax.Name{At: name.At, Text: name.Text}}
		}
		parts = append(parts, k.expression(node))
	}
	return parts
}

func (b *binder) checkUnpivoted(at token.Pos, values []*expr.Expr) {
	if _, err := expr.CommonType(values...); err != nil {
		b.mistyped(at, "UNPIVOT puts its columns into one, but %v; cast them, as in ON COLUMNS(* EXCLUDE id)::VARCHAR", err)
	}
}
