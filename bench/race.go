package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"mrsql/bench/internal/answer"
)

// A contender is a way to answer a query as a whole process.
type contender struct {
	name string
	// command gives the program and its arguments. The program prints CSV, or
	// writes it to the file output.
	command func(dir string, q answer.Query, output string) []string
}

func (s *session) mrsqlWith(flags ...string) contender {
	name := strings.Join(append([]string{"mrsql"}, flags...), " ")
	return contender{name, func(dir string, q answer.Query, _ string) []string {
		return slices.Concat([]string{s.mrsql, "-d", dir, "--format", "csv", "-q"}, s.always, flags, []string{"--", q.SQL})
	}}
}

var duck = contender{"DuckDB", func(dir string, q answer.Query, output string) []string {
	return []string{tool("duck"), "-d", dir, "-o", output, "--", q.SQL}
}}

// A timing is what runs of one query cost. The zero timing stands for a failure.
type timing struct {
	wall time.Duration // the median
	peak int64         // the largest resident size, in bytes
}

// race runs a query by each contender in turn, s.runs times over, and checks
// their answers. A contender that fails is reported and gets the zero timing.
func (s *session) race(dir string, q answer.Query, contenders ...contender) ([]timing, error) {
	expected, err := answer.Stored(dir, q)
	if err != nil {
		return nil, err
	}
	runs := make([][]timing, len(contenders))
	for round := range s.runs {
		for i, c := range contenders {
			if len(runs[i]) < round {
				continue
			}
			// Reading a large result can take longer than computing it.
			check := round == 0 || !q.Large
			if t, err := s.runOnce(c, dir, q, expected, check); err != nil {
				s.fault("%s %s, %s: %v", filepath.Base(dir), q.Name, c.name, err)
				runs[i] = nil
			} else {
				runs[i] = append(runs[i], t)
			}
		}
	}
	timings := make([]timing, len(contenders))
	for i := range runs {
		timings[i] = summarize(runs[i])
	}
	return timings, nil
}

func summarize(runs []timing) (t timing) {
	if len(runs) == 0 {
		return t
	}
	var walls []time.Duration
	for _, run := range runs {
		walls = append(walls, run.wall)
		t.peak = max(t.peak, run.peak)
	}
	slices.Sort(walls)
	t.wall = (walls[len(walls)/2] + walls[(len(walls)-1)/2]) / 2
	return t
}

func (s *session) runOnce(c contender, dir string, q answer.Query, expected *answer.Expected, check bool) (t timing, err error) {
	path := filepath.Join(s.scratch, "result.csv")
	output, err := os.Create(path)
	if err != nil {
		return t, err
	}
	defer func() { err = errors.Join(err, os.Remove(path)) }()
	t, err = s.measure(c.command(dir, q, path), output)
	err = errors.Join(err, output.Close())
	if err != nil || !check {
		return t, err
	}
	// Opened anew, because the program may have replaced the file.
	result, err := os.Open(path)
	if err != nil {
		return t, err
	}
	return t, errors.Join(expected.Check(result), result.Close())
}

// measure runs a command under cmd/stopwatch. One that fails has a timing too.
func (s *session) measure(command []string, stdout *os.File) (t timing, err error) {
	report, w, err := os.Pipe()
	if err != nil {
		return t, err
	}
	defer report.Close()
	var stderr bytes.Buffer
	cmd := exec.Command(tool("stopwatch"), append([]string{s.limit.String()}, command...)...)
	cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = stdout, &stderr, []*os.File{w}
	failure := errors.Join(cmd.Run(), w.Close())
	_, err = fmt.Fscan(report, &t.wall, &t.peak)
	if failure != nil {
		return t, fmt.Errorf("%.1500s(%w)", stderr.String(), failure)
	}
	return t, err
}
