package text

import (
	"context"
	"sync/atomic"
)

// spins is some ten microseconds: about what it costs to sleep and be woken.
const spins = 20_000

// Seam says where the records of an input were found. Those of an Unsure one are right if its First
// is the Next of the range before it; if not, it must be read again from there.
type Seam struct {
	// First is where the first record starts, and Next where the one after the last does.
	First, Next int64
	// Lines is how many lines there are between the two.
	Lines int64
}

// seam is what a split tells the next: where the next record starts, and how many lines come before it.
type seam struct {
	next, lines int64
	// err is why that is not known.
	err   error
	known atomic.Bool
	ready chan struct{}
}

func newSeam() *seam { return &seam{ready: make(chan struct{})} }

func (s *seam) publish() {
	s.known.Store(true)
	close(s.ready)
}

func (s *seam) wait(ctx context.Context) error {
	for range spins {
		if s.known.Load() {
			return s.err
		}
	}
	select {
	case <-s.ready:
		return s.err
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
