package pipe

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"mrsql/internal/fault"
	"mrsql/plan/stage"
)

// progressInterval is the time before a call's first report of progress, and between two.
const progressInterval = 200 * time.Millisecond

var kindNames = map[fault.Kind]string{
	fault.System:    "system",
	fault.Query:     "query",
	fault.Data:      "data",
	fault.Disproved: "data",
	fault.Resource:  "resource",
	fault.TooLarge:  "too_large",
	fault.Denied:    "denied",
	fault.Usage:     "usage",
	fault.Bug:       "bug",
}

// call sees to it that the child speaks only when it has been asked.
type call struct {
	id     uint32
	ctx    context.Context
	cancel context.CancelFunc
	out    *sender
	// asked is set while an answer is owed, and wake is signalled when it becomes so.
	asked atomic.Bool
	wake  chan struct{}
	// whole is set once all the remaining rows have been asked for.
	whole atomic.Bool
	// lazy is the call's result, if that was announced before its guesses were checked.
	lazy     atomic.Pointer[result]
	progress atomic.Pointer[stage.Progress]

	mu      sync.Mutex
	notices []string
}

// ending is what the last frame of a call that succeeds has.
type ending struct {
	rows int64
	body [][]byte
}

func newCall(ctx context.Context, id uint32, out *sender) *call {
	c := &call{id: id, out: out, wake: make(chan struct{}, 1)}
	c.ctx, c.cancel = context.WithCancel(ctx)
	c.asked.Store(true)
	return c
}

// run does the call's work, and sends its last frame.
func (c *call) run(work func(*call) (ending, error)) {
	defer c.cancel()
	firstReport := time.AfterFunc(progressInterval, c.reportProgress)
	defer firstReport.Stop()

	end, err := c.attempt(work)
	if cancelled := c.await(nil); cancelled != nil {
		err = cancelled
	}
	if err == nil {
		err = c.answer(doneFrame, head{Rows: &end.rows}, end.body...)
	}
	if err != nil {
		_ = c.answer(errorFrame, describe(err)) // if the parent has gone, the input ends too
	}
}

func (c *call) attempt(work func(*call) (ending, error)) (_ ending, err error) {
	defer fault.Recover(&err)
	return work(c)
}

func describe(err error) head {
	if errors.Is(err, context.Canceled) {
		return head{Kind: "cancelled", Message: "the query was cancelled"}
	}
	if known, is := errors.AsType[*fault.Error](err); is {
		return head{Kind: kindNames[known.Kind], Message: known.Message, Line: known.Line, Column: known.Column, Excerpt: known.Excerpt}
	}
	return head{Kind: kindNames[fault.System], Message: fault.Redact(err.Error())}
}

func (c *call) fetch(whole bool) {
	if whole {
		c.whole.Store(true)
	}
	c.asked.Store(true)
	select {
	case c.wake <- struct{}{}:
	default:
	}
}

// await waits until an answer is owed, or until sooner is closed.
func (c *call) await(sooner <-chan struct{}) error {
	for !c.asked.Load() {
		select {
		case <-c.wake:
		case <-sooner:
			return nil
		case <-c.ctx.Done():
			return c.ctx.Err()
		}
	}
	return nil
}

// answer sends the answer that is owed, after the notices so far.
func (c *call) answer(k kind, h head, body ...[]byte) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, notice := range c.notices {
		if err := c.out.send(noticeFrame, c.id, head{Message: notice}); err != nil {
			return err
		}
	}
	c.notices = nil
	c.asked.Store(false)
	return c.out.send(k, c.id, h, body...)
}

func (c *call) notify(notice string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.notices = append(c.notices, notice)
}

func (c *call) noteProgress(p stage.Progress) { c.progress.Store(&p) }

// reportProgress repeats itself until the call ends. It goes by the clock, as one task may take long.
func (c *call) reportProgress() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.ctx.Err() != nil {
		return
	}
	time.AfterFunc(progressInterval, c.reportProgress)

	if p := c.progress.Load(); p != nil && c.asked.Load() {
		progress := head{Stage: p.Stage, Stages: p.Stages, Label: p.Label, Done: p.Done, Total: p.Total}
		_ = c.out.send(progressFrame, c.id, progress) // the answer will meet the same error
	}
}
