package window

import (
	"mrsql/internal/fault"
	"mrsql/internal/vector"
	"mrsql/plan/logical"
)

// function is one call of a window function.
type function interface {
	// push is shown each batch as it arrives, with the marks of its rows.
	push(b *vector.Batch, marks []int64) error
	// needs tells how far past a row the input must be, before that row can be evaluated.
	needs() lookahead
	// evaluate is given each batch in turn. Its result holds until the next call.
	evaluate(b *vector.Batch, at *layout) (*vector.Vector, error)
}

// lookahead is what must have arrived after a row, unless its partition ends sooner.
type lookahead struct {
	rows             int64
	peers, partition bool
}

// evaluators has an entry for each function of the class Window.
var evaluators = map[string]func(*builder, *logical.WindowCall) (function, error){
	"row_number":   ranking(rowNumber, lookahead{}),
	"rank":         ranking(rank, lookahead{}),
	"dense_rank":   newDenseRank,
	"percent_rank": ranking(percentRank, lookahead{partition: true}),
	"cume_dist":    ranking(cumeDist, lookahead{partition: true}),
	"ntile":        newNtile,
	"lag":          shift(-1),
	"lead":         shift(1),
	"first_value":  inFrame(false),
	"last_value":   inFrame(true),
	"nth_value":    inFrame(false),
}

func (b *builder) function(call *logical.WindowCall) (function, error) {
	if call.Name == "" {
		return newAggregation(b, call)
	}
	if call.Filter != nil || call.Distinct {
		return nil, fault.New(fault.Query, "%s takes neither FILTER nor DISTINCT; only aggregates do", call.Name)
	}
	if call.Reordered {
		return newReordered(b, call)
	}
	build := evaluators[call.Name]
	if build == nil {
		return nil, fault.New(fault.Bug, "unknown window function %q", call.Name)
	}
	return build(b, call)
}
