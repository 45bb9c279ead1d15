package bind

import (
	"slices"
	"strings"

	"mrsql/internal/expr"
	"mrsql/internal/vector"
	"mrsql/plan/logical"
	"mrsql/sql/syntax"
)

func orderOf(key syntax.SortKey) vector.Order {
	return vector.Order{Descending: key.Descending, NullsFirst: key.NullsFirst}
}

// sortValue returns the expression of an item of an ORDER BY that cannot be ALL.
func (b *binder) sortValue(key syntax.SortKey) syntax.Expr {
	if key.Value == nil {
		b.failf(key.At, "ALL must be the only item of a query's ORDER BY")
		return &syntax.Null{At: key.At}
	}
	return key.Value
}

// sortKeys binds a query's ORDER BY. A column that is sorted by twice counts once.
func (k *block) sortKeys(order []syntax.SortKey, r result) []logical.SortKey {
	var keys []logical.SortKey
	seen := map[expr.ColumnID]bool{}
	order = k.repeatedOrder(order)
	for _, key := range order {
		ids := r.ids
		if key.Value != nil || len(order) > 1 {
			ids = []expr.ColumnID{k.sortColumn(k.sortValue(key), r)}
		}
		for _, id := range ids {
			k.mention(id)
			k.relyOn(key.At, k.typeOf(id))
			if !seen[id] {
				seen[id] = true
				keys = append(keys, logical.SortKey{Column: id, Order: orderOf(key)})
			}
		}
	}
	return keys
}

// sortColumn binds a key of ORDER BY or DISTINCT ON: a position or a name in the result, or an expression.
func (k *block) sortColumn(node syntax.Expr, r result) expr.ColumnID {
	switch key := syntax.Unparen(node).(type) {
	case *syntax.Number:
		if i := k.ordinal(key, len(r.ids)); i >= 0 {
			return r.ids[i]
		}
	case *syntax.Column:
		if id := k.resultColumn(key, r); id != 0 {
			return id
		}
	}
	k.refuseConstantKey(node)
	e := k.lifted(node)
	for _, column := range k.output[:min(len(k.output), maxCompared)] {
		if expr.Equal(column.Expr, e) && !e.Volatile() {
			return column.ID
		}
	}
	return k.emit(k.describe(e), e)
}

// refuseConstantKey fails for a sort key that was surely meant as a column.
func (b *binder) refuseConstantKey(key syntax.Expr) {
	switch key := syntax.Unparen(key).(type) {
	case *syntax.Unary:
		if number := negatedNumber(key); number != nil {
			b.failf(number.At, "sorting by a constant does nothing; write %.20s DESC for the reverse order", number.Text)
		}
	case *syntax.String, *syntax.Param, *syntax.NamedParam:
		b.failf(key.Pos(), "sorting by a constant does nothing; a column's name goes in double quotes")
	}
}

// resultColumn returns the column of the result that a name means, or 0. An alias comes first.
func (k *block) resultColumn(name *syntax.Column, r result) expr.ColumnID {
	if name.Qualifier != "" && (k.items != nil || k.isValue(name.Qualifier, name.At)) {
		return 0
	}
	if alias := k.aliases[fold(name.Text)]; alias != nil && alias.output != 0 {
		return alias.output
	}
	var id expr.ColumnID
	for i, candidate := range r.names {
		if !strings.EqualFold(candidate, name.Text) {
			continue
		}
		if id != 0 && id != r.ids[i] {
			k.failf(name.At, "%q is ambiguous: the result has two columns of that name", name.Text)
		}
		id = r.ids[i]
	}
	return id
}

// orderResult sorts what is no plain select, where ORDER BY sees only the result's columns.
func (b *binder) orderResult(r result, order []syntax.SortKey, outer *scope) result {
	if order == nil || b.err != nil {
		return r
	}
	k := b.newBlock(b.relationOf(r, syntax.Alias{}), outer, "this ORDER BY")
	keys := k.sortKeys(k.branchOrder(order, r), r)
	r.root = k.assemble()
	return b.sorted(r, keys)
}

func (b *binder) sorted(r result, keys []logical.SortKey) result {
	if keys != nil {
		input, ranked := b.rankKeys(r.root, keys)
		r.root = &logical.Sort{Input: input, Keys: ranked}
	}
	return r
}

// rankKeys returns keys with the value of each text that has one in its place, and the node that computes those.
func (b *binder) rankKeys(input logical.Node, keys []logical.SortKey) (logical.Node, []logical.SortKey) {
	keys = slices.Clone(keys)
	values := &logical.Project{Input: input}
	for i, key := range keys {
		value := expr.RankOf(b.collationKey(0, b.columns.Ref(key.Column)))
		if value.Op != expr.Column {
			keys[i].Column = b.columns.Add(b.describe(value), value.Type)
			values.Columns = append(values.Columns, logical.Assignment{ID: keys[i].Column, Expr: value})
		}
	}
	if values.Columns == nil {
		return input, keys
	}
	return values, keys
}
