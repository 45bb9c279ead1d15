package cache

import (
	"sync"

	"mrsql/internal/memory"
)

// itemBytes is about what a shelf and the pool keep for each item.
const itemBytes = 256

// Shelf holds values in memory that no query needs, each until the pool takes it back. It is safe for
// concurrent use.
type Shelf[T any] struct {
	pool *memory.Pool
	// mu is taken under the pool's lock, so the pool is never called with it held.
	mu    sync.Mutex
	items map[Key]*item[T]
}

type item[T any] struct {
	value T
	loan  *memory.Loan
}

// NewShelf returns an empty shelf.
func NewShelf[T any](pool *memory.Pool) *Shelf[T] {
	return &Shelf[T]{pool: pool, items: map[Key]*item[T]{}}
}

// Get returns the value of a key, which is shared and must not be changed.
func (s *Shelf[T]) Get(key Key) (value T, found bool) {
	s.mu.Lock()
	it := s.items[key]
	s.mu.Unlock()
	if it == nil {
		return value, false
	}
	it.loan.Use()
	return it.value, true
}

// Put keeps a value that takes about so many bytes, if they can be had.
func (s *Shelf[T]) Put(key Key, value T, bytes int64) {
	it := &item[T]{value: value}
	it.loan = s.pool.Lend(func() { s.remove(key, it) })

	s.mu.Lock()
	replaced := s.items[key]
	s.items[key] = it
	s.mu.Unlock()

	if replaced != nil {
		replaced.loan.Close()
	}
	if !it.loan.Grow(bytes + itemBytes) {
		s.remove(key, it)
	}
}

func (s *Shelf[T]) remove(key Key, it *item[T]) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.items[key] == it {
		delete(s.items, key)
	}
}
