package main

import (
	"cmp"
	"flag"
	"fmt"
	"path/filepath"
	"slices"

	"mrsql/bench/internal/answer"
	"mrsql/bench/internal/dataset"
)

// overshoot is how far above its budget a process's resident size may go.
const overshoot = 1.5

var lineitemSort = answer.Query{Name: "sort", Large: true, SortedBy: 16, SQL: "select * from lineitem order by l_comment"}

var commentQueries = []answer.Query{
	lineitemSort,
	{Name: "group", Large: true, SQL: "select l_comment, count(*) from lineitem group by 1"},
	{Name: "distinct", SQL: "select count(distinct l_comment) from lineitem"},
	{Name: "join", Large: true, SQL: `select l_orderkey, l_linenumber, l_comment, o_comment
		from lineitem join orders on l_orderkey = o_orderkey`},
}

var skewedQueries = []answer.Query{
	{Name: "skewed-window", Large: true, SQL: "select id, payload, row_number() over (partition by k order by v, id) from events"},
	{Name: "skewed-join", Large: true, SQL: `select /*+ SHUFFLE_JOIN(e, o) */ e.id, e.payload, o.label
		from events e join owners o on e.k = o.k`},
}

func memoryCommand(flags *flag.FlagSet) func(*session) error {
	scale, runs, chosen := scaleFlag(flags, 1), runsFlag(flags, 1), choiceFlag(flags, "18,sort,skewed-join")
	budget := flags.Int64("budget", 0, "mrsql's --memory in MB (default 128; 256 with --growth)")
	growth := flags.Bool("growth", false, "run Q1, Q9, Q18 and the sort on ten times the data, with the budget and with ample memory")
	ample := flags.Int64("ample", 32<<10,
		"the ample --memory in MB. The sort touches 12 GB at scale 10, and spills unless that is under half of it")
	return func(s *session) error {
		s.runs = *runs
		if err := s.build("stopwatch"); err != nil {
			return err
		}
		if *growth {
			return s.grow(*scale, cmp.Or(*budget, 256), *ample, *chosen)
		}

		picked, others := splitStrains(*chosen)
		if len(*chosen) == 0 || len(others) > 0 {
			if err := s.squeeze(*scale, cmp.Or(*budget, 128), others); err != nil {
				return err
			}
		}
		return s.runStrains(picked)
	}
}

func (s *session) mrsqlWithin(budget int64) contender {
	return s.mrsqlWith("--memory", fmt.Sprintf("%dMB", budget))
}

func (s *session) checkPeak(name string, peak, budget int64) {
	if bound := int64(overshoot * float64(budget)); peak > bound*megabyte {
		s.fault("%s: the peak of %d MB is above %d MB", name, peak/megabyte, bound)
	}
}

// squeeze runs every kind of operator under a small budget.
func (s *session) squeeze(scale float64, budget int64, chosen choice) error {
	tpch, queries, err := s.tpc("tpch", scale)
	if err == nil {
		queries, err = chosen.of(slices.Concat(queries, commentQueries, skewedQueries))
	}
	if err != nil {
		return err
	}
	printHeader(fmt.Sprintf("TPC-H at scale %g and a skewed table, with --memory %dMB", scale, budget), "query", "seconds", "peak, MB")
	for _, q := range queries {
		dir := tpch
		if slices.Contains(skewedQueries, q) {
			dir, err = dataset.Skewed(s.data)
			if err != nil {
				return err
			}
		}
		t, err := s.race(dir, q, s.mrsqlWithin(budget))
		if err != nil {
			return err
		}
		printRow(q.Name, t[0].seconds(), t[0].megabytes())
		s.checkPeak(q.Name, t[0].peak, budget)
	}
	return nil
}

// grow shows what ten times the data costs, and what a small budget adds to that.
func (s *session) grow(scale float64, budget, plenty int64, chosen choice) error {
	if len(chosen) == 0 {
		chosen = choice{"q01", "q09", "q18", "sort"}
	}
	small, queries, err := s.tpc("tpch", scale)
	if err == nil {
		queries, err = chosen.of(append(queries, commentQueries...))
	}
	if err != nil {
		return err
	}
	large, err := dataset.TPCH(s.data, 10*scale)
	if err != nil {
		return err
	}
	printHeader(fmt.Sprintf("TPC-H at scale %g, with --memory %dMB and %dMB", 10*scale, plenty, budget),
		"query", fmt.Sprintf("scale %g, s", scale), "ample, s", "growth", "budget, s", "slow-down", "peak, MB")
	for _, q := range queries {
		base, err := s.raceCached(small, q, s.mrsqlWithin(plenty))
		if err != nil {
			return err
		}
		t, err := s.raceCached(large, q, s.mrsqlWithin(plenty), s.mrsqlWithin(budget))
		if err != nil {
			return err
		}
		ample, tight := t[0], t[1]
		printRow(q.Name, base[0].seconds(), ample.seconds(), times(ample.over(base[0])),
			tight.seconds(), times(tight.over(ample)), tight.megabytes())
		s.checkPeak(q.Name, tight.peak, budget)
	}
	return nil
}

// raceCached first brings the tables into the page cache, which the query before may have taken from them.
func (s *session) raceCached(dir string, q answer.Query, contenders ...contender) ([]timing, error) {
	if _, err := answer.Stored(dir, q); err != nil {
		return nil, err
	}
	tables, err := filepath.Glob(filepath.Join(dir, "*.csv"))
	if err != nil {
		return nil, err
	}
	for _, table := range tables {
		if err := readThrough(table); err != nil {
			return nil, err
		}
	}
	return s.race(dir, q, contenders...)
}
