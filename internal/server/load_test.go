package server

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"mrsql/internal/engine"
	"mrsql/internal/storage"
)

func TestFailureInMidStreamBreaksTheConnection(t *testing.T) {
	s := start(t, Config{})
	const sql = "select n, (case when n < 2000000 then '1' else 'x' end)::bigint from generate_series(1, 2000000) t(n)"
	for _, format := range []string{"", "?format=csv"} {
		response, err := s.open(t.Context(), "POST /query"+format, sql)
		must(t, err)
		if n, err := io.Copy(io.Discard, response.Body); response.StatusCode != http.StatusOK || n == 0 || err == nil {
			t.Errorf("status %d, %d bytes, and %v", response.StatusCode, n, err)
		}
		response.Body.Close()
	}
	conn, err := net.Dial("tcp", s.listener.Addr().String())
	must(t, err)
	defer conn.Close()
	fmt.Fprintf(conn, "POST /query?format=csv HTTP/1.0\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%s", len(sql), sql)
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
	for name, config := range map[string]Config{"leaves": {}, "stalls": {Stall: time.Second}, "stalls past the time-out": {Timeout: 2 * time.Second, Stall: time.Hour}} {
		t.Run(name, func(t *testing.T) {
			s := start(t, config)
			response, err := s.open(t.Context(), "POST /query", endless)
			must(t, err)
			defer response.Body.Close()
			if name == "leaves" {
				response.Body.Close()
			}
			s.awaitIdle()
		})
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
	if s.expect(refused, 429); refused.header.Get("Retry-After") == "" {
		t.Error("no Retry-After")
	}
	s.expect(s.ask("GET /healthz", ""), 200)
	leave()
	clients.Wait()
	s.awaitIdle()
	s.expect(s.ask("POST /query", "select 1"), 200)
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
	if response, err := s.open(t.Context(), "GET /healthz", ""); err == nil {
		response.Body.Close()
		t.Error("the server still answers")
	}
}
