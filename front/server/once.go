package server

import (
	"context"
	"crypto/sha256"
	"errors"
	"maps"
	"net/http"

	"mrsql/engine"
	"mrsql/internal/fault"
	"mrsql/plan/stage"
)

const (
	keyHeader = "Idempotency-Key"
	// longestKey also bounds the name of a session.
	longestKey = 255
	// longestRecording is the most of one reply that is kept for a repeat.
	longestRecording = 1 << 20
)

var (
	errKeyReused = refusal{http.StatusUnprocessableEntity, "this Idempotency-Key was used for another request; give each request its own"}
	errNotKept   = refusal{http.StatusConflict, "the request with this Idempotency-Key has run, and its result was too large to keep"}
)

// digest stands for a request's parameters and body. It is zero for a request that was cancelled before it came.
type digest [sha256.Size]byte

func digestOf(parameters string, body []byte) digest {
	hash := sha256.New()
	hash.Write([]byte(parameters + "\n"))
	hash.Write(body)
	return digest(hash.Sum(nil))
}

func checkKey(key string) error {
	if len(key) > longestKey {
		return fault.New(fault.Usage, "a key may have at most %d bytes", longestKey)
	}
	return nil
}

// recording is a copy of a reply.
type recording struct {
	header   http.Header
	body     []byte
	tooLarge bool
}

func (c *recording) add(p []byte) {
	c.tooLarge = c.tooLarge || len(c.body)+len(p) > longestRecording
	if !c.tooLarge {
		c.body = append(c.body, p...)
	}
}

func (c *recording) largeBytes() int {
	if c == nil || len(c.body) <= smallReply {
		return 0
	}
	return len(c.body)
}

// answerOnce answers a request that has a key. A repeat waits for the first, and runs again only if that could not write.
func (s *Server) answerOnce(w *reply, r *http.Request, q *request, key string) error {
	if err := checkKey(key); err != nil {
		return err
	}
	ctx, cancel := context.WithCancelCause(s.lifetime)
	defer cancel(nil)
	next := &run{key: key, digest: q.digest, cancel: cancel, done: make(chan struct{})}

	for first := s.runs.claim(next, nil); first != nil; first = s.runs.claim(next, first) {
		if first.digest != q.digest && first.digest != (digest{}) {
			return errKeyReused
		}
		if err := first.wait(r.Context()); err != nil {
			return err
		}
		if first.isFinal() {
			return first.replay(w)
		}
	}

	// A script that has begun to write goes on without its client, whose repeat then finds it whole.
	stop := context.AfterFunc(r.Context(), func() {
		if !next.isFinal() {
			cancel(context.Cause(r.Context()))
		}
	})
	defer stop()
	return s.answerAs(ctx, next, w, r, q)
}

// answerAs answers a request, and keeps its run informed up to the end.
func (s *Server) answerAs(ctx context.Context, own *run, w *reply, r *http.Request, q *request) (err error) {
	q.Progress = func(p stage.Progress) { own.update(func() { own.progress = p }) }
	q.Writing = func() {
		own.update(func() { own.writing = ctx.Err() == nil })
		w.recording = &recording{}
	}
	q.Committed = func(write engine.Write) { own.update(func() { own.writes = append(own.writes, write) }) }
	if q.isDownload {
		q.Notify = func(notice string) { own.update(func() { own.notices = append(own.notices, notice) }) }
	}

	defer func() {
		kept := w.recording
		if kept == nil || kept.tooLarge || err != nil || !own.isFinal() {
			kept = nil
		} else {
			kept.header = w.Header().Clone()
		}
		s.runs.end(own, kept, err)
	}()
	defer fault.Recover(&err)
	return s.answer(w, r.WithContext(ctx), q)
}

// replay gives the outcome of a run that has ended.
func (r *run) replay(w *reply) error {
	w.writes = r.writes
	switch {
	case r.err != nil && !errors.Is(r.err, errNotTaken):
		return r.err
	case r.reply == nil:
		return errNotKept
	}
	maps.Copy(w.Header(), r.reply.header.Clone())
	_, err := w.Write(r.reply.body)
	return err
}
