package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"mrsql/bench/internal/answer"
	"mrsql/bench/internal/dataset"
)

// A pythonTask is something that python_peer.py times inside Python.
type pythonTask struct {
	title, verb string
	dir, sql    string
	// check is the query whose answer the script must print.
	check answer.Query
	peers []string
}

func pythonCommand(flags *flag.FlagSet) func(*session) error {
	scale, runs := scaleFlag(flags, 1), runsFlag(flags, 3)
	rows := flags.Int("rows", 5_000_000, "how many rows of ten columns are loaded into pandas")
	python := flags.String("python", "python3", "a Python that has pyarrow, pandas and duckdb")
	return func(s *session) error {
		s.runs = *runs
		tasks, err := s.pythonTasks(*scale, *rows)
		if err != nil {
			return err
		}
		if err := s.build("stopwatch"); err != nil {
			return err
		}

		printHeader("From Python", "task", "peer", "mrsql, ms", "peer, ms", "speed-up")
		for _, task := range tasks {
			t, err := s.racePython(*python, task)
			if err != nil {
				return err
			}
			ours := t[0]
			for i, theirs := range t[1:] {
				printRow(task.title, task.peers[i], milliseconds(ours.wall), milliseconds(theirs.wall), times(theirs.over(ours)))
			}
		}
		return nil
	}
}

func (s *session) pythonTasks(scale float64, rows int) ([]pythonTask, error) {
	tpch, queries, err := s.tpc("tpch", scale)
	if err != nil {
		return nil, err
	}
	sales, err := dataset.SalesCSV(s.data, rows)
	if err != nil {
		return nil, err
	}

	q1, one := queries[0], answer.Query{Name: "one", SQL: "select 1"}
	q1FromFile := strings.Replace(q1.Bare(), "lineitem", "'lineitem.csv'", 1)
	return []pythonTask{
		{"TPC-H Q1 into a frame", "frame", tpch, q1FromFile, q1, []string{"duckdb"}},
		{fmt.Sprintf("%d rows into pandas", rows), "load", sales, "from 'sales.csv'", salesByRegion, []string{"duckdb", "pandas"}},
		{one.SQL, "repeat", tpch, one.SQL, one, []string{"duckdb"}},
	}, nil
}

// racePython is race for the package of this checkout and a task's peers, by the times that they report.
func (s *session) racePython(python string, task pythonTask) ([]timing, error) {
	expected, err := answer.Stored(task.dir, task.check)
	if err != nil {
		return nil, err
	}
	libraries := append([]string{"mrsql"}, task.peers...)
	runs := make([][]timing, len(libraries))
	for range s.runs {
		for i, library := range libraries {
			t, err := s.runPython(python, library, task, expected)
			if err != nil {
				return nil, fmt.Errorf("%s, %s: %w", task.title, library, err)
			}
			runs[i] = append(runs[i], t)
		}
	}

	timings := make([]timing, len(libraries))
	for i := range runs {
		timings[i] = summarize(runs[i])
	}
	return timings, nil
}

func (s *session) runPython(python, library string, task pythonTask, expected *answer.Expected) (timing, error) {
	binary, err := filepath.Abs(s.mrsql)
	if err != nil {
		return timing{}, err
	}
	report := filepath.Join(s.scratch, "nanoseconds")
	command := []string{
		"env", "MRSQL_BINARY=" + binary, "PYTHONPATH=" + filepath.Join(sourceDir(), "..", "python"),
		python, filepath.Join(sourceDir(), "python_peer.py"), library, task.verb, task.dir, task.sql, report,
	}
	if _, err := s.runOnce(always(library, command), task.dir, task.check, expected, true); err != nil {
		return timing{}, err
	}

	nanoseconds, err := os.ReadFile(report)
	if err != nil {
		return timing{}, err
	}
	wall, err := time.ParseDuration(string(nanoseconds) + "ns")
	return timing{wall: wall}, err
}
