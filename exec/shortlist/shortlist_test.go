package shortlist_test

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"mrsql/exec/exectest"
	"mrsql/exec/operator"
	"mrsql/exec/shortlist"
	"mrsql/internal/expr"
	"mrsql/internal/seeded"
	"mrsql/internal/types"
	"mrsql/internal/vector"
	"mrsql/plan/logical"
	"mrsql/plan/stage"
)

// linkOf gives the columns of b their ids.
func linkOf(b *vector.Batch) operator.Link {
	l := operator.Link{Columns: new(logical.Columns)}
	for _, t := range b.Types() {
		l.Input = append(l.Input, l.Columns.Add("c", t))
	}
	return l
}

// rankOf ranks a row by comparing it with every other.
func rankOf(s *stage.Shortlist, input []expr.ColumnID, b *vector.Batch, row int) int {
	keyOf := func(row int) (partition, order []byte) {
		for _, id := range s.PartitionBy {
			partition = b.Columns[slices.Index(input, id)].AppendKey(partition, row, vector.Order{})
		}
		for _, key := range s.OrderBy {
			order = b.Columns[slices.Index(input, key.Column)].AppendKey(order, row, key.Order)
		}
		return partition, order
	}
	partition, order := keyOf(row)
	before, distinct := 0, map[string]bool{}
	for other := range b.Len {
		otherPartition, otherOrder := keyOf(other)
		c := bytes.Compare(otherOrder, order)
		if bytes.Equal(otherPartition, partition) && (c < 0 || c == 0 && other < row && s.Function == "row_number") {
			before++
			distinct[string(otherOrder)] = true
		}
	}
	if s.Function == "dense_rank" {
		return len(distinct) + 1
	}
	return before + 1
}

func TestKeepsEveryRowWithinTheLimit(t *testing.T) {
	account := exectest.NewEnv(t).Memory
	seeded.Check(t, func(t *rapid.T) {
		b := exectest.Rows(t, rapid.SliceOfN(rapid.SampledFrom(exectest.Types), 4, 4).Draw(t, "types"), 120)
		l := linkOf(b)
		s := &stage.Shortlist{PartitionBy: l.Input[:rapid.IntRange(0, 2).Draw(t, "keys")]}
		s.Function = rapid.SampledFrom([]string{"row_number", "rank", "dense_rank"}).Draw(t, "function")
		s.Rank = rapid.IntRange(1, 4).Draw(t, "rank")
		for _, id := range l.Input[2:rapid.IntRange(2, 4).Draw(t, "order")] {
			order := vector.Order{Descending: rapid.Bool().Draw(t, "desc"), NullsFirst: rapid.Bool().Draw(t, "nulls first")}
			s.OrderBy = append(s.OrderBy, logical.SortKey{Column: id, Order: order})
		}
		list := shortlist.New(s, l, account, rapid.SampledFrom([]int64{1 << 20, 0, 700}).Draw(t, "room"))
		defer list.Close()

		kept := make([]bool, b.Len)
		exectest.Pieces(t, b, func(piece *vector.Batch) error {
			rows, err := list.Choose(piece)
			for _, row := range rows {
				kept[piece.Columns[4].Words[row]] = true
			}
			return err
		})
		for row := range b.Len {
			if !kept[row] && rankOf(s, l.Input, b, row) <= s.Rank {
				t.Fatalf("row %d of %q was dropped", row, exectest.Lines(b))
			}
		}
	})
}

func TestDropsMostRowsOrStepsAside(t *testing.T) {
	account := exectest.NewEnv(t).Memory
	random := rand.New(rand.NewPCG(1, 2))
	const batches = 300
	for _, partitions := range []int64{1000, 1 << 40} {
		b := vector.NewBatch([]types.Type{types.Int.Type(), types.Int.Type()})
		l := linkOf(b)
		s := &stage.Shortlist{PartitionBy: l.Input[:1], OrderBy: []logical.SortKey{{Column: l.Input[1]}}}
		s.RankLimit = logical.RankLimit{Function: "rank", Rank: 2}
		list, kept := shortlist.New(s, l, account, 1<<20), 0
		for range batches {
			b.Reset(vector.BatchRows)
			for row := range b.Len {
				b.Columns[0].Words[row], b.Columns[1].Words[row] = random.Int64N(partitions), random.Int64()
			}
			rows, err := list.Choose(b)
			exectest.Check(t, err)
			kept += len(rows)
		}
		isFew := partitions == 1000
		if isFew != (kept < batches*vector.BatchRows/20) || isFew != (account.Used() > 0) || account.Peak() > 1<<20 {
			t.Errorf("%d partitions: kept %d rows, holds %d bytes, held %d", partitions, kept, account.Used(), account.Peak())
		}
		list.Close()
	}
}
