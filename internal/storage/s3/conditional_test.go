package s3

import (
	"errors"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"mrsql/internal/storage"
)

// The object is replaced after every look at it, so only the upload's condition can tell.
func TestAReplacementIsTiedToTheETag(t *testing.T) {
	for etag, want := range map[string]error{`"read"`: nil, `"another's"`: fs.ErrExist} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("ETag", `"read"`)
			w.Header().Set("Last-Modified", time.Unix(1e9, 0).UTC().Format(http.TimeFormat))
			w.Header().Set("Content-Length", "0")
			if condition := r.Header.Get("If-Match"); isPut(r) && condition != "" && condition != etag {
				w.WriteHeader(http.StatusPreconditionFailed)
			}
		}))
		t.Cleanup(server.Close)
		settings := &storage.S3Settings{Endpoint: server.URL, KeyID: "test", Secret: "test"}
		system, err := storage.New(storage.Config{Dir: "s3://bucket/data", S3: settings})
		if err != nil {
			t.Fatal(err)
		}
		old, err := system.Stat(t.Context(), "t.csv")
		if err != nil {
			t.Fatal(err)
		}
		draft, err := system.Create(t.Context(), "t.csv", storage.Replace)
		if err != nil {
			t.Fatal(err)
		}
		if err := storage.CommitOver(t.Context(), system, draft, old); !errors.Is(err, want) {
			t.Errorf("over the ETag %s: got %v, want %v", etag, err, want)
		}
	}
}
