package plan

import (
	"slices"

	"mrsql/internal/expr"
	"mrsql/internal/types"
	"mrsql/plan/logical"
)

// highestLimitedRank bounds the values that a shortlist keeps in order for each partition.
const highestLimitedRank = 256

// limitRanks tells a window that the filter above it keeps only the first rows of each partition, as
// row_number() <= 3 does. All its calls must be ranks, which do not depend on the rows that come later.
func limitRanks(_ *planner, n logical.Node) logical.Node {
	filter, ok := n.(*logical.Filter)
	if !ok {
		return n
	}
	window, ok := filter.Input.(*logical.Window)
	if !ok || !all(window.Calls, isRank) {
		return n
	}
	for _, conjunct := range filter.Condition.Conjuncts() {
		if risky(conjunct) {
			break
		}
		for _, call := range window.Calls {
			rank, isBounded := upperBound(conjunct, call.ID)
			tellsRowsApart := len(window.OrderBy) > 0 || call.Name == "row_number"
			if isBounded && tellsRowsApart && rank >= 1 && rank <= highestLimitedRank {
				window.Needed = &logical.RankLimit{Function: call.Name, Rank: int(rank)}
				return n
			}
		}
	}
	return n
}

func isRank(call logical.WindowCall) bool {
	return slices.Contains([]string{"row_number", "rank", "dense_rank"}, call.Name) && !call.Reordered
}

// upperBound returns the greatest value of an integer column for which a comparison with a constant can be true.
func upperBound(e *expr.Expr, column expr.ColumnID) (bound int64, ok bool) {
	if !isComparison(e) {
		return 0, false
	}
	for i, less := range []string{"<", ">"} {
		side, other := e.Args[i], e.Args[1-i]
		if !isColumn(side) || side.Column != column || !isConst(other) || other.Type.Kind != types.Int || other.Value.Null {
			continue
		}
		switch e.Name {
		case less:
			return other.Value.Word - 1, true
		case less + "=", "=":
			return other.Value.Word, true
		}
	}
	return 0, false
}
