package storagetest

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"mrsql/internal/fault"
	"mrsql/internal/storage"
)

func namesOf(entries []storage.Info) []string {
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name)
	}
	return names
}

func missingNames(t *testing.T, s store) {
	for _, name := range []string{"none", "none/deeper"} {
		_, stat := s.Stat(t.Context(), name)
		_, open := s.Open(t.Context(), name)
		for call, err := range map[string]error{"Stat": stat, "Open": open} {
			if !errors.Is(err, fs.ErrNotExist) {
				t.Errorf("%s of %s gave %v", call, name, err)
			}
		}
		// S3 cannot tell a missing folder from an empty one.
		if entries, err := s.List(t.Context(), name); len(entries) > 0 || err != nil && !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("List of %s gave %v, %v", name, entries, err)
		}
		state, err := s.State(t.Context(), name)
		if err != nil || !reflect.ValueOf(state).IsZero() {
			t.Errorf("State of %s gave %v, %v", name, state, err)
		}
	}
}

func listing(t *testing.T, s store) {
	// The top of a commit may keep an empty hidden folder on SeaweedFS, so this lists a folder below it.
	s.put("top", tree{"in/b": "22", "in/a/x": "", "in/a.csv": "1", "in/é %41+#?": "odd"})
	s = connect(t, storage.Config{Dir: storage.Join(s.dir, "top")})
	entries, err := s.List(t.Context(), "in")
	must(t, err)
	if !slices.Equal(namesOf(entries), []string{"in/a", "in/a.csv", "in/b", "in/é %41+#?"}) {
		t.Fatalf("List gave %q", namesOf(entries))
	}
	if !entries[0].IsDir || entries[2].IsDir || entries[2].Size != 2 || entries[2].Version != s.stat("in/b").Version {
		t.Errorf("List gave %+v", entries)
	}
	names, err := s.Names(t.Context(), "in")
	must(t, err)
	if !slices.Equal(names, []string{"a", "a.csv", "b", "é %41+#?"}) {
		t.Errorf("Names gave %q", names)
	}
	if got := s.read(storage.Join(s.dir, entries[3].Name)); got != "odd" {
		t.Errorf("by its whole name, the file holds %q", got)
	}
}

func ranges(t *testing.T, s store) {
	const block = 8 << 20 // of the tests' HDFS
	content := make([]byte, 2*block+1000)
	_, err := rand.NewChaCha8([32]byte{}).Read(content)
	must(t, err)
	must(t, s.draft("large", string(content), storage.Refuse).Commit())
	file, err := s.Open(t.Context(), "large")
	must(t, err)
	defer file.Close()

	const length = 100_000
	var readers sync.WaitGroup
	for _, start := range []int{0, 1, block - 7, block, 2*block - length, 2*block - 1, len(content) - 1, len(content)} {
		readers.Go(func() {
			want := content[start:min(start+length, len(content))]
			var wantErr error
			if len(want) < length {
				wantErr = io.EOF
			}
			got := make([]byte, length)
			n, err := file.ReadAt(got, int64(start))
			if !errors.Is(err, wantErr) || !bytes.Equal(got[:n], want) {
				t.Errorf("at %d: %d bytes and %v, want the file's %d and %v", start, n, err, len(want), wantErr)
			}
		})
	}
	readers.Wait()
}

func versions(t *testing.T, s store) {
	must(t, s.draft("a", "old", storage.Refuse).Commit())
	before := s.stat("a").Version
	if again := s.another().stat("a").Version; before == "" || again != before {
		t.Errorf("one content has the versions %q and %q", before, again)
	}
	must(t, s.draft("a", "new", storage.Replace).Commit())
	if s.stat("a").Version == before {
		t.Errorf("two contents have the version %q", before)
	}
}

func globs(t *testing.T, s store) {
	files := tree{
		"a.csv": "", "_b.csv": "", "logs/c.csv": "", "logs/d.txt": "", "logs/1/e.csv": "", "logs/.old/f.csv": "", "logs/[x]/g.csv": "",
	}
	s.put("in", files)
	inside := connect(t, storage.Config{Dir: storage.Join(s.dir, "in")})
	for pattern, want := range map[string]string{
		"*.csv":            "a.csv",
		"_*":               "_SUCCESS _b.csv",
		"*":                "a.csv logs",
		"logs/*.{csv,txt}": "logs/c.csv logs/d.txt",
		"logs/**/*.csv":    "logs/1/e.csv logs/[x]/g.csv logs/c.csv",
		"logs/**":          "logs/1/e.csv logs/[x]/g.csv logs/c.csv logs/d.txt",
		"*/1/e.csv":        "logs/1/e.csv",
		"logs/.old/?.csv":  "logs/.old/f.csv",
		"none/*":           "",
		"a.csv/*":          "",
	} {
		found, err := storage.Glob(t.Context(), inside, pattern)
		if err != nil || !slices.Equal(namesOf(found), strings.Fields(want)) {
			t.Errorf("%s: got %q and %v, want %s", pattern, namesOf(found), err, want)
		}
	}
	if _, err := storage.Glob(t.Context(), inside, "logs/[a"); fault.KindOf(err) != fault.Query {
		t.Errorf("an open bracket gave %v", err)
	}
}

func confinement(t *testing.T, s store) {
	s.put("top", tree{"in/a": "a", "inner": "secret"})
	ctx, dir := t.Context(), storage.Join(s.dir, "top/in")
	confined := connect(t, storage.Config{Dir: dir, Confined: true})
	for _, name := range []string{"a", "./a", dir + "/a"} {
		confined.stat(name)
	}
	for _, name := range []string{"..", "../inner", "../missing", dir + "ner", dir + "/../inner"} {
		_, stat := confined.Stat(ctx, name)
		_, list := confined.List(ctx, name)
		_, open := confined.Open(ctx, name)
		_, create := confined.Create(ctx, name, storage.Replace)
		_, folder := confined.CreateFolder(ctx, name, storage.Replace)
		_, lock := confined.Lock(ctx, name)
		for i, err := range []error{stat, list, open, create, folder, lock} {
			if fault.KindOf(err) != fault.Denied {
				t.Errorf("%s, call %d: got %v", name, i, err)
			}
		}
	}
	_, err := confined.Unconfined().Stat(ctx, "../inner")
	must(t, err)
	s.expect(tree{"top/in/a": "a", "top/inner": "secret", "top/_SUCCESS": ""})
}
