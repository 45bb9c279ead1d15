package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"mrsql/bench/internal/answer"
	"mrsql/bench/internal/dataset"
	"mrsql/bench/internal/duckdb"
)

// A repetition is TPC-H, to be asked of engines that have seen it before.
type repetition struct {
	*session
	dir      string
	database string // the same tables in DuckDB's own file
	queries  []answer.Query
}

func againCommand(flags *flag.FlagSet) func(*session) error {
	scale, runs, chosen := scaleFlag(flags, 1), runsFlag(flags, 3), choiceFlag(flags, "1,6")
	only := flags.String("only", "", "run one part: connection, disk or filling")
	return func(s *session) error {
		s.runs = *runs
		r, err := s.repetition(*scale, *chosen)
		if err != nil {
			return err
		}
		parts := []struct {
			name string
			run  func() error
		}{{"connection", r.inOneConnection}, {"disk", r.fromDisk}, {"filling", r.filling}}

		for _, part := range parts {
			if *only != "" && *only != part.name {
				continue
			}
			if err := part.run(); err != nil {
				return err
			}
		}
		return nil
	}
}

func (s *session) repetition(scale float64, chosen choice) (*repetition, error) {
	dir, queries, err := s.tpc("tpch", scale)
	if err != nil {
		return nil, err
	}
	queries, err = chosen.of(queries)
	if err != nil {
		return nil, err
	}
	database, err := dataset.TPCHDatabase(s.data, scale)
	if err != nil {
		return nil, err
	}
	return &repetition{s, dir, database, queries}, s.build("stopwatch", "duck")
}

// inOneConnection times a server, which keeps what it reads a second time, against DuckDB's tables in memory.
func (r *repetition) inOneConnection() (err error) {
	db, err := r.loadedDuck()
	if err != nil {
		return err
	}
	defer db.Close()
	v, err := r.startServer(context.Background(), 1, "-d", r.dir)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, v.stop()) }()

	const warmUps = 2
	ours, theirs := make([][]timing, len(r.queries)), make([][]timing, len(r.queries))
	for range warmUps + r.runs {
		for i, q := range r.queries {
			ours[i] = append(ours[i], r.timeReply(q, "mrsql", func() ([]byte, error) {
				return v.request(context.Background(), http.MethodPost, "/query?format=csv", q.SQL)
			}))
			theirs[i] = append(theirs[i], r.timeReply(q, "DuckDB", func() ([]byte, error) { return replyOf(db, q) }))
		}
	}

	printHeader("TPC-H repeated in one connection, against tables that DuckDB has loaded", "query", "mrsql, s", "DuckDB, s", "speed-up")
	var ourTotal, theirTotal timing
	for i, q := range r.queries {
		our, their := summarize(ours[i][warmUps:]), summarize(theirs[i][warmUps:])
		ourTotal.wall += our.wall
		theirTotal.wall += their.wall
		printRow(q.Name, our.seconds(), their.seconds(), times(their.over(our)))
	}
	printRow("total", ourTotal.seconds(), theirTotal.seconds(), times(theirTotal.over(ourTotal)))
	return nil
}

func (r *repetition) loadedDuck() (*duckdb.DB, error) {
	db, err := duckdb.Open(r.scratch)
	if err != nil {
		return nil, err
	}
	_, err = db.Exec(fmt.Sprintf("ATTACH %s AS stored (READ_ONLY); COPY FROM DATABASE stored TO memory; DETACH stored",
		duckdb.Quote(r.database)))
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

func replyOf(db *duckdb.DB, q answer.Query) (reply []byte, err error) {
	err = db.StreamCSV(q.Bare(), func(csv io.Reader) (err error) {
		reply, err = io.ReadAll(csv)
		return err
	})
	return reply, err
}

// timeReply times ask, and then checks the CSV that it gave.
func (r *repetition) timeReply(q answer.Query, engine string, ask func() ([]byte, error)) timing {
	expected, err := answer.Stored(r.dir, q)
	if err != nil {
		r.fault("%v", err)
		return timing{}
	}
	start := time.Now()
	reply, err := ask()
	wall := time.Since(start)
	if err == nil {
		err = expected.Check(bytes.NewReader(reply))
	}
	if err != nil {
		r.fault("%s, %s: %v", q.Name, engine, err)
		return timing{}
	}
	return timing{wall: wall}
}

// fromDisk times a process for each query, with a cache that one pass has filled.
func (r *repetition) fromDisk() error {
	cached := r.mrsqlWith("--cache", filepath.Join(r.scratch, "cache"))
	for _, q := range r.queries {
		if _, err := r.race(r.dir, q, cached); err != nil {
			return err
		}
	}

	stored := contender{"DuckDB", func(_ string, q answer.Query, output string) []string {
		return []string{tool("duck"), "-database", r.database, "-o", output, "--", q.SQL}
	}}
	table := r.compareWith(stored, "TPC-H with --cache, against DuckDB opening its own database file")
	table.ours = cached
	return table.addAll(r.dir, r.queries)
}

// filling times what the cache costs a query: one that fills it, and a connection's first, which does not.
func (r *repetition) filling() error {
	printHeader("What the cache costs", "query", "--no-cache, s", "default, s", "slow-down", "filling --cache, s", "slow-down")
	cache := filepath.Join(r.scratch, "empty-cache")
	empty := contender{"mrsql filling a cache", func(dir string, q answer.Query, output string) []string {
		if err := os.RemoveAll(cache); err != nil {
			r.fault("%v", err)
		}
		return r.mrsqlWith("--cache", cache).command(dir, q, output)
	}}

	var off, unfilled, filled timing
	for _, q := range r.queries {
		t, err := r.race(r.dir, q, r.mrsqlWith("--no-cache"), r.mrsqlWith(), empty)
		if err != nil {
			return err
		}
		off.wall += t[0].wall
		unfilled.wall += t[1].wall
		filled.wall += t[2].wall
		printRow(q.Name, t[0].seconds(), t[1].seconds(), times(t[1].over(t[0])), t[2].seconds(), times(t[2].over(t[0])))
	}
	printRow("total", off.seconds(), unfilled.seconds(), times(unfilled.over(off)), filled.seconds(), times(filled.over(off)))
	return nil
}
