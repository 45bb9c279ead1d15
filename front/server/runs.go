package server

import (
	"context"
	"net/http"
	"slices"
	"sync"
	"time"

	"mrsql/engine"
	"mrsql/plan/stage"
)

const (
	mostKeys    = 10_000
	keyLifetime = time.Hour
	// smallReply is the size up to which a reply is always kept. Larger ones share largeReplies.
	smallReply   = 2 << 10
	largeReplies = 16 << 20
)

// run is a request with a key, by which it can be watched, cancelled and repeated.
type run struct {
	key    string
	digest digest
	cancel context.CancelCauseFunc
	// done is closed at the end, after which only cancelled changes.
	done chan struct{}

	mu       sync.Mutex
	progress stage.Progress
	writes   []engine.Write
	notices  []string
	// writing is set once a script that changes files has begun.
	writing bool
	// cancelled is set if that was asked for by the key.
	cancelled bool
	ended     time.Time
	err       error
	// reply is nil if it was not kept.
	reply *recording
}

func (r *run) update(change func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change()
}

// isFinal reports whether the request must not run a second time.
func (r *run) isFinal() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.writing || r.cancelled || len(r.writes) > 0
}

func (r *run) hasEnded() bool {
	select {
	case <-r.done:
		return true
	default:
		return false
	}
}

func (r *run) wait(ctx context.Context) error {
	select {
	case <-r.done:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// runs are the latest, by their keys.
type runs struct {
	mu    sync.Mutex
	byKey map[string]*run
	// ended are in the order of their ends.
	ended []*run
	// largeBytes is what the large replies among them take.
	largeBytes int
}

func (rs *runs) find(key string) *run {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	rs.expire(time.Now())
	return rs.byKey[key]
}

// claim gives next its key, and returns nil. If the key is another's, it returns that one. The key of over is free.
func (rs *runs) claim(next, over *run) *run {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	rs.expire(time.Now())
	holder := rs.byKey[next.key]
	if holder != nil && holder != over {
		return holder
	}
	if holder != nil {
		rs.ended = slices.DeleteFunc(rs.ended, func(r *run) bool { return r == holder })
	}
	rs.byKey[next.key] = next
	return nil
}

// end keeps a run's outcome, with its reply if there is room.
func (rs *runs) end(r *run, reply *recording, err error) {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	if rs.largeBytes+reply.largeBytes() > largeReplies {
		reply = nil
	}
	rs.largeBytes += reply.largeBytes()
	r.update(func() { r.reply, r.err, r.ended = reply, err, time.Now() })
	rs.ended = append(rs.ended, r)
	close(r.done)
}

func (rs *runs) expire(now time.Time) {
	for len(rs.ended) > 0 && (len(rs.ended) > mostKeys || now.Sub(rs.ended[0].ended) > keyLifetime) {
		oldest := rs.ended[0]
		rs.ended[0] = nil
		rs.ended = rs.ended[1:]
		rs.largeBytes -= oldest.reply.largeBytes()
		delete(rs.byKey, oldest.key)
	}
}

// runView is the reply of /runs.
type runView struct {
	State    string         `json:"state"`
	Progress *progressView  `json:"progress,omitempty"`
	Writes   []engine.Write `json:"writes,omitempty"`
	Notices  []string       `json:"notices,omitempty"`
	Error    *problem       `json:"error,omitempty"`
}

type progressView struct {
	Stage  int    `json:"stage"`
	Stages int    `json:"stages"`
	Label  string `json:"label"`
	Done   int64  `json:"done"`
	Total  int64  `json:"total"`
}

func (r *run) view() runView {
	r.mu.Lock()
	defer r.mu.Unlock()
	view := runView{State: "done", Writes: r.writes, Notices: r.notices}
	if r.ended.IsZero() {
		view.State = "running"
	}
	if r.ended.IsZero() && r.progress.Stages > 0 {
		view.Progress = new(progressView(r.progress))
	}
	if r.err != nil {
		view.Error = new(problemOf(r.err))
	}
	return view
}

func (s *Server) showRun(w *reply, r *http.Request) error {
	key := r.PathValue("key")
	if r.Method == http.MethodDelete {
		return s.cancelRun(w, r, key)
	}
	found := s.runs.find(key)
	if found == nil { // its request may still be on the way
		return w.json(runView{State: "unknown"})
	}
	return w.json(found.view())
}

// cancelRun replies once the run has ended, so that its writes are all listed. If the request has yet to arrive, it will not run.
func (s *Server) cancelRun(w *reply, r *http.Request, key string) error {
	if err := checkKey(key); err != nil {
		return err
	}
	found := &run{key: key, done: make(chan struct{}), cancelled: true}
	holder := s.runs.claim(found, nil)
	if holder == nil {
		s.runs.end(found, nil, errClientLeft)
	} else {
		found = holder
	}
	if found.cancel != nil && !found.hasEnded() {
		found.update(func() { found.cancelled = true })
		found.cancel(errClientLeft)
	}
	if err := found.wait(r.Context()); err != nil {
		return err
	}
	return w.json(found.view())
}
