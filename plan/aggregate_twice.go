package plan

import (
	"slices"

	"mrsql/internal/expr"
	"mrsql/internal/types"
	"mrsql/plan/logical"
)

// regroupers names the function that combines another's results over the parts of a group.
var regroupers = map[string]string{
	"count": "sum", "sum": "sum", "min": "min", "max": "max", "bool_and": "bool_and", "bool_or": "bool_or",
}

// canRegroup reports whether a call's result follows from results over parts of its group.
func canRegroup(call logical.AggregateCall) bool {
	if call.Distinct || call.Function.Ordered || len(call.Function.Params) > 0 {
		return false
	}
	if call.Function.Name == "avg" {
		return call.Function.Args[0].IsNumber() && call.Function.Result.Kind == types.Double
	}
	return regroupers[call.Function.Name] != ""
}

// regroup adds to inner and to outer, which groups inner's rows further, the calls that together
// make one that canRegroup. It returns the definition of that call's column, for use above outer.
func (p *planner) regroup(call logical.AggregateCall, inner, outer *logical.Aggregate) logical.Assignment {
	over := func(part logical.AggregateCall) *expr.Expr {
		part.Filter = call.Filter
		whole := p.aggregateCall(regroupers[part.Function.Name], p.columns.Ref(part.ID))
		inner.Calls = append(inner.Calls, part)
		outer.Calls = append(outer.Calls, whole)
		return p.columns.Ref(whole.ID)
	}
	result := call.Function.Result
	if call.Function.Name == "avg" {
		sum := over(p.aggregateCall("sum", call.Args[0]))
		count := over(p.aggregateCall("count", call.Args[0]))
		return logical.Assignment{ID: call.ID, Expr: p.call("/", p.cast(sum, result), p.cast(count, result))}
	}
	part := call
	part.ID = p.newColumnLike(call.ID)
	part.Args = slices.Clone(call.Args)
	value := p.cast(over(part), result)
	if call.Function.Name == "count" {
		value = p.coalesce(value, integer(0))
	}
	return logical.Assignment{ID: call.ID, Expr: value}
}

// groupBelow moves an aggregate's input and keys to a new one below it, and returns that and the calls,
// which neither now has.
func (p *planner) groupBelow(outer *logical.Aggregate) (*logical.Aggregate, []logical.AggregateCall) {
	inner := &logical.Aggregate{Input: outer.Input}
	calls := outer.Calls
	for i, key := range outer.Keys {
		id := p.newColumnLike(key.ID)
		inner.Keys = append(inner.Keys, logical.Assignment{ID: id, Expr: key.Expr})
		outer.Keys[i].Expr = p.columns.Ref(id)
	}
	outer.Input, outer.Calls = inner, nil
	return inner, calls
}

// aggregateTwice splits an aggregate, all of whose calls canRegroup, into two by the same keys. It
// returns the definitions of the calls' columns, for use above it.
func (p *planner) aggregateTwice(outer *logical.Aggregate) []logical.Assignment {
	inner, calls := p.groupBelow(outer)
	finished := make([]logical.Assignment, len(calls))
	for i, call := range calls {
		finished[i] = p.regroup(call, inner, outer)
	}
	return finished
}
