package plan

import (
	"slices"
	"strconv"

	"mrsql/internal/expr"
	"mrsql/internal/types"
	"mrsql/plan/logical"
)

// lowerDistinctAggregates makes two aggregates of one with DISTINCT calls: the inner groups by their
// arguments too, which removes the duplicates and can spill, and the outer makes the calls.
func lowerDistinctAggregates(p *planner, n logical.Node) logical.Node {
	outer, ok := n.(*logical.Aggregate)
	if !ok {
		return n
	}
	var plain []logical.AggregateCall
	var lists []distinctList
	for i := range outer.Calls {
		call := &outer.Calls[i]
		call.Distinct = call.Distinct && !call.Function.IgnoresDuplicates()
		if call.Distinct {
			lists = addDistinctCall(lists, *call)
		} else {
			plain = append(plain, *call)
		}
	}
	if len(lists) == 0 {
		return n
	}
	inner, _ := p.groupBelow(outer)
	if len(lists) > 1 || !all(plain, canRegroup) {
		return p.expandDistinct(inner, outer, lists, plain)
	}
	outer.Calls = lists[0].callsOver(p.addKeys(inner, lists[0].values), nil)
	var finished []logical.Assignment
	for _, call := range plain {
		finished = append(finished, p.regroup(call, inner, outer))
	}
	return project(outer, finished...)
}

// distinctList is the DISTINCT calls that take the same values: their arguments, then any filter.
type distinctList struct {
	values []*expr.Expr
	calls  []logical.AggregateCall
}

func addDistinctCall(lists []distinctList, call logical.AggregateCall) []distinctList {
	values := slices.Clone(call.Args)
	if call.Filter != nil {
		values = append(values, call.Filter)
	}
	for i, list := range lists {
		if slices.EqualFunc(list.values, values, expr.Equal) {
			lists[i].calls = append(list.calls, call)
			return lists
		}
	}
	return append(lists, distinctList{values, []logical.AggregateCall{call}})
}

// callsOver returns the calls without DISTINCT, over the list's distinct values in the rows that
// picked, which may be nil, is true of.
func (l distinctList) callsOver(values []*expr.Expr, picked *expr.Expr) []logical.AggregateCall {
	calls := slices.Clone(l.calls)
	for i, call := range calls {
		calls[i].Distinct, calls[i].Args, calls[i].Filter = false, slices.Clone(values[:len(call.Args)]), picked
		if call.Filter != nil {
			calls[i].Filter = expr.NewAnd(picked, values[len(call.Args)])
		}
	}
	return calls
}

// addKeys groups by more values, and returns references to them.
func (p *planner) addKeys(group *logical.Aggregate, values []*expr.Expr) []*expr.Expr {
	refs := make([]*expr.Expr, len(values))
	for i, value := range values {
		key := p.define(value)
		group.Keys = append(group.Keys, key)
		refs[i] = p.columns.Ref(key.ID)
	}
	return refs
}

// expandDistinct copies each row once for every list. The lists share the columns that hold their values, so
// a copy is no wider for there being many. The plain calls get a copy with all of those NULL, so the inner
// aggregate computes them whole.
func (p *planner) expandDistinct(inner, outer *logical.Aggregate, lists []distinctList, plain []logical.AggregateCall) logical.Node {
	copies := &expand{Input: inner.Input, IDs: []expr.ColumnID{p.columns.Add("distinct_set", types.Int.Type())}}
	for number := range len(lists) + min(len(plain), 1) {
		copies.Rows = append(copies.Rows, []*expr.Expr{integer(number)})
	}
	inner.Input = copies
	firstKey := len(inner.Keys) // column i of the copies is the key firstKey+i
	copyNumber := p.columns.Ref(copies.IDs[0])
	groupNumber := p.addKeys(inner, []*expr.Expr{copyNumber})[0]
	for number, list := range lists {
		values := make([]*expr.Expr, len(list.values))
		var taken []int
		for i, value := range list.values {
			column := p.spareColumn(inner, copies, value, taken)
			copies.Rows[number][column] = value
			taken = append(taken, column)
			values[i] = p.columns.Ref(inner.Keys[firstKey+column].ID)
		}
		outer.Calls = append(outer.Calls, list.callsOver(values, p.call("=", groupNumber, integer(number)))...)
	}
	finished := p.restoreEmptyGroups(plain)
	for _, call := range plain {
		whole := call
		whole.ID = p.newColumnLike(call.ID)
		whole.Filter = expr.NewAnd(p.call("=", copyNumber, integer(len(lists))), call.Filter)
		pick := p.aggregateCall("any_value", p.columns.Ref(whole.ID))
		pick.ID = call.ID
		pick.Filter = p.call("=", groupNumber, integer(len(lists)))
		inner.Calls = append(inner.Calls, whole)
		outer.Calls = append(outer.Calls, pick)
	}
	return project(outer, finished...)
}

// spareColumn returns the place of a column of the copies that can hold a value and is not taken. If there is none,
// it adds one that is NULL in every copy, and groups by it.
func (p *planner) spareColumn(inner *logical.Aggregate, copies *expand, value *expr.Expr, taken []int) int {
	for column := 1; column < len(copies.IDs); column++ {
		if p.columns.Fields[copies.IDs[column]].Type == value.Type && !slices.Contains(taken, column) {
			return column
		}
	}

	id := p.columns.Add("distinct_"+strconv.Itoa(len(copies.IDs)), value.Type)
	copies.IDs = append(copies.IDs, id)
	for row := range copies.Rows {
		copies.Rows[row] = append(copies.Rows[row], null(value.Type))
	}
	p.addKeys(inner, []*expr.Expr{p.columns.Ref(id)})
	return len(copies.IDs) - 1
}
