package memory

import "container/list"

// Loan is memory that no query needs for now. The pool takes it back, the least recently used first, before
// the queries and the loans together would pass its capacity. It never lowers a query's limit.
type Loan struct {
	pool   *Pool
	recall func()
	bytes  int64
	// place is in the pool's loans, or nil once the loan has ended.
	place *list.Element
}

// Lend opens a loan of no bytes. recall is called at most once, when the pool takes the loan back. It
// must let go of the memory without blocking, and without calling the pool.
func (p *Pool) Lend(recall func()) *Loan {
	p.mu.Lock()
	defer p.mu.Unlock()
	loan := &Loan{pool: p, recall: recall}
	loan.place = p.loans.PushBack(loan)
	return loan
}

// Lent returns the bytes of all loans.
func (p *Pool) Lent() int64 {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.lent
}

// Grow adds n bytes, at the cost of older loans if need be. If they cannot be had, the loan is taken back.
func (l *Loan) Grow(n int64) bool {
	p := l.pool
	p.mu.Lock()
	defer p.mu.Unlock()
	if l.place == nil {
		return false
	}
	if p.used+l.bytes+n > p.capacity {
		l.end()
		l.recall()
		return false
	}
	p.loans.MoveToBack(l.place)
	l.bytes += n
	p.lent += n
	p.trim()
	return true
}

// Use makes this the last loan to be taken back, and reports whether it still stands.
func (l *Loan) Use() bool { return l.Grow(0) }

// Close ends the loan, unless the pool has.
func (l *Loan) Close() {
	l.pool.mu.Lock()
	defer l.pool.mu.Unlock()
	if l.place != nil {
		l.end()
	}
}

func (l *Loan) end() {
	l.pool.loans.Remove(l.place)
	l.pool.lent -= l.bytes
	l.place = nil
}

// recallLoans takes back those whose room has been reserved for something else.
func (p *Pool) recallLoans() {
	for p.lent > 0 && p.used+p.lent > p.capacity {
		oldest := p.loans.Front().Value.(*Loan)
		oldest.end()
		oldest.recall()
	}
}
