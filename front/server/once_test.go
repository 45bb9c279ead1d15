package server

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

const (
	increment   = "update counter set n = n + 1"
	incremented = `"writes":[{"path":"counter.csv","rows":1,"message":"1 row updated in counter.csv"}]`
	failsLate   = "select case when n < 3000000 then n else error('row three million') end from generate_series(1, 4000000) t(n)"
)

func startCounter(t *testing.T, config Config) *site {
	config.AllowWrites = true
	s := start(t, config)
	s.write("counter.csv", "n\n0\n")
	return s
}

func (s *site) counter() string {
	text, err := os.ReadFile(filepath.Join(s.dir, "counter.csv"))
	must(s.t, err)
	return strings.Fields(string(text))[1]
}

func (s *site) expectCounter(want string) {
	s.t.Helper()
	if got := s.counter(); got != want {
		s.t.Errorf("the counter is %s, want %s", got, want)
	}
}

func TestRepeatedKeyWritesOnce(t *testing.T) {
	s := startCounter(t, Config{})
	answers := make([]answer, 4)
	var clients sync.WaitGroup
	for i := range answers {
		clients.Go(func() { answers[i] = s.ask("POST /query", increment, keyHeader, "a") })
	}
	clients.Wait()
	for _, got := range answers {
		s.expect(got, 200, incremented, answers[0].body)
	}
	s.expect(s.ask("POST /query", increment+" + 1", keyHeader, "a"), 422)
	s.expect(s.ask("POST /query", increment, keyHeader, strings.Repeat("k", 256)), 400)
	s.expectCounter("1")

	for range 2 {
		s.expect(s.ask("POST /query", increment+"; select nothing", keyHeader, "b"), 400, "nothing", incremented)
	}
	s.expectCounter("2")

	long := increment + "; from generate_series(1, 200000)"
	s.expect(s.ask("POST /query", long, keyHeader, "c"), 200, incremented)
	s.expect(s.ask("POST /query", long, keyHeader, "c"), 409, incremented)
	s.expectCounter("3")

	s.expect(s.ask("POST /query", "from later", keyHeader, "d"), 400)
	s.write("later.csv", "n\n7\n")
	s.expect(s.ask("POST /query", "from later", keyHeader, "d"), 200, "[7]")
}

func TestWritingOutlastsItsClientUntilCancelled(t *testing.T) {
	s := startCounter(t, Config{})
	script := increment + "; " + slow
	ctx, leave := context.WithCancel(t.Context())
	var client sync.WaitGroup
	client.Go(func() {
		if response, err := s.open(ctx, "POST /query", script, keyHeader, "a"); err == nil {
			response.Body.Close()
		}
	})
	s.await("the write", func() bool { return strings.Contains(s.ask("GET /runs/a", "").body, incremented) })
	leave()
	client.Wait()
	s.expect(s.ask("GET /runs/a", ""), 200, `"state":"running"`, `"progress":{"stage":`)
	s.expect(s.ask("DELETE /runs/a", ""), 200, `"state":"done"`, incremented, "cancelled")
	s.expect(s.ask("POST /query", script, keyHeader, "a"), statusClientLeft, incremented)

	s.expect(s.ask("DELETE /runs/early", ""), 200)
	s.expect(s.ask("POST /query", increment, keyHeader, "early"), statusClientLeft)
	s.expectCounter("1")
}

func TestKeysAreBounded(t *testing.T) {
	rs := runs{byKey: map[string]*run{}}
	for i := range mostKeys + 1 {
		r := &run{key: strconv.Itoa(i), done: make(chan struct{})}
		rs.claim(r, nil)
		rs.end(r, &recording{body: make([]byte, smallReply+1)}, nil)
	}
	if rs.find("0") != nil || rs.find("1") == nil || rs.largeBytes > largeReplies {
		t.Errorf("%d keys are kept, with %d bytes", len(rs.byKey), rs.largeBytes)
	}
	rs.expire(time.Now().Add(keyLifetime + time.Second))
	if len(rs.byKey) != 0 || rs.largeBytes != 0 {
		t.Errorf("%d keys outlast their hour, with %d bytes", len(rs.byKey), rs.largeBytes)
	}
}

func TestLateErrorEndsTheEnvelope(t *testing.T) {
	s := start(t, Config{})
	got := s.ask("POST /query?late_errors=true&max_rows=5", failsLate)
	s.expect(got, 200, `"error":{"message":`, "row three million")
	if !json.Valid([]byte(got.body)) {
		t.Error(got.body)
	}
}

func TestQuietErrorsHaveStatus200(t *testing.T) {
	s := start(t, Config{})
	s.expect(s.ask("POST /query?quiet_errors=true", "select nothing"), 200, `{"error":{"message":`, `"column":8`)
	s.expect(s.ask("POST /query?quiet_errors=true&format=csv", "select 1"), 400, "default format")
}

func TestSessionsKeepDefinitions(t *testing.T) {
	s := start(t, Config{})
	s.expect(s.ask("POST /query?session=a", "create view v as select 41 as n"), 200, `"definitions":1`)
	s.expect(s.ask(get("create view v as select 42; from v")+"&session=a", ""), 200, "[42]")
	s.expect(s.ask("POST /query?session=a", "from v"), 200, "[41]")
	s.expect(s.ask("GET /tables?session=a", ""), 200, `"name":"v"`)
	s.expect(s.ask("POST /query?session=b", "from v"), 400)
	s.expect(s.ask("POST /query", "from v"), 400)

	for i := range mostSessions {
		s.expect(s.ask("POST /query?session="+strconv.Itoa(i), "create view v as select 1"), 200)
	}
	s.expect(s.ask("POST /query?session=a", "from v"), 400)

	s.sessions.mu.Lock()
	s.sessions.lifetime = time.Millisecond
	s.sessions.mu.Unlock()
	s.expect(s.ask("POST /query?session=c", "create view v as select 1"), 200)
	s.await("the end of the session", func() bool {
		s.sessions.mu.Lock()
		defer s.sessions.mu.Unlock()
		return s.sessions.byName["c"] == nil
	})
}

func TestDownloadServesOnce(t *testing.T) {
	s := startCounter(t, Config{Token: "sesame"})
	token := []string{"Authorization", "Bearer sesame"}
	offer := func(sql string) string {
		var offered struct{ Ticket string }
		must(t, json.Unmarshal([]byte(s.ask("POST /downloads?format=csv&escape_formulas=true", sql, token...).body), &offered))
		return offered.Ticket
	}
	s.expect(s.ask("POST /downloads?format=csv", "select 1"), 401)
	s.expect(s.ask("POST /downloads", "select 1", token...), 400)
	s.expect(s.ask("GET /downloads/"+offer(increment), ""), 403)

	ticket := offer("select '=1' as f")
	s.expect(s.ask("GET /downloads/"+ticket, ""), 200, "\ufefff\n'=1\n")
	s.expect(s.ask("GET /downloads/"+ticket, ""), 404)
	s.expect(s.ask("GET /runs/"+ticket, "", token...), 200, "formula")
	if strings.Contains(s.log.String(), ticket) {
		t.Error("the ticket is in the log")
	}
	s.awaitIdle()
}
