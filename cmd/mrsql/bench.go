package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"mrsql/cmd/mrsql/collector"
	"mrsql/front/joinbench"
	"mrsql/internal/fault"
	"mrsql/internal/memory"
)

// benchFlags are the flags of `mrsql bench joins`.
type benchFlags struct {
	connection connectionFlags
	result     resultFlags
	sweep      joinbench.Sweep
	budgets    []string
	chart      string
	quiet      bool
}

func newBenchCommand() *cobra.Command {
	var f benchFlags
	joins := &cobra.Command{
		Use:   "joins [flags] [SQL]",
		Short: "Time the join strategies",
		Long: "Time broadcast, shuffle and auto on a generated fact and dimension table, for each size of the\n" +
			"dimension, key skew and memory budget. With SQL, time that query on the tables in --dir instead.",
		Example: `  mrsql bench joins --chart joins.svg
  mrsql bench joins -d testdata "select * from emp join dept using (deptno)"`,
		Args:              oneScript,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              f.run,
	}
	flags := joins.Flags()
	flags.SortFlags = false
	flags.IntVar(&f.sweep.FactRows, "fact-rows", 2_000_000, "`N` rows in the generated fact table")
	flags.IntSliceVar(&f.sweep.SmallRows, "small-rows", []int{1000, 100_000, 600_000, 2_000_000}, "`N,…` rows in the dimension table")
	flags.Float64SliceVar(&f.sweep.Skews, "skew", []float64{0, 0.9}, "`SHARE,…` of the fact rows that have one key")
	flags.StringSliceVar(&f.budgets, "budgets", []string{"2GB", "128MB"}, "memory budgets, `SIZE,…`; --memory gives just one")
	flags.IntVar(&f.sweep.Runs, "runs", 5, "`N` runs of each strategy at each point")
	flags.StringVar(&f.chart, "chart", "", "also draw the times to `FILE`, as SVG")
	f.result.register(joins)
	flags.BoolVarP(&f.quiet, "quiet", "q", false, "no progress")
	f.connection.register(joins)
	for _, name := range []string{"join", "spark", "spark-conf", "spark-binary"} {
		flags.Lookup(name).Hidden = true
	}
	bench := &cobra.Command{Use: "bench", Short: "Measure mrsql on this machine", RunE: func(*cobra.Command, []string) error {
		return fault.New(fault.Usage, "name a benchmark: mrsql bench joins")
	}}
	bench.AddCommand(joins)
	return bench
}

func (f *benchFlags) check(cmd *cobra.Command, args []string) error {
	s, changed := &f.sweep, cmd.Flags().Changed
	switch {
	case changed("join"):
		return fault.New(fault.Usage, "the benchmark runs every strategy; leave --join out")
	case changed("spark"):
		return fault.New(fault.Usage, "the benchmark runs on this machine; leave --spark out")
	case len(args) == 0 && changed("dir"):
		return fault.New(fault.Usage, "--dir needs the SQL to time")
	case len(args) > 0 && slices.ContainsFunc([]string{"fact-rows", "small-rows", "skew"}, changed):
		return fault.New(fault.Usage, "--fact-rows, --small-rows and --skew shape the generated tables, and do not go with SQL")
	case s.FactRows < 1 || s.Runs < 1 || slices.Min(s.SmallRows) < 1:
		return fault.New(fault.Usage, "--fact-rows, --small-rows and --runs must be 1 or more")
	case !(slices.Min(s.Skews) >= 0 && slices.Max(s.Skews) <= 1):
		return fault.New(fault.Usage, "--skew must be from 0 to 1")
	case changed("memory") && changed("budgets"), len(f.budgets) == 0:
		return fault.New(fault.Usage, "give either --memory or some --budgets")
	case changed("memory"):
		s.Budgets = []int64{f.connection.options.Memory}
		return nil
	}
	for _, text := range f.budgets {
		budget, err := memory.ParseSize(text)
		if err != nil {
			return err
		}
		s.Budgets = append(s.Budgets, budget)
	}
	return nil
}

func (f *benchFlags) run(cmd *cobra.Command, args []string) (err error) {
	if err := f.check(cmd, args); err != nil {
		return err
	}
	f.connection.noCache = true // a strategy that came later would find the tables parsed
	f.sweep.Engine, err = f.connection.settle()
	if err != nil {
		return err
	}
	results, err := f.result.open()
	if err != nil {
		return err
	}
	if len(args) > 0 {
		f.sweep.SQL = args[0]
	}
	if !f.quiet {
		f.sweep.Progress = func(done, total int, step string) { fmt.Fprintf(os.Stderr, "[%d/%d] %s\n", done+1, total, step) }
	}
	collector.Limit(slices.Max(f.sweep.Budgets))
	return interruptible(cmd.Context(), func(ctx context.Context) error {
		defer results.discard()
		points, err := f.sweep.Run(ctx)
		if err != nil {
			return err
		}
		fields, table := joinbench.Table(points)
		if err := results.show(ctx, fields, table); err != nil || f.chart == "" {
			return err
		}
		return replaceFile(ctx, f.chart, joinbench.Chart(points))
	})
}

func replaceFile(ctx context.Context, path, content string) error {
	draft, err := createFile(ctx, path)
	if err != nil {
		return err
	}
	defer draft.Discard()
	if _, err := io.WriteString(draft, content); err != nil {
		return err
	}
	return draft.Commit()
}
