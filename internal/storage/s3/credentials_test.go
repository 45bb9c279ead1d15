package s3

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"mrsql/internal/storage"
)

// signer returns a function that tells which key signs the next request of one System, whose settings are the environment's.
func signer(t *testing.T, keysFile string) func() string {
	var signature atomic.Value
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		signature.Store(r.Header.Get("Authorization"))
		http.ServeContent(w, r, "", time.Unix(1e9, 0), strings.NewReader("a\n"))
	}))
	t.Cleanup(server.Close)
	t.Setenv("AWS_ENDPOINT_URL_S3", server.URL)
	t.Setenv("AWS_SHARED_CREDENTIALS_FILE", keysFile)
	t.Setenv("AWS_CONFIG_FILE", filepath.Join(t.TempDir(), "none"))
	t.Setenv("AWS_PROFILE", "")
	t.Setenv("AWS_ACCESS_KEY_ID", "")

	system, err := storage.New(storage.Config{Dir: "s3://bucket/data"})
	if err != nil {
		t.Fatal(err)
	}
	return func() string {
		if _, err := system.Stat(t.Context(), "t.csv"); err != nil {
			t.Fatal(err)
		}
		_, credential, _ := strings.Cut(signature.Load().(string), "Credential=")
		key, _, _ := strings.Cut(credential, "/")
		return key
	}
}

func TestRewrittenKeysReachAnOpenStore(t *testing.T) {
	usual := rereadAfter
	rereadAfter = 0
	defer func() { rereadAfter = usual }()
	t.Setenv(storage.InstanceRoleVariable, "false")

	file := filepath.Join(t.TempDir(), "credentials")
	key := signer(t, file)
	for _, step := range []struct{ content, want string }{
		{"", ""},
		{"[default]\naws_access_key_id = first\naws_secret_access_key = s\n", "first"},
		{"[defa", "first"},
		{"[default]\naws_access_key_id = second\n", "first"},
		{"[default]\naws_access_key_id = second\naws_secret_access_key = s\n", "second"},
	} {
		if err := os.WriteFile(file, []byte(step.content), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := key(); got != step.want {
			t.Errorf("after %q the key is %q, not %q", step.content, got, step.want)
		}
	}
}

func TestARoleIsRenewedWhenItExpires(t *testing.T) {
	var issued atomic.Int32
	roles := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		number, expiry := issued.Add(1), time.Now().Add(time.Hour)
		if number == 1 {
			expiry = time.Now().Add(-time.Hour)
		}
		_, _ = fmt.Fprintf(w, `{"AccessKeyId": "role%d", "SecretAccessKey": "s", "Expiration": %q}`, number, expiry.Format(time.RFC3339))
	}))
	defer roles.Close()
	// With these, the client asks the loopback server and no other.
	t.Setenv("AWS_WEB_IDENTITY_TOKEN_FILE", "")
	t.Setenv("AWS_CONTAINER_CREDENTIALS_RELATIVE_URI", "")
	t.Setenv("AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE", "")
	t.Setenv("AWS_CONTAINER_CREDENTIALS_FULL_URI", roles.URL)
	t.Setenv(storage.InstanceRoleVariable, "true")

	key := signer(t, filepath.Join(t.TempDir(), "none"))
	key()
	if second, third := key(), key(); second != "role2" || third != "role2" {
		t.Errorf("after the first expired, the keys are %q and %q", second, third)
	}
}
