package engine

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/storage"
	"mrsql/internal/storage/faulty"
	"mrsql/internal/types"
	"mrsql/internal/vector"
	"mrsql/plan/stage"
)

var spilling = Options{Threads: 2, SplitSize: 512, Settings: stage.Settings{Join: stage.Shuffle, Reducers: 2, SortBuffer: 1024}}

// trial is one run of a statement with a fault.
type trial struct {
	printed  string
	after    files
	outcome  Outcome
	err      error
	injected bool
}

func failAt(t *testing.T, n int, before files, sql string) (result trial) {
	var fs *faulty.FS
	o, dir := spilling, before.folder(t)
	o.WrapFS = func(inner storage.FS) storage.FS {
		if fs == nil {
			fs = faulty.New(inner, n)
		}
		return fs
	}
	conn := connect(t, dir, o)
	result.printed, result.outcome, result.err = printed(t.Context(), conn, Request{SQL: sql})
	must(t, conn.Close())
	if fs.Held() != 0 || conn.Pool().Used() != 0 {
		t.Errorf("operation %d: %d files and %d bytes are still held", n, fs.Held(), conn.Pool().Used())
	}
	result.after, result.injected = filesIn(t, dir), fs.Failed()
	return result
}

func TestEveryFileOperationMayFail(t *testing.T) {
	before := files{
		"t.csv": "id,text\n" + lines("%d,row %[1]d", 0, 120), "old.csv": "old\n",
		"mrsql.sql":    "create view v as select id, text, id % 3 as k from t",
		"out/_SUCCESS": "", "out/k=0/part-00000.csv": "id\n1\n", "out/k=9/part-00000.csv": "id\n2\n",
	}
	for name, sql := range map[string]string{
		"spilling query":       "select a.text, count(*) from v a join v b using (id) group by 1 order by 1 desc",
		"temporary table":      "create table kept as select * from t; select * from kept order by text",
		"copy":                 "copy (select * from t order by text) to 'old.csv' (overwrite)",
		"compressed copy":      "copy (select * from t) to 'new.jsonl.gz'",
		"overwrite":            "copy (select * from v order by id) to 'out' (partition_by (k), overwrite)",
		"overwrite partitions": "copy (select * from v order by id) to 'out' (partition_by (k), overwrite_partitions)",
		"insert":               "insert into t select id + 1000, text from t",
		"append":               "copy (select 'new' as old) to 'old.csv' (append)",
		"merge": "merge into t using (select 2 * id as id from t) s using (id) when matched and t.id < 9 then delete " +
			"when matched then update set text = 'x' when not matched then insert (id) values (s.id)",
		"update": "update t set text = upper(text) where id % 2 = 0",
		"delete": "delete from t where id in (select id from v where k = 1)",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			right := failAt(t, 0, before, sql)
			must(t, right.err)
			if name == "spilling query" && spilled(right.outcome) == 0 {
				t.Fatal("nothing was spilled")
			}
			for n := 1; ; n++ {
				got := failAt(t, n, before, sql)
				switch {
				case got.err == nil && (got.printed != right.printed || !maps.Equal(got.after, right.after)):
					t.Fatalf("operation %d failed, and the result is wrong without an error", n)
				case got.err != nil && !strings.Contains(got.err.Error(), faulty.ErrInjected.Error()):
					t.Fatalf("operation %d failed, and the error hides why: %v", n, got.err)
				case got.err != nil && (got.printed != "" || !maps.Equal(got.after, before)):
					t.Fatalf("operation %d failed with %v, and left %q and %q", n, got.err, got.printed, got.after)
				case !got.injected:
					t.Logf("%d operations", n-1)
					return
				}
			}
		})
	}
}

func spilled(o Outcome) (bytes int64) {
	for _, stats := range o.Report.Stats {
		bytes += stats.Spilled
	}
	return bytes
}

// flipping damages all that is read back from scratch files.
type flipping struct{ storage.FS }

type flippedScratch struct{ storage.Scratch }

func (f flipping) Scratch() (storage.Scratch, error) {
	scratch, err := f.FS.Scratch()
	return flippedScratch{scratch}, err
}

func (s flippedScratch) ReadAt(p []byte, offset int64) (int, error) {
	n, err := s.Scratch.ReadAt(p, offset)
	p[n/2] ^= 1
	return n, err
}

func TestACorruptSpillIsAnError(t *testing.T) {
	o := spilling
	o.WrapFS = func(fs storage.FS) storage.FS { return flipping{fs} }
	conn := connect(t, files{"t.csv": "id\n" + lines("%d", 0, 2000)}.folder(t), o)
	got, _, err := printed(t.Context(), conn, Request{SQL: "select * from t order by id desc"})
	if got != "" || fault.KindOf(err) != fault.Resource {
		t.Errorf("printed %d bytes; %v", len(got), err)
	}
}

func TestAnInputThatChangesIsAnError(t *testing.T) {
	table := files{"t.csv": "id\n" + lines("%d", 100_000, 200_000)}
	for name, change := range map[string]func(path string) error{
		"cut": func(path string) error { return os.Truncate(path, int64(len("id\n")+7*50_000)) },
		"grown": func(path string) error {
			return os.WriteFile(path, []byte("id\n"+lines("%d", 300_000, 500_000)), 0o666)
		},
	} {
		dir := table.folder(t)
		once := sync.OnceValue(func() error { return change(filepath.Join(dir, "t.csv")) })
		_, err := connect(t, dir, Options{SplitSize: 4096, Threads: 2}).Run(t.Context(), Request{
			SQL:    "select * from t",
			Output: func([]types.Field) (format.Writer, error) { return onRows{do: once}, nil },
		})
		if err == nil || !strings.Contains(err.Error(), "changed") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

// onRows is a draft that calls a function for each batch.
type onRows struct {
	nowhere
	do func() error
}

func (w onRows) Encode(dst []byte, _ *vector.Batch) ([]byte, error) { return dst, w.do() }

func TestCancellingLeavesNothing(t *testing.T) {
	const endless = " from generate_series(1, 1000000000000) t(n)"
	for _, sql := range []string{
		"select n" + endless,
		"select sum(n)" + endless + " where n < 0",
		"select n" + endless + " order by n desc",
		"select n, count(*)" + endless + " group by n",
		"select count(*)" + endless + " join generate_series(1, 100000) u(m) on n + m < 0",
		"with recursive r(n) as (select 1 union all select n + 1 from r) select max(n) from r",
		"create table kept as select n" + endless,
		"copy (select n" + endless + ") to 'out.csv'",
		"copy (select n, n % 5 as k" + endless + ") to 'out' (partition_by (k))",
	} {
		var fs *faulty.FS
		o, dir := Options{Memory: 64 << 20}, t.TempDir()
		o.WrapFS = func(inner storage.FS) storage.FS {
			if fs == nil {
				fs = faulty.New(inner, 0)
			}
			return fs
		}
		conn := connect(t, dir, o)
		ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
		_, err := conn.Run(ctx, Request{SQL: sql})
		cancel()
		left, _ := os.ReadDir(dir)
		if !errors.Is(err, context.DeadlineExceeded) || fs.Held() != 0 || conn.Pool().Used() != 0 || len(left) != 0 {
			t.Errorf("%s: %v, with %d files open, %d bytes held and %v left", sql, err, fs.Held(), conn.Pool().Used(), left)
		}
	}
}
