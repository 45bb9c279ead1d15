package parquet

import (
	"sync"
	"sync/atomic"

	"mrsql/internal/fault"
	"mrsql/internal/memory"
)

const (
	// padding is the capacity beyond a buffer's length, for kernels that read ahead.
	padding = 64
	// smallBuffer is not worth giving back.
	smallBuffer = 128 << 10
)

// allowance is the memory of one scan: half of the query's, so that its operators have the rest. One
// reader at a time may overdraw it, to hold the pages of one column while it spills that.
type allowance struct {
	account *memory.Account
	held    atomic.Int64
	// overdraft is never held from one batch to the next, so waiting for it cannot deadlock.
	overdraft sync.Mutex
}

func (a *allowance) size() int64 { return a.account.Limit() / 2 }

// add counts n more bytes, or fewer if n is negative.
func (a *allowance) add(n int64) {
	a.held.Add(n)
	a.account.Reserve(n)
}

// workspace is the memory that the columns of one reader share.
type workspace struct {
	*allowance
	overdrawn bool
	// stored holds a page until it is decompressed.
	stored       []byte
	storedMemory buffers
}

func newWorkspace(a *allowance) *workspace {
	w := &workspace{allowance: a}
	w.storedMemory.workspace = w
	return w
}

// repay lets another reader overdraw, if this one has.
func (w *workspace) repay() {
	if !w.overdrawn {
		return
	}
	if cap(w.stored) > smallBuffer {
		w.stored = nil
		w.storedMemory.release()
	}
	w.overdrawn = false
	w.overdraft.Unlock()
}

// buffers counts some arrays that are given back together.
type buffers struct {
	workspace *workspace
	held      int64
}

// resize returns n bytes of any content, and padding, in b's array if they fit.
func (m *buffers) resize(b []byte, n int) ([]byte, error) {
	if n+padding <= cap(b) {
		return b[:n], nil
	}
	size := n + n/16 + padding // the pages of a column differ a little
	if err := m.reserve(int64(size - cap(b))); err != nil {
		return b, err
	}
	return make([]byte, n, size), nil
}

// reserve counts n more bytes. If they overdraw the allowance, it first waits for its turn to do so.
func (m *buffers) reserve(n int64) error {
	if n <= 0 {
		return nil
	}
	if err := m.check(n); err != nil {
		return err
	}

	w := m.workspace
	if !w.overdrawn && w.held.Load()+n > w.size() {
		w.overdraft.Lock()
		w.overdrawn = true
	}
	m.held += n
	w.add(n)
	return nil
}

// check returns an error if n more bytes would not fit even with every other column spilled.
func (m *buffers) check(n int64) error {
	if m.held+n <= m.workspace.account.Limit() {
		return nil
	}
	return fault.New(fault.Resource, "reading a page of it takes %s, %w", memory.FormatSize(m.held+n), memory.ErrOverBudget)
}

// growTo makes the count at least n. It is for arrays of about a batch, which spilling would not save.
func (m *buffers) growTo(n int64) {
	if n > m.held {
		m.workspace.add(n - m.held)
		m.held = n
	}
}

func (m *buffers) release() {
	m.workspace.add(-m.held)
	m.held = 0
}
