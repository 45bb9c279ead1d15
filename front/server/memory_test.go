package server

import (
	"context"
	"strings"
	"testing"

	"mrsql/engine"
	"mrsql/internal/memory"
)

func budget(bytes int64) func(*engine.Options) {
	return func(o *engine.Options) { o.Memory = bytes }
}

func TestSmallQueriesPassHeavyOnes(t *testing.T) {
	s := start(t, Config{Timeout: hung}, budget(memory.MinBudget))
	for range 2 {
		conn := s.dial(get(slow) + " HTTP/1.1\r\nHost: localhost\r\n\r\n")
		defer conn.Close()
	}
	s.await("the heavy queries", func() bool { return s.queue.running() == 2 })
	s.expect(s.ask("POST /query", "select 41 + 1"), 200, "[42]")
	s.expect(s.ask("POST /query", "select count(*) from emp"), 200, "[14]")
	s.expect(s.ask("GET /tables", ""), 200, "dept")
}

// askInACrowd sends a query while others hold the pool, and lets them go once it waits.
func (s *site) askInACrowd(others int, line, sql string) answer {
	pool := s.conn.Pool()
	var crowd []*memory.Account
	for range others {
		account, err := pool.Admit(s.t.Context())
		must(s.t, err)
		crowd = append(crowd, account)
	}
	answered, done := context.WithCancel(s.t.Context())
	defer done()
	go func() {
		s.await("the query to wait", func() bool { return pool.Waiting() > 0 || answered.Err() != nil })
		for _, account := range crowd {
			account.Close()
		}
	}()
	return s.ask(line, sql)
}

func TestALongResultWaitsAndComesOnce(t *testing.T) {
	s := start(t, Config{}, budget(memory.MinBudget))
	got := s.askInACrowd(1, "POST /query?format=csv", "from generate_series(1, 1000000)")
	s.expect(got, 200)
	if lines := strings.Count(got.body, "\n"); lines != 1_000_001 {
		t.Errorf("%d lines", lines)
	}
}

func TestAParquetQueryWaitsForMemoryThatOthersHold(t *testing.T) {
	s := start(t, Config{AllowWrites: true}, budget(256<<20))
	s.expect(s.ask("POST /query", "copy (select repeat('x', 20000000) as page) to 'large.parquet'"), 200)

	got := s.askInACrowd(11, "POST /query", "select len(page) from large")
	s.expect(got, 200, "[20000000]", `"restarts":1`)
	s.awaitIdle()
}
