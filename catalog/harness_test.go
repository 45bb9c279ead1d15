package catalog

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/format/formattest"
	"mrsql/internal/memory"
	"mrsql/internal/storage"
	"mrsql/internal/types"
)

// files maps names to contents.
type files map[string]string

// fixture is a folder of files, and what a statement has said about them.
type fixture struct {
	tb    testing.TB
	dir   string
	env   format.Env
	scope Scope

	mu       sync.Mutex
	notices  []string
	restarts int
}

func newFixture(tb testing.TB, content files) *fixture {
	tb.Helper()
	f := &fixture{tb: tb, dir: tb.TempDir(), scope: Scope{Writable: true}}
	for name, text := range content {
		f.write(name, text)
	}
	system, err := storage.New(storage.Config{Dir: f.dir})
	must(tb, err)
	account, err := memory.NewPool(1 << 30).Admit(context.Background())
	must(tb, err)
	tb.Cleanup(func() { account.Close(); must(tb, system.Close()) })
	f.env = format.Env{FS: system, Memory: account, Threads: 3, Notify: func(notice string) {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.notices = append(f.notices, notice)
	}}
	return f
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func (f *fixture) write(name, text string) {
	f.tb.Helper()
	name = filepath.Join(f.dir, name)
	must(f.tb, os.MkdirAll(filepath.Dir(name), 0o755))
	must(f.tb, os.WriteFile(name, []byte(text), 0o644))
}

func (f *fixture) table(c *Catalog, ref Ref) *Table {
	f.tb.Helper()
	table, err := c.Table(f.tb.Context(), ref)
	must(f.tb, err)
	return table
}

// result is a table's visible columns and all its rows.
type result struct {
	table *Table
	rows  [][]types.Value
}

// read does what the engine does for SELECT *: it scans, and starts again if a guess was wrong.
func (f *fixture) read(ref Ref) (result, error) {
	ctx := f.tb.Context()
	c := New(f.env, f.scope)
	defer c.Close()
	for f.restarts = 0; ; f.restarts++ {
		f.notices = nil
		table, err := c.Table(ctx, ref)
		if err != nil {
			return result{}, err
		}
		rows, err := f.scan(c, table, visible(table))
		if err == nil {
			return result{table, rows}, nil
		}
		var changed bool
		if cause, ok := errors.AsType[*fault.Error](err); ok && cause.Kind == fault.Disproved {
			changed, _ = c.Widen(ctx, cause.Table)
		} else {
			changed, _ = c.WidenAll(ctx)
		}
		if !changed {
			return result{}, err
		}
	}
}

func visible(t *Table) (positions []int) {
	for i, c := range t.Columns {
		if !c.Hidden {
			positions = append(positions, i)
		}
	}
	return positions
}

func (f *fixture) scan(c *Catalog, t *Table, positions []int) ([][]types.Value, error) {
	for _, position := range positions {
		column := &t.Columns[position]
		if notice := cmp.Or(column.Notice, column.Type.Reading().Message); notice != "" {
			f.env.Notify(notice)
		}
	}
	scan, err := c.Scan(f.tb.Context(), t, positions)
	if err != nil {
		return nil, err
	}
	return formattest.Drain(scan, 1)
}

func (r result) columns() string {
	var columns []string
	for _, position := range visible(r.table) {
		columns = append(columns, fmt.Sprint(r.table.Columns[position].Name, " ", r.table.Columns[position].Type))
	}
	return strings.Join(columns, ", ")
}

// show prints rows with ~ between values, / between rows and ∅ for NULL.
func show(rows [][]types.Value) string {
	lines := make([]string, len(rows))
	for i, row := range rows {
		cells := make([]string, len(row))
		for j, value := range row {
			cells[j] = value.String()
			if value.Null {
				cells[j] = "∅"
			}
		}
		lines[i] = strings.Join(cells, "~")
	}
	return strings.Join(lines, " / ")
}

// readCase is a table and how it is read. What is left empty is not checked, but for the notices.
type readCase struct {
	name string
	// text is the file t.csv, if there are no files.
	text    string
	files   files
	path    string
	reader  string
	options []Option
	declare []types.Field

	columns, rows string
	// lastRows is what the rows end with.
	lastRows string
	restarts int
	// notice and err hold words, divided by " + ", that the notices or the error have.
	notice, err string
}

func runCases(t *testing.T, cases []readCase) {
	for _, c := range cases {
		t.Run(c.name, c.run)
	}
}

func (c readCase) run(t *testing.T) {
	if c.files == nil {
		c.files = files{"t.csv": c.text}
	}
	f := newFixture(t, c.files)
	ref := Ref{Name: "t"}
	switch {
	case c.declare != nil:
		f.scope.Declarations = []Declaration{{Name: "t", Columns: c.declare, Options: c.options}}
	case c.options != nil || c.reader != "":
		ref = Ref{Paths: []string{cmp.Or(c.path, "t.csv")}, Reader: cmp.Or(c.reader, "read_csv"), Options: c.options}
	case c.path != "":
		ref = Ref{Paths: []string{c.path}}
	}
	got, err := f.read(ref)
	if c.err != "" {
		wantWords(t, "error", fmt.Sprint(err), c.err)
		return
	}
	must(t, err)
	if c.columns != "" && got.columns() != c.columns {
		t.Errorf("columns are %s, want %s", got.columns(), c.columns)
	}
	if rows := show(got.rows); c.rows != "" && rows != c.rows || !strings.HasSuffix(rows, c.lastRows) {
		t.Errorf("rows end in %q, want %q", rows[max(0, len(rows)-300):], c.rows+c.lastRows)
	}
	if f.restarts != c.restarts {
		t.Errorf("%d restarts, want %d", f.restarts, c.restarts)
	}
	if f.restarts > 0 && slices.ContainsFunc(got.table.Columns, func(c Column) bool { return c.Guessed }) {
		t.Error("a column is still guessed after a restart")
	}
	if c.notice == "" && f.notices != nil {
		t.Errorf("unexpected notices %q", f.notices)
	}
	wantWords(t, "notices", strings.Join(f.notices, "\n"), c.notice)
}

func wantWords(t *testing.T, what, text, words string) {
	t.Helper()
	for word := range strings.SplitSeq(words, " + ") {
		if !strings.Contains(text, word) {
			t.Errorf("%s: %q lacks %q", what, text, word)
		}
	}
}

// options makes options of names and values in turn.
func options(pairs ...string) (all []Option) {
	for pair := range slices.Chunk(pairs, 2) {
		all = append(all, Option{Name: pair[0], Values: pair[1:]})
	}
	return all
}

var (
	bigint   = types.Int.Type()
	varchar  = types.Text.Type()
	dateType = types.Date.Type()
)

func gzipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write([]byte(text)) // A buffer takes all.
	_ = w.Close()
	return out.String()
}
