package server

import (
	"context"
	"net/http"
)

// waitingPerQuery is how many requests may wait for each that may run.
const waitingPerQuery = 16

var errQueueFull = refusal{http.StatusTooManyRequests, "too many queries are running and waiting; try again later"}

// queue lets some requests run and a bounded number wait, first come first served.
type queue struct {
	// A request holds a place from its arrival, and also a turn while it runs.
	places, turns chan struct{}
}

func newQueue(running int) *queue {
	return &queue{places: make(chan struct{}, running*(1+waitingPerQuery)), turns: make(chan struct{}, running)}
}

// enter takes a place without waiting. It comes before a request's body is read, and so bounds
// the memory of bodies too.
func (q *queue) enter() (leave func(), err error) {
	select {
	case q.places <- struct{}{}:
		return func() { <-q.places }, nil
	default:
		return nil, errQueueFull
	}
}

// run waits for a turn, and does the work.
func (q *queue) run(ctx context.Context, work func() error) error {
	select {
	case q.turns <- struct{}{}:
		defer func() { <-q.turns }()
		return work()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (q *queue) running() int { return len(q.turns) }

func (q *queue) waiting() int { return max(len(q.places)-len(q.turns), 0) }
