package plan

import (
	"slices"

	"mrsql/internal/expr"
	"mrsql/internal/function"
	"mrsql/internal/function/aggregate"
	"mrsql/internal/types"
	"mrsql/plan/logical"
)

// dropSorts removes each Sort whose order nothing above it can see. Where a join or an aggregate can
// see it but a shuffle would lose it, the order moves above the join or into the aggregate's calls.
func dropSorts(p *planner) {
	everyTree(func(p *planner, root logical.Node) logical.Node { return p.sortIfSeen(root, true) })(p)
}

func (p *planner) sortIfSeen(n logical.Node, seen bool) logical.Node {
	switch n := n.(type) {
	case *logical.Sort:
		if !seen {
			return p.sortIfSeen(n.Input, false)
		}
		n.Keys = append(n.Keys, takeSort(&n.Input)...)
		seen = false
	case *logical.AsOfJoin:
		n.Left = p.sortIfSeen(n.Left, false)
		// Of right rows with equal times, the last is the match.
		n.Right = p.sortIfSeen(n.Right, true)
		return n
	case *logical.Limit:
		seen = true
	case *logical.Window:
		seen = len(n.OrderBy) == 0 || seen && len(n.PartitionBy) == 0
	case *logical.Aggregate:
		p.orderCalls(n.Calls, takeSort(&n.Input))
		seen = false
	case *logical.Join:
		if place := logical.Node(n); seen {
			if keys := takeSort(&place); keys != nil {
				return &logical.Sort{Input: p.sortIfSeen(n, false), Keys: keys}
			}
		}
		seen = false
	}
	for _, input := range n.Inputs() {
		*input = p.sortIfSeen(*input, seen)
	}
	return n
}

// takeSort removes the Sort that gives a subtree its order, if there is one, and returns its keys.
func takeSort(place *logical.Node) []logical.SortKey {
	switch n := (*place).(type) {
	case *logical.Sort:
		*place = n.Input
		return n.Keys
	case *logical.Filter:
		return takeSort(&n.Input)
	case *logical.Project:
		return takeSort(&n.Input)
	case *logical.Join:
		if keepsLeft(n.Kind) {
			return takeSort(&n.Left)
		}
	}
	return nil
}

// orderCalls gives an order to those calls that depend on one, such as string_agg, and have none.
func (p *planner) orderCalls(calls []logical.AggregateCall, keys []logical.SortKey) {
	if keys == nil {
		return
	}
	for i, call := range calls {
		if call.Function.Ordered || call.Distinct {
			continue
		}
		var args []aggregate.Arg
		for _, t := range call.Function.Args {
			args = append(args, aggregate.Arg{Type: t})
		}
		for _, param := range call.Function.Params {
			args = append(args, aggregate.Arg{Type: param.Type, Const: &param})
		}
		if ordered, err := aggregate.Resolve(call.Function.Name, args, true); err == nil && ordered.Ordered {
			calls[i].Function, calls[i].Args = ordered, append(slices.Clone(call.Args), p.sortKey(keys))
		}
	}
}

func (p *planner) sortKey(keys []logical.SortKey) *expr.Expr {
	var args []*expr.Expr
	for _, key := range keys {
		args = append(args, p.columns.Ref(key.Column), expr.NewConst(types.TextValue(function.SpellOrder(key.Order))))
	}
	return p.call("create_sort_key", args...)
}
