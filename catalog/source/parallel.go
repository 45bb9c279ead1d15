package source

import (
	"sync"
	"sync/atomic"
)

// InParallel calls do for each number below n.
func InParallel(n, workers int, do func(i int)) {
	workers = min(workers, n)
	var next atomic.Int64
	work := func() {
		for {
			i := int(next.Add(1)) - 1
			if i >= n {
				return
			}
			do(i)
		}
	}
	var group sync.WaitGroup
	for range workers - 1 {
		group.Go(work)
	}
	work()
	group.Wait()
}
