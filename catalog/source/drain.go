package source

import (
	"context"
	"math"
	"sync"
	"sync/atomic"

	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/vector"
)

// Drain reads a whole scan with up to the given number of workers, and closes it. take is told
// which worker calls it. Of several errors, that of the first split is returned.
func Drain(ctx context.Context, scan format.Scan, workers int, take func(worker int, b *vector.Batch)) error {
	type failure struct {
		split int
		err   error
	}
	failures := make([]failure, max(1, min(workers, scan.Splits())))
	var failed atomic.Bool
	var group sync.WaitGroup
	for worker := range failures {
		group.Go(func() {
			f := &failures[worker]
			defer func() { failed.CompareAndSwap(false, f.err != nil) }()
			defer fault.Recover(&f.err)
			r := scan.NewReader()
			for f.err == nil && !failed.Load() {
				var more bool
				f.split, more, f.err = r.Claim(ctx)
				if !more || f.err != nil {
					return
				}
				f.err = drainSplit(r, func(b *vector.Batch) { take(worker, b) })
			}
		})
	}
	group.Wait()
	first := failure{split: math.MaxInt, err: scan.Close()}
	for _, f := range failures {
		if f.err != nil && f.split < first.split {
			first = f
		}
	}
	return first.err
}

func drainSplit(r format.Reader, take func(*vector.Batch)) error {
	for {
		b, err := r.Next()
		if b == nil || err != nil {
			return err
		}
		take(b)
	}
}
