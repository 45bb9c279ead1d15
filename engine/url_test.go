package engine

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"hash/crc32"
	"io"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"mrsql/exec/spark/sparktest"
	"mrsql/internal/fault"
	"mrsql/internal/storage"
	"mrsql/internal/types"
)

// site serves files by the last part of the path, in the manner that the first part names.
type site struct {
	*httptest.Server
	files          files
	requests, sent atomic.Int64
}

func newSite(t *testing.T) *site {
	dir := files{"n.csv": "n,text\n" + lines("%[1]d,row %[1]d of many", 0, 100_000), "s.csv": "n\n1\n2\n"}.folder(t)
	_, _, err := printed(t.Context(), connect(t, dir, Options{}), Request{SQL: `
		copy (select n, md5(text) as hash from 'n.csv') to 'n.parquet'; copy (from 'n.csv') to 'n.jsonl.gz';
		copy (from 'n.csv') to 'n.zip'; copy (from 's.csv') to 's.xlsx'; copy (from 's.csv') to 's.json'`})
	must(t, err)
	s := &site{files: filesIn(t, dir)}
	s.Server = httptest.NewServer(s)
	t.Cleanup(s.Close)
	return s
}

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.requests.Add(1)
	name := path.Base(r.URL.Path)
	if name == "export" {
		name = r.URL.Query().Get("file")
	}
	content, found := s.files[name]
	_, password, _ := r.BasicAuth()
	w.Header().Set("Content-Type", "application/octet-stream")

	switch manner := path.Dir(r.URL.Path); {
	case !found:
		http.NotFound(w, r)
	case r.Method != http.MethodGet, manner == "/private" && password != "s3cret":
		w.WriteHeader(http.StatusForbidden)
	case manner == "/moved":
		http.Redirect(w, r, s.URL+"/private/"+name, http.StatusFound)
	case manner == "/plain":
		_, _ = io.WriteString(w, content)
	case manner == "/encoded":
		w.Header().Set("Content-Encoding", "gzip")
		packer, _ := gzip.NewWriterLevel(w, gzip.BestSpeed)
		_, _ = io.WriteString(packer, content)
		_ = packer.Close()
	default:
		w.Header().Set("ETag", fmt.Sprintf(`"%x"`, crc32.ChecksumIEEE([]byte(content))))
		http.ServeContent(countedWriter{w, &s.sent}, r, "", time.Time{}, bytes.NewReader([]byte(content)))
	}
}

type countedWriter struct {
	http.ResponseWriter
	sent *atomic.Int64
}

func (w countedWriter) Write(p []byte) (int, error) {
	w.sent.Add(int64(len(p)))
	return w.ResponseWriter.Write(p)
}

// sql puts the site's address, with a password, in place of each @.
func (s *site) sql(text string) string {
	return strings.ReplaceAll(text, "@", strings.Replace(s.URL, "://", "://me:s3cret@", 1))
}

func TestURLsAreReadInEveryFormatFromEveryServer(t *testing.T) {
	s := newSite(t)
	conn := connect(t, t.TempDir(), Options{})
	const many, few = "4999950000", "3"
	for source, want := range map[string]string{
		"'@/n.csv'": many, "'@/n.csv?a=*&b=x/y=1/z.json#top'": many, "'@/n.parquet?sig=1'": many, "'@/n.jsonl.gz?sig=1'": many,
		"'@/plain/n.csv'": many, "'@/plain/n.parquet'": many, "'@/encoded/n.csv'": many, "'@/encoded/n.parquet'": many,
		"'@/moved/n.csv'": many, "'@/n.zip?sig=a/b'": many, "'@/n.zip/*.csv'": many, "'@/plain/n.zip/*.csv?sig=1'": many,
		"'@/export?file=n.parquet'": many, "'@/export?file=n.jsonl.gz'": many, "'@/export?file=s.json'": few,
		"'@/export?file=s.xlsx'": few, "'@/s.xlsx?x'": few, "read_csv(['@/export?file=s.csv', '@/export?file=n.csv'])": "4999950003",
	} {
		got, _, err := printed(t.Context(), conn, Request{SQL: s.sql("select sum(n) as s from " + source)})
		if err != nil || got != "s\n"+want+"\n" {
			t.Errorf("%s gave %q, %v", source, got, err)
		}
	}
}

func TestTasksOnAClusterReadURLs(t *testing.T) {
	s := newSite(t)
	conn := connect(t, t.TempDir(), Options{Cluster: &sparktest.Cluster{}, SplitSize: 500_000})
	for _, url := range []string{"@/private/n.csv?sig=1", "@/plain/n.csv", "@/export?file=n.parquet", "@/n.zip?sig=1"} {
		got, _, err := printed(t.Context(), conn, Request{SQL: s.sql("select sum(n) as s from '" + url + "'")})
		if err != nil || got != "s\n4999950000\n" {
			t.Errorf("%s gave %q, %v", url, got, err)
		}
	}
}

func TestAURLCostsOnlyWhatIsNeeded(t *testing.T) {
	s := newSite(t)
	conn := connect(t, t.TempDir(), Options{})
	_, _, err := printed(t.Context(), conn, Request{SQL: s.sql("select count(*) from '@/plain/n.csv' a join '@/plain/n.csv' b using (n)")})
	must(t, err)
	if n := s.requests.Load(); n != 1 {
		t.Errorf("a file without ranges took %d requests", n)
	}

	_, _, err = printed(t.Context(), conn, Request{SQL: s.sql("select sum(n) from '@/n.parquet'")})
	must(t, err)
	if sent, size := s.sent.Load(), int64(len(s.files["n.parquet"])); sent > size/3 {
		t.Errorf("one small column took %d of %d bytes", sent, size)
	}
}

func TestALimitEndsADownload(t *testing.T) {
	const mostSent = 256 << 20
	rows := strings.Repeat("7,seven\n", 10_000)
	var sent atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, err := io.WriteString(w, "n,text\n")
		for err == nil && sent.Add(int64(len(rows))) < mostSent {
			_, err = io.WriteString(w, rows)
		}
	}))
	defer server.Close()

	conn := connect(t, t.TempDir(), Options{})
	got, _, err := printed(t.Context(), conn, Request{SQL: "select n from '" + server.URL + "/long.csv' limit 2"})
	if err != nil || got != "n\n7\n7\n" || sent.Load() >= mostSent {
		t.Errorf("got %q, %v, after %d bytes", got, err, sent.Load())
	}
}

func TestAServerWithOneThreadServesTwoURLs(t *testing.T) {
	content := "text\n" + strings.Repeat(strings.Repeat("x", 999)+"\n", 40_000)
	var thread sync.Mutex
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		thread.Lock()
		defer thread.Unlock()
		_, _ = io.WriteString(w, content)
	}))
	defer server.Close()

	text := fmt.Sprintf("select count(*) as n from (from '%[1]s/a.csv' union all from '%[1]s/b.csv')", server.URL)
	got, _, err := printed(t.Context(), connect(t, t.TempDir(), Options{}), Request{SQL: text})
	if err != nil || got != "n\n80000\n" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestADownloadIsReadAgainAfterAWrongGuess(t *testing.T) {
	s := newSite(t)
	s.files["late.csv"] = "n\n" + strings.Repeat("1000\n", 1_000_000) + "0.5\n"
	conn := connect(t, t.TempDir(), Options{})
	got, _, err := printed(t.Context(), conn, Request{SQL: s.sql("select min(n) as least from '@/plain/late.csv'")})
	if err != nil || got != "least\n0.5\n" || s.requests.Load() != 1 {
		t.Errorf("got %q, %v, after %d requests", got, err, s.requests.Load())
	}
}

func TestSecretsOfURLsAreNeverShown(t *testing.T) {
	s := newSite(t)
	s.files["ragged.csv"] = "a,b\n1,2\n3,4\n5,\"6\n"
	s.files["bare.csv"] = "1,2\n3,4\n"
	conn := connect(t, t.TempDir(), Options{})
	for text, want := range map[string]string{
		"from '@/none.csv?sig=s3cret'":                          "/none.csv?…': the server answered 404",
		"from '@/ragged.csv?sig=s3cret'":                        "ragged.csv?…",
		"from '@/bare.csv?sig=s3cret'":                          "bare.csv?…",
		"explain analyze from '@/export?file=s.csv&sig=s3cret'": "/export?…",
		"describe '@/s.csv?sig=s3cret'":                         "BIGINT",
		"select filename from '@/s.csv?sig=s3cret'":             "/s.csv?…",
		"from glob('@/s.csv?sig=s3cret')":                       "/s.csv?…",
		"from parquet_metadata('@/n.parquet?sig=s3cret')":       "/n.parquet?…",
		"select x from '@/s.csv?a b&sig=s3cret'":                "/s.csv?***",
		"from '@/s.csv?sig=s3cret":                              "***",
		"from t 1 '@/s.csv?s3cret'":                             "***",
		"drop '@/s.csv?s3cret'":                                 "***",
		"from '@/%zz?s3cret'":                                   "not a valid URL",
		"copy (select 1) to '@/a?s3cret' (overwrite)":           "can only be read",
		"delete from '@/s.csv?s3cret'":                          "can only be read",
		"copy (select 1 a, 2 b) to '@/a' (partition_by (a))":    "can only be read",
	} {
		var notices []string
		shown, _, err := printed(t.Context(), conn, Request{SQL: s.sql(text), Notify: func(n string) { notices = append(notices, n) }})
		shown += fmt.Sprintf("%s %v %#v", notices, err, err)
		if strings.Contains(shown, "s3cret") || !strings.Contains(shown, want) {
			t.Errorf("%s showed %s", text, shown)
		}
	}
}

func TestAConfinedConnectionFetchesOnlyDeclaredURLs(t *testing.T) {
	s := newSite(t)
	dir := files{catalogName: s.sql(`create table declared with (path = '@/s.csv?k=1');
		create table moved with (path = '@/moved/s.csv');
		create macro spelled() as table from read_csv('@/s.csv');
		create macro given(p) as table from read_csv(p);
		create macro joined(p) as table from read_csv('@/' || p)`)}.folder(t)
	conn := connect(t, dir, Options{Config: storage.Config{Confined: true}})

	for _, text := range []string{
		"from '@/s.csv?k=1'", `from "@/s.csv"`, "from read_json(['@/s.json'])", "from glob('@/s.csv')", "from glob('@/n.zip/*')",
		"from '@/n.zip/n.csv'", "from parquet_schema('@/n.parquet')", "from given('@/s.csv')", "from joined('s.csv')",
		"from read_csv($url)", "create macro m() as table from read_csv('@/s.csv'); from m()",
		"create table t with (path = '@/s.csv'); from t",
	} {
		request := Request{SQL: s.sql(text)}
		if strings.Contains(text, "$url") {
			must(t, request.SetNamed("url", types.TextValue(s.URL+"/s.csv")))
		}
		_, _, err := printed(t.Context(), conn, request)
		if fault.KindOf(err) != fault.Denied || s.requests.Load() != 0 {
			t.Fatalf("%s gave %v, after %d requests", text, err, s.requests.Load())
		}
	}
	_, _, refusal := printed(t.Context(), conn, Request{SQL: s.sql("from '@/s.csv'")})
	if message := fmt.Sprint(refusal); !strings.Contains(message, "declare it in mrsql.sql") || strings.Contains(message, "s3cret") {
		t.Errorf("an undeclared URL gave %s", message)
	}

	_, _, err := printed(t.Context(), conn, Request{SQL: "from moved"})
	if fault.KindOf(err) != fault.Denied || s.requests.Load() != 1 {
		t.Errorf("a redirect gave %v, after %d requests", err, s.requests.Load())
	}
	got, _, err := printed(t.Context(), conn, Request{SQL: "select count(*) as n from declared, spelled()"})
	if err != nil || got != "n\n4\n" {
		t.Errorf("declared URLs gave %q, %v", got, err)
	}
}

func TestTheCacheFollowsAURL(t *testing.T) {
	s := newSite(t)
	conn := connect(t, t.TempDir(), Options{})
	for _, digit := range []string{"1", "2"} {
		s.files["same.csv"] = "n\n" + strings.Repeat(digit+"\n", 100_000)
		for _, url := range []string{"@/same.csv", "@/plain/same.csv"} {
			got, _, err := printed(t.Context(), conn, Request{SQL: s.sql(strings.Repeat("select sum(n) as s from '"+url+"';", 3))})
			if err != nil || got != strings.Repeat("s\n"+digit+"00000\n", 3) {
				t.Errorf("%s gave %q, %v", url, got, err)
			}
		}
	}
}
