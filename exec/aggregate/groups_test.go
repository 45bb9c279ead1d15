package aggregate

import (
	"testing"

	"pgregory.net/rapid"

	"mrsql/exec/exectest"
	"mrsql/internal/seeded"
	"mrsql/internal/vector"
)

func TestGroupsSurviveHashCollisions(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		types := rapid.SliceOfN(rapid.SampledFrom(exectest.Types), 1, 3).Draw(t, "types")
		rows := exectest.Rows(t, types, 200)
		rows.Columns = rows.Columns[:len(types)]
		kept := rapid.SampledFrom([]uint64{0, 3, 1<<63 | 1, 1<<64 - 1}).Draw(t, "bits of the hash")
		g := newGroups(types)
		var all []int32
		exectest.Pieces(t, rows, func(b *vector.Batch) error {
			hashes, ids := make([]uint64, b.Len), make([]int32, b.Len)
			vector.Hash(hashes, b.Columns)
			for i := range hashes {
				hashes[i] &= kept
			}
			g.find(ids, b, hashes)
			all = append(all, ids...)
			return nil
		})
		for row, id := range all {
			for other := range int32(g.len()) {
				if g.same(other, rows, row) != (other == id) {
					t.Fatalf("row %d is in group %d; compare group %d", row, id, other)
				}
			}
		}
	})
}
