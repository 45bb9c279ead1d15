package window

import (
	"mrsql/internal/expr"
	"mrsql/internal/fault"
	"mrsql/internal/types"
	"mrsql/internal/vector"
	"mrsql/plan/logical"
)

// ranker is a function of where a row stands, which keeps no rows.
type ranker struct {
	fill   func(result *vector.Vector, at *layout)
	ahead  lookahead
	result *vector.Vector
}

func ranking(fill func(*vector.Vector, *layout), ahead lookahead) func(*builder, *logical.WindowCall) (function, error) {
	return func(b *builder, call *logical.WindowCall) (function, error) {
		return &ranker{fill: fill, ahead: ahead, result: b.result(call)}, nil
	}
}

func (*ranker) push(*vector.Batch, []int64) error { return nil }

func (r *ranker) needs() lookahead { return r.ahead }

func (r *ranker) evaluate(b *vector.Batch, at *layout) (*vector.Vector, error) {
	r.result.Reset(b.Len)
	r.fill(r.result, at)
	return r.result, nil
}

func rowNumber(result *vector.Vector, at *layout) {
	for i, partition := range at.partition {
		result.Words[i] = at.first + int64(i) - partition.from + 1
	}
}

func rank(result *vector.Vector, at *layout) {
	for i, partition := range at.partition {
		result.Words[i] = at.peers[i].from - partition.from + 1
	}
}

func newDenseRank(b *builder, call *logical.WindowCall) (function, error) {
	var groups int64
	return ranking(func(result *vector.Vector, at *layout) {
		for i, mark := range at.marks {
			groups = groups*types.BoolWord(mark != newPartition) + types.BoolWord(mark != samePeers)
			result.Words[i] = groups
		}
	}, lookahead{})(b, call)
}

func percentRank(result *vector.Vector, at *layout) {
	for i, partition := range at.partition {
		result.Floats()[i] = float64(at.peers[i].from-partition.from) / float64(max(partition.to-partition.from-1, 1))
	}
}

func cumeDist(result *vector.Vector, at *layout) {
	for i, partition := range at.partition {
		result.Floats()[i] = float64(at.peers[i].to-partition.from) / float64(partition.to-partition.from)
	}
}

type ntile struct {
	ranker
	buckets *expr.Program
}

func newNtile(b *builder, call *logical.WindowCall) (function, error) {
	buckets, err := b.compile(call.Args[0])
	return &ntile{ranker{ahead: lookahead{partition: true}, result: b.result(call)}, buckets}, err
}

func (n *ntile) evaluate(b *vector.Batch, at *layout) (*vector.Vector, error) {
	args, err := n.buckets.Eval(b)
	if err != nil {
		return nil, err
	}
	n.result.Reset(b.Len)
	for i, partition := range at.partition {
		switch buckets := args[0].Words[i]; {
		case args[0].IsNull(i):
			n.result.SetNull(i)
		case buckets < 1:
			return nil, fault.New(fault.Data, "ntile needs at least one bucket, not %d", buckets)
		default:
			n.result.Words[i] = bucket(at.first+int64(i)-partition.from, partition.to-partition.from, buckets) + 1
		}
	}
	return n.result, nil
}

// bucket places a row, from 0. The rows that are left over go one each to the first buckets.
func bucket(row, rows, buckets int64) int64 {
	size, larger := rows/buckets, rows%buckets
	if row < larger*(size+1) {
		return row / (size + 1)
	}
	return (row - larger) / size
}
