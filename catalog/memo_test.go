package catalog

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestAMemoGoesByContent(t *testing.T) {
	f := newFixture(t, nil)
	f.scope.Memo = new(Memo)
	// These have one size, one inode and one time.
	for _, c := range []struct{ content, columns, rows string }{
		{"a,b\n1,2\n", "a BIGINT, b BIGINT", "1~2"},
		{"a,b\n3,4\n", "a BIGINT, b BIGINT", "3~4"},
		{"b,a\nx,4\n", "b TEXT, a BIGINT", "x~4"},
		{"abc\n1.5\n", "abc DECIMAL", "1.5"},
	} {
		f.write("t.csv", c.content)
		must(t, os.Chtimes(filepath.Join(f.dir, "t.csv"), time.Time{}, time.Unix(1e9, 0)))
		first, err := f.read(Ref{Name: "t"})
		must(t, err)
		again, err := f.read(Ref{Name: "t"})
		must(t, err)
		if again.table != first.table {
			t.Errorf("%q was inferred twice", c.content)
		}
		if !strings.HasPrefix(again.columns(), c.columns) || show(again.rows) != c.rows {
			t.Errorf("%q is read as %s with %s", c.content, again.columns(), show(again.rows))
		}
	}
}

func TestAMemoKeepsReadingsAndNoticesApart(t *testing.T) {
	f := newFixture(t, files{"t.csv": "1,2\n3,4\n"})
	f.scope.Memo = new(Memo)
	for range 2 {
		guessed, err := f.read(Ref{Name: "t"})
		must(t, err)
		if len(guessed.rows) != 2 || len(f.notices) != 1 {
			t.Errorf("got %s with the notices %q", show(guessed.rows), f.notices)
		}
		told, err := f.read(Ref{Reader: "read_csv", Paths: []string{"t.csv"}, Options: options("header", "true")})
		must(t, err)
		if len(told.rows) != 1 || len(f.notices) != 0 {
			t.Errorf("with a header, got %s with the notices %q", show(told.rows), f.notices)
		}
	}
}

func TestAMemoIsBounded(t *testing.T) {
	f := newFixture(t, nil)
	f.scope.Memo = new(Memo)
	content := "a\n" + strings.Repeat(strings.Repeat("x", 99)+"\n", 300)
	for i := range 2 * memoBytes / len(content) {
		name := fmt.Sprint("t", i)
		f.write(name+".csv", content)
		f.table(New(f.env, f.scope), Ref{Name: name})
		if kept := len(f.scope.Memo.tables); kept == 0 || kept*len(content) > memoBytes {
			t.Fatalf("%d tables of %d bytes are kept", kept, len(content))
		}
	}
}
