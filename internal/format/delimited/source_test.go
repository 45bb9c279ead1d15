package delimited

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"mrsql/internal/fault"
	"mrsql/internal/format/text"
	"mrsql/internal/memory"
	"mrsql/internal/types"
)

// numbered returns the text of n rows, each with a quoted line break, and the rows.
func numbered(n int) (content string, rows []string) {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, "%d,\"é\n%d,x\"\n", i, i)
		rows = append(rows, fmt.Sprintf("%d|é\n%d,x", i, i))
	}
	return b.String(), rows
}

func stored(t *testing.T, s text.Source, content string) string {
	var b bytes.Buffer
	w, err := s.Store(&b)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := io.WriteString(w, content); err != nil || w.Close() != nil {
		t.Fatal("storing failed:", err)
	}
	return b.String()
}

var storages = []text.Source{
	{},
	{Compression: text.Gzip},
	{Compression: text.Zstd},
	{Encoding: "utf-16le"},
	{Compression: text.Gzip, Encoding: "utf-32be"},
}

func TestStoredTexts(t *testing.T) {
	d := newFolder(t)
	content, rows := numbered(3000)
	var files []File
	for i, s := range storages {
		f := d.file(fmt.Sprint(i), stored(t, s, text.Mark+content+"the end\n"), csv, 2)
		f.Start, f.Footer = int64(len(text.Mark)), 1
		files = append(files, f, d.file(fmt.Sprint("empty", i), stored(t, text.Source{Compression: s.Compression}, ""), csv, 2))
	}
	if got := d.read([]int64{100, 5000}, files...); got.err != nil || !slices.Equal(got.rows, slices.Repeat(rows, len(storages))) {
		t.Errorf("got %d rows, error %v", len(got.rows), got.err)
	}
}

func TestScanEndsEarly(t *testing.T) {
	d := newFolder(t)
	content, _ := numbered(100_000)
	f := d.file("t.gz", stored(t, storages[1], content), csv, 2)
	d.env.Threads = 3
	s := NewScan(d.env, Request{Files: []File{f, f, f, f}})
	ctx, cancel := context.WithCancel(t.Context())
	r := s.NewReader()
	if _, _, got := readSplit(ctx, r); got.err != nil || len(got.rows) == 0 {
		t.Errorf("%d rows, error %v", len(got.rows), got.err)
	}
	cancel()
	if _, _, err := r.Claim(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("a claim after the end gave %v", err)
	}
	// That no goroutine and no memory is left is checked at the end of the tests.
	if err := s.Close(); err != nil {
		t.Error(err)
	}
}

func TestPipe(t *testing.T) {
	d := newFolder(t)
	content, rows := numbered(3000)
	f := d.file("unused", "", csv, 2)
	f.Start, f.Pipe = 2, iotest.HalfReader(strings.NewReader("h\n"+content))
	if got := d.scan(Request{Files: []File{f}}, setting{700, 3, fastestMarker()}); got.err != nil || !slices.Equal(got.rows, rows) {
		t.Errorf("got %d rows, error %v", len(got.rows), got.err)
	}
}

func TestLongRecords(t *testing.T) {
	d := newFolder(t)
	long := strings.Repeat("a,b\n", 200_000)
	for _, s := range storages[:2] {
		got := d.read([]int64{4000}, d.file("t", stored(t, s, "1,x\n2,\""+long+"\"\n3,y\n4\n"), csv, 2))
		if !slices.Equal(got.rows, []string{"1|x", "2|" + long, "3|y"}) || !strings.Contains(fmt.Sprint(got.err), "line 200004:") {
			t.Errorf("%+v: got %d rows, error %v", s, len(got.rows), got.err)
		}
	}
}

func TestUnclosedQuoteTakesBoundedMemory(t *testing.T) {
	d := newFolder(t)
	f := d.file("t.csv", "a,b\n\"c,d\n"+strings.Repeat("e,f\n", 6<<20), csv, 2)
	account, err := memory.NewPool(memory.MinBudget).Admit(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	d.env.Memory = account
	for limit, word := range map[int64]string{1 << 20: "max_line_size", 0: "--memory"} {
		f.MaxRecord = limit
		got := d.scan(Request{Files: []File{f}}, setting{0, 2, fastestMarker()})
		wantWords(t, fmt.Sprint(got.err), []string{"t.csv, line 2", "quote", word})
		if account.Peak() > 16<<20 {
			t.Errorf("the scan took %d bytes", account.Peak())
		}
	}
}

func TestCutStreamIsAnError(t *testing.T) {
	d := newFolder(t)
	content, _ := numbered(30_000)
	for _, s := range storages[1:3] {
		whole := stored(t, s, content)
		for _, size := range []int{len(whole) - 1, len(whole) * 3 / 4} {
			got := d.scan(Request{Files: []File{d.file("cut", whole[:size], csv, 2)}}, setting{3000, 2, fastestMarker()})
			if fault.KindOf(got.err) != fault.Data || !strings.Contains(got.err.Error(), "cut is cut short") {
				t.Errorf("%s of %d bytes: %v", s.Compression, size, got.err)
			}
		}
	}
}

func TestChangedFileIsAnError(t *testing.T) {
	d := newFolder(t)
	content, _ := numbered(100)
	for _, changed := range []string{content[:50], "more,rows\n" + content} {
		d.env.SplitSize = 100
		s := NewScan(d.env, Request{Files: []File{d.file("t.csv", content, csv, 2)}})
		r := s.NewReader()
		if _, _, first := readSplit(t.Context(), r); first.err != nil {
			t.Fatal(first.err)
		}
		if err := os.WriteFile(filepath.Join(d.dir, "t.csv"), []byte(changed), 0o600); err != nil {
			t.Fatal(err)
		}
		_, _, second := readSplit(t.Context(), r)
		wantWords(t, fmt.Sprint(second.err), []string{"t.csv changed"})
		s.Close()
	}
}

func TestRejectsComeInOrder(t *testing.T) {
	d := newFolder(t)
	f := d.file("t.csv", strings.Repeat("a,1\nb,x\nc\n", 100), csv, 2)
	f.SkipBadRows, f.Columns[1].Type.Kind = true, types.Int
	var got, want []string
	for i := range 100 {
		want = append(want, fmt.Sprint(3*i+2, " b,x"), fmt.Sprint(3*i+3, " c"))
	}
	reject := func(r Rejected) error {
		got = append(got, fmt.Sprint(r.Line, " ", r.Text))
		return nil
	}
	o := d.scan(Request{Files: []File{f}, Reject: reject}, setting{25, 3, fastestMarker()})
	if len(o.rows) != 100 || !slices.Equal(got, want) {
		t.Errorf("%d rows, error %v, rejects %q", len(o.rows), o.err, got)
	}
}
