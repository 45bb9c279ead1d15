package bind

import (
	"cmp"
	"slices"
	"strings"

	"mrsql/internal/expr"
	"mrsql/internal/fault"
	"mrsql/plan/logical"
	"mrsql/sql/syntax"
	"mrsql/sql/token"
)

// measure is one item of USING, bound once. Each heading gets a copy, over its own rows.
type measure struct {
	name    string
	aliased bool
	value   *expr.Expr
}

// pivot binds PIVOT as one Aggregate. Each row is given the number of its heading, and each call has a FILTER
// for one number, which is the form that the executor sorts out in one pass.
func (b *binder) pivot(node *syntax.Pivot, outer *scope) result {
	k := b.newBlock(b.separated(b.from(node.From, outer)), outer, "the ON of a PIVOT")
	axes := make([]axis, len(node.On))
	headings := 1
	for i, on := range node.On {
		axes[i] = k.axis(on, node.From)
		headings *= len(axes[i].names)
		b.limitPivot(on.Key.Pos(), headings)
		if b.err != nil {
			return failed()
		}
	}
	measures := k.measures(node)
	r := k.pivotKeys(node, axes)
	b.limitPivot(node.At, len(r.ids)+headings*len(measures))
	b.spend(node.At, headings*(len(measures)+len(k.calls)))
	if b.err != nil {
		return failed()
	}

	if len(axes) == 0 {
		for _, m := range measures {
			r.add(m.name, k.emit(m.name, m.value))
		}
	} else {
		k.spreadMeasures(node.At, &r, axes, measures)
	}
	if r.ids == nil {
		b.mistyped(node.At, "this PIVOT has no columns: there are no values to make them of, and nothing to group by")
	}
	r.root = k.assemble()
	r.names = b.rename(r.names, nil)
	return r
}

func (r *result) add(name string, id expr.ColumnID) {
	r.names = append(r.names, name)
	r.ids = append(r.ids, id)
}

func (b *binder) limitPivot(at token.Pos, columns int) {
	if columns > syntax.MaxColumns {
		b.fail(at, fault.New(fault.TooLarge, "this PIVOT has more columns than the limit of 16,384; choose some with IN (…)"))
	}
}

// separated gives each column of a relation an ID of its own, so that a use of x is no use of x AS y.
func (b *binder) separated(r relation) relation {
	copies := &logical.Project{Input: r.node}
	seen := map[expr.ColumnID]bool{}
	for _, c := range r.columns.all {
		if c.id != 0 && seen[c.id] {
			original := b.columns.Ref(c.id)
			c.id = b.derive(c.name, c.id)
			copies.Columns = append(copies.Columns, logical.Assignment{ID: c.id, Expr: original})
			r.node = copies
		}
		seen[c.id] = true
	}
	return r
}

// columnsBesides returns the columns of * that neither the block's steps nor any of values use.
func (k *block) columnsBesides(values []*expr.Expr) []*column {
	used := map[expr.ColumnID]bool{}
	for _, s := range k.rows {
		for _, id := range s.uses {
			used[id] = true
		}
	}
	for _, value := range values {
		for _, id := range value.Columns(nil) {
			used[id] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(k.scope.columns.all), func(c *column) bool { return c.hidden || used[c.id] })
}

// measures binds USING, which leaves its aggregates in the block's calls.
func (k *block) measures(node *syntax.Pivot) []measure {
	using := node.Using
	if using == nil && node.On != nil {
		using = []syntax.Item{&syntax.Selected{Value: &syntax.Call{At: node.At, Name: "count", Star: true}}}
	}
	k.listItems(using)

	var measures []measure
	k.in(place{clause: "the USING of a PIVOT", steps: &k.results, grouped: true}, func() {
		for _, it := range k.items {
			m := measure{name: it.name, aliased: it.hasAlias, value: k.item(it)}
			if !m.aliased {
				m.name = cmp.Or(spellMeasure(it.node), m.name)
			}
			if k.firstUngrouped != nil || !k.usesCall(m.value.Columns(nil)) {
				k.failf(it.at, "USING takes aggregates such as sum(x) or first(x), and no column outside of them")
			}
			measures = append(measures, m)
		}
	})
	if slices.ContainsFunc(k.results, func(s step) bool { return k.usesCall(s.uses) }) {
		k.failf(node.At, "a subquery or a random value that depends on an aggregate of USING is not supported; compute it after the PIVOT")
	}
	return measures
}

func (k *block) usesCall(ids []expr.ColumnID) bool {
	return slices.ContainsFunc(k.calls, func(call logical.AggregateCall) bool { return slices.Contains(ids, call.ID) })
}

// spellMeasure returns DuckDB's name for calls and arithmetic over columns and numbers, and "" for anything else.
func spellMeasure(node syntax.Expr) string {
	switch node := syntax.Unparen(node).(type) {
	case *syntax.Column:
		return node.Text
	case *syntax.Number:
		return node.Text
	case *syntax.Binary:
		left, right := spellMeasure(node.Left), spellMeasure(node.Right)
		if left != "" && right != "" {
			return "(" + left + " " + node.Function + " " + right + ")"
		}
	case *syntax.Call:
		return spellMeasureCall(node)
	}
	return ""
}

func spellMeasureCall(call *syntax.Call) string {
	args := make([]string, len(call.Args))
	for i, arg := range call.Args {
		args[i] = spellMeasure(arg)
	}
	switch {
	case call.HasClauses() || slices.Contains(args, ""):
		return ""
	case call.Star:
		return "count_star()"
	case call.Distinct:
		return call.Name + "(DISTINCT " + strings.Join(args, ", ") + ")"
	}
	return call.Name + "(" + strings.Join(args, ", ") + ")"
}

// pivotKeys groups the block, and returns the keys as the result's first columns.
func (k *block) pivotKeys(node *syntax.Pivot, axes []axis) (r result) {
	k.startGrouping()
	k.place = k.beforeGrouping("GROUP BY")
	addKey := func(name string, e *expr.Expr) {
		index := k.addKey(node.At, name, e)
		r.add(name, k.keys[index].ID)
	}
	for _, key := range node.GroupBy {
		if _, isNumber := key.(*syntax.Number); isNumber {
			k.failf(key.Pos(), "the GROUP BY of a PIVOT takes columns, not their positions")
		}
		e := k.expression(key)
		addKey(cmp.Or(k.ownName(key), k.describe(e)), e)
	}
	if node.GroupBy != nil || len(axes) == 0 {
		return r
	}

	var used []*expr.Expr
	for _, a := range axes {
		used = append(used, a.keys...)
	}
	for _, call := range k.calls {
		used = append(append(used, call.Args...), call.Filter)
	}
	for _, c := range k.columnsBesides(used) {
		addKey(c.name, k.own(c, node.At))
	}
	return r
}

// spreadMeasures adds a column to r for each heading and measure.
func (k *block) spreadMeasures(at token.Pos, r *result, axes []axis, measures []measure) {
	number, headings := k.headings(at, axes)
	calls := k.calls
	k.calls = nil
	for i := range calls {
		k.computeInputs(&calls[i])
	}

	for i, heading := range headings {
		copies := k.copyCalls(calls, k.call(at, "=", number, integer(int64(i))))
		for _, m := range measures {
			name := heading
			if m.aliased || len(measures) > 1 {
				name += "_" + m.name
			}
			name = cmp.Or(name, "(empty)")
			r.add(name, k.emit(name, m.value.Replace(copies.of)))
		}
	}
}

// computeInputs has a call's arguments and filter computed in a step, and not again for each copy.
func (k *block) computeInputs(call *logical.AggregateCall) {
	for i, arg := range call.Args {
		if arg.Op != expr.Const {
			call.Args[i] = k.compute(arg)
		}
	}
	if call.Filter != nil {
		call.Filter = k.compute(call.Filter)
	}
}

// callCopies has the result of each call's copy, by the call's own column.
type callCopies map[expr.ColumnID]*expr.Expr

func (c callCopies) of(e *expr.Expr) *expr.Expr {
	if e.Op != expr.Column {
		return nil
	}
	return c[e.Column]
}

// copyCalls adds calls to the block, for only the rows that meet a condition.
func (k *block) copyCalls(calls []logical.AggregateCall, condition *expr.Expr) callCopies {
	copies := callCopies{}
	for _, original := range calls {
		call := original
		call.ID = k.derive(k.columns.Fields[original.ID].Name, original.ID)
		call.Args = slices.Clone(original.Args)
		call.Filter = condition
		if original.Filter != nil {
			call.Filter = expr.NewAnd(condition, original.Filter)
		}
		k.calls = append(k.calls, call)
		copies[original.ID] = k.columns.Ref(call.ID)
	}
	return copies
}
