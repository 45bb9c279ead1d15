// Package sequence puts the rows of parallel tasks back in the order of the tasks. It is not part of
// mrsql's Go API, and may change.
package sequence

import (
	"errors"
	"sync"

	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/vector"
)

// ErrStopped is what a task gets whose rows are no longer wanted.
var ErrStopped = errors.New("the rows of this task are not needed")

// Sequencer writes the chunks of tasks 0, 1, 2, … in that order. Whichever worker finds the next chunk
// ready writes it, so no goroutine is needed, and a task that is ahead waits only when too much is queued.
type Sequencer struct {
	out  format.Writer
	room int

	mu       sync.Mutex
	changed  sync.Cond
	head     int
	queues   map[int]*queue
	queued   int
	writing  bool
	freeList [][]byte
	stopped  bool
	err      error
}

type queue struct {
	chunks [][]byte
	// ended is set once the task has given all its chunks; failed, if nothing may follow them.
	ended, failed bool
}

// New returns a sequencer that queues about room bytes.
func New(out format.Writer, room int) *Sequencer {
	s := &Sequencer{out: out, room: room, queues: map[int]*queue{}}
	s.changed.L = &s.mu
	return s
}

// Stop makes every task get ErrStopped.
func (s *Sequencer) Stop() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stopped = true
	s.changed.Broadcast()
}

// Err returns the error of the Writer, if it gave one.
func (s *Sequencer) Err() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.err
}

// deliver takes a chunk, and returns an empty buffer for the next.
func (s *Sequencer) deliver(task int, chunk []byte, ended, failed bool) ([]byte, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for !s.stopped && s.queued > s.room && (task != s.head || s.writing) {
		s.changed.Wait()
	}
	q := s.queues[task]
	if q == nil {
		q = new(queue)
		s.queues[task] = q
	}
	q.ended, q.failed = ended, failed
	if len(chunk) > 0 {
		q.chunks = append(q.chunks, chunk)
		s.queued += cap(chunk)
		chunk = nil
	}
	if !s.writing {
		s.writeReady()
	}
	if s.stopped {
		return nil, ErrStopped
	}
	if last := len(s.freeList) - 1; chunk == nil && last >= 0 {
		chunk, s.freeList = s.freeList[last], s.freeList[:last]
	}
	return chunk, nil
}

func (s *Sequencer) writeReady() {
	s.writing = true
	for q := s.queues[s.head]; q != nil && !s.stopped && (q.ended || len(q.chunks) > 0); q = s.queues[s.head] {
		if len(q.chunks) == 0 {
			delete(s.queues, s.head)
			s.head, s.stopped = s.head+1, q.failed
			continue
		}
		chunk := q.chunks[0]
		q.chunks = q.chunks[1:]
		s.mu.Unlock()
		err := s.write(chunk)
		s.mu.Lock()
		s.queued -= cap(chunk)
		s.freeList = append(s.freeList, chunk[:0])
		if err != nil {
			s.err, s.stopped = err, true
		}
		s.changed.Broadcast()
	}
	s.writing = false
	s.changed.Broadcast()
}

func (s *Sequencer) write(chunk []byte) (err error) {
	defer fault.Recover(&err)
	return s.out.Write(chunk)
}

// chunkBytes is large enough for one system call a chunk, and small enough to stay in the cache.
const chunkBytes = 128 << 10

// Producer takes the batches of one worker's tasks.
type Producer struct {
	sequencer *Sequencer
	// most is the rows after which a task has given enough, or negative.
	most, rows int64
	task       int
	chunk      []byte
}

// NewProducer returns a producer. If most is not negative, no task need give more rows than that.
func (s *Sequencer) NewProducer(most int64) *Producer { return &Producer{sequencer: s, most: most} }

// Begin starts a task. Every task that is begun must be ended.
func (p *Producer) Begin(task int) { p.task, p.rows = task, 0 }

// Push adds rows to the task.
func (p *Producer) Push(b *vector.Batch) error {
	chunk, err := p.sequencer.out.Encode(p.chunk, b)
	if err != nil {
		return err
	}
	p.chunk, p.rows = chunk, p.rows+int64(b.Len)
	if p.most < 0 && len(p.chunk) < chunkBytes {
		return nil
	}
	p.chunk, err = p.sequencer.deliver(p.task, p.chunk, false, false)
	if err == nil && p.most >= 0 && p.rows >= p.most {
		return ErrStopped
	}
	return err
}

// End ends the task. The rows of one that failed are still written, as a limit may need no more.
func (p *Producer) End(failed bool) (err error) {
	p.chunk, err = p.sequencer.deliver(p.task, p.chunk, true, failed)
	return err
}
