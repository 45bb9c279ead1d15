package server

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mrsql/catalog/formats"
)

func TestEnvelope(t *testing.T) {
	s := start(t, Config{})
	s.write("codes.csv", "1,2\n3,4\n")
	for sql, want := range map[string]string{
		"select deptno, dname from dept where deptno < 30": `[{deptno BIGINT} {dname TEXT}] [[10 "ACCOUNTING"] [20 "RESEARCH"]] 0 2`,
		"select 1 as a where false":                        `[{a BIGINT}] [] 0 0`,
		"select c2 from codes":                             `[{c2 BIGINT}] [[2] [4]] 1 2`,
		"select 12345678901234567890.10 as d, null::date as n, e'a\\nb' t": `[{d DECIMAL(22,2)} {n DATE} {t TEXT}] ` +
			`[[12345678901234567890.10 null "a\nb"]] 0 1`,
		"create view v as select 7 as x; select 0; select * from v": `[{x BIGINT}] [[7]] 0 1`,
		"create view v as select 7":                                 `[] [] 0 0`,
	} {
		for _, got := range []answer{s.ask("POST /query", sql), s.ask(get(sql), "")} {
			var e struct {
				Columns []struct{ Name, Type string }
				Rows    [][]json.RawMessage
				Notices []string
				Stats   struct{ Rows int }
			}
			s.expect(got, 200, `"notices":[`)
			must(t, json.Unmarshal([]byte(got.body), &e))
			if got := fmt.Sprintf("%v %s %d %d", e.Columns, e.Rows, len(e.Notices), e.Stats.Rows); got != want {
				t.Errorf("%s gave %s, want %s", sql, got, want)
			}
		}
	}
	s.expect(s.ask("POST /query", "select * from v"), 400, "unknown table")
	s.expect(s.ask("GET /query?sql=select+1;select+';';", ""), 200, `[";"]`)
	for _, sql := range []string{"explain from emp", "explain analyze from emp"} {
		got := s.ask("POST /query", sql)
		s.expect(got, 200, fmt.Sprintf(`"stats":{"rows":%d,`, strings.Count(got.body, "\n[")))
	}
}

func TestMaxRowsAndPlan(t *testing.T) {
	s := start(t, Config{})
	for _, c := range []struct{ most, rows int }{{0, 5}, {3, 5}, {5, 5}, {70000, 1000000}} {
		var e struct {
			Rows      [][]int
			Truncated bool
			Stats     struct{ Rows int }
			Stages    []struct{ ID int }
		}
		got := s.ask(fmt.Sprintf("POST /query?plan=true&max_rows=%d", c.most), fmt.Sprintf("select * from generate_series(1, %d)", c.rows))
		must(t, json.Unmarshal([]byte(got.body), &e))
		if len(e.Rows) != c.most || c.most > 0 && e.Rows[c.most-1][0] != c.most ||
			e.Truncated != (c.most < c.rows) || e.Stats.Rows != c.rows || len(e.Stages) == 0 {
			t.Errorf("%+v: %d rows, truncated %t, %+v", c, len(e.Rows), e.Truncated, e.Stats)
		}
	}
	const join = "select count(*) from emp join dept using (deptno)"
	s.expect(s.ask("POST /query?plan=true&join=shuffle", join), 200, "ShuffleJoin")
	s.expect(s.ask("POST /query?plan=true&join=broadcast", join), 200, "BroadcastJoin")
}

func TestFormats(t *testing.T) {
	s := start(t, Config{})
	const sql = "select 1 as a, '=x' as b"
	for format, want := range map[string]string{
		"csv": "a,b\n1,=x\n", "tsv": "a\tb\n1\t=x\n", "json": "[\n{\"a\":1,\"b\":\"=x\"}\n]\n", "jsonl": "{\"a\":1,\"b\":\"=x\"}\n",
		"markdown": "| a", "table": "=x", "arrow": "\xff\xff\xff\xff", "feather": "ARROW1", "parquet": "PAR1",
	} {
		got := s.ask("POST /query?format="+format, sql)
		s.expect(got, 200, want)
		if !strings.HasPrefix(got.header.Get("Content-Type"), mediaTypes[format]) {
			t.Errorf("%s has the type %s", format, got.header.Get("Content-Type"))
		}
		if format != "json" && format != "table" {
			s.expect(s.ask("POST /query", sql, "Accept", "application/json;q=0.5, "+mediaTypes[format]), 200, want)
		}
	}
	for _, accept := range []string{"*/*", "application/json", "application/json, text/plain, */*", "text/html", "text/csv;q=0"} {
		s.expect(s.ask("POST /query", sql, "Accept", accept), 200, `{"columns"`)
	}
	s.expect(s.ask("POST /query?format=csv&escape_formulas=true", sql), 200, "1,'=x")

	s.write("größe.csv", "1,2\n3,4\n")
	for _, format := range append(formats.OutputNames(), tableFormat) {
		notice := s.ask("POST /query?format="+format, "from 'größe.csv'").header.Get(noticeHeader)
		if !strings.Contains(notice, `gr\u00f6\u00dfe.csv`) {
			t.Errorf("in %s, the notice is %s", format, notice)
		}
	}
}

func TestALateNoticeIsATrailer(t *testing.T) {
	to := httptest.NewRecorder()
	out := &noticeWriter{w: newReply(to, patience)}
	out.note("early")
	_, err := io.WriteString(out, "a row")
	must(t, err)
	out.note("late")
	out.post()
	got := to.Result()
	defer got.Body.Close()
	if notices := fmt.Sprint(got.Header[noticeHeader], got.Trailer[noticeHeader]); notices != `["early"] ["late"]` {
		t.Error(notices)
	}
}

func TestParametersAreValues(t *testing.T) {
	s := start(t, Config{})
	ask := func(body string) answer {
		return s.ask("POST /query", body, "Content-Type", "application/json; charset=utf-8")
	}
	s.expect(ask(`{"sql": "select ?, ?, ? + 1, ?, ?, ?", "params": ["'; --", 9007199254740993, 0.10, true, null, 1e2]}`), 200,
		`["'; --",9007199254740993,1.10,true,null,100`)
	s.expect(ask(`{"sql": "select count(*) from emp where ename = ?", "params": ["x' or '1'='1"]}`), 200, "[0]")
	s.expect(ask(`{"sql": "select count(*) from dept where deptno in ?", "params": [[10, 30, 99]]}`), 200, "[2]")
	s.expect(ask(`{"sql": "select ?[1], ?, ?, ?, ? ->> 'a'", "params": [["x", null], [[1, 2.5], [ ]], [1, "1"], [], {"a": "b"}]}`), 200,
		`["x",[[1.0,2.5],[]],[1,"1"],[],"b"]`)
	s.expect(ask(`{"sql": "select $a, count(*) from $t where deptno in $In", "params": {"a": "'; --", "t": "dept.csv", "in": [10]}}`), 200,
		`["'; --",1]`)
	s.expect(ask(`{"sql": "from $t", "params": {"t": "../dept.csv"}}`), 403, "outside")
	s.expect(ask(`{"sql": "select $a", "params": {"a": 1, "A": 2}}`), 400, "given twice")
	s.expect(ask(`{"sql": "select $a", "params": {}}`), 400, "$a has no value")
	s.expect(s.ask(get("select dname from dept where deptno = ?")+"&param=20", ""), 200, "RESEARCH")
	for body, phrase := range map[string]string{
		`{"sql": "select ?"}`: "1 placeholder", `{"sql": "select ?", "params": [-1e999]}`: "parameter 1", `{"query": "select 1"}`: "query",
		`select 1`: "not JSON", `{"sql": "select 1"} {}`: "more follows", `{}`: "no SQL", `{"sql": 1}`: "not JSON",
		`{"sql": "select 1"}}`: "more follows", `{"sql": "select ?", "params": 1}`: "not an array",
		`{"sql": "select ?", "params": [1e999]}`:             "DOUBLE",
		"{\"sql\": \"select ?\", \"params\": [\"caf\xe9\"]}": "UTF-8",
	} {
		s.expect(ask(body), 400, phrase)
	}
	s.expect(ask(`{"sql": "select 1", "params": null}`+"\n"), 200)
	s.expect(ask(`{"sql": "select ?", "params": [`+strings.Repeat("1,", maxParams)+`1]}`), 413, "too many parameters")
}

func TestBadRequests(t *testing.T) {
	s := start(t, Config{})
	s.write("ragged.csv", "a,b\n1,2\n3,4\n5,6,7\n8,9\n")
	s.expect(s.ask("POST /query", "select 1,\n  enam from emp"), 400, `"line":2,"column":3`, "ename")
	s.expect(s.ask("POST /query?format=csv", "from ragged"), 400, "line 4", `"line":null`)
	s.expect(s.ask("POST /query", " "), 400, "no SQL")
	s.expect(s.ask("POST /query", "select '\xff'"), 400, "UTF-8")
	s.expect(s.ask("POST /query?sql=select+1", "select 2"), 400, "both")
	refused := []string{"format=xml", "join=hash", "fromat=csv", "plan=maybe", "max_rows=-1", "format=csv&plan=true", "x=%zz"}
	for _, parameters := range refused {
		s.expect(s.ask("POST /query?"+parameters, "select 1"), 400)
	}
	long := "select 1" + strings.Repeat(" ", 1<<20)
	s.expect(s.ask("POST /query", long), 413, "1 MB")
	s.expect(s.ask(get(long), ""), 413, "1 MB")
	s.expect(s.ask("POST /query", strings.Repeat(" ", maxRequest+1)), 413, "1 MB")
	s.expect(s.ask("DELETE /query", ""), 405)
	s.expect(s.ask("POST /tables", ""), 405)
	s.expect(s.ask("GET /nowhere", ""), 404)
	s.expect(s.ask("GET /console/nothing.js", ""), 404)
	s.expect(s.ask("POST /query", "select 1"), 200)
}

func TestABadPathIsNotTheServersFault(t *testing.T) {
	s := start(t, Config{AllowWrites: true})
	must(t, os.Mkdir(filepath.Join(s.dir, "folder"), 0o777))
	must(t, os.Symlink("loop", filepath.Join(s.dir, "loop")))
	for _, sql := range []string{
		"from '" + strings.Repeat("a", 300) + ".csv'", `from e'a\x00.csv'`, "from 'loop'",
		"copy (select 1) to 'folder' (format csv, overwrite)", "copy (select 1) to 'none/a.csv'",
	} {
		s.expect(s.ask("POST /query", sql), 400)
	}
}

func TestChangedFilesAreSeen(t *testing.T) {
	s := start(t, Config{})
	for _, content := range []string{"a\n1\n", "a\n2\n", "b\nx\ny\n"} {
		s.write("t.csv", content)
		if got := s.ask("POST /query?format=csv", "from t"); got.body != content {
			t.Errorf("got %q, want %q", got.body, content)
		}
	}
}

func TestOtherRoutes(t *testing.T) {
	s := start(t, Config{})
	s.write("empty.csv", "")
	s.write(`odd "name".csv`, "x\n1\n")
	s.expect(s.ask("GET /tables", ""), 200, `{"name":"dept","columns":[{"name":"deptno","type":"BIGINT"},`,
		`{"name":"empty","columns":[],"error":"`, `{"name":"odd \"name\"","columns":[{"name":"x"`)
	s.expect(s.ask("GET /healthz", ""), 200, "ok")
	s.expect(s.ask("GET /", ""), 200, "<title>mrsql</title>")
	s.expect(s.ask("GET /console/main.js", ""), 200, "import")
	s.ask("POST /query", "from dept")
	s.expect(s.ask("GET /metrics", ""), 200, `mrsql_requests_total{route="/query",status="200"} 1`,
		"mrsql_rows_total 4", "mrsql_queries_running 0")

	var api struct{ Paths map[string]json.RawMessage }
	must(t, json.Unmarshal([]byte(s.ask("GET /openapi.json", "").body), &api))
	paths := slices.Sorted(maps.Keys(api.Paths))
	want := []string{"/", "/downloads", "/downloads/{ticket}", "/healthz", "/metrics", "/openapi.json", "/query", "/runs/{key}", "/tables"}
	if !slices.Equal(paths, want) {
		t.Errorf("the API has %q", paths)
	}
}

func TestNestedColumnsAreTextUnlessAskedFor(t *testing.T) {
	s := start(t, Config{})
	s.write("events.jsonl", `{"o":{"a":[1]}}`)
	s.expect(s.ask("POST /query", "from events"), 200, `"type":"TEXT"}],"rows":[`+"\n"+`["{\"a\":[1]}"]`)
	s.expect(s.ask("POST /query?nested=true", "from events"), 200, `"type":"STRUCT(a BIGINT[])"}],"rows":[`+"\n"+`[{"a":[1]}]`)
}

func TestTableShowsEveryRowOfDescribe(t *testing.T) {
	s := start(t, Config{})
	query := "select " + strings.Repeat("1, ", 50) + "2 as midmost" + strings.Repeat(", 3", 50)
	s.expect(s.ask("POST /query?format=table", "describe "+query), 200, "midmost")
	s.expect(s.ask("POST /query?format=table", "summarize "+query), 200, "midmost")
}
