package main

import (
	"flag"
	"fmt"

	"mrsql/bench/internal/answer"
	"mrsql/bench/internal/dataset"
)

var nestedQueries = []answer.Query{
	{Name: "deep-fields", SQL: `select payload.actor.home.country, count(*)
		from events where payload.device.screen.width >= 1280 group by 1`},
	{Name: "unnest", SQL: `select item.category, sum(item.quantity * item.cents)
		from (select unnest(items) as item from events) as bought group by 1`},
	{Name: "lambda", SQL: "select kind, sum(len(list_filter(items, lambda item: item.quantity > 2))) from events group by 1"},
}

func nestedCommand(flags *flag.FlagSet) func(*session) error {
	runs, chosen := runsFlag(flags, 3), choiceFlag(flags, "unnest,lambda")
	rows := flags.Int("rows", 2_500_000, "how many events there are; the default makes over 1 GB of JSON")
	return func(s *session) error {
		s.runs = *runs
		queries, err := chosen.of(nestedQueries)
		if err != nil {
			return err
		}
		if err := s.build("stopwatch", "duck"); err != nil {
			return err
		}

		for _, ending := range []string{"jsonl", "parquet"} {
			dir, err := dataset.Events(s.data, *rows, ending)
			if err != nil {
				return err
			}
			if err := s.raceWithSmallBudget(dir, fmt.Sprintf("%d nested events from events.%s", *rows, ending), queries); err != nil {
				return err
			}
		}
		return nil
	}
}

func (s *session) raceWithSmallBudget(dir, title string, queries []answer.Query) error {
	printHeader(title, "query", "mrsql, s", "DuckDB, s", "speed-up", "at 128MB, s", "at 128MB, MB")
	var ratios []float64
	for _, q := range queries {
		t, err := s.race(dir, q, s.mrsqlWith(), duck, s.mrsqlWith("--memory", "128MB"))
		if err != nil {
			return err
		}

		ours, theirs, small := t[0], t[1], t[2]
		ratios = append(ratios, theirs.over(ours))
		printRow(q.Name, ours.seconds(), theirs.seconds(), times(theirs.over(ours)), small.seconds(), small.megabytes())
	}
	printMean(ratios)
	return nil
}
