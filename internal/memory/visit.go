package memory

import (
	"slices"
	"sync"
	"time"
)

const (
	// visitBytes is what a visitor may hold. It comes from the part of the budget that is outside the pool.
	visitBytes = 4 << 20
	// visitTime is how long a visitor may keep the next one waiting.
	visitTime = time.Second
)

// visit is the run of a query beside a full pool, in the hope that it is small and short. One that
// turns out otherwise is evicted. It has a pool of its own, and so takes nothing from those admitted.
type visit struct {
	host   *Pool
	cancel func()
	// decided makes eviction and the right to stay exclude each other.
	decided sync.Once
	timer   *time.Timer
	// overdue is guarded by the host's lock.
	overdue bool
}

// admitVisitor starts the visit of the first in the queue that may make one, or makes way for it.
func (p *Pool) admitVisitor() {
	next := slices.IndexFunc(p.queue, func(w *waiter) bool { return w.Evict != nil })
	if next < 0 {
		return
	}
	if p.visitor != nil {
		if p.visitor.overdue {
			p.visitor.evict()
		}
		return
	}
	w := p.queue[next]
	p.queue = slices.Delete(p.queue, next, next+1)
	p.visitor = &visit{host: p, cancel: w.Evict}
	p.visitor.timer = time.AfterFunc(visitTime, p.visitor.expire)
	own := &Pool{capacity: Minimum, visit: p.visitor}
	w.admitted <- own.open(Minimum)
}

func (v *visit) evict() { v.decided.Do(v.cancel) }

func (v *visit) stay() { v.decided.Do(func() {}) }

func (v *visit) expire() {
	v.host.mu.Lock()
	defer v.host.mu.Unlock()
	v.overdue = true
	v.host.admitWaiting()
}

func (v *visit) end() {
	v.host.mu.Lock()
	defer v.host.mu.Unlock()
	v.timer.Stop()
	v.host.visitor = nil
	v.host.admitWaiting()
}

// rebalance follows each change in what an account holds.
func (p *Pool) rebalance() {
	p.trim()
	p.admitWaiting()
	if p.visit != nil && p.used > visitBytes {
		p.visit.evict()
	}
}

// Visiting reports whether the query runs as a visitor.
func (a *Account) Visiting() bool { return a.pool.visit != nil }

// EndVisit evicts the query if it is a visitor that has not settled.
func (a *Account) EndVisit() {
	if a.Visiting() {
		a.pool.visit.evict()
	}
}
