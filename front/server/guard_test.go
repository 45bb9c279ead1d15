package server

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"mrsql/internal/fault"
)

func TestWritesNeedTheFlagAndAPost(t *testing.T) {
	readOnly, writable := start(t, Config{}), start(t, Config{AllowWrites: true})
	for _, sql := range []string{
		"update dept set loc = 'X'", "select 1; delete from emp where deptno = 10", "copy (select 1) to 'a.csv'",
		"explain analyze delete from emp where deptno = 20", "from read_csv('emp.csv', on_error = 'skip', rejects = 'r.csv')",
	} {
		readOnly.expect(readOnly.ask("POST /query", sql), 403)
		writable.expect(writable.ask(get(sql), ""), 403)
		writable.expect(writable.ask("POST /query", sql), 200)
	}
	const state = "select count(*), min(loc) from emp join dept using (deptno)"
	readOnly.expect(readOnly.ask("POST /query", state), 200, `[14,"CHICAGO"]`)
	writable.expect(writable.ask("POST /query", state), 200, `[6,"X"]`)
	writable.expect(writable.ask("POST /query", "copy (select 1) to 'a.csv'"), 400, "exists")
}

func TestListingsShowNothingOutsideTheFolder(t *testing.T) {
	s := start(t, Config{})
	outside := filepath.Dir(s.dir)
	must(t, os.WriteFile(filepath.Join(outside, "secret.csv"), []byte("hush\n1\n"), 0o666))
	must(t, os.Symlink(filepath.Join(outside, "secret.csv"), filepath.Join(s.dir, "link.csv")))
	must(t, os.Symlink(outside, filepath.Join(s.dir, "up")))
	for _, sql := range []string{
		"from glob('../*')", "from glob('up/*')", "from glob('" + filepath.ToSlash(outside) + "/*')", "from (summarize link)",
		"from (describe link)", "from parquet_schema('link.csv')", "from parquet_metadata('up/*')",
	} {
		s.expect(s.ask("POST /query", sql), 403)
	}
	for _, sql := range []string{
		"from glob('**')", "from glob('*/*')", "from information_schema.tables", "from information_schema.columns",
	} {
		got := s.ask("POST /query", sql)
		if got.status >= 500 || strings.Contains(got.body, "hush") || strings.Contains(got.body, "secret") {
			t.Errorf("%s: %d %s", sql, got.status, got.body)
		}
	}
	s.expect(s.ask("POST /query", "from information_schema.columns"), 200, "dname")
}

func TestNothingOutsideTheFolder(t *testing.T) {
	s := start(t, Config{AllowWrites: true})
	outside := filepath.Dir(s.dir)
	secret := filepath.ToSlash(filepath.Join(outside, "secret.csv"))
	must(t, os.WriteFile(secret, []byte("word\nhush\n"), 0o666))
	must(t, os.Symlink(secret, filepath.Join(s.dir, "link.csv")))
	must(t, os.Symlink(outside, filepath.Join(s.dir, "up")))
	t.Setenv("AWS_ENDPOINT_URL_S3", s.URL()) // should the guard fail, nothing else is called
	for _, sql := range []string{
		"from '../secret.csv'", "from '" + secret + "'", "from link", "from 'up/secret.csv'", "from '../*.csv'", "from 'up/*.csv'",
		"from read_lines('../secret.csv')", "describe '../secret.csv'", "from 's3://bucket/key.csv'", "from 'file://" + secret + "'",
		"create table t (word text) with (path = '../secret.csv'); from t",
		"copy (select 1) to '../new.csv'", "copy (select 1) to 'up/new.csv'", "copy (select 1 a, 2 b) to '../new' (partition_by (a))",
		"copy (select 1) to 'link.csv' (overwrite)", "delete from link", "copy (select 1) to 'mrsql.sql'",
	} {
		if got := s.ask("POST /query", sql); got.status != 403 || strings.Contains(got.body, "hush") {
			t.Errorf("%s: %d %s", sql, got.status, got.body)
		}
	}
	if got := s.ask("GET /tables", ""); strings.Contains(got.body, "word") {
		t.Error(got.body)
	}
	if entries, _ := os.ReadDir(outside); len(entries) != 2 {
		t.Errorf("outside there is %v", entries)
	}
	s.write("mrsql.sql", "create table declared (word text) with (path = '../secret.csv')")
	s.expect(s.ask("POST /query", "from declared"), 200, "hush")
}

func TestOtherSites(t *testing.T) {
	s := start(t, Config{})
	for _, c := range []struct {
		header, value string
		status        int
	}{
		{"Origin", s.URL(), 200}, {"Origin", "http://other.example", 403}, {"Origin", "null", 403}, {"Origin", "http://127.0.0.1:1", 403},
		{"Host", "localhost:1234", 200}, {"Host", "[::1]", 200}, {"Host", "other.example", 403}, {"Host", "127.0.0.1.other.example", 403},
		{"Sec-Fetch-Site", "same-origin", 200}, {"Sec-Fetch-Site", "none", 200},
		{"Sec-Fetch-Site", "cross-site", 403}, {"Sec-Fetch-Site", "same-site", 403},
	} {
		for _, line := range []string{"POST /query", get("select 1"), "GET /tables"} {
			s.expect(s.ask(line, "select 1", c.header, c.value), c.status)
		}
	}
	s.expect(s.ask("GET /", "", "Sec-Fetch-Site", "cross-site"), 200)
}

func TestToken(t *testing.T) {
	const token = "open-sesame"
	s := start(t, Config{Token: token + "\n"})
	for _, line := range []string{"POST /query", get("select 1"), "GET /tables", "GET /metrics", "GET /openapi.json"} {
		for _, shown := range []string{"", token, "Bearer", "Bearer open", "Basic " + token} {
			s.expect(s.ask(line, "select 1", "Authorization", shown), 401)
		}
		s.expect(s.ask(line, "select 1", "Authorization", "Bearer "+token), 200)
	}
	s.expect(s.ask("GET /"+token+"?token="+token, ""), 404)
	s.expect(s.ask("GET /healthz", ""), 200)
	s.expect(s.ask("GET /", ""), 200)
	if log := s.log.String(); strings.Contains(log, token) || !strings.Contains(log, `"route":"/query","status":401`) {
		t.Error(log)
	}
}

func TestOnlyLoopbackWithoutAToken(t *testing.T) {
	for _, address := range []string{":0", "0.0.0.0:0", "[::]:0", "nonsense"} {
		if _, err := Listen(nil, Config{Address: address}); fault.KindOf(err) != fault.Usage {
			t.Errorf("%s: %v", address, err)
		}
	}
	if _, err := Listen(nil, Config{Address: "127.0.0.1:0", Token: " "}); fault.KindOf(err) != fault.Usage {
		t.Errorf("with a blank token: %v", err)
	}
}
