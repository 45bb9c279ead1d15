package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mrsql/bench/internal/answer"
	"mrsql/bench/internal/dataset"
)

// A strain is a query that takes memory by its own size, or by that of its values or its file, and not by its rows.
type strain struct {
	name, sql string
	// budget is in MB.
	budget int64
	// reference, if not empty, is what DuckDB is asked instead.
	reference string
	// refusable is set if an error that names --memory is a right answer too.
	refusable bool
}

func strains() []strain {
	const numbers = " from range(20000) t(i)"
	return []strain{
		{name: "replace", budget: 64, refusable: true,
			sql: "select max(len(replace(repeat('a', 1000 * i), 'a', repeat('b', 1000)))) from range(31) t(i)"},
		{name: "repeat", budget: 64, sql: "select sum(len(repeat(i::text, 100000))) from range(4000) t(i)"},
		{name: "in-rows", budget: 64,
			sql:       "select count(*)" + numbers + " where (i, i % 100) in (" + series("(%d, %[1]d)", ", ", 5000) + ")",
			reference: "select count(*)" + numbers + " where i < 5000 and i = i % 100"},
		{name: "case", budget: 64, sql: "select sum(case " + series("when i = %d then %[1]d", " ", 10000) + " end)" + numbers},
		{name: "distincts", budget: 64, sql: "select " + series("count(distinct i + %d)", ", ", 500) + numbers,
			reference: "select " + series("count(i + %d)", ", ", 500) + numbers},
		{name: "long-zstd", budget: 64, refusable: true, sql: "select count(*), sum(id) from 'long.csv.zst'",
			reference: fmt.Sprintf("select count(*), sum(i) from range(%d) t(i)", dataset.LongWindowRows)},
		{name: "wide-parquet", budget: 128, sql: "select " + series("max(f%d)", ", ", dataset.ParquetColumns) + " from 'wide.parquet'"},
	}
}

// series prints a format with each number below n, and joins them.
func series(format, separator string, n int) string {
	items := make([]string, n)
	for i := range items {
		items[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(items, separator)
}

// splitStrains returns the chosen strains, and the names of the other chosen queries.
func splitStrains(chosen choice) (picked []strain, others choice) {
	others = slices.Clone(chosen)
	for _, c := range strains() {
		if len(chosen) == 0 || slices.Contains(chosen, c.name) {
			picked = append(picked, c)
		}
		others = slices.DeleteFunc(others, func(name string) bool { return name == c.name })
	}
	return picked, others
}

// runStrains runs each strain once, under its own budget.
func (s *session) runStrains(picked []strain) error {
	if len(picked) == 0 {
		return nil
	}
	dir, err := dataset.Demanding(s.data)
	if err != nil {
		return err
	}

	printHeader("Large statements, values and files", "query", "--memory, MB", "outcome", "seconds", "peak, MB")
	for _, c := range picked {
		if err := s.runStrain(dir, c); err != nil {
			return err
		}
	}
	return nil
}

func (s *session) runStrain(dir string, c strain) error {
	q := answer.Query{Name: c.name, SQL: c.sql}
	if c.reference != "" {
		q.SQL = c.reference
	}
	expected, err := answer.Stored(dir, q)
	if err != nil {
		return err
	}

	// Linux takes no argument of over 128 KB.
	script := filepath.Join(s.scratch, c.name+".sql")
	if err := os.WriteFile(script, []byte(c.sql), 0o644); err != nil {
		return err
	}
	fromFile := contender{"mrsql", func(dir string, _ answer.Query, _ string) []string {
		return []string{s.mrsql, "-d", dir, "--format", "csv", "-q", "--memory", fmt.Sprintf("%dMB", c.budget), "-f", script}
	}}

	t, err := s.runOnce(fromFile, dir, q, expected, true)
	outcome := "answered"
	switch {
	case err == nil:
	case c.refusable && strings.Contains(err.Error(), "--memory"):
		outcome = "refused"
	default:
		outcome = "failed"
		s.fault("%s: %v", c.name, err)
	}
	printRow(c.name, fmt.Sprint(c.budget), outcome, t.seconds(), t.megabytes())
	s.checkPeak(c.name, t.peak, c.budget)
	return nil
}
