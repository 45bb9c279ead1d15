package s3

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptrace"
	"time"
)

// patience is how long a request or a reply may make no progress. A server has twice that to begin its
// reply, as it may copy or assemble an object first. Tests shorten it.
var patience = 30 * time.Second

var errStalled = errors.New("the transfer stalled")

// stallGuard is a transport that fails a request once no byte of it moves, however long the whole takes.
type stallGuard struct {
	inner    http.RoundTripper
	patience time.Duration
}

func (g stallGuard) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancelCause(request.Context())
	stall := func() { cancel(errStalled) }

	sending := time.AfterFunc(g.patience, stall)
	trace := &httptrace.ClientTrace{WroteRequest: func(httptrace.WroteRequestInfo) { sending.Reset(2 * g.patience) }}
	request = request.WithContext(httptrace.WithClientTrace(ctx, trace))
	if request.Body != nil && request.Body != http.NoBody {
		request.Body = &requestBody{request.Body, sending, g.patience}
	}
	reply, err := g.inner.RoundTrip(request)
	sending.Stop()
	if err != nil {
		cancel(nil)
		return nil, err
	}

	reply.Body = &replyBody{reply.Body, cancel, g.patience}
	if request.Header.Get("Range") != "" && reply.StatusCode < http.StatusMultipleChoices {
		return reply, nil
	}
	return readWhole(reply)
}

// readWhole takes in a small reply, such as a page of a listing. The client repeats a request that
// fails here, but not one whose body breaks off later.
func readWhole(reply *http.Response) (*http.Response, error) {
	defer reply.Body.Close()
	content, err := io.ReadAll(reply.Body)
	if err != nil {
		return nil, err
	}
	reply.Body = io.NopCloser(bytes.NewReader(content))
	return reply, nil
}

// requestBody renews a timer whenever the connection is ready for more.
type requestBody struct {
	io.ReadCloser
	timer    *time.Timer
	patience time.Duration
}

func (b *requestBody) Read(p []byte) (int, error) {
	b.timer.Reset(b.patience)
	return b.ReadCloser.Read(p)
}

// replyBody times each read, so that a reader's own pauses do not count.
type replyBody struct {
	body     io.ReadCloser
	cancel   context.CancelCauseFunc
	patience time.Duration
}

func (b *replyBody) Read(p []byte) (int, error) {
	timer := time.AfterFunc(b.patience, func() { b.cancel(errStalled) })
	defer timer.Stop()
	return b.body.Read(p)
}

func (b *replyBody) Close() error {
	defer b.cancel(nil)
	return b.body.Close()
}
