package delimited

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"go.uber.org/goleak"

	"mrsql/internal/format"
	"mrsql/internal/format/cell"
	"mrsql/internal/format/text"
	"mrsql/internal/memory"
	"mrsql/internal/storage"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var csv = Dialect{Separator: ",", Quote: '"'}

// folder is a temporary folder of files to scan.
type folder struct {
	testing.TB
	dir string
	env format.Env
}

func newFolder(t testing.TB) *folder {
	dir := t.TempDir()
	fs, err := storage.New(storage.Config{Dir: dir})
	if err != nil {
		t.Fatal(err)
	}
	account, err := memory.NewPool(1 << 30).Admit(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if used := account.Used(); used != 0 {
			t.Errorf("%d bytes are still reserved", used)
		}
		fs.Close()
	})
	return &folder{t, dir, format.Env{FS: fs, Memory: account, Threads: 1}}
}

// file writes content, and describes it as having no header and width TEXT columns.
func (d *folder) file(name, content string, dialect Dialect, width int) File {
	if err := os.WriteFile(filepath.Join(d.dir, name), []byte(content), 0o600); err != nil {
		d.Fatal(err)
	}
	file, err := d.env.FS.Open(d.Context(), name)
	if err != nil {
		d.Fatal(err)
	}
	defer file.Close()
	r, source, err := text.Describe(file, 0, "", d.env.Memory)
	if err != nil {
		d.Fatal(err)
	}
	r.Close()
	f := File{Input: text.Input{Source: source}, Dialect: dialect, Width: width}
	for i := range width {
		f.Columns = append(f.Columns, Column{Name: fmt.Sprint("c", i+1), Field: i, Spelling: spelled(types.Text)})
	}
	return f
}

func spelled(kind types.Kind) cell.Spelling { return cell.Spelling{Type: kind.Type()} }

// outcome is all that a scan gives. Cells are joined by |, and NULL is ∅.
type outcome struct {
	rows, notices []string
	err           error
	seam          text.Seam
}

func (o outcome) String() string {
	return fmt.Sprintf("%q\nnotices %q\nerror %v", o.rows, o.notices, o.err)
}

type setting struct {
	splitSize int64
	threads   int
	mark      marker
}

// scan reads a request as a stage does: the rows of the splits in order, up to the first error.
func (d *folder) scan(request Request, how setting) (o outcome) {
	env := d.env
	env.SplitSize, env.Threads = how.splitSize, how.threads
	env.Notify = func(notice string) { o.notices = append(o.notices, notice) }
	s := newScan(env, request, how.mark)
	var mu sync.Mutex
	var workers sync.WaitGroup
	splits := map[int]outcome{}
	for range how.threads {
		workers.Go(func() {
			for r := s.NewReader(); ; {
				split, ok, got := readSplit(d.Context(), r)
				if !ok {
					return
				}
				mu.Lock()
				splits[split] = got
				mu.Unlock()
				if got.err != nil {
					return
				}
			}
		})
	}
	workers.Wait()
	o.seam = s.Seam()
	if err := s.Close(); err != nil {
		d.Fatal(err)
	}
	for i := 0; i < len(splits) && o.err == nil; i++ {
		o.rows, o.err = append(o.rows, splits[i].rows...), splits[i].err
	}
	if o.err != nil {
		o.notices = nil
	}
	return o
}

func readSplit(ctx context.Context, r format.Reader) (split int, ok bool, o outcome) {
	split, ok, o.err = r.Claim(ctx)
	for ok && o.err == nil {
		var b *vector.Batch
		b, o.err = r.Next()
		if b == nil {
			break
		}
		for row := range b.Len {
			cells := make([]string, len(b.Columns))
			for i, v := range b.Columns {
				cells[i] = "∅"
				if !v.IsNull(row) {
					cells[i] = string(v.AppendText(nil, row))
				}
			}
			o.rows = append(o.rows, strings.Join(cells, "|"))
		}
	}
	return split, ok, o
}

// read returns what the state machine makes of files in one split, having checked that both
// markers make the same of them, at the given split sizes and on several threads.
func (d *folder) read(splitSizes []int64, files ...File) outcome {
	d.Helper()
	request := Request{Files: files, Table: "t"}
	want := d.scan(request, setting{threads: 1})
	for i, size := range slices.Concat([]int64{0}, splitSizes) {
		for j, mark := range []marker{fastestMarker(), markPortable} {
			how := setting{size, 1 + (i+j)%3, mark}
			if got := d.scan(request, how); got.String() != want.String() {
				d.Fatalf("splits of %d, %d threads, marker %d:\n%v\nbut the state machine gives\n%v", size, how.threads, j, got, want)
			}
		}
	}
	return want
}
