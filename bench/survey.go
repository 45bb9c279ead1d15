package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"mrsql/bench/internal/answer"
	"mrsql/bench/internal/dataset"
)

// staffJoin is the README's first query.
var staffJoin = answer.Query{Name: "emp and dept", SQL: "select d.dname, e.ename from emp e, dept d where e.deptno = d.deptno"}

// A survey measures what puts the headline figures in proportion.
type survey struct {
	*session
	scale   float64
	python  string
	dir     string
	queries []answer.Query // Q1 and Q6, which read lineitem alone, then a join
}

func surveyCommand(flags *flag.FlagSet) func(*session) error {
	scale, runs := scaleFlag(flags, 1), runsFlag(flags, 3)
	python := flags.String("python", "python3", "a Python that has Polars")
	only := flags.String("only", "", "run one part: formats, polars, threads, reading or startup")
	return func(s *session) error {
		s.runs = *runs
		dir, queries, err := s.tpc("tpch", *scale)
		if err == nil {
			queries, err = choice{"q01", "q06", "join"}.of(append(queries, ordersJoin))
		}
		if err != nil {
			return err
		}
		if err := s.build("stopwatch", "duck"); err != nil {
			return err
		}
		return survey{s, *scale, *python, dir, queries}.run(*only)
	}
}

func (s survey) run(only string) error {
	parts := []struct {
		name string
		run  func() error
	}{{"formats", s.formats}, {"polars", s.polars}, {"threads", s.threads}, {"reading", s.reading}, {"startup", s.startup}}
	for _, part := range parts {
		if only == part.name {
			return part.run()
		}
	}
	if only != "" {
		return fmt.Errorf("the survey has no part named %q", only)
	}
	for _, part := range parts {
		if err := part.run(); err != nil {
			return err
		}
	}
	return nil
}

func (s survey) formats() error {
	for _, ending := range []string{"csv.gz", "jsonl", "parquet"} {
		dir, err := dataset.Reformatted(s.data, s.scale, ending)
		if err != nil {
			return err
		}
		if err := s.against(duck, "From lineitem."+ending, dir, s.queries[:2]); err != nil {
			return err
		}
	}
	return nil
}

func (s survey) polars() error {
	version, err := exec.Command(s.python, "-c", "import polars; print(polars.__version__, end='')").Output()
	if err != nil {
		fmt.Printf("\nPolars is left out: %s cannot import it (%v). See --python.\n", s.python, err)
		return nil
	}
	polars := contender{"Polars", func(dir string, q answer.Query, output string) []string {
		return []string{s.python, filepath.Join(sourceDir(), "polars_peer.py"), dir, q.Name, output}
	}}
	return s.against(polars, "Against Polars "+string(version), s.dir, s.queries)
}

func (s survey) threads() error {
	printHeader("One thread against two", "query", "one, s", "two, s", "speed-up")
	for _, q := range s.queries {
		t, err := s.race(s.dir, q, s.mrsqlWith("--threads", "1"), s.mrsqlWith("--threads", "2"))
		if err != nil {
			return err
		}
		printRow(q.Name, t[0].seconds(), t[1].seconds(), times(t[0].over(t[1])))
	}
	return nil
}

func (s survey) reading() error {
	var reads []timing
	for range s.runs {
		start := time.Now()
		if err := readThrough(filepath.Join(s.dir, "lineitem.csv")); err != nil {
			return err
		}
		reads = append(reads, timing{wall: time.Since(start)})
	}
	t, err := s.race(s.dir, answer.Query{Name: "count", SQL: "select count(*) from lineitem"}, s.mrsqlWith(), duck)
	if err != nil {
		return err
	}
	printHeader("Just reading lineitem.csv", "how", "seconds")
	printRow("`read` on one thread, nothing else", summarize(reads).seconds())
	printRow("`count(*)` in mrsql", t[0].seconds())
	printRow("`count(*)` in DuckDB", t[1].seconds())
	return nil
}

func readThrough(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	block := make([]byte, 256<<10)
	for {
		if _, err := file.Read(block); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

func (s survey) startup() error {
	dir, err := dataset.Staff(s.data)
	if err != nil {
		return err
	}
	// Runs this short are noisy and cheap.
	defer func(runs int) { s.runs = runs }(s.runs)
	s.runs *= 10
	return s.against(duck, "Start-up: a join of 14 rows to 4", dir, []answer.Query{staffJoin})
}
