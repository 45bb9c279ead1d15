package web

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"mrsql/internal/storage"
)

var content = strings.Repeat("0123456789,abcdefghi\n", 10_000)

// script answers the nth request, from 1.
type script func(w http.ResponseWriter, r *http.Request, n int64)

func serve(t *testing.T, answer script) string {
	var requests atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { answer(w, r, requests.Add(1)) }))
	t.Cleanup(server.Close)
	return server.URL
}

func ranged(w http.ResponseWriter, r *http.Request, tag string) {
	w.Header().Set("ETag", tag)
	http.ServeContent(w, r, "a.csv", time.Time{}, strings.NewReader(content))
}

// half promises the whole file, and sends its first half.
func half(w http.ResponseWriter) {
	w.Header().Set("ETag", `"a"`)
	w.Header().Set("Content-Length", strconv.Itoa(len(content)))
	_, _ = io.WriteString(w, content[:len(content)/2])
}

func read(t *testing.T, address string) (string, error) {
	patience, firstPause = 250*time.Millisecond, time.Millisecond
	files, err := storage.New(storage.Config{TempDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	ctx, visit := Begin(t.Context(), files, Access{})
	defer visit.End()
	file, err := files.Open(ctx, address)
	if err != nil {
		return "", err
	}
	defer file.Close()
	got, err := io.ReadAll(io.NewSectionReader(file, 0, 1<<30))
	return string(got), err
}

func TestPassingFailuresAreOvercome(t *testing.T) {
	for name, answer := range map[string]script{
		"busy": func(w http.ResponseWriter, r *http.Request, n int64) {
			if n == 1 || n == 3 {
				w.WriteHeader(http.StatusServiceUnavailable)
				return
			}
			ranged(w, r, `"a"`)
		},
		"cut once": func(w http.ResponseWriter, _ *http.Request, n int64) {
			if n == 1 {
				half(w)
				return
			}
			_, _ = io.WriteString(w, content)
		},
		"too long a range, and no tag": func(w http.ResponseWriter, r *http.Request, n int64) {
			if n == 1 {
				r.Header.Set("Range", "bytes=0-")
			} else if r.Header.Get("Range") != "" {
				t.Error("a range was fetched of a file whose version cannot be told")
			}
			ranged(w, r, "")
		},
		"weak tag": func(w http.ResponseWriter, r *http.Request, _ int64) { ranged(w, r, `W/"a"`) },
		"no tag":   func(w http.ResponseWriter, r *http.Request, _ int64) { ranged(w, r, "") },
		"data called a page": func(w http.ResponseWriter, _ *http.Request, _ int64) {
			w.Header().Set("Content-Type", "text/html")
			_, _ = io.WriteString(w, content)
		},
		"expired redirect": func(w http.ResponseWriter, r *http.Request, n int64) {
			switch {
			case r.URL.Path == "/a.csv":
				http.Redirect(w, r, "/signed/"+strconv.FormatInt(n, 10), http.StatusFound)
			case r.URL.Path == "/signed/1" && n > 2:
				w.WriteHeader(http.StatusForbidden)
			default:
				ranged(w, r, `"a"`)
			}
		},
	} {
		got, err := read(t, serve(t, answer)+"/a.csv")
		if err != nil || got != content {
			t.Errorf("%s: read %d of %d bytes, %v", name, len(got), len(content), err)
		}
	}
}

func TestLastingFailuresAreErrors(t *testing.T) {
	for _, c := range []struct {
		want   string
		answer script
	}{
		{"cut off", func(w http.ResponseWriter, _ *http.Request, _ int64) { half(w) }},
		{"stalled", func(w http.ResponseWriter, r *http.Request, _ int64) {
			half(w)
			<-r.Context().Done()
		}},
		{"cut off", func(w http.ResponseWriter, r *http.Request, n int64) {
			if n > 1 {
				half(w)
				return
			}
			ranged(w, r, `"a"`)
		}},
		{"changed", func(w http.ResponseWriter, r *http.Request, n int64) { ranged(w, r, `"`+strconv.FormatInt(n, 10)+`"`) }},
		{"changed", func(w http.ResponseWriter, r *http.Request, n int64) {
			ranged(w, r, `W/"`+strconv.FormatInt(n, 10)+`"`)
		}},
		{"changed", func(w http.ResponseWriter, r *http.Request, n int64) {
			http.ServeContent(w, r, "a.csv", time.Unix(n, 0), strings.NewReader(content))
		}},
		{"changed", func(w http.ResponseWriter, _ *http.Request, n int64) {
			if n == 1 {
				half(w)
				return
			}
			w.Header().Set("ETag", `"a"`)
			_, _ = io.WriteString(w, "x"+content)
		}},
		{"web page", func(w http.ResponseWriter, _ *http.Request, _ int64) {
			_, _ = io.WriteString(w, "\n<!DOCTYPE html>\nLog in")
		}},
		{"401", func(w http.ResponseWriter, _ *http.Request, _ int64) { w.WriteHeader(http.StatusUnauthorized) }},
		{"redirects more", func(w http.ResponseWriter, r *http.Request, _ int64) {
			http.Redirect(w, r, "/?s3cret", http.StatusFound)
		}},
		{"redirects to", func(w http.ResponseWriter, r *http.Request, _ int64) {
			http.Redirect(w, r, "/%zz?s3cret", http.StatusFound)
		}},
		{"cannot be undone", func(w http.ResponseWriter, _ *http.Request, _ int64) {
			w.Header().Set("Content-Encoding", "gzip")
			_, _ = io.WriteString(w, content)
		}},
	} {
		_, err := read(t, serve(t, c.answer)+"/a.csv?s3cret")
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestARedirectTakesNoSecretToAnotherServer(t *testing.T) {
	other := serve(t, func(w http.ResponseWriter, r *http.Request, _ int64) {
		if r.Header.Get("Authorization") != "" || r.Referer() != "" {
			t.Errorf("the other server got %v", r.Header)
		}
		ranged(w, r, `"a"`)
	})
	first := serve(t, func(w http.ResponseWriter, r *http.Request, _ int64) { http.Redirect(w, r, other, http.StatusFound) })
	got, err := read(t, strings.Replace(first, "://", "://me:s3cret@", 1)+"/a.csv?s3cret")
	if err != nil || got != content {
		t.Errorf("read %d bytes, %v", len(got), err)
	}
}

func TestAnUnknownCertificateIsRefused(t *testing.T) {
	server := httptest.NewTLSServer(http.NotFoundHandler())
	defer server.Close()
	_, err := read(t, server.URL)
	if err == nil || !strings.Contains(err.Error(), "certificate") {
		t.Errorf("got %v", err)
	}
}

// The proxy is only chosen here; nothing is sent.
func TestProxiesComeFromTheEnvironment(t *testing.T) {
	for name, value := range map[string]string{"http_proxy": "", "https_proxy": "secure:1", "all_proxy": "all:1", "no_proxy": "near.test"} {
		t.Setenv(name, value)
		t.Setenv(strings.ToUpper(name), value)
	}
	for address, want := range map[url.URL]string{
		{Scheme: "https", Host: "far.test"}: "secure:1",
		{Scheme: "http", Host: "far.test"}:  "all:1",
		{Scheme: "http", Host: "near.test"}: "",
	} {
		proxy, err := proxyFromEnvironment()(&address)
		if err != nil || (proxy == nil) != (want == "") || proxy != nil && proxy.Host != want {
			t.Errorf("%v goes through %v, %v", address, proxy, err)
		}
	}
}
