package join

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"mrsql/exec/exectest"
	"mrsql/exec/shuffle"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

func TestBitmapKernelAgreesWithItsTwin(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, low := range []int64{0, -100, math.MinInt64, math.MaxInt64 - 191} {
		b := &bitmap{words: []uint64{random.Uint64(), 0, random.Uint64()}, keyRange: keyRange{low: low, span: 191}}
		for n := range 70 {
			keys := make([]int64, n)
			for i := range keys {
				keys[i] = low + random.Int64N(300) - 50 + random.Int64N(8)/7<<random.IntN(64)
			}
			got, want := b.members(make([]int32, n), keys), b.membersFrom(0, 0, make([]int32, n), keys)
			if !slices.Equal(got, want) {
				t.Fatalf("keys %v from %d: got %v, want %v", keys, low, got, want)
			}
		}
	}
}

// The tables are large enough to be built in parallel, and for different hashes to share tags.
func TestLargeTablesFindEachKeysRows(t *testing.T) {
	const rows = 1 << 18
	cases := []struct {
		name          string
		step, repeats int
		ranked        bool
	}{
		{"consecutive", 1, 1, true},
		{"dense with repeats", 5, 3, true},
		{"sparse", 1 << 20, 1, false},
		{"sparse with repeats", 1 << 20, 2, false},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			table := tableOf(t, rows, func(row int) int64 { return int64(row / c.repeats * c.step) })
			if ranked := table.ranks != nil; ranked != c.ranked || table.unique != (c.repeats == 1) {
				t.Errorf("ranked is %v, and unique %v", ranked, table.unique)
			}
			found := 0
			for first := 0; first < 2*rows; first += vector.BatchRows {
				found += countMatches(t, table, keysFrom(first, func(row int) int64 { return int64(row * c.step) }))
			}
			if found != rows {
				t.Errorf("found %d of %d rows", found, rows)
			}
		})
	}
}

func keysFrom(first int, key func(row int) int64) *vector.Batch {
	b := vector.NewBatch([]types.Type{types.Int.Type()})
	b.Reset(vector.BatchRows)
	for i := range b.Len {
		b.Columns[0].Words[i] = key(first + i)
	}
	return b
}

func tableOf(t *testing.T, rows int, key func(row int) int64) *Table {
	env := exectest.NewEnv(t)
	spec := shuffle.Spec{Types: []types.Type{types.Int.Type()}, Columns: []int{0}, Keys: []int{0}, Partitions: 5}
	side := shuffle.New(t.Context(), spec, env)
	t.Cleanup(side.Close)
	writer := side.NewWriter(0)
	for first := 0; first < rows; first += vector.BatchRows {
		exectest.Check(t, writer.Write(keysFrom(first, key)))
	}
	exectest.Check(t, writer.Finish())
	writer.Collect()
	exectest.Check(t, side.Seal())

	table, err := Broadcast(Build{Shuffle: side, Keys: spec.Keys, Memory: env.Memory, Workers: 2}, nil)
	exectest.Check(t, err)
	t.Cleanup(table.Close)
	return table
}

func countMatches(t *testing.T, table *Table, probe *vector.Batch) (matches int) {
	var s search
	table.find(&s, probe.Columns, probe.Len)
	stored := vector.New(types.Int.Type())
	for i, row := range s.rows {
		for e := table.firstEntry(s.groups[i]); e < table.firstEntry(s.groups[i]+1); e++ {
			table.layout.Decode(stored, 0, []shuffle.Record{table.record(e)})
			if key := probe.Columns[0].Words[row]; stored.Words[0] != key {
				t.Fatalf("key %d found %d", key, stored.Words[0])
			}
			matches++
		}
	}
	return matches
}
