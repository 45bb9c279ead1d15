package mrsql_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"go.uber.org/goleak"

	"mrsql"
)

const endless = "select n from generate_series(1, 1000000000000) t(n)"

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func open(t *testing.T, dir string, options mrsql.Options) *mrsql.DB {
	t.Helper()
	db, err := mrsql.Open(dir, options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	return db
}

func query(t *testing.T, ctx context.Context, db *mrsql.DB, text string) *mrsql.Result {
	t.Helper()
	result, err := db.Query(ctx, text)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// The least budget admits one query at a time, so each round shows that the one before has ended.
func TestReleaseEndsTheQuery(t *testing.T) {
	db := open(t, "testdata", mrsql.Options{Memory: 64 << 20})
	for range 3 {
		result := query(t, t.Context(), db, endless)
		if !result.Next() || result.Record().Column(0).(*array.Int64).Value(0) != 1 {
			t.Fatal("no first row:", result.Err())
		}
		result.Release()
	}
}

func TestACutResultIsAnError(t *testing.T) {
	for _, want := range []error{context.Canceled, mrsql.ErrClosed} {
		db := open(t, "testdata", mrsql.Options{})
		ctx, cancel := context.WithCancel(t.Context())
		result := query(t, ctx, db, endless)
		if errors.Is(want, mrsql.ErrClosed) {
			db.Close()
		}
		cancel()
		for result.Next() {
		}
		if !errors.Is(result.Err(), want) {
			t.Errorf("got %v, want %v", result.Err(), want)
		}
		result.Release()
	}
}

func TestSchemaIsThatOfTheLastAttempt(t *testing.T) {
	dir := t.TempDir()
	half := strings.Repeat("1\n", 700_001)
	if err := os.WriteFile(filepath.Join(dir, "t.csv"), []byte("a\n"+half+"late\n"+half+half), 0o666); err != nil {
		t.Fatal(err)
	}
	result := query(t, t.Context(), open(t, dir, mrsql.Options{}), "select a from t")
	defer result.Release()
	rows := int64(0)
	for result.Next() {
		rows += result.Record().NumRows()
	}
	if got := result.Schema().Field(0).Type; got.ID() != arrow.STRING || rows != 2_100_004 || result.Err() != nil {
		t.Errorf("got %d rows of %v, and %v", rows, got, result.Err())
	}
	if notices := result.Notices(); len(notices) != 1 || !strings.Contains(notices[0], "late") {
		t.Errorf("notices: %q", notices)
	}
}

func TestConcurrentQueries(t *testing.T) {
	db := sql.OpenDB(open(t, "testdata", mrsql.Options{Memory: 128 << 20}).Connector())
	defer db.Close()
	var clients sync.WaitGroup
	for client := range 8 {
		clients.Go(func() {
			for round := range 20 {
				script := fmt.Sprintf(`create or replace table shared as select * from dept;
					create or replace view v%d as select * from emp join shared using (deptno);
					select count(*) + ? from v%[1]d`, client)
				var got int
				if err := db.QueryRow(script, round).Scan(&got); err != nil || got != 14+round {
					t.Errorf("got %d and %v, want %d", got, err, 14+round)
					return
				}
			}
		})
	}
	clients.Wait()
}

func TestDriverValues(t *testing.T) {
	db, err := sql.Open("mrsql", "testdata?threads=1&join=shuffle&memory=100MB")
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	statement, err := db.Prepare("select ?, ?, ?, ?, ?, ? + ?, 12345678901234567890.10, date '1969-12-31'")
	if err != nil {
		t.Fatal(err)
	}
	defer statement.Close()
	noon := time.Date(2024, 1, 31, 12, 0, 0, 0, time.FixedZone("", 3600))
	want := []any{
		nil, true, int64(7), 0.5, "'; drop table emp", noon.Add(time.Hour).UTC(),
		"12345678901234567890.10", time.Date(1969, 12, 31, 0, 0, 0, 0, time.UTC),
	}
	got, targets := make([]any, len(want)), make([]any, len(want))
	for i := range got {
		targets[i] = &got[i]
	}
	if err := statement.QueryRow(nil, true, uint8(7), 0.5, want[4], noon, time.Hour).Scan(targets...); err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %#v\nwant %#v", got, want)
	}
}

func TestIndirectArguments(t *testing.T) {
	native := open(t, "testdata", mrsql.Options{})
	db := sql.OpenDB(native.Connector())
	defer db.Close()
	for _, c := range []struct {
		arg  any
		test string
	}{
		{new(time.Hour), "= interval 1 hour"},
		{sql.Null[time.Duration]{V: time.Hour, Valid: true}, "= interval 1 hour"},
		{sql.Null[time.Duration]{}, "is null"},
		{(*time.Duration)(nil), "is null"},
		{[]byte(nil), "is null"},
		{[]byte{}, "= ''"},
	} {
		text := "select 1 where ? " + c.test
		if rows, err := native.Exec(t.Context(), text, c.arg); rows != 1 || err != nil {
			t.Errorf("%#v %s: %d rows, %v", c.arg, c.test, rows, err)
		}
		if err := db.QueryRow(text, c.arg).Scan(new(int)); err != nil {
			t.Errorf("%#v %s, by the driver: %v", c.arg, c.test, err)
		}
	}
}

func TestNotifyMayQueryDuringClose(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "t.csv"), []byte("1,2\n3,4\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	var db *mrsql.DB
	var closing sync.WaitGroup
	var inner error
	db = open(t, dir, mrsql.Options{Memory: 256 << 20, Notify: func(string) {
		closing.Go(func() { db.Close() })
		for inner == nil {
			_, inner = db.Exec(t.Context(), "select 1")
		}
		_, inner = db.Exec(t.Context(), "select 1")
	}})
	_, _ = db.Exec(t.Context(), "from t") // it may end before Close cancels it
	closing.Wait()
	if !errors.Is(inner, mrsql.ErrClosed) {
		t.Error(inner)
	}
}

func TestAnErrorMadeByTheCaller(t *testing.T) {
	if got := (&mrsql.Error{Message: "no", Line: 1, Column: 2}).Error(); got != "line 1, column 2: no" {
		t.Error(got)
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		source, sql string
		args        []any
		want        string
	}{
		{source: "no-such-folder", want: "no-such-folder"},
		{source: "testdata?memry=1GB", want: "memry"},
		{source: "testdata?memory=1MB", want: "64MB"},
		{source: "testdata?join=hash", want: "broadcast"},
		{source: "testdata?read_only=true", sql: "delete from emp where false", want: "read-only"},
		{source: "testdata?confined=true", sql: "select * from read_lines('../go.mod')", want: "outside"},
		{source: "testdata", sql: "select ?, ?", args: []any{1}, want: "2 placeholders"},
		{source: "testdata", sql: "select ?", args: []any{"\xff"}, want: "UTF-8"},
		{source: "testdata", sql: "select ?", args: []any{time.Unix(1<<50, 0)}, want: "range of TIMESTAMP"},
		{source: "testdata", sql: "select ?", args: []any{sql.Named("a", 1)}, want: "placeholder"},
	} {
		db, err := sql.Open("mrsql", c.source)
		if err == nil {
			_, err = db.Exec(c.sql, c.args...)
			db.Close()
		}
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: %s: got %v, want %q", c.source, c.sql, err, c.want)
		}
	}
}
