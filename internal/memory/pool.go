// Package memory keeps a process within its budget.
//
// A Pool is the budget. Each query is admitted to it with an Account, which guarantees it a minimum
// and lets it grow to an equal share. Operators take pages from the account, or reserve the bytes of
// arrays that they make themselves, and spill when they are refused. Only admission waits, so no
// query waits for memory while it holds some. While the pool is full, small queries run beside it, one
// at a time, as visitors. What no query has reserved may be lent to the cache, as a Loan.
package memory

import (
	"container/list"
	"sync"
)

const (
	// PageSize is small enough for one open page per partition and worker under the least budget.
	PageSize = 64 << 10
	// MinBudget is the least budget that a process can work in.
	MinBudget = 64 << 20
	// Minimum is what an admitted query can always reserve.
	Minimum = 16 << 20
	// processReserve is what the program's code, its libraries and the Go runtime take.
	processReserve = 32 << 20
)

// Pool is the memory budget of a process. It is safe for concurrent use.
type Pool struct {
	capacity int64

	mu       sync.Mutex
	promised int64 // the sum over accounts of what each uses, or of its guarantee if that is more
	used     int64
	accounts int
	// paused counts the accounts whose queries wait for their readers.
	paused int
	free   [][]byte
	// slab is what is left of the last slab; slabs counts the bytes of all.
	slab  []byte
	slabs int64
	// loans are in the order of their last use; lent counts the bytes of all.
	loans list.List
	lent  int64
	// queue is those who wait, in the order of their arrival.
	queue []*waiter
	// visitor is the visit that runs beside this pool now; visit is the one that this pool was made for.
	visitor, visit *visit
}

// NewPool returns the pool of a process that may take budget bytes in all. An eighth of it is left
// for the batches in flight and for garbage.
func NewPool(budget int64) *Pool {
	return &Pool{capacity: max(budget-processReserve-budget/8, Minimum)}
}

// Capacity returns the bytes that all queries together may reserve.
func (p *Pool) Capacity() int64 { return p.capacity }

// Used returns the bytes that are reserved now.
func (p *Pool) Used() int64 {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.used
}

// Pages are cut from slabs of large pages once a query has shown that it needs many. A slab is freed
// only with the last of its pages, so slabs stop at a part of the budget that can be spared.
const (
	slabBytes     = 8 * hugePage
	slabsFrom     = hugePage
	slabsCapacity = 4
)

// take returns a page that costs little, or nil.
func (p *Pool) take() []byte {
	if len(p.free) > 0 {
		return p.pop()
	}
	if len(p.slab) == 0 && p.used >= slabsFrom && p.slabs+slabBytes <= p.capacity/slabsCapacity {
		p.slab = hugePages(Make[byte](slabBytes))
		p.slabs += slabBytes
	}
	if len(p.slab) == 0 {
		return nil
	}
	page := p.slab[:0:PageSize]
	p.slab = p.slab[PageSize:]
	return page
}

// trim leaves to the collector the loans and the free pages whose room has been taken by something else.
func (p *Pool) trim() {
	p.recallLoans()
	for len(p.free) > 0 && p.used+p.lent+int64(len(p.free))*PageSize > p.capacity {
		p.pop()
	}
}

func (p *Pool) pop() []byte {
	last := len(p.free) - 1
	page := p.free[last]
	p.free[last] = nil
	p.free = p.free[:last]
	return page
}
