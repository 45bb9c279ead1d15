package main

import (
	"flag"
	"fmt"

	"mrsql/bench/internal/answer"
	"mrsql/bench/internal/dataset"
)

// formattedSums lists columns, each with what DuckDB needs to make a number of it.
var formattedSums = []struct{ column, cleaned string }{
	{"dollars", "replace(replace(dollars, '$', ''), ',', '')::DECIMAL(18, 2)"},
	{"euros", "replace(replace(replace(euros, ' €', ''), '.', ''), ',', '.')::DECIMAL(18, 2)"},
	{"booked", "replace(replace(replace(booked, ')', ''), '(', '-'), ',', '')::DECIMAL(18, 2)"},
}

func formattedCommand(flags *flag.FlagSet) func(*session) error {
	runs := runsFlag(flags, 3)
	rows := flags.Int("rows", 10_000_000, "how many rows there are")
	return func(s *session) error {
		s.runs = *runs
		if err := s.build("stopwatch", "duck"); err != nil {
			return err
		}
		dir, err := dataset.Ledger(s.data, *rows)
		if err != nil {
			return err
		}

		printHeader(fmt.Sprintf("the sum of %d formatted amounts", *rows), "column", "mrsql, s", "DuckDB, s", "speed-up")
		var ratios []float64
		for _, sum := range formattedSums {
			cleaning := answer.Query{Name: sum.column, SQL: "select sum(" + sum.cleaned + ") from ledger"}
			t, err := s.race(dir, cleaning, s.mrsqlWith().asking("select sum("+sum.column+") from ledger"), duck)
			if err != nil {
				return err
			}

			ours, theirs := t[0], t[1]
			ratios = append(ratios, theirs.over(ours))
			printRow(sum.column, ours.seconds(), theirs.seconds(), times(theirs.over(ours)))
		}
		printMean(ratios)
		return nil
	}
}

// asking returns a contender that comes to a query's answer by SQL of its own.
func (c contender) asking(sql string) contender {
	return contender{c.name, func(dir string, q answer.Query, output string) []string {
		q.SQL = sql
		return c.command(dir, q, output)
	}}
}
