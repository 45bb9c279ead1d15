package s3

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"mrsql/internal/fault"
	"mrsql/internal/storage"
)

// The command's tests use a real S3 server. This one misbehaves on demand.
type flakyS3 struct {
	content []byte
	version atomic.Value
	// gets counts the requests for content; the next refusals of them get a 503, and the next cuts break off.
	gets, refusals, cuts atomic.Int32
	noRanges             atomic.Bool
}

func (s *flakyS3) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("ETag", `"`+s.version.Load().(string)+`"`)
	var content io.ReadSeeker = bytes.NewReader(s.content)
	if r.Method == http.MethodGet {
		s.gets.Add(1)
		if s.refusals.Add(-1) >= 0 {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		} else if s.cuts.Add(-1) >= 0 {
			content = cutReader{content}
		}
	}
	if s.noRanges.Load() {
		r.Header.Del("Range")
	}
	w.Header().Set("Content-Type", "text/csv")
	http.ServeContent(w, r, "", time.Unix(1e9, 0), content)
}

type cutReader struct{ io.ReadSeeker }

func (cutReader) Read([]byte) (int, error) { return 0, io.ErrUnexpectedEOF }

func openFlaky(t *testing.T, confined bool) (*flakyS3, *storage.System, *httptest.Server) {
	s := &flakyS3{content: bytes.Repeat([]byte("0123456789abcde\n"), 1<<19)}
	s.version.Store("one")
	server := httptest.NewServer(s)
	t.Cleanup(server.Close)
	system, err := storage.New(storage.Config{Dir: "s3://bucket/data", Confined: confined, S3: &storage.S3Settings{Endpoint: server.URL}})
	if err != nil {
		t.Fatal(err)
	}
	return s, system, server
}

func TestS3Reads(t *testing.T) {
	s, system, server := openFlaky(t, false)
	file, err := system.Open(t.Context(), "t.csv")
	if err != nil {
		t.Fatal(err)
	}
	var all bytes.Buffer
	_, err = io.CopyBuffer(struct{ io.Writer }{&all}, io.NewSectionReader(file, 0, 1<<40), make([]byte, 5000))
	if err != nil || !bytes.Equal(all.Bytes(), s.content) || s.gets.Load() > 16 {
		t.Errorf("reading in order gave %d bytes in %d requests, and %v", all.Len(), s.gets.Load(), err)
	}
	read := func() (string, error) {
		p := make([]byte, 3)
		_, err := file.ReadAt(p, 26)
		return string(p), err
	}
	s.refusals.Store(1)
	s.cuts.Store(2)
	if got, err := read(); got != "abc" || err != nil {
		t.Errorf("after passing failures: %q, %v", got, err)
	}
	for _, c := range []struct {
		spoil func()
		want  string
	}{
		{func() { s.cuts.Store(100) }, "keeps breaking"},
		{func() { s.cuts.Store(0); s.noRanges.Store(true) }, "does not serve ranges"},
		{func() { s.version.Store("two") }, "changed"},
		{server.Close, "cannot be reached"},
	} {
		c.spoil()
		if _, err := read(); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestAFolderDoesNotReplaceAnObject(t *testing.T) {
	_, system, _ := openFlaky(t, false)
	if _, err := system.CreateFolder(t.Context(), "t.csv", storage.Replace); err == nil || !strings.Contains(err.Error(), "it is a file") {
		t.Error(err)
	}
}

func TestKeysInANamelessFolderAreNotLeftOut(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `<ListBucketResult><Contents><Key>data/a.csv</Key><Size>4</Size></Contents>
			<CommonPrefixes><Prefix>data//</Prefix></CommonPrefixes></ListBucketResult>`)
	}))
	defer server.Close()
	system, err := storage.New(storage.Config{Dir: "s3://bucket/data", S3: &storage.S3Settings{Endpoint: server.URL}})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := system.List(t.Context(), "."); err == nil || !strings.Contains(err.Error(), "s3://bucket/data//") {
		t.Error(err)
	}
}

func TestAnEndpointWithAPathIsRefused(t *testing.T) {
	for endpoint, refused := range map[string]bool{"http://127.0.0.1:9000/": false, "http://127.0.0.1:9000/bucket": true} {
		if _, err := connect(&storage.S3Settings{Endpoint: endpoint}, nil); (err != nil) != refused {
			t.Errorf("%s: %v", endpoint, err)
		}
	}
}

func TestS3Confinement(t *testing.T) {
	_, system, _ := openFlaky(t, true)
	for name, allowed := range map[string]bool{
		"t.csv": true, "a/../t.csv": true, "s3://bucket/data/t.csv": true,
		"../t.csv": false, "s3://bucket/database.csv": false, "s3://bucket/data/../t.csv": false, "s3://other/data/t.csv": false,
	} {
		if _, err := system.Stat(t.Context(), name); (err == nil) != allowed || !allowed && fault.KindOf(err) != fault.Denied {
			t.Errorf("%s: %v", name, err)
		}
	}
}
