package storage

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"mrsql/internal/fault"
)

// tree maps names to contents; a content that starts with -> is a link.
type tree map[string]string

func (files tree) make(t *testing.T) string {
	dir := t.TempDir()
	for name, content := range files {
		path := filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o777))
		if target, isLink := strings.CutPrefix(content, "->"); !isLink {
			must(t, os.WriteFile(path, []byte(content), 0o666))
		} else if err := os.Symlink(target, path); err != nil {
			t.Skip("no symbolic links here:", err)
		}
	}
	return dir
}

func (files tree) expect(t *testing.T, dir string) {
	t.Helper()
	got, root := tree{}, os.DirFS(dir)
	must(t, fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if target, notLink := fs.ReadLink(root, name); notLink == nil {
			got[name] = "->" + target
		} else if content, notFile := fs.ReadFile(root, name); notFile == nil {
			got[name] = string(content)
		} else if strings.Contains(name, ".mrsql-") {
			got[name] = "a draft"
		}
		return err
	}))
	if !maps.Equal(got, files) {
		t.Errorf("got %q, want %q", got, files)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func system(t *testing.T, config Config) *System {
	s, err := New(config)
	must(t, err)
	t.Cleanup(func() { s.Close() })
	return s
}

func draftOf(t *testing.T, s *System, name, content string, existing Existing) Draft {
	d, err := s.Create(t.Context(), name, existing)
	must(t, err)
	t.Cleanup(d.Discard)
	_, err = io.WriteString(d, content)
	must(t, err)
	return d
}

func folderOf(t *testing.T, s *System, name string, files tree, existing Existing) FolderDraft {
	folder, err := s.CreateFolder(t.Context(), name, existing)
	must(t, err)
	t.Cleanup(folder.Discard)
	for name, content := range files {
		d, err := folder.Create(name)
		must(t, err)
		_, err = io.WriteString(d, content)
		must(t, errors.Join(err, d.Commit()))
	}
	return folder
}

func TestReplaceRemovesWhatAKilledCommitLeft(t *testing.T) {
	leftover := (&place{base: "a"}).draftPrefix() + "next"
	dir := tree{"a": "old", leftover: "linked, but never renamed"}.make(t)

	must(t, draftOf(t, system(t, Config{Dir: dir}), "a", "new", Replace).Commit())
	tree{"a": "new"}.expect(t, dir)
}

func TestReplaceKeepsLinksAndMode(t *testing.T) {
	before := tree{"real/a": "old", "link": "->real/a"}
	dir := before.make(t)
	must(t, os.Chmod(filepath.Join(dir, "real/a"), 0o640))
	s := system(t, Config{Dir: dir, Confined: true})
	draftOf(t, s, "link", "dropped", Replace).Discard()
	before.expect(t, dir)

	must(t, draftOf(t, s, "link", "new", Replace).Commit())
	tree{"real/a": "new", "link": "->real/a"}.expect(t, dir)
	if info, _ := os.Stat(filepath.Join(dir, "real/a")); runtime.GOOS != "windows" && info.Mode() != 0o640 {
		t.Errorf("the mode is %v", info.Mode())
	}
}

func TestReplacingPartitionsKeepsLinks(t *testing.T) {
	dir := tree{"out/a=1/x": "old", "out/notes": "old", "out/link": "->notes"}.make(t)
	s := system(t, Config{Dir: dir})
	commitInTurn(t, s, "out", folderOf(t, s, "out", tree{"a=1/y": "new"}, ReplaceLeaves))
	tree{"out/a=1/y": "new", "out/notes": "old", "out/link": "->notes"}.expect(t, dir)
}

func TestAnOrphanedDraftIsSwept(t *testing.T) {
	dir := tree{(&place{base: "out"}).draftName() + "/k=1/part": "half"}.make(t)
	must(t, folderOf(t, system(t, Config{Dir: dir}), "out", tree{"a": "whole"}, Refuse).Commit())
	tree{"out/a": "whole"}.expect(t, dir)
}

func TestLockFollowsTheName(t *testing.T) {
	s := system(t, Config{Dir: tree{"a": "old"}.make(t)})
	held, err := s.Lock(t.Context(), "a")
	must(t, err)
	next := make(chan io.Closer)
	go func() {
		lock, _ := s.Lock(t.Context(), "a")
		next <- lock
	}()
	must(t, draftOf(t, s, "a", "new", Replace).Commit())
	must(t, held.Close())
	defer (<-next).Close()

	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	if _, err := s.Lock(ctx, "a"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("a second lock gave %v", err)
	}
}

func TestConfinement(t *testing.T) {
	files := tree{"secret": "s", "in/a": "a", "in/near": "->a", "in/far": "->../secret", "in/up": "->..", "in/new": "->../made"}
	top, ctx := files.make(t), t.Context()
	s := system(t, Config{Dir: filepath.Join(top, "in"), Confined: true})
	for _, name := range []string{"a", "near", "./a", filepath.Join(top, "in", "a")} {
		_, err := s.Stat(ctx, name)
		must(t, err)
	}
	names := []string{"..", "../secret", "../missing", "far", "new", "up/secret", filepath.Join(top, "secret"), "s3://bucket/key"}
	for _, name := range names {
		_, stat := s.Stat(ctx, name)
		_, list := s.List(ctx, name)
		_, open := s.Open(ctx, name)
		_, create := s.Create(ctx, name, Replace)
		_, folder := s.CreateFolder(ctx, name, Replace)
		_, lock := s.Lock(ctx, name)
		for i, err := range []error{stat, list, open, create, folder, lock} {
			if fault.KindOf(err) != fault.Denied {
				t.Errorf("%s, call %d: got %v", name, i, err)
			}
		}
	}
	_, err := s.Unconfined().Stat(ctx, "far")
	must(t, err)
	files.expect(t, top)
}

func TestScratchHasNoName(t *testing.T) {
	dir := t.TempDir()
	scratch, err := system(t, Config{TempDir: dir}).Scratch()
	must(t, err)
	_, err = scratch.WriteAt([]byte("x"), 5)
	must(t, err)
	if runtime.GOOS != "windows" {
		tree{}.expect(t, dir)
	}
	must(t, scratch.Close())
	tree{}.expect(t, dir)
}

func TestGlobLeavesALoopOfLinks(t *testing.T) {
	s := system(t, Config{Dir: tree{"logs/1/e.csv": "", "logs/1/loop": "->.."}.make(t)})
	found, err := Glob(t.Context(), s, "logs/**/*.csv")
	must(t, err)
	if len(found) != 1 || found[0].Name != "logs/1/e.csv" {
		t.Errorf("got %v", found)
	}
}
