package engine

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"mrsql/catalog/formats"
	"mrsql/internal/format"
	"mrsql/internal/format/output"
	"mrsql/internal/types"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// files maps the names in a folder to their contents.
type files map[string]string

func (f files) folder(t *testing.T) string {
	dir := t.TempDir()
	for name, content := range f {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777))
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666))
	}
	return dir
}

func filesIn(t *testing.T, dir string) files {
	found := files{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(filepath.Join(dir, name))
		found[name] = string(content)
		return err
	}))
	return found
}

// lines prints a format with each number from first up to end.
func lines(pattern string, first, end int) string {
	var text strings.Builder
	for i := first; i < end; i++ {
		fmt.Fprintf(&text, pattern+"\n", i)
	}
	return text.String()
}

func connect(t *testing.T, dir string, o Options) *Conn {
	o.Dir = dir
	conn, err := Open(o)
	must(t, err)
	t.Cleanup(func() { conn.Close() })
	return conn
}

// printed runs a request, and returns all that it printed as CSV, also if it failed.
func printed(ctx context.Context, conn *Conn, r Request) (string, Outcome, error) {
	var out strings.Builder
	r.Output = func(fields []types.Field) (format.Writer, error) {
		return formats.NewWriter(&out, fields, output.Options{Format: "csv"})
	}
	outcome, err := conn.Run(ctx, r)
	return out.String(), outcome, err
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
