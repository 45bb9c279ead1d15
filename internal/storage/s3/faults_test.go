package s3

import (
	"bytes"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"mrsql/internal/needs"
	"mrsql/internal/storage"
)

// mishap is what a proxy does to a request in place of passing it on to the server.
type mishap func(w http.ResponseWriter, r *http.Request, server http.Handler)

// proxy stands before the real S3 server, and has a mishap with the next requests that match.
type proxy struct {
	server  http.Handler
	matches func(*http.Request) bool
	mishap  mishap
	left    atomic.Int32
}

func (p *proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if p.matches(r) && p.left.Add(-1) >= 0 {
		p.mishap(w, r, p.server)
	} else {
		p.server.ServeHTTP(w, r)
	}
}

// behindProxy returns a new folder of the real server, reached through a proxy that has the mishap so many times.
func behindProxy(t *testing.T, times int32, matches func(*http.Request) bool, m mishap) *storage.System {
	bucket := needs.Service(t, "MRSQL_TEST_S3")
	endpoint, err := url.Parse(os.Getenv("AWS_ENDPOINT_URL"))
	if err != nil {
		t.Fatal(err)
	}
	p := &proxy{server: httputil.NewSingleHostReverseProxy(endpoint), matches: matches, mishap: m}
	p.left.Store(times)
	front := httptest.NewServer(p)
	t.Cleanup(func() {
		front.Close()
		if p.left.Load() == times {
			t.Error("no request met the mishap")
		}
	})

	settings := &storage.S3Settings{Endpoint: front.URL, KeyID: os.Getenv("AWS_ACCESS_KEY_ID"), Secret: os.Getenv("AWS_SECRET_ACCESS_KEY")}
	system, err := storage.New(storage.Config{Dir: bucket + "/" + rand.Text(), S3: settings})
	if err != nil {
		t.Fatal(err)
	}
	return system
}

func isPut(r *http.Request) bool { return r.Method == http.MethodPut }

func isDownload(r *http.Request) bool { return r.Header.Get("Range") != "" }

func isListing(r *http.Request) bool { return r.URL.Query().Has("list-type") }

func isCommit(r *http.Request) bool { return r.Header.Get("If-None-Match") != "" }

func loseReply(_ http.ResponseWriter, r *http.Request, server http.Handler) {
	server.ServeHTTP(httptest.NewRecorder(), r)
	panic(http.ErrAbortHandler)
}

func damageUpload(w http.ResponseWriter, r *http.Request, server http.Handler) {
	content, _ := io.ReadAll(r.Body)
	content[len(content)/2] ^= 1
	r.Body = io.NopCloser(bytes.NewReader(content))
	server.ServeHTTP(w, r)
}

func stallReply(w http.ResponseWriter, r *http.Request, server http.Handler) {
	reply := httptest.NewRecorder()
	server.ServeHTTP(reply, r)
	for name, values := range reply.Header() {
		w.Header()[name] = values
	}
	w.WriteHeader(reply.Code)
	_, _ = w.Write(reply.Body.Bytes()[:reply.Body.Len()/2])
	_ = http.NewResponseController(w).Flush()
	<-r.Context().Done()
}

// stallUpload keeps the connection open, and reads no more of it.
func stallUpload(t *testing.T) mishap {
	return func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		conn, _, _ := http.NewResponseController(w).Hijack()
		t.Cleanup(func() { _ = conn.Close() })
	}
}

func randomBytes(n int) []byte {
	content := make([]byte, n)
	_, _ = rand.Read(content)
	return content
}

func stage(t *testing.T, system *storage.System, content []byte) storage.Draft {
	t.Helper()
	d, err := system.Create(t.Context(), "t.bin", storage.Refuse)
	if err == nil {
		_, err = d.Write(content)
	}
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestServicesOutlastAMishap(t *testing.T) {
	const small, multipart = 1000, firstPart + 1000
	usual := patience
	patience = 2 * time.Second
	t.Cleanup(func() { patience = usual })

	for name, c := range map[string]struct {
		size    int
		matches func(*http.Request) bool
		mishap  mishap
	}{
		"lost reply to a put":           {small, isCommit, loseReply},
		"lost reply to a completion":    {multipart, isCommit, loseReply},
		"stalled reply to a completion": {multipart, isCommit, stallReply},
		"damaged put":                   {small, isPut, damageUpload},
		"damaged part":                  {multipart, isPut, damageUpload},
		"stalled put":                   {small, isPut, stallUpload(t)},
		"stalled part":                  {multipart, isPut, stallUpload(t)},
		"stalled download":              {small, isDownload, stallReply},
		"stalled listing":               {small, isListing, stallReply},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			system := behindProxy(t, 1, c.matches, c.mishap)
			content := randomBytes(c.size)
			if err := stage(t, system, content).Commit(); err != nil {
				t.Fatal(err)
			}

			file, err := system.Open(t.Context(), "t.bin")
			if err != nil {
				t.Fatal(err)
			}
			stored := make([]byte, c.size)
			if _, err := file.ReadAt(stored, 0); err != nil || !bytes.Equal(stored, content) {
				t.Errorf("the object is not what was written: %v", err)
			}
		})
	}
}

func TestServicesRefuseTheSecondOfTwoEqualWrites(t *testing.T) {
	for _, size := range []int{1000, firstPart + 1000} {
		system := behindProxy(t, 2, isCommit, loseReply)
		content := randomBytes(size)
		first, second := stage(t, system, content), stage(t, system, content)
		if err := first.Commit(); err != nil {
			t.Fatal(err)
		}
		if err := second.Commit(); !errors.Is(err, fs.ErrExist) {
			t.Errorf("%d bytes: got %v", size, err)
		}
	}
}

func TestAReplyThatAlwaysStallsIsAnError(t *testing.T) {
	usual := patience
	patience = 20 * time.Millisecond
	t.Cleanup(func() { patience = usual })
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	}))
	defer server.Close()

	system, err := storage.New(storage.Config{Dir: "s3://bucket/data", S3: &storage.S3Settings{Endpoint: server.URL}})
	if err != nil {
		t.Fatal(err)
	}
	_, err = system.List(t.Context(), ".")
	if !errors.Is(err, storage.ErrUnavailable) || !strings.Contains(err.Error(), "stalled") {
		t.Errorf("got %v", err)
	}
}
