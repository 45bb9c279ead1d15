package main

import (
	"cmp"
	"flag"
	"fmt"
	"slices"

	"mrsql/bench/internal/answer"
	"mrsql/bench/internal/dataset"
)

// A shape is a query that is quadratic if it is run as it is written.
type shape struct {
	name, sql string
	// reference, if not empty, is what DuckDB is asked instead, because it would try every pair.
	reference string
}

const (
	// eitherMatches is the pairs of a and b that agree in x or in y.
	eitherMatches = `(select a.id, b.amount from a join b on a.x = b.x
		union all select a.id, b.amount from a join b on a.y = b.y and a.x <> b.x)`
	// runningTotals has, for each kind and low of b, the total of the rows up to it.
	runningTotals = `(select kind, low, sum(sum(amount)) over (partition by kind order by low) as total from b group by kind, low)`
)

var shapes = []shape{
	{name: "between", sql: "select count(*), sum(b.amount) from a join b on a.low between b.low and b.high"},
	{name: "overlap", sql: "select count(*), sum(b.amount) from a join b on a.low <= b.high and b.low <= a.high"},
	{name: "or", sql: "select count(*), sum(b.amount) from a join b on a.x = b.x or a.y = b.y",
		reference: "select count(*), sum(amount) from " + eitherMatches},
	{name: "left-or", sql: "select count(*), sum(b.amount) from a left join b on a.x = b.x or a.y = b.y",
		reference: "select count(*), sum(m.amount) from a left join " + eitherMatches + " m using (id)"},
	{name: "exists-or", sql: "select count(*) from a where exists (from b where a.x in (b.x, b.y))",
		reference: "select count(*) from a where x in (select x from b union all select y from b)"},
	{name: "row-not-in", sql: "select count(*), sum(amount) from a where (x, grade) not in (select x, grade from b)",
		reference: "select count(*), sum(amount) from a where not exists (from b where b.x = a.x and (b.grade = a.grade) is not false)"},
	{name: "count-below", sql: "select sum((select count(*) from b where b.low < a.low)) from a",
		reference: `select sum(n) from a asof join
			(select low, sum(count(*)) over (order by low) as n from b group by low) r on a.low > r.low`},
	{name: "sum-by-key", sql: "select sum((select sum(amount) from b where b.kind = a.kind and b.low <= a.low)) from a",
		reference: "select sum(total) from a asof join " + runningTotals + " r on a.kind = r.kind and a.low >= r.low"},
	{name: "moving-sum",
		sql: "select sum((select sum(amount) from b where b.kind = a.kind and b.low > a.x and b.low <= a.x + 50000)) from a",
		reference: `select sum(coalesce(upto.total, 0) - coalesce(before.total, 0)) from a
			asof left join ` + runningTotals + ` upto on a.kind = upto.kind and a.x + 50000 >= upto.low
			asof left join ` + runningTotals + ` before on a.kind = before.kind and a.x >= before.low`},
	{name: "sum-of-others", sql: "select sum((select sum(amount) from b where b.x <> a.x)) from a",
		reference: `select sum((select sum(amount) from b) - coalesce(own, 0))
			from a left join (select x, sum(amount) as own from b group by x) using (x)`},
	{name: "not-exists", sql: "select count(*) from a where not exists (from b where b.kind = a.kind and b.x > a.x + 500)",
		reference: "select count(*) from a join (select kind, max(x) as most from b group by kind) using (kind) where most <= x + 500"},
	{name: "all", sql: "select count(*) from a where x + 500 >= all (select x from b)",
		reference: "select count(*) from a where x + 500 >= (select max(x) from b)"},
	{name: "latest", sql: "select sum((select amount from b where b.low <= a.low order by b.low desc, b.id limit 1)) from a",
		reference: `select sum(r.amount) from a asof join
			(select low, arg_min(amount, id) as amount from b group by low) r on a.low >= r.low`},
	{name: "distinct", sql: "select count(*), sum(f1) from (select distinct * from wide)",
		reference: "select count(*), sum(f1) from (select distinct f0, f1 from wide)"},
}

const growthFactor, growthBudget = 10, 128

func growthCommand(flags *flag.FlagSet) func(*session) error {
	runs, chosen := runsFlag(flags, 3), choiceFlag(flags, "or,latest")
	rows := flags.Int("rows", 30_000, "the rows of each table at first; the second run has ten times as many")
	columns := flags.Int("columns", 300, "likewise the columns of the table for distinct")
	return func(s *session) error {
		s.runs = *runs
		picked, err := chooseShapes(*chosen)
		if err != nil {
			return err
		}
		small, err := dataset.Pairs(s.data, *rows, *columns)
		if err != nil {
			return err
		}
		large, err := dataset.Pairs(s.data, *rows*growthFactor, *columns*growthFactor)
		if err != nil {
			return err
		}
		if err := s.build("stopwatch"); err != nil {
			return err
		}

		title := fmt.Sprintf("Two tables of %d rows each, or for distinct one of %d columns, and ten times that", *rows, *columns)
		printHeader(title, "query", "small, s", "large, s", "growth", "large at 128MB, s", "large at 128MB, MB")
		for _, c := range picked {
			if err := s.measureGrowth(c, small, large); err != nil {
				return err
			}
		}
		return nil
	}
}

func chooseShapes(chosen choice) ([]shape, error) {
	if len(chosen) == 0 {
		return shapes, nil
	}
	var picked []shape
	for _, name := range chosen {
		i := slices.IndexFunc(shapes, func(c shape) bool { return c.name == name })
		if i < 0 {
			return nil, fmt.Errorf("no query is named %q", name)
		}
		picked = append(picked, shapes[i])
	}
	return picked, nil
}

func (s *session) measureGrowth(c shape, small, large string) error {
	reference := answer.Query{Name: c.name, SQL: cmp.Or(c.reference, c.sql)}
	free, squeezed := c.askedOf(s.mrsqlWith()), c.askedOf(s.mrsqlWith("--memory", fmt.Sprint(growthBudget, "MB")))
	before, err := s.race(small, reference, free)
	if err != nil {
		return err
	}
	after, err := s.race(large, reference, free, squeezed)
	if err != nil {
		return err
	}
	printRow(c.name, before[0].seconds(), after[0].seconds(), times(after[0].over(before[0])), after[1].seconds(), after[1].megabytes())
	s.checkPeak(c.name, after[1].peak, growthBudget)
	return nil
}

// askedOf returns a contender that runs the shape's own text in place of the reference.
func (c shape) askedOf(program contender) contender {
	return contender{program.name, func(dir string, _ answer.Query, output string) []string {
		return program.command(dir, answer.Query{Name: c.name, SQL: c.sql}, output)
	}}
}
