package engine

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"mrsql/internal/storage"
)

func TestCopyToDelta(t *testing.T) {
	onEachEngine(t, func(l lake) {
		const counts = "select p, count(*) from t group by p order by p"
		l.refuses("copy (select 1 as id) to 't' (format delta)", "APPEND or OVERWRITE")
		l.run("copy (select 5 as P, '7' as id) to 't' (append)")
		l.expect("from t where p = 5", "7,5,")
		l.run("copy (select 1 as id, 0 as p) to 't' (format delta, partition_by (p), overwrite_partitions)")
		l.expect(counts, "0,1 1,3000 2,3000 5,1")
		l.run("copy (select id, v from t where id < 3) to 'flat' (format delta); insert into flat select id, v from t where id = 4")
		l.expect("from flat order by all", "1,old 1, 2,old 4,old")
		l.run("copy (select p, timestamp '2024-01-31' as moment from t where p = 5) to 't' (format delta, overwrite)")
		l.expect("from t", "5,2024-01-31 00:00:00")
		l.expect("select count(*) from delta_scan('t', version = 0)", "9000")
	})
}

func TestDeltaRefusesWhatItCannotKeep(t *testing.T) {
	l := newLake(t, Options{})
	for sql, cause := range map[string]string{
		"copy (select 1 as id) to 't/more.parquet'":                                     "lies in the Delta table",
		"copy (select 1 as id) to 't/p=0/more.parquet'":                                 "lies in the Delta table",
		"copy (select 1 as id, 1 as p) to 't' (partition_by (p), overwrite_partitions)": "is a Delta table",
		"copy (select 1 as di) to 't' (format delta, append)":                           `no column "di"`,
		"copy (from t) to 't' (format delta, append, partition_by (v))":                 "is partitioned by (p)",
		"copy (select 1 as id) to '.' (format delta)":                                   "is not a Delta table",
		"copy (select [time '10:00'] as a) to 'new' (format delta)":                     `"a[]" is TIME`,
		"copy (select 1 as id, '' as k) to 'new' (format delta, partition_by (k))":      "empty string",
		"copy (select 1 as id) to 'new' (format delta, delimiter ';')":                  "takes only",
	} {
		l.refuses(sql, cause)
	}
	if _, err := os.Stat(filepath.Join(l.dir, "new")); err == nil {
		t.Error("a table that was never made has left its folder")
	}
}

func TestDeltaPartitionValuesComeBack(t *testing.T) {
	l := newLake(t, Options{})
	const rows = `values (1, 'a b/%20=é:+', timestamp '2024-01-31 08:00:00.12', -1.50, '-inf'::double), (2, null, null, null, null),
		(3, '__HIVE_DEFAULT_PARTITION__', timestamp '0001-01-01', 0, 1e20)`
	l.run("copy (from " + rows + " r(i, s, ts, n, d)) to 'odd' (format delta, partition_by (ts, s, n, d))")
	l.expect("from odd order by i", l.run(rows))
}

func TestDeltaStatisticsRoundOutwards(t *testing.T) {
	l := newLake(t, Options{})
	l.run(`copy (select repeat('a', 40) as s, timestamp '1969-12-31 23:59:59.9985' as ts, null::int as n) to 't' (format delta, overwrite);
		copy (select 1 as i, 'nan'::double as d) to 't' (format delta, overwrite)`)
	start := strings.Repeat("a", 31)
	for version, want := range map[int64]string{
		1: `{"numRecords":1,"minValues":{"s":"` + start + `a","ts":"1969-12-31T23:59:59.998"},` +
			`"maxValues":{"s":"` + start + `b","ts":"1969-12-31T23:59:59.999"},"nullCount":{"n":1,"s":0,"ts":0}}`,
		2: `{"numRecords":1,"nullCount":{"d":0,"i":0}}`,
	} {
		if got := l.commit(version); !strings.Contains(got, fmt.Sprintf("%q", want)) {
			t.Errorf("version %d is\n%s\nwant the stats %s", version, got, want)
		}
	}
}

func TestInsertHonoursTheDeltaTable(t *testing.T) {
	const settings, v = `"configuration":{}`, `\"string\",\"nullable\":true,\"metadata\":{}`
	const noted = `\"string\",\"nullable\":true,\"metadata\":`
	const generated = `{\"delta.generationExpression\":\"CAST(id + 1 AS STRING)\"}`
	const invariant = `{\"delta.invariants\":\"{\\\"expression\\\":{\\\"expression\\\":\\\"p < 3\\\"}}\"}`
	for name, c := range map[string]struct{ old, replacement, refused, cause, gives string }{
		"not null":  {v, `\"string\",\"nullable\":false,\"metadata\":{}`, "(id) values (1)", "NOT NULL", ""},
		"narrow":    {`\"id\",\"type\":\"long\"`, `\"id\",\"type\":\"short\"`, "(id) values (32768)", "range of the type short", ""},
		"check":     {settings, `"configuration":{"delta.constraints.c":"id > 0"}`, "(v) values ('x')", "violates the constraint c", ""},
		"foreign":   {settings, `"configuration":{"delta.constraints.c":"log(id) > 0"}`, "(id) values (1)", "log is not", ""},
		"invariant": {v, noted + invariant, "(p) values (3)", "p < 3", ""},
		"generated": {v, noted + generated, "values (1, 1, '1')", "must be CAST", "10000"},
		"default":   {v, noted + `{\"CURRENT_DEFAULT\":\"'usual'\"}`, "", "", "usual"},
		"identity":  {v, noted + `{\"delta.identity.start\":1}`, "(id) values (1)", "identity column", ""},
		"feature":   {`"minWriterVersion":2`, `"minWriterVersion":7,"writerFeatures":["rowTracking"]`, "default values", "rowTracking", ""},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLake(t, Options{})
			l.amend(0, c.old, c.replacement)
			if c.refused != "" {
				l.refuses("insert into t "+c.refused, c.cause)
			}
			if c.gives != "" {
				l.run("insert into t (id, p) values (9999, 1)")
				l.expect("select v from t where id = 9999", c.gives)
			}
		})
	}
}

func TestDeltaFilesHaveTheTablesPhysicalForm(t *testing.T) {
	l := newLake(t, Options{})
	l.run("copy (select {n: 1} as s where false) to 't' (format delta, overwrite)")
	l.amend(1, `\"long\",\"nullable\":true,\"metadata\":{}`,
		`\"integer\",\"nullable\":false,\"metadata\":{\"delta.columnMapping.id\":2,\"delta.columnMapping.physicalName\":\"b\"}`)
	l.amend(1, `\"metadata\":{}`, `\"metadata\":{\"delta.columnMapping.id\":1,\"delta.columnMapping.physicalName\":\"a\"}`)
	l.amend(1, `"configuration":{}`, `"configuration":{"delta.columnMapping.mode":"id"}`)
	l.amend(1, `"minReaderVersion":1,"minWriterVersion":2`, `"minReaderVersion":2,"minWriterVersion":5`)
	l.refuses("insert into t values ({n: null})", `in the field "n", it is NOT NULL`)
	l.refuses("insert into t values ({n: 3000000000})", "range of the type integer")
	l.run("insert into t values ({n: 7}), (null)")
	l.expect("select count(*), max(s.n) from t", "2,7")
	l.expect("select name, type, field_id from parquet_schema('t/*.parquet') where field_id > 0", "a,,1 b,INT32,2")
}

func TestDeltaAppendsSideBySide(t *testing.T) {
	dir := t.TempDir()
	var writers sync.WaitGroup
	for range 8 {
		conn := connect(t, dir, Options{})
		writers.Go(func() {
			const sql = "copy (select 0 as n) to 't' (format delta, append); insert into t select max(n) + 1 from t"
			if _, _, err := printed(t.Context(), conn, Request{SQL: sql}); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	l := lake{T: t, dir: dir, conn: connect(t, dir, Options{})}
	l.expect("select count(*), count(distinct n), max(n) from t", "16,9,8")
	l.expect("select count(*) from 't/*.parquet'", "16")
	if _, found := filesIn(t, dir)["t/_delta_log/00000000000000000010.checkpoint.parquet"]; !found {
		t.Error("version 10 has no checkpoint")
	}
}

func TestDeltaWriteSurvivesEveryFault(t *testing.T) {
	l := newLake(t, Options{})
	l.amend(0, `"configuration":{}`, `"configuration":{"delta.checkpointInterval":"1"}`)
	before := filesIn(t, l.dir)
	for n := 1; ; n++ {
		result := failAt(t, n, before, "insert into t values (1, 1, 'new'), (2, 7, 'new')")
		_, committed := result.after["t/_delta_log/00000000000000000001.json"]
		if result.err != nil && !maps.Equal(result.after, before) || result.err == nil && !committed {
			t.Fatalf("operation %d: the error is %v, and %d files have become %d", n, result.err, len(before), len(result.after))
		}
		if !result.injected {
			return
		}
	}
}

// deaf is a store whose replies to claims are lost.
type deaf struct{ storage.FS }

type deafDraft struct{ storage.Draft }

func (d deaf) Create(ctx context.Context, name string, existing storage.Existing) (storage.Draft, error) {
	draft, err := d.FS.Create(ctx, name, existing)
	if err == nil && existing == storage.Claim && strings.HasSuffix(name, ".json") {
		return deafDraft{draft}, nil
	}
	return draft, err
}

func (d deafDraft) Commit() error { return errors.Join(d.Draft.Commit(), storage.ErrUnavailable) }

func TestDeltaCommitWhoseReplyIsLost(t *testing.T) {
	l := newLake(t, Options{WrapFS: func(inner storage.FS) storage.FS { return deaf{inner} }})
	l.run("insert into t values (-1, 1, 'new')")
	l.expect("select count(*) from t", "9001")
}
