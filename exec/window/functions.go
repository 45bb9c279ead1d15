package window

import (
	"strings"

	"mrsql/internal/fault"
	"mrsql/internal/function/aggregate"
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

var functions = []struct {
	name, params, doc string
	build             func(*builder, *logical.WindowCall) (function, error)
}{
	{"row_number", "", "The row's number in its partition, from 1.", ranking(rowNumber, lookahead{})},
	{"rank", "", "The row_number of the row's first peer.", ranking(rank, lookahead{})},
	{"dense_rank", "", "The number of the row's group of peers: a rank without gaps.", newDenseRank},
	{"percent_rank", "", "(rank - 1) / (the partition's rows - 1).", ranking(percentRank, lookahead{partition: true})},
	{"cume_dist", "", "The share of the partition up to the row's last peer.", ranking(cumeDist, lookahead{partition: true})},
	{"ntile", "n", "The row's bucket, from 1, of n that are as equal as can be.", newNtile},
	{"lag", "x[, n[, default]]", "The x of n rows before (1 unless given), or the default where there is no such row.", shift(-1)},
	{"lead", "x[, n[, default]]", "The same, n rows after.", shift(1)},
	{"first_value", "x", "The x of the frame's first row.", inFrame(false)},
	{"last_value", "x", "The x of the frame's last row.", inFrame(true)},
	{"nth_value", "x, n", "The x of the frame's nth row, from 1.", inFrame(false)},
}

// Docs lists, for the reference, the window functions that are not aggregates.
func Docs() []aggregate.Doc {
	docs := make([]aggregate.Doc, len(functions))
	for i, f := range functions {
		docs[i] = aggregate.Doc{Names: strings.Fields(f.name), Params: f.params, Text: f.doc}
	}
	return docs
}

func (b *builder) function(call *logical.WindowCall) (function, error) {
	if call.Name == "" {
		return newAggregation(b, call)
	}
	if call.Filter != nil || call.Distinct {
		return nil, fault.New(fault.Query, "%s takes neither FILTER nor DISTINCT; only aggregates do", call.Name)
	}
	for _, f := range functions {
		if f.name == call.Name {
			return f.build(b, call)
		}
	}
	return nil, fault.New(fault.Bug, "unknown window function %q", call.Name)
}
