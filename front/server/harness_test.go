package server

import (
	"bytes"
	"context"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"mrsql/engine"
	"mrsql/internal/storage"
)

const (
	endless = "select n from generate_series(1, 1000000000000) t(n)"
	slow    = "select max(n % 7) from generate_series(1, 1000000000000) t(n)"
)

// hung is how long a test waits for what must happen. Only one that fails waits so long.
const hung = 2 * time.Minute

// site is a running server on a copy of the sample tables.
type site struct {
	*Server
	t     *testing.T
	dir   string
	log   lockedBuffer
	stop  func() error
	abort context.CancelFunc
}

type lockedBuffer struct {
	sync.Mutex
	text bytes.Buffer
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.Lock()
	defer b.Unlock()
	return b.text.Write(p)
}

func (b *lockedBuffer) String() string {
	b.Lock()
	defer b.Unlock()
	return b.text.String()
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func start(t *testing.T, config Config, adapt ...func(*engine.Options)) *site {
	s := &site{t: t, dir: filepath.Join(t.TempDir(), "data")}
	must(t, os.Mkdir(s.dir, 0o777))
	for _, name := range []string{"emp.csv", "dept.csv"} {
		content, err := os.ReadFile("../../testdata/" + name)
		must(t, err)
		s.write(name, string(content))
	}
	options := engine.Options{Config: storage.Config{Dir: s.dir, Confined: true}, Memory: 512 << 20}
	for _, f := range adapt {
		f(&options)
	}
	conn, err := engine.Open(options)
	must(t, err)
	config.Address, config.Log = "127.0.0.1:0", slog.New(slog.NewJSONHandler(&s.log, nil))
	s.Server, err = Listen(conn, config)
	must(t, err)
	var abort context.Context
	abort, s.abort = context.WithCancel(t.Context())
	stop, cancel := context.WithCancel(abort)
	ended := make(chan error, 1)
	go func() { ended <- s.Serve(stop, abort) }()
	s.stop = sync.OnceValue(func() error {
		cancel()
		return <-ended
	})
	t.Cleanup(func() {
		must(t, s.stop())
		must(t, conn.Close())
	})
	return s
}

func (s *site) write(name, content string) {
	must(s.t, os.WriteFile(filepath.Join(s.dir, name), []byte(content), 0o666))
}

var client = &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}

// open sends a request such as "POST /query". Headers are names and values in turn.
func (s *site) open(ctx context.Context, line, body string, headers ...string) (*http.Response, error) {
	method, path, _ := strings.Cut(line, " ")
	r, err := http.NewRequestWithContext(ctx, method, s.URL()+path, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	r.Host = r.Header.Get("Host")
	return client.Do(r)
}

// dial sends text on a connection of its own.
func (s *site) dial(text string) net.Conn {
	conn, err := net.Dial("tcp", s.listener.Addr().String())
	must(s.t, err)
	s.t.Cleanup(func() { conn.Close() })
	must(s.t, conn.SetDeadline(time.Now().Add(hung)))
	_, _ = io.WriteString(conn, text) // a server that has hung up shows in what is read
	return conn
}

type answer struct {
	status int
	header http.Header
	body   string
}

func (s *site) ask(line, body string, headers ...string) answer {
	s.t.Helper()
	response, err := s.open(s.t.Context(), line, body, headers...)
	must(s.t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	must(s.t, err)
	return answer{response.StatusCode, response.Header, string(text)}
}

func get(sql string) string { return "GET /query?sql=" + url.QueryEscape(sql) }

func (s *site) expect(got answer, status int, phrases ...string) {
	s.t.Helper()
	if got.status != status {
		s.t.Errorf("status %d, want %d: %.300s", got.status, status, got.body)
	}
	if status >= 400 && (got.header.Get("Content-Type") != jsonType || !strings.HasPrefix(got.body, `{"error":{"message":"`)) {
		s.t.Errorf("the error is not JSON: %.300s", got.body)
	}
	for _, phrase := range phrases {
		if !strings.Contains(got.body, phrase) {
			s.t.Errorf("%q is not in %.600s", phrase, got.body)
		}
	}
}

func (s *site) await(what string, holds func() bool) {
	s.t.Helper()
	for deadline := time.Now().Add(hung); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.t.Fatal("waited in vain for", what)
		}
	}
}

func (s *site) awaitIdle() {
	s.t.Helper()
	s.await("all queries to end", func() bool { return len(s.queue.places) == 0 && s.conn.Pool().Used() == 0 })
}
