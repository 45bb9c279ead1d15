package server

import (
	"context"
	"encoding/json"
	"net"
	"net/http"
	"time"

	"mrsql/engine"
)

const (
	jsonType = "application/json"
	// contentPolicy lets the console load and call only this server, and keeps any reply from running as a page.
	contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
	// pieceBytes must reach a client within the time of a stall.
	pieceBytes = 64 << 10
)

// reply is a response that knows whether it has begun, and that no client can hold up for long.
type reply struct {
	http.ResponseWriter
	control *http.ResponseController
	stall   time.Duration
	// ctx is the query's; once it ends, nothing more is written.
	ctx     context.Context
	status  int
	started bool
	sent    int64
	// torn is set once a Write has sent only a part, so that nothing can follow it.
	torn bool
	// toldFailure is set once the reply has ended with its error.
	toldFailure bool
	// quietErrors gives a failure the status 200.
	quietErrors bool
	// writes are what the request has committed.
	writes []engine.Write
	// recording, if not nil, takes a copy of the body.
	recording *recording
}

func newReply(w http.ResponseWriter, stall time.Duration) *reply {
	header := w.Header()
	header.Set("Content-Security-Policy", contentPolicy)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Cache-Control", "no-store")
	return &reply{ResponseWriter: w, control: http.NewResponseController(w), stall: stall, ctx: context.Background(), status: http.StatusOK}
}

func (w *reply) WriteHeader(status int) {
	w.status = status
	w.started = true
	w.ResponseWriter.WriteHeader(status)
}

func (w *reply) Write(p []byte) (n int, err error) {
	if w.recording != nil {
		w.recording.add(p)
	}
	for n < len(p) {
		w.renewDeadline()
		if w.ctx.Err() != nil {
			w.torn = w.torn || n > 0
			return n, context.Cause(w.ctx)
		}
		w.started = true
		written, err := w.ResponseWriter.Write(p[n:min(n+pieceBytes, len(p))])
		n += written
		w.sent += int64(written)
		if err != nil {
			w.torn = true
			return n, errNotTaken
		}
	}
	return n, nil
}

func (w *reply) renewDeadline() {
	_ = w.control.SetWriteDeadline(time.Now().Add(w.stall)) // a closed connection fails the write
}

// within runs work, and makes its writes fail as soon as ctx ends, also one that is waiting for the client.
func (w *reply) within(ctx context.Context, work func() error) error {
	interrupted := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		_ = w.control.SetWriteDeadline(time.Now())
		close(interrupted)
	})
	w.ctx = ctx
	defer func() {
		w.ctx = context.Background()
		if !stop() {
			<-interrupted
		}
	}()
	return work()
}

func (w *reply) json(value any) error {
	w.Header().Set("Content-Type", jsonType)
	return json.NewEncoder(w).Encode(value)
}

// fail replies with an error. If that fails too, nobody is left to tell.
func (w *reply) fail(status int, err error) {
	switch status {
	case http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", "Bearer")
	case http.StatusTooManyRequests:
		w.Header().Set("Retry-After", "1")
	}
	w.Header().Set("Content-Type", jsonType)
	w.Header().Del("Content-Disposition")
	if w.quietErrors {
		status = http.StatusOK
	}
	w.WriteHeader(status)
	_ = w.json(failure{Error: problemOf(err), Writes: w.writes})
}

// abort breaks the connection, so that the part of a result that was sent cannot pass for the whole.
func (w *reply) abort(r *http.Request) {
	if !r.ProtoAtLeast(1, 1) { // without chunks, only a reset tells a cut from an end
		if conn, _, err := w.control.Hijack(); err == nil {
			_ = conn.(*net.TCPConn).SetLinger(0)
			_ = conn.Close()
			return
		}
	}
	panic(http.ErrAbortHandler)
}
