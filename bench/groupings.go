package main

import (
	"flag"
	"fmt"
	"slices"

	"mrsql/bench/internal/answer"
	"mrsql/bench/internal/dataset"
)

// groupings and keyJoins ask the questions of db-benchmark.
var groupings = []answer.Query{
	{Name: "by-text", SQL: "select id1, sum(v1) from x group by 1"},
	{Name: "by-two-texts", SQL: "select id1, id2, sum(v1) from x group by 1, 2"},
	{Name: "by-many-texts", SQL: "select id3, sum(v1), avg(v3) from x group by 1"},
	{Name: "by-number", SQL: "select id4, avg(v1), avg(v2), avg(v3) from x group by 1"},
	{Name: "by-many-numbers", SQL: "select id6, sum(v1), sum(v2), sum(v3) from x group by 1"},
	{Name: "median", SQL: "select id4, id5, median(v3), stddev(v3) from x group by 1, 2"},
	{Name: "range", SQL: "select id3, max(v1) - min(v2) from x group by 1"},
	{Name: "top-two", SQL: `select id6, v3
		from (select id6, v3, row_number() over (partition by id6 order by v3 desc) as place from x where v3 is not null) as ranked
		where place <= 2`},
	{Name: "correlation", SQL: "select id2, id4, round(pow(corr(v1, v2), 2), 9) from x group by 1, 2"},
	{Name: "by-six-keys", Large: true, SQL: "select id1, id2, id3, id4, id5, id6, sum(v3), count(*) from x group by 1, 2, 3, 4, 5, 6"},
}

var keyJoins = []answer.Query{
	{Name: "join-small", Large: true, SQL: "select x.*, s.id4 as s4, v2 from x join small s using (id1)"},
	{Name: "join-medium", Large: true, SQL: "select x.*, m.id1 as m1, m.id4 as m4, m.id5 as m5, v2 from x join medium m using (id2)"},
	{Name: "join-left", Large: true, SQL: "select x.*, m.id1 as m1, m.id4 as m4, m.id5 as m5, v2 from x left join medium m using (id2)"},
	{Name: "join-text", Large: true, SQL: "select x.*, m.id1 as m1, m.id2 as m2, m.id4 as m4, v2 from x join medium m using (id5)"},
	{Name: "join-big", Large: true, SQL: `select x.*, b.id1 as b1, b.id2 as b2, b.id4 as b4, b.id5 as b5, b.id6 as b6, v2
		from x join big b using (id3)`},
}

func groupingsCommand(flags *flag.FlagSet) func(*session) error {
	runs, chosen := runsFlag(flags, 3), choiceFlag(flags, "median,join-big")
	rows := flags.Int("rows", 10_000_000, "how many rows the large tables have")
	return func(s *session) error {
		s.runs = *runs
		queries, err := chosen.of(slices.Concat(groupings, keyJoins))
		if err != nil {
			return err
		}
		if err := s.build("stopwatch", "duck"); err != nil {
			return err
		}

		table := s.compareWith(duck, fmt.Sprintf("Groupings and joins of %d rows from CSV", *rows))
		for _, q := range queries {
			generate := dataset.Groupings
			if slices.Contains(keyJoins, q) {
				generate = dataset.Joins
			}
			dir, err := generate(s.data, *rows)
			if err != nil {
				return err
			}
			if err := table.add(dir, q); err != nil {
				return err
			}
		}
		printMean(table.ratios)
		return nil
	}
}
