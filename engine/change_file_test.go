package engine

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"maps"
	"strings"
	"sync"
	"testing"
)

// changed runs statements in a folder with one file, and returns its new content. After an error it must be as it was.
func changed(t *testing.T, name, content, sql string) (string, error) {
	t.Helper()
	before := files{name: content}
	dir := before.folder(t)
	_, _, err := printed(t.Context(), connect(t, dir, Options{}), Request{SQL: sql})
	after := filesIn(t, dir)
	if len(after) != 1 || err != nil && !maps.Equal(after, before) {
		t.Errorf("%s left %q, with the error %v", sql, after, err)
	}
	return after[name], err
}

func TestNewRowsAreInTheFilesDialect(t *testing.T) {
	const insert, declared = "insert into t values ", "create table t (a int, b date) "
	for _, c := range []struct{ name, before, sql, added string }{
		{"t.csv", "a,b\n1,x\n", insert + `(2, 'y,z'), (3, ''), (4, null), (5, '6" nail')`, "2,\"y,z\"\n3,\"\"\n4,\n5,\"6\"\" nail\"\n"},
		{"t.csv", "a,b\r\n1,x", insert + "(2, 'y')", "\r\n2,y\r\n"},
		{"t.csv", "a;b;c\n1,5;31.01.2024;1\n", insert + "(2.25, '2024-02-03', 0.5)", "2,25;03.02.2024;0,5\n"},
		{"t.csv", "\"a\",\"b\"\n\"1\",\"x\"\n", insert + "(2, null)", "\"2\",\"\"\n"},
		{
			"t.csv", "\"a\",\"b\",\"c\"\n1,\"x\",TRUE\nNA,\"y\",FALSE\n", insert + "(null, 'z', true), (1, 'z', null)",
			"NA,\"z\",TRUE\n1,\"z\",NA\n",
		},
		{"t.csv", "a;b;c\nx;1;1\n", insert + "('y', 2.125, 2.125::double)", "y;2.1250;2.1250\n"},
		{"t.csv", "a, b\n1, x\n2, y\n", insert + "(3, 'z')", "3, z\n"},
		{"t.tbl", "1|x|\n2|y|\n", insert + "(3, 'z')", "3|z|\n"},
		{"t.csv", "a,b,c", "insert into t (c, a) values ('x', 1)", "\n1,,x\n"},
		{"t.csv", "a,b\n1,x\n", "insert into t default values", "\"\",\n"},
		{"t.csv", "a\nx\ny\n", insert + "('p;q'), (null), (' ')", "\"p;q\"\n\n\" \"\n"},
		{"t.csv", "\xff\xfea\x00,\x00b\x00\n\x001\x00,\x002\x00", insert + "(3, 4)", "\n\x003\x00,\x004\x00\n\x00"},
		{"t.csv", "a,b\n1,\xe9\n", "insert into read_csv('t.csv', encoding = 'latin1') values (2, 'ü')", "2,\xfc\n"},
		{
			"t.csv", "a,b\n1,2024-01-31\n", insert + "(2, timestamp '2024-02-01 08:15'), (3, '2024-02-02')",
			"2,2024-02-01 08:15:00\n3,2024-02-02\n",
		},
		{"t.csv", "a,b\n1,2024-01-31\n", insert + "(2, '2024-02-01 08:15:00')", "2,2024-02-01 08:15:00\n"},
		{"t.csv", "a,b\n1,2024-01-31T08:15:00Z\n", insert + "(2, '2024-02-01')", "2,2024-02-01T00:00:00Z\n"},
		{"t.csv", "a;b\n$1,200.00;5%\n($5.00);7%\n", insert + "(3400, 0.125), (-2.5, '8%')", "$3,400.00;12.5%\n-$2.50;8%\n"},
		{"t.csv", "a;b\n1.200,50 €;31-JAN-2024\n", insert + "(1.234, date '2024-02-03')", "1,234 €;03-FEB-2024\n"},
		{"t.csv", "a,b\n$1.50,x\n", "create table t (a decimal(9, 2), b text); " + insert + "(2, 'y')", "$2.00,y\n"},
		{"t.csv", "", declared + "; " + insert + "(1, '2024-02-01')", "a,b\n1,2024-02-01\n"},
		{"t.csv", "\ufeff", declared + "with (header = false, delim = '|'); " + insert + "(1, null)", "1|\n"},
		{"t.csv", "", declared + "; merge into t using (select 1 a) s using (a) when not matched then insert by name", "a,b\n1,\n"},
		{"t.csv", "", "copy (select 1 as a) to 't.csv' (append)", "a\n1\n"},
		{"t.csv", "a;b\n1;x\n", "copy (select 'y' as b, 2 as a) to 't.csv' (append)", "2;y\n"},
		{"t.csv", "a,b\n1,x\n", "copy (from values (2, 'y'), (3, 'z') order by 1 desc) to 't.csv' (append, header false)", "3,z\n2,y\n"},
		{"t.csv", "a,b\n1,x\n", "copy (select 2 as a) to 't.csv' (append, nullstr '-')", "2,-\n"},
		{"t.csv", "a,b\n1,x\n", "insert into t select a + 1, b from t where false", ""},
		{
			"t.jsonl", `{"a":1,"b":{"c":[1]}}`, insert + "(2.5, {'c': [2, 3]}), (null, null)",
			"\n{\"a\":2.5,\"b\":{\"c\":[2,3]}}\n{\"a\":null,\"b\":null}\n",
		},
		{
			"t.jsonl", `{"a": 1, "b": "2024-01-31T08:15:00Z"}` + "\r\n", insert + "(2, '2024-02-01')",
			`{"a": 2, "b": "2024-02-01T00:00:00Z"}` + "\r\n",
		},
		{"t.jsonl", "", declared + "; " + insert + "(1, '2024-02-01')", `{"a":1,"b":"2024-02-01"}` + "\n"},
		{"t.jsonl", `{"a":1}` + "\n", declared + "; " + insert + "(2, '2024-02-01')", `{"a":2,"b":"2024-02-01"}` + "\n"},
	} {
		if got, err := changed(t, c.name, c.before, c.sql); err != nil || got != c.before+c.added {
			t.Errorf("%s on %q: got %q and the error %v, want %q added", c.sql, c.before, got, err, c.added)
		}
	}
}

func TestRowsThatCannotBeWrittenFaithfullyAreRefused(t *testing.T) {
	for _, c := range []struct{ name, before, sql, cause string }{
		{"t.csv", "a,b\n1,x\n", "insert into t values (2, 'y'), ('many', 'z')", "many"},
		{"t.csv", "a,b\n1,x\n", "copy (select 'many' as a) to 't.csv' (append)", "many"},
		{"t.csv", "a,b\n1,x\n", "copy (select 1 as a, 2 as c) to 't.csv' (append)", `no column "c"`},
		{"t.csv", "a,b\n1,31.01.2024\n", "insert into t values (2, timestamp '2024-02-01 08:15')", "would change it"},
		{"t.csv", "a,b\n1,31.01.2024\n", "update t set b = timestamp '2024-02-01 08:15'", "would change it"},
		{"t.csv", "a,b\n1,x\nend\n", "insert into read_csv('t.csv', skip_footer = 1) values (2, 'y')", "skip_footer"},
		{"t.csv", "a  b\n1  x\n", "insert into read_csv('t.csv', aligned = true) values (2, 'y')", "aligned"},
		{"t.csv", "a,b\n1,x\n", "insert into read_csv('t.csv', encoding = 'latin1') values (2, '→')", "encoding"},
		{"t.csv", "a,b\n1,x\n2,\"y\n", "insert into t values (3, 'z')", "quote"},
		{"t.csv", "a,b\nx,y\n", "insert into t default values", "keep_empty_rows"},
		{"t.csv", "a,b\n1,x\n", "update t set a = null, b = null", "keep_empty_rows"},
		{"t.csv", "a,b\n1,\n", "merge into t using (select 1 as a) s using (a) when matched then update set a = null", "keep_empty_rows"},
		{"k=1/t.csv", "a,b\n1,x\n", "insert into 'k=1/t.csv' by name select 2 as a, 2 as k", `"k"`},
		{"t.csv", "a,b\n1,$1.50\n", "insert into t values (2, 'many')", "amounts in $"},
		{"t.csv", "a,b\n1,01/02/2024\n", "insert into t values (2, date '2024-03-04')", "dateformat"},
		{"t.json", `[{"a":1}]`, "insert into t values (2)", "array"},
		{"t.jsonl", "{\"a\":1}\n{\"a\":", "insert into t values (2)", "line 2"},
	} {
		if got, err := changed(t, c.name, c.before, c.sql); err == nil || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("%s on %q: got %q and the error %v, want one about %s", c.sql, c.before, got, err, c.cause)
		}
	}
}

func TestUpdateWidensAnInferredDate(t *testing.T) {
	const header, moment = "a,b\n1,", "update t set b = timestamp '2024-02-01 08:15'"
	for _, c := range []struct{ before, sql, after string }{
		{"2024-01-31", moment, "2024-02-01 08:15:00"},
		{"2024-01-31", "update t set b = '2024-02-01 08:15:00'", "2024-02-01 08:15:00"},
		{"2024-01-31", "update t set b = b + interval 1 hour", "2024-01-31 01:00:00"},
		{"2024-01-31", "update t set b = b + interval 1 day", "2024-02-01"},
		{"31.01.2024", "update t set b = b + interval 1 day", "01.02.2024"},
		{"31-JAN-2024", "update t set b = date '2024-01-31' + interval 1 day", "01-FEB-2024"},
		{"2024-01-31", "create table t (a int, b date); " + moment, "2024-02-01"},
	} {
		got, err := changed(t, "t.csv", header+c.before+"\n", c.sql)
		if want := header + c.after + "\n"; got != want {
			t.Errorf("%s on %s: got %q and the error %v, want %q", c.sql, c.before, got, err, want)
		}
	}
}

func TestMergeLeavesOtherBytesAlone(t *testing.T) {
	got, err := changed(t, "t.csv", "id,n,note\r\n1,010.0,\"a\"\r\n2,2.50,b\r\n3,+3.0,c\r\n4,4.0,d", `
		merge into t using (values (9, 'i'), (2, 'n'), (3, 'note'), (4, 'gone'), (5, 'j')) s(id, what) on t.id = s.id
		when matched and what = 'gone' then delete
		when matched and what = 'n' then update set n = 7
		when matched then update set note = null
		when not matched then insert (id, note) values (s.id, what)`)
	if want := "id,n,note\r\n1,010.0,\"a\"\r\n2,7,b\r\n3,+3.0,\r\n9,,i\r\n5,,j\r\n"; got != want {
		t.Errorf("got %q and the error %v, want %q", got, err, want)
	}
}

func TestInsertKeepsAFileCompressed(t *testing.T) {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	before := "a,b\n" + lines("%d,x", 0, 30000)
	_, err := io.WriteString(w, before)
	must(t, err)
	must(t, w.Close())

	got, err := changed(t, "t.csv.gz", packed.String(), "insert into t values (-1, 'y')")
	must(t, err)
	r, err := gzip.NewReader(strings.NewReader(got))
	must(t, err)
	if text, err := io.ReadAll(r); string(text) != before+"-1,y\n" {
		t.Errorf("got %d bytes for %d, and the error %v", len(text), len(before), err)
	}
}

func TestTwentyWritersOfOneFileLoseNothing(t *testing.T) {
	dir := files{"t.csv": "id,n\n0,0\n"}.folder(t)
	var writers sync.WaitGroup
	for id := 1; id <= 20; id++ {
		conn := connect(t, dir, Options{Threads: 1})
		writers.Go(func() {
			sql := fmt.Sprintf(`copy (select %d as id) to 'made.csv' (append); insert into t select max(id) + 1, 0 from t;
				merge into t using (select 0 as id) s using (id) when matched then update set n = n + 1`, id)
			if _, _, err := printed(t.Context(), conn, Request{SQL: sql}); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()

	const check = "select count(distinct id) as ids, sum(n) as n, (select sum(id) from made) as made from t"
	if got, _, err := printed(t.Context(), connect(t, dir, Options{}), Request{SQL: check}); got != "ids,n,made\n21,20,210\n" {
		t.Errorf("got %q and the error %v", got, err)
	}
}
