package server

import (
	"context"
	"net/http"

	"golang.org/x/sync/semaphore"
)

// waitingPerQuery is how many requests may wait for each that may run.
const waitingPerQuery = 16

var errQueueFull = refusal{http.StatusTooManyRequests, "too many queries are running and waiting; try again later"}

// queue lets some requests run and a bounded number wait, first come first served.
type queue struct {
	// A request holds a place from its arrival, and also a turn while it runs.
	places, turns chan struct{}
	// room is for the bytes of their bodies, which the memory pool does not count.
	room *semaphore.Weighted
}

func newQueue(running int, budget int64) *queue {
	return &queue{
		places: make(chan struct{}, running*(1+waitingPerQuery)), turns: make(chan struct{}, running),
		room: semaphore.NewWeighted(max(budget/16, 2*maxRequest)),
	}
}

// place is that of one request in the queue.
type place struct {
	queue *queue
	bytes int64
}

// enter takes a place without waiting. It comes before a request's body is read.
func (q *queue) enter() (*place, error) {
	select {
	case q.places <- struct{}{}:
		return &place{queue: q}, nil
	default:
		return nil, errQueueFull
	}
}

// Write takes room for a piece of the request's body.
func (p *place) Write(piece []byte) (int, error) {
	if !p.queue.room.TryAcquire(int64(len(piece))) {
		return 0, errQueueFull
	}
	p.bytes += int64(len(piece))
	return len(piece), nil
}

func (p *place) leave() {
	p.queue.room.Release(p.bytes)
	<-p.queue.places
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
