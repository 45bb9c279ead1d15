package main

import (
	"flag"
	"fmt"

	"mrsql/bench/internal/answer"
	"mrsql/bench/internal/dataset"
)

var asOfQueries = []answer.Query{
	{Name: "inner", SQL: "select count(*), sum(shares * cents) from trades asof join quotes using (symbol, happened)"},
	{Name: "left", SQL: `select t.symbol, count(cents), sum(shares * cents), max(q.happened)
		from trades t asof left join quotes q on t.symbol = q.symbol and t.happened < q.happened group by 1`},
}

func asOfCommand(flags *flag.FlagSet) func(*session) error {
	runs, chosen := runsFlag(flags, 3), choiceFlag(flags, "inner")
	rows := flags.Int("rows", 10_000_000, "how many trades there are, and how many quotes")
	return func(s *session) error {
		s.runs = *runs
		queries, err := chosen.of(asOfQueries)
		if err != nil {
			return err
		}
		if err := s.build("stopwatch", "duck"); err != nil {
			return err
		}

		for _, hotPercent := range []int{0, 99} {
			dir, err := dataset.Market(s.data, *rows, hotPercent)
			if err != nil {
				return err
			}
			title := fmt.Sprintf("%d trades and as many quotes from CSV, %d%% of them for one symbol", *rows, hotPercent)
			if err := s.raceWithSmallBudget(dir, title, queries); err != nil {
				return err
			}
		}
		return nil
	}
}
