package pipe

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/ipc"
	arrowmemory "github.com/apache/arrow/go/v17/arrow/memory"

	"mrsql/catalog/cache"
	"mrsql/engine"
	"mrsql/internal/memory"
	"mrsql/internal/storage"
)

const (
	// longRows of one number are more than two pages.
	longRows = 1_200_000
	endless  = "from range(1000000000000)"
	// everyType is one row.
	everyType = `select true a, 1 b, 1.50 c, 2.5::double d, 'it''s' e, date '2024-02-29' f, time '01:02:03' g,
		timestamp '2024-01-01 10:00:00' h, interval 3 day i, 'x'::blob j, [1, null] k, {'x': [{'y': 'z'}]} l,
		map {'k': 1} m, null n, null::bigint o, '{"a":1}'::json p, 12345678901234567890123.45 q`
)

func inFolder(dir string) engine.Options {
	return engine.Options{Config: storage.Config{Dir: dir}, Memory: memory.MinBudget, Cache: cache.Config{InMemory: true}}
}

// folderWithLongFile has t.csv, in which a line stands between longRows numbers and as many as a sample takes from the end.
func folderWithLongFile(t *testing.T, line string) (dir string, rows int64) {
	t.Helper()
	const after = 300_000
	dir = t.TempDir()
	content := "n\n" + strings.Repeat("12\n", longRows) + line + "\n" + strings.Repeat("34\n", after)
	must(t, os.WriteFile(filepath.Join(dir, "t.csv"), []byte(content), 0o600))
	return dir, longRows + 1 + after
}

func TestAnswersCountRowsAndCarryNotices(t *testing.T) {
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "mixed.csv"), []byte("id,n\n"+strings.Repeat("1,2\n", 50)+"3,four\n"), 0o600))
	p := startChild(t, inFolder(dir))
	if r := p.run("create view v as from range(3)"); *r.head.Rows != noCount || r.bodies != nil {
		t.Errorf("a definition gave %+v", r)
	}
	if r := p.run("select 1; copy v to 'v.csv'"); *r.head.Rows != 3 || r.bodies != nil || r.notices != nil {
		t.Errorf("COPY gave %+v", r)
	}
	if r := p.run("from mixed"); len(r.notices) != 1 {
		t.Errorf("a column with a word among its numbers gave %q", r.notices)
	}
	if r := p.run("from 'v.csv' where false"); *r.head.Rows != 0 || len(r.bodies) != 1 || p.count(r) != 0 {
		t.Errorf("an empty result gave %+v", r)
	}
	if r := p.run("explain from v"); p.count(r) == 0 {
		t.Error("EXPLAIN gave no rows")
	}
}

func TestErrorsHaveAKindAndAPlace(t *testing.T) {
	p := startChild(t, inFolder(t.TempDir()))
	_, r := p.start(queryFrame, head{SQL: "select 1,\n  nope"})
	if r.kind != errorFrame || r.head.Kind != "query" || r.head.Line != 2 || r.head.Column != 3 {
		t.Errorf("got %c, %+v", r.kind, r.head)
	}
	_, r = p.start(queryFrame, head{SQL: "select ?"}, []byte("not Arrow at all"))
	if r.head.Kind != "data" {
		t.Errorf("damaged parameters gave %c, %+v", r.kind, r.head)
	}
}

func TestEveryTypeComesBackFromParametersAndTables(t *testing.T) {
	p := startChild(t, inFolder(t.TempDir()))
	row := p.run(everyType)

	var names, items []string
	for name := 'a'; name <= 'q'; name++ {
		if name%2 == 0 {
			names, items = append(names, ""), append(items, fmt.Sprintf("? as %c", name))
		} else {
			names, items = append(names, string(name)), append(items, fmt.Sprintf("$%c as %[1]c", name))
		}
	}
	_, echo := p.start(queryFrame, head{SQL: "select " + strings.Join(items, ", "), Names: names}, row.bodies[0])
	if got, want := p.json(echo), p.json(row); got != want {
		t.Errorf("as parameters:\n got %s\nwant %s", got, want)
	}

	if r := p.register(`odd "name"`, row.bodies[0]); r.kind != doneFrame || *r.head.Rows != 1 {
		t.Fatalf("got %c, %+v", r.kind, r.head)
	}
	if got := p.run(`from "odd ""name"""`); !bytes.Equal(got.bodies[0], row.bodies[0]) {
		t.Errorf("as a table:\n got %s\nwant %s", p.json(got), p.json(row))
	}
}

func TestATableKeepsTheUTCMark(t *testing.T) {
	schema := arrow.NewSchema([]arrow.Field{{Name: "at", Type: arrow.FixedWidthTypes.Timestamp_us, Nullable: true}}, nil)
	record, _, err := array.RecordFromJSON(arrowmemory.DefaultAllocator, schema, strings.NewReader(`[{"at": "2024-01-01T10:00:00Z"}]`))
	must(t, err)
	var stream bytes.Buffer
	w := ipc.NewWriter(&stream, ipc.WithSchema(schema))
	must(t, w.Write(record))
	must(t, w.Close())

	p := startChild(t, inFolder(t.TempDir()))
	p.register("t", stream.Bytes())
	for _, sql := range []string{"from t", "insert into t from t; from t", `update t set "at" = null; from t`} {
		back, err := ipc.NewReader(bytes.NewReader(p.run(sql).bodies[0]))
		must(t, err)
		if !back.Schema().Equal(schema) {
			t.Errorf("%s: got %v", sql, back.Schema())
		}
	}
}

func TestATableIsReplacedOnlyByAWholeStream(t *testing.T) {
	p := startChild(t, inFolder(t.TempDir()))
	p.register("t", p.run("select 1 a").bodies[0])
	second := p.run("select 2 a").bodies[0]

	if r := p.register("t", second[:len(second)-8]); r.head.Kind != "data" {
		t.Errorf("a cut stream gave %c, %+v", r.kind, r.head)
	}
	const abandoned = 1000
	must(t, p.out.send(tableFrame, abandoned, head{Name: "t"}))
	must(t, p.out.send(bytesFrame, abandoned, head{}, second))
	if r := p.ask(cancelFrame, abandoned, head{}); r.head.Kind != "cancelled" {
		t.Errorf("cancelling gave %c, %+v", r.kind, r.head)
	}
	if got := p.json(p.run("from t")); got != `[{"a":1}]` {
		t.Errorf("the first table is now %s", got)
	}

	p.register("t", second)
	if got := p.json(p.run("from t")); got != `[{"a":2}]` {
		t.Errorf("the second table is %s", got)
	}
	p.start(unregisterFrame, head{Name: "t"})
	if _, r := p.start(queryFrame, head{SQL: "from t"}); r.kind != errorFrame {
		t.Error("the table outlived its name")
	}
}

func TestHalfReadResultsBlockNothing(t *testing.T) {
	dir, rows := folderWithLongFile(t, "56")
	p := startChild(t, inFolder(dir))
	queries := []string{"from t", "from t order by n desc", "from t", "from t"}
	ids, firsts := make([]uint32, len(queries)), make([]reply, len(queries))
	for i, sql := range queries {
		ids[i], firsts[i] = p.start(queryFrame, head{SQL: sql})
	}
	forever, _ := p.start(queryFrame, head{SQL: endless})

	p.run("create table u as from t; copy (from u order by n) to 'u.csv'")
	for i, sql := range queries {
		if got := p.drain(ids[i], firsts[i]); got != rows {
			t.Errorf("%s: got %d rows", sql, got)
		}
	}
	if r := p.ask(cancelFrame, forever, head{}); r.head.Kind != "cancelled" || p.conn.Pool().Used() != 0 {
		t.Errorf("cancelling gave %+v, and left %d bytes", r.head, p.conn.Pool().Used())
	}
}

func TestAWrongGuessIsRetractedOnlyFromAWholeFetch(t *testing.T) {
	dir, rows := folderWithLongFile(t, "twelve")
	options := inFolder(dir)
	options.Cache = cache.Config{}
	p := startChild(t, options)

	id, first := p.start(queryFrame, head{SQL: "from t", Lazy: true})
	if first.kind != rowsFrame || first.bodies != nil {
		t.Fatalf("got %c with %d bodies", first.kind, len(first.bodies))
	}
	whole := p.ask(fetchFrame, id, head{Whole: true})
	if whole.kind != doneFrame || whole.retractions != 1 || p.count(whole) != rows {
		t.Errorf("got %c with %d rows, after %d retractions", whole.kind, p.count(whole), whole.retractions)
	}

	if got := p.drain(p.start(queryFrame, head{SQL: "from t", Lazy: true})); got != rows {
		t.Errorf("page by page, there are %d rows", got)
	}
}

func TestALazyResultIsNotChangedByALaterWrite(t *testing.T) {
	dir, rows := folderWithLongFile(t, "twelve")
	p := startChild(t, inFolder(dir))
	id, _ := p.start(queryFrame, head{SQL: "from t", Lazy: true})
	p.run("delete from t where n = '12'")
	if r := p.ask(fetchFrame, id, head{Whole: true}); r.kind != doneFrame || p.count(r) != rows {
		t.Errorf("got %c with %d rows, %s", r.kind, p.count(r), r.head.Message)
	}
}

func TestTheEndOfInputEndsAWriteAndLeavesNothing(t *testing.T) {
	dir := t.TempDir()
	p := startChild(t, inFolder(dir))
	must(t, p.out.send(queryFrame, 1, head{SQL: "copy (" + endless + " where range % 1000000 = 0) to 'out.csv'"}))
	f, err := readFrame(p.frames)
	must(t, err)
	if f.kind != progressFrame || f.head.Stages != 1 {
		t.Errorf("got %c, %+v", f.kind, f.head)
	}

	must(t, p.input.Close())
	must(t, <-p.served)
	if left, _ := os.ReadDir(dir); len(left) != 0 {
		t.Errorf("%v is left", left)
	}
}

func BenchmarkSelectOne(b *testing.B) {
	p := startChild(b, inFolder(b.TempDir()))
	for b.Loop() {
		p.run("select 1")
	}
}
