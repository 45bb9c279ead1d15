package memory

import (
	"context"
	"errors"
	"slices"
)

// Claim is what a query asks of a pool.
type Claim struct {
	// Guarantee is what it can always reserve. It is raised to Minimum, and cut to the pool's capacity.
	Guarantee int64
	// Evict, if set, lets the query run as a visitor while the pool is full. It must cancel the query
	// without blocking.
	Evict func()
}

// waiter is a claim in the queue.
type waiter struct {
	Claim
	admitted chan *Account
}

// Admit waits until the pool can guarantee one more query its Minimum.
func (p *Pool) Admit(ctx context.Context) (*Account, error) { return p.Grant(ctx, Claim{}) }

// Grant waits until the pool can meet a claim, after all that came before it.
func (p *Pool) Grant(ctx context.Context, claim Claim) (*Account, error) {
	claim.Guarantee = min(max(claim.Guarantee, Minimum), p.capacity)
	w := &waiter{Claim: claim, admitted: make(chan *Account, 1)}
	p.mu.Lock()
	p.queue = append(p.queue, w)
	p.admitWaiting()
	p.mu.Unlock()

	if len(w.admitted) > 0 {
		return <-w.admitted, nil
	}
	select {
	case account := <-w.admitted:
		return account, nil
	case <-ctx.Done():
		p.withdraw(w)
		return nil, context.Cause(ctx)
	}
}

// Waiting returns the number of queries that wait for memory.
func (p *Pool) Waiting() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.queue)
}

func (p *Pool) withdraw(w *waiter) {
	p.mu.Lock()
	p.queue = slices.DeleteFunc(p.queue, func(other *waiter) bool { return other == w })
	p.admitWaiting()
	p.mu.Unlock()
	if len(w.admitted) > 0 {
		(<-w.admitted).Close()
	}
}

// admitWaiting lets in those at the head of the queue for whom there is room, and then a visitor.
func (p *Pool) admitWaiting() {
	for len(p.queue) > 0 && p.hasRoom(p.queue[0].Guarantee) {
		head := p.queue[0]
		p.queue = slices.Delete(p.queue, 0, 1)
		head.admitted <- p.open(head.Guarantee)
	}
	if len(p.queue) > 0 {
		p.admitVisitor()
	}
}

func (p *Pool) hasRoom(guarantee int64) bool {
	return p.promised+guarantee <= p.capacity || p.paused >= p.accounts
}

// Pause says that one admitted query waits for a reader, who may well be waiting for the next query. So when all
// are paused, that one is admitted with its guarantee, even past the pool's capacity.
func (p *Pool) Pause() (resume func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.paused++
	p.admitWaiting()
	return func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.paused--
	}
}

func (p *Pool) open(guarantee int64) *Account {
	p.promised += guarantee
	p.accounts++
	return &Account{pool: p, guarantee: guarantee}
}

// Settle says that the query can no longer start again. From now on it is not evicted, and its limit
// stays above what it holds, whoever else is admitted.
func (a *Account) Settle() {
	p := a.pool
	if p.visit != nil {
		p.visit.stay()
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	a.floor = max(a.floor, min(a.used+a.used/4, a.limit()))
}

// claimGrowth is steep, so that a query starts again only a few times.
const claimGrowth = 4

// NextClaim returns the claim with which a query that failed may yet succeed. There is none unless it
// was refused memory while other queries had a part of the pool.
func (a *Account) NextClaim(failure error) (Claim, bool) {
	if !errors.Is(failure, ErrOverBudget) {
		return Claim{}, false
	}
	if a.Visiting() {
		return Claim{}, true
	}
	a.pool.mu.Lock()
	defer a.pool.mu.Unlock()
	return Claim{Guarantee: claimGrowth * max(a.guarantee, a.peak)}, a.crowded
}
