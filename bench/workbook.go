package main

import (
	"flag"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"mrsql/bench/internal/answer"
	"mrsql/bench/internal/dataset"
)

// salesByRegion reads every column. DuckDB gives the right answer from the CSV file that the workbook was made of.
var salesByRegion = answer.Query{Name: "all columns", SQL: `select region, max(id), max(sold), count(distinct customer),
	max(invoice), sum(quantity), sum(price), max(discount), count(*) filter (where paid), count(note) from sales group by 1`}

func workbookCommand(flags *flag.FlagSet) func(*session) error {
	runs := runsFlag(flags, 3)
	rows := flags.Int("rows", 500_000, "how many rows of ten columns the sheet has")
	python := flags.String("python", "python3", "a Python that has pandas and openpyxl")
	return func(s *session) error {
		s.runs = *runs
		peer := filepath.Join(sourceDir(), "pandas_peer.py")
		dir, err := dataset.Sales(s.data, *rows, func(csv, workbook string) error {
			if output, err := exec.Command(*python, peer, "convert", csv, workbook).CombinedOutput(); err != nil {
				return fmt.Errorf("%s cannot write the workbook (see --python): %w\n%s", *python, err, output)
			}
			return nil
		})
		if err != nil {
			return err
		}
		if err := s.build("stopwatch"); err != nil {
			return err
		}

		pandas := contender{"pandas", func(dir string, _ answer.Query, output string) []string {
			return []string{*python, peer, "query", filepath.Join(dir, "workbook.xlsx"), output}
		}}
		return s.raceWorkbook(dir, *rows, pandas)
	}
}

func (s *session) raceWorkbook(dir string, rows int, pandas contender) error {
	small := s.mrsqlWith("--memory", "128MB")
	fromWorkbook := contender{small.name, func(dir string, q answer.Query, output string) []string {
		q.SQL = strings.Replace(q.SQL, "from sales", "from workbook", 1)
		return small.command(dir, q, output)
	}}
	t, err := s.race(dir, salesByRegion, fromWorkbook, pandas)
	if err != nil {
		return err
	}

	ours, theirs := t[0], t[1]
	printHeader(fmt.Sprintf("A sheet of %d rows, at 128MB", rows), "query", "mrsql, s", "pandas, s", "speed-up", "mrsql, MB", "pandas, MB")
	printRow(salesByRegion.Name, ours.seconds(), theirs.seconds(), times(theirs.over(ours)), ours.megabytes(), theirs.megabytes())
	return nil
}
