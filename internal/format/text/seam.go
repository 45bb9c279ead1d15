package text

import (
	"context"
	"sync/atomic"
)

// spins is some ten microseconds: about what it costs to sleep and be woken.
const spins = 20_000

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
