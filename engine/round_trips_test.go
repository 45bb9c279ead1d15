package engine

import (
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"sync"
	"testing"
	"time"
)

// lockstep serves files in rounds: it answers all waiting requests together, once no more have come for a while.
// So a request is in a later round than any whose reply it needed.
type lockstep struct {
	files files

	mu     sync.Mutex
	rounds int
	// open is closed when the present round ends, and is nil between rounds.
	open  chan struct{}
	quiet *time.Timer
}

func (l *lockstep) join() <-chan struct{} {
	const lull = 150 * time.Millisecond
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.open == nil {
		l.rounds++
		l.open = make(chan struct{})
		l.quiet = time.AfterFunc(lull, l.endRound)
	} else if l.quiet.Stop() {
		l.quiet.Reset(lull)
	}
	return l.open
}

func (l *lockstep) endRound() {
	l.mu.Lock()
	defer l.mu.Unlock()
	close(l.open)
	l.open = nil
}

func (l *lockstep) takeRounds() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	rounds := l.rounds
	l.rounds = 0
	return rounds
}

func (l *lockstep) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	<-l.join()
	w.Header().Set("ETag", `"1"`)
	w.Header().Set("Content-Type", "application/octet-stream")
	http.ServeContent(w, r, "", time.Unix(1e9, 0), strings.NewReader(l.files[path.Base(r.URL.Path)]))
}

func TestRemoteQueriesTakeFewRoundTrips(t *testing.T) {
	dir := files{"n.csv": "a,b,c\n" + lines("%[1]d,1%[1]d,2%[1]d", 0, 50_000)}.folder(t)
	_, _, err := printed(t.Context(), connect(t, dir, Options{}), Request{SQL: `
		copy (from 'n.csv') to 'n.jsonl'; copy (select *, md5(a::text) as hash from 'n.csv') to 'n.parquet'`})
	must(t, err)
	site := &lockstep{files: filesIn(t, dir)}
	server := httptest.NewServer(site)
	defer server.Close()
	t.Setenv("AWS_ENDPOINT_URL_S3", server.URL)
	t.Setenv("AWS_ACCESS_KEY_ID", "test")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "test")

	// Text takes its size, its samples and the scan. Parquet takes its footer too.
	for name, most := range map[string]int{"n.csv": 3, "n.jsonl": 3, "n.parquet": 4} {
		for _, folder := range []string{"s3://bucket/", server.URL + "/"} {
			query := Request{SQL: "select count(*) as n from '" + folder + name + "' where a < 100 and b > 10 and c > 21"}
			// A busy machine can split a round, but nothing can join two.
			rounds := most + 1
			for attempt := 0; attempt < 3 && rounds > most; attempt++ {
				got, _, err := printed(t.Context(), connect(t, t.TempDir(), Options{}), query)
				if err != nil || got != "n\n98\n" {
					t.Fatalf("%s gave %q, %v", query.SQL, got, err)
				}
				rounds = site.takeRounds()
			}
			if rounds > most {
				t.Errorf("%s%s took %d round trips, want at most %d", folder, name, rounds, most)
			}
		}
	}
}
