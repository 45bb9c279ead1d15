package main

import (
	"errors"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"mrsql/bench/internal/answer"
	"mrsql/bench/internal/dataset"
)

func remoteCommand(flags *flag.FlagSet) func(*session) error {
	scale, runs := scaleFlag(flags, 1), runsFlag(flags, 5)
	delay := flags.Duration("delay", 50*time.Millisecond, "how long the server waits before each reply")
	return func(s *session) error {
		s.runs = *runs
		dir, queries, err := s.tpc("tpch", *scale)
		if err != nil {
			return err
		}
		queries, err = choice{"q01", "q06"}.of(queries)
		if err != nil {
			return err
		}
		parquetDir, err := dataset.TPCHParquet(s.data, *scale)
		if err != nil {
			return err
		}
		if err := s.build("stopwatch"); err != nil {
			return err
		}

		title := fmt.Sprintf("lineitem at scale %g from a server that delays each reply by %v", *scale, *delay)
		printHeader(title, "query", "at once, s", "delayed, s", "speed kept", "delayed, MB")
		return errors.Join(
			s.raceDelay(dir, filepath.Join(dir, "lineitem.csv"), queries, *delay),
			s.raceDelay(dir, filepath.Join(parquetDir, "lineitem.parquet"), queries, *delay),
		)
	}
}

// raceDelay times queries on one file, which stands for the lineitem of dir, from a prompt server and a slow one.
func (s *session) raceDelay(dir, file string, queries []answer.Query, delay time.Duration) error {
	prompt, slow := httptest.NewServer(delayedFile{file, 0}), httptest.NewServer(delayedFile{file, delay})
	defer prompt.Close()
	defer slow.Close()

	name := filepath.Base(file)
	for _, scheme := range []string{"s3", "http"} {
		for _, q := range queries {
			t, err := s.race(dir, q, s.mrsqlFrom(prompt.URL, scheme, name), s.mrsqlFrom(slow.URL, scheme, name))
			if err != nil {
				return err
			}
			kept := fmt.Sprintf("%.0f%%", 100*t[0].over(t[1]))
			printRow(fmt.Sprintf("%s, %s, %s", q.Name, name, scheme), t[0].seconds(), t[1].seconds(), kept, t[1].megabytes())
		}
	}
	return nil
}

// mrsqlFrom reads lineitem from a server's file, as an object of S3 or by its URL.
func (s *session) mrsqlFrom(server, scheme, name string) contender {
	location := server + "/" + name
	if scheme == "s3" {
		location = "s3://bucket/" + name
	}
	return contender{location, func(dir string, q answer.Query, output string) []string {
		q.SQL = strings.Replace(q.SQL, "lineitem", "'"+location+"'", 1)
		env := []string{"env", "AWS_ENDPOINT_URL_S3=" + server, "AWS_ACCESS_KEY_ID=bench", "AWS_SECRET_ACCESS_KEY=bench"}
		return append(env, s.mrsqlWith().command(dir, q, output)...)
	}}
}

// delayedFile serves one file in any folder, which is as much of S3 as reading an object takes.
type delayedFile struct {
	path  string
	delay time.Duration
}

func (d delayedFile) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	time.Sleep(d.delay)
	if path.Base(r.URL.Path) != filepath.Base(d.path) {
		http.NotFound(w, r)
		return
	}
	file, err := os.Open(d.path)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	defer file.Close()

	w.Header().Set("ETag", `"1"`)
	w.Header().Set("Content-Type", "application/octet-stream")
	http.ServeContent(w, r, "", time.Unix(1e9, 0), file)
}
