package server

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"mrsql/engine"
	"mrsql/internal/storage"
)

func TestFailureInMidStreamBreaksTheConnection(t *testing.T) {
	// With more threads, one could reach the last row before another had written the first.
	s := start(t, Config{}, func(o *engine.Options) { o.Threads = 1 })
	const sql = "select n, (case when n < 2000000 then '1' else 'x' end)::bigint from generate_series(1, 2000000) t(n)"
	for _, format := range []string{"", "?format=csv"} {
		response, err := s.open(t.Context(), "POST /query"+format, sql)
		must(t, err)
		if n, err := io.Copy(io.Discard, response.Body); response.StatusCode != http.StatusOK || n == 0 || err == nil {
			t.Errorf("status %d, %d bytes, and %v", response.StatusCode, n, err)
		}
		response.Body.Close()
	}
	conn := s.dial(fmt.Sprintf("POST /query?format=csv HTTP/1.0\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%s", len(sql), sql))
	if n, err := io.Copy(io.Discard, conn); n == 0 || err == nil {
		t.Errorf("HTTP/1.0 got %d bytes, and %v", n, err)
	}
	s.expect(s.ask("POST /query", "select 1"), 200)
}

func TestTimeout(t *testing.T) {
	s := start(t, Config{Timeout: 200 * time.Millisecond})
	s.expect(s.ask("POST /query", slow), 504, "--timeout")
	s.awaitIdle()
}

func TestAClientThatLeavesOrStallsCancelsItsQuery(t *testing.T) {
	configs := map[string]Config{
		"leaves":                   {Stall: time.Hour},
		"stalls":                   {Stall: 200 * time.Millisecond},
		"stalls past the time-out": {Timeout: time.Second, Stall: time.Hour},
	}
	for name, config := range configs {
		t.Run(name, func(t *testing.T) {
			s := start(t, config)
			conn := s.dial(get(endless) + " HTTP/1.1\r\nHost: localhost\r\n\r\n")
			_, _ = conn.Read(make([]byte, 1)) // on a slow machine the server may give up before its first byte
			if name == "leaves" {
				must(t, conn.Close())
			}
			s.awaitIdle()
		})
	}
}

func TestAClientThatLeavesAGetWithABodyCancelsItsQuery(t *testing.T) {
	s := start(t, Config{})
	conn := s.dial(get(slow) + " HTTP/1.1\r\nHost: localhost\r\nContent-Length: 2\r\n\r\n{}")
	s.await("the query", func() bool { return s.queue.running() == 1 })
	must(t, conn.Close())
	s.awaitIdle()
}

func TestABodyThatNeverComesEndsItsConnection(t *testing.T) {
	s := start(t, Config{Arrival: 50 * time.Millisecond})
	for _, line := range []string{"POST /query", "POST /query?format=xml", "POST /tables", "GET /healthz"} {
		conn := s.dial(line + " HTTP/1.1\r\nHost: localhost\r\nContent-Length: 10\r\n\r\n")
		if _, err := io.Copy(io.Discard, conn); errors.Is(err, os.ErrDeadlineExceeded) {
			t.Fatal("the server still waits for the body of", line)
		}
	}
}

// deadlineRecorder is a response that keeps its write deadline.
type deadlineRecorder struct {
	*httptest.ResponseRecorder
	deadline time.Time
}

func (r *deadlineRecorder) SetWriteDeadline(deadline time.Time) error {
	r.deadline = deadline
	return nil
}

func TestAQueryMayGoOnLongAfterItsLastRow(t *testing.T) {
	s := start(t, Config{})
	to := &deadlineRecorder{ResponseRecorder: httptest.NewRecorder()}
	s.handle(route{answer: func(w *reply, _ *http.Request) error {
		_, err := io.WriteString(w, "a row")
		to.deadline = time.Unix(0, 0) // as if it had passed while the scan went on
		return err
	}}, to, httptest.NewRequest(http.MethodGet, s.URL(), nil))
	if to.deadline.Before(time.Now().Add(-time.Hour)) {
		t.Error("the end of the reply is sent under a deadline that has passed")
	}
}

func TestFullQueue(t *testing.T) {
	s := start(t, Config{MaxQueries: 1})
	ctx, leave := context.WithCancel(t.Context())
	var clients sync.WaitGroup
	for range 1 + waitingPerQuery {
		clients.Go(func() {
			if response, err := s.open(ctx, "POST /query", slow); err == nil {
				t.Error("a query in the queue got", response.Status)
				response.Body.Close()
			}
		})
	}
	s.await("a full queue", func() bool { return s.queue.running() == 1 && s.queue.waiting() == waitingPerQuery })
	refused := s.ask("POST /query", "select 1")
	s.expect(refused, 429)
	if refused.header.Get("Retry-After") == "" {
		t.Error("no Retry-After")
	}
	s.expect(s.ask("GET /healthz", ""), 200)
	leave()
	clients.Wait()
	s.awaitIdle()
	s.expect(s.ask("POST /query", "select 1"), 200)
}

func TestTheQueueBoundsTheBytesOfBodies(t *testing.T) {
	s := start(t, Config{})
	other, err := s.queue.enter()
	must(t, err)
	for err == nil {
		_, err = other.Write(make([]byte, 1000))
	}
	long := "select 1 -- " + strings.Repeat("x", 1000)
	s.expect(s.ask("POST /query", long), 429)
	s.expect(s.ask(get("select 1"), ""), 200)
	other.leave()
	s.expect(s.ask("POST /query", long), 200)
}

// hookedFS calls a function before it opens a file.
type hookedFS struct {
	storage.FS
	hook func(name string)
}

func (f hookedFS) Open(ctx context.Context, name string) (storage.File, error) {
	f.hook(name)
	return f.FS.Open(ctx, name)
}

func hooked(hook func(name string)) func(*engine.Options) {
	return func(o *engine.Options) { o.WrapFS = func(fs storage.FS) storage.FS { return hookedFS{fs, hook} } }
}

func TestAPanicFailsOneRequest(t *testing.T) {
	s := start(t, Config{}, hooked(func(name string) {
		if strings.Contains(name, "emp") {
			panic("on purpose")
		}
	}))
	s.expect(s.ask("POST /query", "from emp"), 500, "on purpose")
	s.expect(s.ask("POST /query", "from dept"), 200)
	s.awaitIdle()
}

func TestStoppingLetsQueriesFinish(t *testing.T) {
	var s *site
	s = start(t, Config{}, hooked(func(string) {
		go s.stop() //nolint:errcheck // the clean-up checks it
		for !strings.Contains(s.log.String(), "stopping") {
			time.Sleep(time.Millisecond)
		}
	}))
	s.expect(s.ask("POST /query", "select count(*) from emp"), 200, "[14]")
	must(t, s.stop())
	if err := s.listener.Close(); !errors.Is(err, net.ErrClosed) {
		t.Error("the server still listens")
	}
}

func TestAbortingCancelsQueries(t *testing.T) {
	s := start(t, Config{})
	conn := s.dial(get(slow) + " HTTP/1.1\r\nHost: localhost\r\n\r\n")
	s.await("the query", func() bool { return s.queue.running() == 1 })
	s.abort()
	if reply, _ := io.ReadAll(conn); !strings.HasPrefix(string(reply), "HTTP/1.1 503 ") {
		t.Errorf("the reply is %s", reply)
	}
}
