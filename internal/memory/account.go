package memory

import (
	"errors"

	"mrsql/internal/fault"
)

// ErrOverBudget is wrapped by each error that refuses a query memory, and ends its message.
var ErrOverBudget = errors.New("too much for this memory budget; raise --memory")

// Account is the memory of one query. It is safe for concurrent use.
type Account struct {
	pool       *Pool
	used, peak int64
	closed     bool
	// guarantee is set aside for the query. floor is not, and only keeps its limit from falling.
	guarantee, floor int64
	// crowded is set once other queries have lowered the limit.
	crowded bool
}

// Limit returns the query's share of the pool now. Operators size their working memory from it.
func (a *Account) Limit() int64 {
	a.pool.mu.Lock()
	defer a.pool.mu.Unlock()
	return a.limit()
}

func (a *Account) limit() int64 {
	p := a.pool
	if a.Visiting() && a.peak > visitBytes {
		return visitBytes // it is on its way out, and must take no more meanwhile
	}
	others := p.promised - max(a.used, a.guarantee)
	share := min(p.capacity/int64(max(p.accounts, 1)), p.capacity-others)
	limit := max(a.guarantee, a.floor, share)
	a.crowded = a.crowded || limit < p.capacity
	return limit
}

// Used returns the bytes that are reserved now.
func (a *Account) Used() int64 {
	a.pool.mu.Lock()
	defer a.pool.mu.Unlock()
	return a.used
}

// Peak returns the most bytes that were reserved at once.
func (a *Account) Peak() int64 {
	a.pool.mu.Lock()
	defer a.pool.mu.Unlock()
	return a.peak
}

// TryReserve counts n more bytes against the account, unless that would pass its limit.
func (a *Account) TryReserve(n int64) bool {
	a.pool.mu.Lock()
	defer a.pool.mu.Unlock()
	if a.used+n > a.limit() {
		return false
	}
	a.add(n)
	return true
}

// Reserve counts n more bytes even past the limit. It is for the bounded working memory without
// which an operator cannot go on; those that can spill then do so sooner.
func (a *Account) Reserve(n int64) {
	a.pool.mu.Lock()
	defer a.pool.mu.Unlock()
	a.add(n)
}

// Release gives back n reserved bytes.
func (a *Account) Release(n int64) { a.Reserve(-n) }

func (a *Account) add(n int64) {
	if a.closed {
		return
	}
	p := a.pool
	p.promised += max(a.used+n, a.guarantee) - max(a.used, a.guarantee)
	p.used += n
	a.used += n
	a.peak = max(a.peak, a.used)
	p.rebalance()
}

// LargestValue returns the bytes of the largest value or row that can be worked with. An operator
// may hold several copies of it at once.
func (a *Account) LargestValue() int64 { return a.pool.capacity / 4 }

// CheckValue returns an error if one value or row of n bytes is larger than LargestValue.
func (a *Account) CheckValue(what string, n int64) error {
	if n <= a.LargestValue() {
		return nil
	}
	return fault.New(fault.Resource, "%s takes %s, %w", what, FormatSize(n), ErrOverBudget)
}

// Page reserves, even past the limit, and returns an empty slice with room for at least n bytes:
// a recycled page, or a larger array of its own.
func (a *Account) Page(n int) []byte {
	n = max(n, PageSize)

	p := a.pool
	p.mu.Lock()
	var page []byte
	if n == PageSize {
		page = p.take()
	}
	a.add(int64(n))
	p.mu.Unlock()

	if page == nil {
		page = make([]byte, 0, n)
	}
	return page
}

// Free gives back pages, which nothing may use afterwards.
func (a *Account) Free(pages ...[]byte) {
	p := a.pool
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, page := range pages {
		if cap(page) == PageSize {
			p.free = append(p.free, page[:0])
		}
		a.add(-int64(cap(page)))
	}
}

// Close gives back all that the query still holds, and lets another in.
func (a *Account) Close() {
	p := a.pool
	p.mu.Lock()
	defer p.mu.Unlock()
	if a.closed {
		return
	}
	a.add(-a.used)
	a.closed = true
	p.promised -= a.guarantee
	p.accounts--
	p.admitWaiting()
	if p.visit != nil {
		p.visit.end()
	}
}
