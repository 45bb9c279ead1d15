package spark_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mrsql/catalog/formats"
	"mrsql/engine"
	"mrsql/exec/spark"
	"mrsql/exec/spark/sparktest"
	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/format/output"
	"mrsql/internal/storage"
	"mrsql/internal/types"
	"mrsql/plan/stage"
)

// Package sqltest runs all SQL tests on a cluster too. These are about what only a cluster has.

func folder(t *testing.T, rows int, row func(i int) string) string {
	var text strings.Builder
	text.WriteString("n,note\n")
	for i := range rows {
		text.WriteString(row(i) + "\n")
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "t.csv"), []byte(text.String()), 0o666); err != nil {
		t.Fatal(err)
	}
	return dir
}

func plain(i int) string { return fmt.Sprintf("%d,note %d", i, i*7919%1000) }

// transcript returns all that a user would see.
func transcript(t *testing.T, dir, sql string, splitSize int64, cluster spark.Cluster, progress func(stage.Progress)) string {
	conn, err := engine.Open(engine.Options{
		Config:    storage.Config{Dir: dir},
		Settings:  stage.Settings{Reducers: 4},
		SplitSize: splitSize,
		Cluster:   cluster,
	})
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	var seen strings.Builder
	_, err = conn.Run(t.Context(), engine.Request{
		SQL: sql, Progress: progress, Notify: func(notice string) { fmt.Fprintln(&seen, notice) },
		Output: func(fields []types.Field) (format.Writer, error) {
			return formats.NewWriter(&seen, fields, output.Options{Format: "csv"})
		},
	})
	return seen.String() + fmt.Sprint(err)
}

func TestShardsReadAsTheWholeFile(t *testing.T) {
	except := func(odd map[int]string) func(int) string {
		return func(i int) string {
			if row, is := odd[i]; is {
				return row
			}
			return plain(i)
		}
	}
	quoted := func(i int) string { return fmt.Sprintf("%d,\"a\n%d,looks like a row\n%d,\"\"b\"", i, i, i) }
	for name, c := range map[string]struct {
		row       func(int) string
		sql, want string
	}{
		"line ends in quotes": {quoted, "select count(*), sum(n), min(note) from t", "300,44850"},
		"a ragged row": {
			except(map[int]string{200: "1,2,3", 250: "4,5,6"}), "select count(*) from t", "line 202",
		},
		"a ragged row after line ends in quotes": {
			func(i int) string { return quoted(i) + map[int]string{280: ",x"}[i] }, "select count(*) from t", "line 842",
		},
		"an unclosed quote": {except(map[int]string{150: `1,"open`}), "select count(*) from t", "line 152"},
		"notices": {
			except(map[int]string{170: "", 260: "", 299: "Total,5"}), "select count(*) from t", "line 172",
		},
		"rejects": {except(map[int]string{120: "1,2,3", 270: "4"}),
			"select count(*) from read_csv('t.csv', on_error = 'skip', rejects = 'r.txt'); select line from 'r.txt'", "122\n272"},
		"a fault after a limit": {except(map[int]string{200: "1,2,3"}), "select n from t limit 3 offset 150", "152\n<nil>"},
		"a footer":              {plain, "select max(n) from read_csv('t.csv', skip_footer = 40)", "259"},
		"a total order":         {plain, "select note, n from t order by note desc", "<nil>"},
		"not in with a null": {
			plain, "select /*+ SHUFFLE_JOIN(t) */ count(*) from t where n not in (select nullif(n, 7) + 1000 from t)", "\n0\n",
		},
	} {
		t.Run(name, func(t *testing.T) {
			dir := folder(t, 300, c.row)
			local := transcript(t, dir, c.sql, 0, nil, nil)
			if !strings.Contains(local, c.want) {
				t.Fatalf("one process gave %s", local)
			}
			for _, size := range []int64{37, 301, 1500} {
				if got := transcript(t, dir, c.sql, size, &sparktest.Cluster{}, nil); got != local {
					t.Errorf("shards of %d bytes gave\n%s\nwant\n%s", size, got, local)
				}
			}
		})
	}
}

func TestACleanFileIsScannedOnce(t *testing.T) {
	var cluster sparktest.Cluster
	got := transcript(t, folder(t, 300, plain), "select n from t where n = 299", 100, &cluster, nil)
	if got != "n\n299\n<nil>" || cluster.Jobs != 1 {
		t.Errorf("%d jobs gave %s", cluster.Jobs, got)
	}
}

func TestLostRowsAreAnError(t *testing.T) {
	for _, sql := range []string{"from t", "select note, count(*) from t group by 1", "select count(*) from t a join t b using (n)"} {
		tasks := 0
		cluster := &sparktest.Cluster{Tamper: func(blocks []spark.Block) []spark.Block {
			tasks++
			if tasks == 2 {
				return slices.Delete(blocks, 0, 1)
			}
			return blocks
		}}
		if got := transcript(t, folder(t, 300, plain), sql, 1000, cluster, nil); !strings.HasPrefix(got, "Spark ran a lost task again") {
			t.Errorf("%s gave %s", sql, got)
		}
	}
}

func TestAPathThatExecutorsCannotSee(t *testing.T) {
	dir := folder(t, 300, plain)
	hide := func(stage.Progress) { _ = os.Remove(filepath.Join(dir, "t.csv")) }
	if got := transcript(t, dir, "from t", 0, &sparktest.Cluster{}, hide); !strings.Contains(got, "cannot see t.csv") {
		t.Error(got)
	}
}

func TestARecordTooLargeForMemoryHasItsLine(t *testing.T) {
	dir := folder(t, 400_000, func(i int) string {
		if i == 399_000 {
			return "1," + strings.Repeat("x", 12<<20)
		}
		return plain(i)
	})
	conn, err := engine.Open(engine.Options{
		Config:    storage.Config{Dir: dir},
		Memory:    64 << 20,
		SplitSize: 4 << 20,
		Cluster:   &sparktest.Cluster{},
	})
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	_, err = conn.Run(t.Context(), engine.Request{SQL: "select count(*) from t"})
	if fault.KindOf(err) != fault.Resource || !strings.Contains(err.Error(), "line 399002:") {
		t.Error(err)
	}
}
