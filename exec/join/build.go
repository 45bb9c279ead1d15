package join

import (
	"math"
	"slices"

	"golang.org/x/sync/errgroup"

	"mrsql/exec/shuffle"
	"mrsql/internal/fault"
	"mrsql/internal/memory"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// Build is the finished build side of a join, and the means to make its Table and Filters.
type Build struct {
	Shuffle *shuffle.Shuffle
	// Keys are the positions of its keys.
	Keys    []int
	Memory  *memory.Account
	Workers int
}

// parallelRows is the size of build side from which starting goroutines pays.
const parallelRows = 1 << 15

// tuned returns b with no more workers than can help.
func (b Build) tuned() Build {
	b.Workers = min(b.Workers, b.Shuffle.Partitions())
	if b.Shuffle.Summary().Rows < parallelRows {
		b.Workers = 1
	}
	return b
}

// inParallel calls work for each of some workers, the first on this goroutine.
func inParallel(workers int, work func(worker int) error) error {
	var others errgroup.Group
	for worker := 1; worker < workers; worker++ {
		others.Go(func() (err error) {
			defer fault.Recover(&err)
			return work(worker)
		})
	}
	err := work(0)
	if failed := others.Wait(); err == nil {
		err = failed
	}
	return err
}

// eachBatch gives all records to the workers, each partition to one of them.
func (b Build) eachBatch(take func(worker int, records []shuffle.Record)) error {
	return inParallel(b.Workers, func(worker int) error {
		for partition := worker; partition < b.Shuffle.Partitions(); partition += b.Workers {
			stream := b.Shuffle.Read(partition, shuffle.Whole)
			err := shuffle.Drain(stream, func(records []shuffle.Record) error {
				take(worker, records)
				return nil
			})
			stream.Close()
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// eachColumn is eachBatch for the words of one column.
func (b Build) eachColumn(column int, take func(worker int, words []int64)) error {
	layout := b.Shuffle.Layout()
	decoded := make([]*vector.Vector, b.Workers)
	for i := range decoded {
		decoded[i] = vector.New(layout.Types()[column])
	}
	return b.eachBatch(func(worker int, records []shuffle.Record) {
		layout.Decode(decoded[worker], column, records)
		take(worker, decoded[worker].Words)
	})
}

// hasRange reports whether a key is like an integer, and has values.
func (b Build) hasRange(key int) bool {
	return b.Shuffle.Summary().Rows > 0 && b.Shuffle.Layout().Types()[b.Keys[key]].Ordering() == types.ByWord
}

// firstRange returns the range of the first key, which the shuffle has noted.
func (b Build) firstRange() keyRange {
	summary := b.Shuffle.Summary()
	return rangeOf(summary.Min, summary.Max)
}

// rangeOf returns the range of the words of a key that hasRange. That of a NULL is 0.
func (b Build) rangeOf(key int) (keyRange, error) {
	if key == 0 {
		return b.firstRange(), nil
	}
	lows, highs := slices.Repeat([]int64{math.MaxInt64}, b.Workers), slices.Repeat([]int64{math.MinInt64}, b.Workers)
	err := b.eachColumn(b.Keys[key], func(worker int, words []int64) {
		lows[worker] = min(lows[worker], slices.Min(words))
		highs[worker] = max(highs[worker], slices.Max(words))
	})
	return rangeOf(slices.Min(lows), slices.Max(highs)), err
}
