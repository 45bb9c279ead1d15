package plan

import (
	"slices"

	"mrsql/internal/expr"
	"mrsql/plan/logical"
)

// holdingFunctions are the aggregates whose state is all the values of a group.
var holdingFunctions = []string{"median", "quantile_cont", "quantile_disc", "mode"}

// heldShare is the part of the memory that such states may be estimated to take. It leaves room for
// the copies in a shuffle, and for an estimate that is too low.
const heldShare = 1.0 / 8

// lowerQuantiles computes quantiles and modes of much input as window functions over each group, which
// sort externally, and then takes any one row's result.
func lowerQuantiles(p *planner, n logical.Node) logical.Node {
	group, ok := n.(*logical.Aggregate)
	if !ok || p.heldBytes(group) <= float64(p.Memory)*heldShare {
		return n
	}
	window := &logical.Window{}
	var computed []logical.Assignment
	for i, key := range group.Keys {
		id := p.asColumn(key.Expr, &computed)
		window.PartitionBy = append(window.PartitionBy, id)
		group.Keys[i].Expr = p.columns.Ref(id)
	}
	whole := logical.Frame{Unit: logical.Rows, End: logical.Bound{Kind: logical.UnboundedFollowing}}
	for i, call := range group.Calls {
		if holdsValues(call) {
			over := logical.WindowCall{AggregateCall: call, Frame: whole}
			over.ID = p.newColumnLike(call.ID)
			window.Calls = append(window.Calls, over)
			group.Calls[i] = p.aggregateCall("any_value", p.columns.Ref(over.ID))
			group.Calls[i].ID = call.ID
		}
	}
	window.Input, group.Input = project(group.Input, computed...), window
	return group
}

func holdsValues(call logical.AggregateCall) bool {
	return slices.Contains(holdingFunctions, call.Function.Name)
}

// heldBytes estimates the states of the calls that hold their values.
func (p *planner) heldBytes(group *logical.Aggregate) float64 {
	bytes := 0.0
	for _, call := range group.Calls {
		if holdsValues(call) {
			rows := p.estimator.rows(group.Input)
			var used []expr.ColumnID
			for _, arg := range call.Args {
				used = arg.Columns(used)
			}
			bytes += rows * max(p.estimator.rowSize(used)-emptyRowSize, 8)
		}
	}
	return bytes
}
