package arrow

import (
	"mrsql/internal/fault"
	"mrsql/internal/memory"
)

// allocator gives the library memory that is counted in the pool. As the library's interface has no
// errors, it panics with one if the pool refuses. It is for one goroutine at a time.
type allocator struct {
	account *memory.Account
	held    int64
}

func (a *allocator) Allocate(size int) []byte {
	if size < 0 {
		panic(errMetadata)
	}
	if int64(size) > a.account.Limit() || !a.account.TryReserve(int64(size)) {
		panic(fault.New(fault.Resource, "a record batch takes %s or more, %w, or write smaller batches",
			memory.FormatSize(max(a.held+int64(size), int64(size))), memory.ErrOverBudget))
	}
	a.held += int64(size)
	return make([]byte, size)
}

func (a *allocator) Reallocate(size int, old []byte) []byte {
	grown := a.Allocate(size)
	copy(grown, old)
	a.Free(old)
	return grown
}

func (a *allocator) Free(buffer []byte) {
	a.held -= int64(len(buffer))
	a.account.Release(int64(len(buffer)))
}

// close gives back what has not been freed.
func (a *allocator) close() {
	a.account.Release(a.held)
	a.held = 0
}
