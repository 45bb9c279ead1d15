package engine

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"mrsql/exec/spark/sparktest"
	"mrsql/internal/delta"
)

// lake is a connection to a folder with the Delta table t.
type lake struct {
	*testing.T
	dir  string
	conn *Conn
}

// newLake makes t of the ids from 0 to 8,999, in the partitions p = 0, 1 and 2.
func newLake(t *testing.T, o Options) lake {
	dir := t.TempDir()
	l := lake{T: t, dir: dir, conn: connect(t, dir, o)}
	l.run("copy (select i as id, i % 3 as p, 'old' as v from range(9000) r(i)) to 't' (format delta, partition_by (p))")
	return l
}

// onEachEngine runs a test in this process and on a cluster.
func onEachEngine(t *testing.T, test func(l lake)) {
	t.Run("local", func(t *testing.T) { test(newLake(t, Options{})) })
	t.Run("cluster", func(t *testing.T) { test(newLake(t, Options{Cluster: &sparktest.Cluster{}})) })
}

// run returns the rows that some SQL gives, with spaces between them.
func (l lake) run(sql string) string {
	l.Helper()
	out, _, err := printed(context.Background(), l.conn, Request{SQL: sql})
	must(l.T, err)
	_, rows, _ := strings.Cut(out, "\n")
	return strings.Join(strings.Fields(rows), " ")
}

func (l lake) expect(sql, want string) {
	l.Helper()
	if got := l.run(sql); got != want {
		l.Errorf("%s\ngave %q, want %q", sql, got, want)
	}
}

// refuses checks that a statement fails, and leaves all files as they were.
func (l lake) refuses(sql, cause string) {
	l.Helper()
	before := filesIn(l.T, l.dir)
	_, _, err := printed(context.Background(), l.conn, Request{SQL: sql})
	if err == nil || !strings.Contains(err.Error(), cause) {
		l.Errorf("%s\ngave the error %v, want %q", sql, err, cause)
	}
	if after := filesIn(l.T, l.dir); !maps.Equal(before, after) {
		l.Errorf("%s\nleft %v", sql, slices.Sorted(maps.Keys(after)))
	}
}

func (l lake) commit(version int64) string {
	l.Helper()
	text, err := os.ReadFile(delta.CommitName(filepath.Join(l.dir, "t"), version))
	must(l.T, err)
	return string(text)
}

// amend replaces a text in a commit, to make a table that only another program would write.
func (l lake) amend(version int64, old, replacement string) {
	l.Helper()
	text := l.commit(version)
	if !strings.Contains(text, old) {
		l.Fatalf("no %s in %s", old, text)
	}
	name := delta.CommitName(filepath.Join(l.dir, "t"), version)
	must(l.T, os.WriteFile(name, []byte(strings.ReplaceAll(text, old, replacement)), 0o666))
}

func TestDeltaRewritesOnlyChangedFiles(t *testing.T) {
	onEachEngine(t, func(l lake) {
		const untouched = "select distinct filename from t where p = 2 order by 1"
		before := l.run(untouched)
		l.run("update t set v = 'new' where id in (0, 8997)")
		l.run("delete from t where id % 6 = 1")
		l.expect("select p, v, count(*) from t group by all order by all", "0,new,2 0,old,2998 1,old,1500 2,old,3000")
		l.expect(untouched, before)
		l.expect("select count(*) from delta_scan('t', version = 0) where v = 'old'", "9000")
	})
}

func TestDeltaMergeMovesRowsBetweenPartitions(t *testing.T) {
	onEachEngine(t, func(l lake) {
		l.run(`merge into t using (select i as id from range(8990, 9010) r(i)) s on t.id = s.id
			when matched and s.id < 8995 then delete
			when matched then update set p = case when s.id % 2 = 0 then 7 end, v = 'moved'
			when not matched then insert values (s.id, s.id % 2, 'new')
			when not matched by source and t.id < 10 then delete`)
		l.expect("select p, v, count(*) from t where v <> 'old' group by all order by all", "0,new,5 1,new,5 7,moved,2 ,moved,3")
		l.expect("select count(*), min(id), max(id) from t where v = 'old'", "8980,10,8989")
		l.expect("select count(distinct filename) from t where v = 'new'", "2")
	})
}

func TestDeltaDeletesEveryRow(t *testing.T) {
	onEachEngine(t, func(l lake) {
		l.run("delete from t")
		l.expect("select count(*) from t", "0")
		if commit := l.commit(1); strings.Contains(commit, `"add"`) {
			l.Errorf("an empty file was added: %s", commit)
		}
	})
}

func TestDeltaWithoutChangeCommitsNothing(t *testing.T) {
	l := newLake(t, Options{})
	before := filesIn(t, l.dir)
	l.run("update t set v = 'new' where id < 0; delete from t where v = 'none'; optimize t; vacuum t retain 0 hours")
	if !maps.Equal(before, filesIn(t, l.dir)) {
		t.Error("the table's files changed")
	}
}

func TestDeltaFailedChangeLeavesNothing(t *testing.T) {
	l := newLake(t, Options{})
	l.refuses("update t set id = case when id = 8999 then error('late') else 1 end", "late")
	l.refuses("update t set v = s.v from (values (1, 'a'), (1, 'b')) s(id, v) where t.id = s.id", "two source rows")
}

func TestDeltaChangesHonourTheTable(t *testing.T) {
	const upsert = "merge into t using (values (-1)) s(id) on t.id = s.id when not matched then insert values (s.id, 0, 'new')"
	t.Run("append only", func(t *testing.T) {
		l := newLake(t, Options{})
		l.amend(0, `"configuration":{}`, `"configuration":{"delta.appendOnly":"true"}`)
		l.refuses("delete from t where id = 1", "delta.appendOnly")
		l.run(upsert + "; optimize t")
		l.expect("select count(*), count(distinct filename) from t", "9001,3")
	})
	t.Run("constraint", func(t *testing.T) {
		l := newLake(t, Options{})
		l.amend(0, `"configuration":{}`, `"configuration":{"delta.constraints.positive":"id >= 0"}`)
		l.amend(0, `"minWriterVersion":2`, `"minWriterVersion":3`)
		l.refuses(upsert, "positive")
		l.refuses("update t set id = -id where id = 5", "positive")
		l.run(`merge into t using (values (1), (2)) s(id) on t.id = s.id
			when matched and s.id = 1 then delete when matched then update set id = 0`)
		l.expect("select id from t where id < 3", "0 0")
	})
}

func TestDeltaUpdatesSideBySideLoseNothing(t *testing.T) {
	const writers = 6
	l := newLake(t, Options{})
	var group sync.WaitGroup
	for range writers {
		conn := connect(t, l.dir, Options{})
		group.Go(func() {
			if _, err := conn.Run(context.Background(), Request{SQL: "update t set v = v || '+' where id = 4"}); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	l.expect("select v from t where id = 4", "old"+strings.Repeat("+", writers))
	l.expect("select count(*) from t", "9000")
}

func TestOptimizeCompactsEachPartition(t *testing.T) {
	onEachEngine(t, func(l lake) {
		for i := range 4 {
			l.run(fmt.Sprintf("insert into t values (%d, %d, 'new')", 9000+i, i%2))
		}
		l.run("optimize t")
		l.expect("select p, count(distinct filename), count(*) from t group by p order by p", "0,1,3002 1,1,3002 2,1,3000")
		if commit := l.commit(5); strings.Contains(commit, `"dataChange":true`) || strings.Contains(commit, "p=2") {
			l.Errorf("the commit is %s", commit)
		}
	})
}

func TestMaintenanceIsRefused(t *testing.T) {
	l := newLake(t, Options{})
	l.run("copy (select 1 as a) to 'plain.csv'")
	l.refuses("vacuum plain", "VACUUM looks after a Delta table")
	l.refuses("optimize 'plain.csv'", "OPTIMIZE looks after a Delta table")
	l.refuses("optimize t zorder by (id)", "ZORDER is not supported")
	l.refuses("vacuum t retain -1 hours", "a number of hours")
	l.refuses("vacuum t retain 1 days", "HOURS")
	for _, sql := range []string{"optimize t", "vacuum t", "explain analyze vacuum t"} {
		if _, err := l.conn.Run(context.Background(), Request{SQL: sql, ReadOnly: true}); !errors.Is(err, ErrReadOnly) {
			t.Errorf("%s in a read-only request gave %v", sql, err)
		}
	}
}

func TestDeltaUpdateComputesGeneratedColumns(t *testing.T) {
	l := newLake(t, Options{})
	const column = `\"name\":\"p\",\"type\":\"long\",\"nullable\":true,\"metadata\":{`
	l.amend(0, column, column+`\"delta.generationExpression\":\"id % 3\"`)
	l.amend(0, `"minWriterVersion":2`, `"minWriterVersion":4`)
	l.run("update t set id = 9001 where id = 0")
	l.expect("select p from t where id = 9001", "1")
	l.refuses("update t set p = 0 where id = 1", "generated column")
}

func TestDeltaRewriteAppliesDeletionVectors(t *testing.T) {
	// The rows 3, 4, 7, 11, 18 and 29.
	const vector = `"deletionVector":{"storageType":"i","pathOrInlineDv":"^Bg9^0rr910000000000iXQKl0rr91000f55c8Xg0@@D72lkbi5=-{L",` +
		`"sizeInBytes":44,"cardinality":6},`
	for statement, want := range map[string]string{"delete from t where id in (0, 9)": "8981,7", "optimize t": "8982,7"} {
		l := newLake(t, Options{})
		l.amend(0, `{"add":{`, `{"add":{`+vector)
		l.amend(0, `"minReaderVersion":1,"minWriterVersion":2`,
			`"minReaderVersion":3,"minWriterVersion":7,"readerFeatures":["deletionVectors"],"writerFeatures":["deletionVectors"]`)
		l.run(statement)
		l.expect("select count(*), count(*) filter (id between 5 and 17) from t", want)
		if !strings.Contains(l.commit(1), `"cardinality":6`) {
			t.Errorf("%s removed a file without its deletion vector", statement)
		}
	}
}
