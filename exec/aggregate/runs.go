package aggregate

import (
	"slices"

	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// runs finds neighbouring rows with the same keys, as sorted files and joins give them. It compares only
// words, so it may cut a run of equal texts, which does no harm.
type runs struct {
	// heads has the keys of each run, and numbers the run of each row.
	heads   *vector.Batch
	numbers []int32

	differences []int64
	starts      []int32
}

// sampledRows of each batch must have at most mostSampledRuns, or the rest is not looked at.
const sampledRows, mostSampledRuns = 64, 44

// find sets heads and numbers, if the keys come in runs.
func (r *runs) find(keys *vector.Batch) bool {
	if keys.Len < sampledRows || r.cut(keys, sampledRows) > mostSampledRuns {
		return false
	}
	n := r.cut(keys, keys.Len)
	r.heads.Gather(keys, r.starts[:n])
	return true
}

// cut sets starts and numbers for the first rows, and returns how many runs they make.
func (r *runs) cut(keys *vector.Batch, rows int) int {
	r.differences = vector.Resize(r.differences, rows)
	r.numbers = vector.Resize(r.numbers, rows)
	r.starts = vector.Resize(r.starts, rows)
	differences, numbers, starts := r.differences, r.numbers[:len(r.differences)], r.starts
	clear(differences)
	differences[0] = 1
	for _, key := range keys.Columns {
		markDifferences(differences, key.Words)
		if key.High != nil {
			markDifferences(differences, key.High)
		}
		if key.Nulls != nil && slices.Contains(key.Nulls, true) {
			for i := 1; i < rows; i++ {
				differences[i] |= types.BoolWord(key.Nulls[i] != key.Nulls[i-1])
			}
		}
	}
	n := 0
	for row, difference := range differences {
		starts[n] = int32(row)
		n += int(types.BoolWord(difference != 0))
		numbers[row] = int32(n - 1)
	}
	return n
}

func markDifferences(differences, words []int64) {
	before := words[0]
	for i, word := range words[:len(differences)] {
		differences[i] |= word ^ before
		before = word
	}
}

// spread turns the ids of the runs, at the start of ids, into those of all rows.
func (r *runs) spread(ids []int32) {
	for row, run := range slices.Backward(r.numbers) {
		ids[row] = ids[run]
	}
}
