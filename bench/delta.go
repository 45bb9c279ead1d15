package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"mrsql/bench/internal/answer"
	"mrsql/bench/internal/dataset"
	"mrsql/bench/internal/duckdb"
)

const (
	deltaBudget = 256 // MB

	// lineTotals tells one state of the table t from another.
	lineTotals = `select l_shipmode, count(*), sum(l_orderkey), sum(l_quantity), sum(length(l_comment)), max(l_shipdate) from t group by 1`
)

// A deltaBench has TPC-H twice, as Parquet files and as Delta tables of the same files.
type deltaBench struct {
	*session
	python               string
	parquetDir, deltaDir string
}

func deltaCommand(flags *flag.FlagSet) func(*session) error {
	scale, runs, chosen := scaleFlag(flags, 1), runsFlag(flags, 3), choiceFlag(flags, "1,6")
	python := flags.String("python", "python3", "a Python that has deltalake and pyarrow")
	only := flags.String("only", "", "run one part: read, merge, append or open")
	return func(s *session) error {
		s.runs = *runs
		b := &deltaBench{session: s, python: *python}
		names := []string{"read", "merge", "append", "open"}
		parts := []func() error{func() error { return b.read(*scale, *chosen) }, b.merge, b.appendRows, b.openLogs}
		if *only != "" {
			i := slices.Index(names, *only)
			if i < 0 {
				return fmt.Errorf("no part is named %q", *only)
			}
			parts = parts[i : i+1]
		}

		if err := b.prepare(*scale); err != nil {
			return err
		}
		for _, part := range parts {
			if err := part(); err != nil {
				return err
			}
		}
		return nil
	}
}

func (b *deltaBench) prepare(scale float64) (err error) {
	b.parquetDir, err = dataset.TPCHParquet(b.data, scale)
	if err != nil {
		return err
	}
	b.deltaDir, err = dataset.TPCHDelta(b.data, scale, func(folders []string) error { return b.runPeer("convert", folders...) })
	if err != nil {
		return err
	}
	return b.build("stopwatch")
}

func (b *deltaBench) peer(verb string, args ...string) []string {
	return append([]string{b.python, filepath.Join(sourceDir(), "delta_peer.py"), verb}, args...)
}

func (b *deltaBench) runPeer(verb string, args ...string) error {
	command := b.peer(verb, args...)
	if output, err := exec.Command(command[0], command[1:]...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s cannot write Delta tables (see --python): %w\n%s", b.python, err, output)
	}
	return nil
}

// statement is mrsql with a statement and a folder of its own. The query that it is given only says what it must print.
func (b *deltaBench) statement(dir, sql string, flags ...string) contender {
	mrsql := b.mrsqlWith(flags...)
	return always(mrsql.name, mrsql.command(dir, answer.Query{SQL: sql}, ""))
}

func always(name string, command []string) contender {
	return contender{name, func(string, answer.Query, string) []string { return command }}
}

func (b *deltaBench) read(scale float64, chosen choice) error {
	_, queries, err := b.tpc("tpch", scale)
	if err != nil {
		return err
	}
	queries, err = chosen.of(queries)
	if err != nil {
		return err
	}

	printHeader(fmt.Sprintf("TPC-H at scale %g from Delta", scale), "query", "Delta, s", "Parquet, s", "speed kept")
	var ratios []float64
	for _, q := range queries {
		t, err := b.race(b.parquetDir, q, b.statement(b.deltaDir, q.SQL), b.mrsqlWith())
		if err != nil {
			return err
		}
		ratios = append(ratios, t[1].over(t[0]))
		printRow(q.Name, t[0].seconds(), t[1].seconds(), times(t[1].over(t[0])))
	}
	printMean(ratios)
	return nil
}

// A change is a command that alters t, a fresh copy of one of the Delta tables.
type change struct {
	contender
	table string
	// isPlain leaves the log out of the copy.
	isPlain bool
	// rows is DuckDB's query for what t must hold afterwards.
	rows string
}

func (b *deltaBench) changedDir() string { return filepath.Join(b.scratch, "changed") }

func (b *deltaBench) rowsOf(path ...string) string {
	return "from " + duckdb.Quote(filepath.Join(b.deltaDir, filepath.Join(path...)))
}

// raceChanges is race for changes.
func (b *deltaBench) raceChanges(changes ...change) []timing {
	runs := make([][]timing, len(changes))
	for round := range b.runs {
		for i, c := range changes {
			if len(runs[i]) < round {
				continue
			}
			t, err := b.apply(c)
			runs[i] = append(runs[i], t)
			if err != nil {
				b.fault("changing %s, %s: %v", c.table, c.name, err)
				runs[i] = nil
			}
		}
	}
	timings := make([]timing, len(changes))
	for i := range runs {
		timings[i] = summarize(runs[i])
	}
	return timings
}

// apply times a change, and checks the table that it leaves.
func (b *deltaBench) apply(c change) (t timing, err error) {
	dir := b.changedDir()
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	if err := os.CopyFS(filepath.Join(dir, "t"), os.DirFS(filepath.Join(b.deltaDir, c.table))); err != nil {
		return t, err
	}
	if c.isPlain {
		if err := os.RemoveAll(filepath.Join(dir, "t", "_delta_log")); err != nil {
			return t, err
		}
	}
	totals := answer.Query{Name: "totals", SQL: "with t as (" + c.rows + ") " + lineTotals}
	expected, err := answer.Stored(b.parquetDir, totals)
	if err != nil {
		return t, err
	}

	t, err = b.runOnce(c.contender, dir, totals, expected, false)
	if err != nil {
		return t, err
	}
	_, err = b.runOnce(b.statement(dir, lineTotals), dir, totals, expected, true)
	return t, err
}

func (b *deltaBench) merge() error {
	dir, changes := b.changedDir(), filepath.Join(b.deltaDir, dataset.Changes)
	source := duckdb.Quote(changes)
	sql := "merge into t using " + source + ` s on t.l_orderkey = s.l_orderkey and t.l_linenumber = s.l_linenumber
		when matched then update set * when not matched then insert *`
	merged := fmt.Sprintf("%s anti join %s using (l_orderkey, l_linenumber) union all from %[2]s",
		b.rowsOf("lineitem", "data.parquet"), source)
	by := func(c contender) change { return change{contender: c, table: "lineitem", rows: merged} }

	changers := []change{
		by(always("deltalake", b.peer("merge", filepath.Join(dir, "t"), changes))),
		by(b.statement(dir, sql)),
		by(b.statement(dir, sql, "--memory", fmt.Sprint(deltaBudget, "MB"))),
	}
	printHeader("Merging 100,000 rows into lineitem", "program", "s", "speed-up", "MB")
	t := b.raceChanges(changers...)
	for i, c := range changers {
		printRow(c.name, t[i].seconds(), times(t[0].over(t[i])), t[i].megabytes())
	}
	b.checkPeak("merge", t[2].peak, deltaBudget)
	return nil
}

func (b *deltaBench) appendRows() error {
	ten := b.rowsOf(dataset.TenRows)
	insert := b.statement(b.changedDir(), "insert into t select * "+ten)
	printHeader("Adding ten rows", "table", "to 1,000 rows, s", "to lineitem, s", "growth")
	for _, kind := range []string{"folder", "Delta"} {
		into := func(table string) change {
			return change{insert, table, kind == "folder", b.rowsOf(table, "data.parquet") + " union all " + ten}
		}
		t := b.raceChanges(into("few_lines"), into("lineitem"))
		printRow(kind, t[0].seconds(), t[1].seconds(), times(t[1].over(t[0])))
	}
	return nil
}

func (b *deltaBench) openLogs() error {
	dir, err := dataset.DeltaLogs(b.data, func(dir string) error { return b.runPeer("logs", dir) })
	if err != nil {
		return err
	}

	title := fmt.Sprintf("Finding one row among 10,000 commits and among 100,000 files, at %dMB", deltaBudget)
	printHeader(title, "table", "mrsql, s", "deltalake, s", "speed-up", "mrsql, MB", "deltalake, MB")
	for _, table := range []string{"many_commits", "many_files"} {
		sql := "select count(*) from " + table + " where id = 1"
		mrsql := b.statement(dir, sql, "--memory", fmt.Sprint(deltaBudget, "MB"))
		deltalake := always("deltalake", b.peer("query", filepath.Join(dir, table), sql))
		t, err := b.race(b.parquetDir, answer.Query{Name: table, SQL: "select 1"}, mrsql, deltalake)
		if err != nil {
			return err
		}
		ours, theirs := t[0], t[1]
		printRow(table, ours.seconds(), theirs.seconds(), times(theirs.over(ours)), ours.megabytes(), theirs.megabytes())
		b.checkPeak(table, ours.peak, deltaBudget)
	}
	return nil
}
