package bind

import (
	"mrsql/internal/expr"
	"mrsql/plan/logical"
	"mrsql/sql/syntax"
)

// selectBlock binds one SELECT, with the keys of an ORDER BY that can see its FROM.
func (b *binder) selectBlock(node *syntax.Select, order []syntax.SortKey, outer *scope) result {
	k := b.newBlock(b.from(node.From, outer), outer, "WHERE")
	k.listItems(node.Items)
	if len(k.items) == 0 {
		k.failf(node.Pos(), "no column is left to select")
	}
	k.spend(node.Pos(), len(k.items))
	if k.err != nil {
		return failed()
	}
	for _, window := range node.Windows {
		k.defineWindow(window)
	}
	if node.Where != nil {
		k.filter(k.condition(k.repeatedCondition(node.Where)))
	}
	if node.GroupBy != nil || node.GroupByAll {
		k.groupBy(node)
	}
	if node.Having != nil {
		k.having(node.Having)
	}
	r := k.selectList()
	k.place = place{clause: "QUALIFY", steps: &k.results, grouped: true, windows: true, aliasesFirst: true}
	if node.Qualify != nil {
		k.qualify(node.Qualify)
	}
	k.place.clause = "ORDER BY"
	keys := k.sortKeys(order, r)
	var groups []expr.ColumnID
	for _, key := range k.repeated(node.DistinctOn...) {
		groups = append(groups, k.sortColumn(key, r))
	}
	r.root = k.assemble()
	if groups != nil {
		r.root = b.firstOfEach(r.root, groups, keys)
	} else if node.Distinct {
		r = b.distinct(r, keys)
	}
	r.items = k.items
	return b.sorted(r, keys)
}

func (k *block) having(condition syntax.Expr) {
	if !k.explicit {
		k.startGrouping()
	}
	k.place = place{clause: "HAVING", steps: &k.groups, grouped: true, aliasesFirst: true}
	k.filter(k.condition(condition))
}

func (k *block) qualify(node syntax.Expr) {
	condition := k.lift(k.condition(node))
	if k.windows == nil {
		k.failf(node.Pos(), "QUALIFY needs a window function, in it or in the select list; use WHERE or HAVING")
	}
	k.add(step{node: &logical.Filter{Condition: condition}, uses: condition.Columns(nil)})
}

// selectList binds the items. The result has no root yet.
func (k *block) selectList() result {
	k.place = place{clause: "the select list", steps: &k.results, grouped: true, windows: true, unnests: &k.itemUnnests}
	var r result
	for _, it := range k.items {
		e := k.lift(k.item(it))
		parts := k.spreadOut(it.at, part{name: it.name, value: e}, it.spread)
		for _, p := range parts {
			r.ids = append(r.ids, k.emit(p.name, p.value))
			r.names = append(r.names, p.name)
		}
		if it.spread.depth == 0 {
			it.output = r.ids[len(r.ids)-1]
		}
		k.limitWidth(it.at, len(r.ids))
	}
	return r
}

// distinct keeps one row of each kind. A sort key that is not selected takes its value from the row
// that would sort first.
func (b *binder) distinct(r result, keys []logical.SortKey) result {
	node := &logical.Aggregate{Input: r.root}
	grouped := make(map[expr.ColumnID]expr.ColumnID, len(r.ids))
	ids := make([]expr.ColumnID, len(r.ids))
	for i, id := range r.ids {
		if grouped[id] == 0 {
			b.mention(id)
			grouped[id] = b.distinctColumn(node, r.names[i], id)
		}
		ids[i] = grouped[id]
	}
	for i, key := range keys {
		if grouped[key.Column] == 0 {
			extreme := "min"
			if key.Descending {
				extreme = "max"
			}
			call := b.resolve(0, extreme, []*expr.Expr{b.columns.Ref(key.Column)}, nil)
			call.ID = b.columns.Add(b.describeCall(extreme, call.Args), call.Function.Result)
			b.inheritCollation(call.ID, call.Args...)
			node.Calls, grouped[key.Column] = append(node.Calls, call), call.ID
		}
		keys[i].Column = grouped[key.Column]
	}
	return result{root: node, ids: ids, names: r.names}
}

// firstOfEach is DISTINCT ON: it keeps the row of each group that sorts first.
func (b *binder) firstOfEach(input logical.Node, groups []expr.ColumnID, keys []logical.SortKey) logical.Node {
	call := b.numbering("row_number")
	input, keys = b.rankKeys(input, keys)
	input, groups = b.collatedGroups(input, groups)
	numbered := &logical.Window{Input: input, PartitionBy: groups, OrderBy: keys, Calls: []logical.WindowCall{call}}
	return &logical.Filter{Input: numbered, Condition: b.call(0, "=", b.columns.Ref(call.ID), integer(1))}
}
