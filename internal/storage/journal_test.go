package storage

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mrsql/internal/fault"
)

func commitInTurn(t *testing.T, s *System, name string, draft FolderDraft) {
	t.Helper()
	turn, err := TakeTurn(t.Context(), s, name)
	must(t, err)
	defer turn.End()
	must(t, turn.Commit(t.Context(), draft.Commit))
}

// contents joins those of the files that match a pattern, as a new Snapshot shows them.
func contents(t *testing.T, s *System, dir, pattern string) string {
	t.Helper()
	found, err := Glob(t.Context(), NewSnapshot(s), pattern)
	must(t, err)
	var all []string
	for _, info := range found {
		content, err := os.ReadFile(filepath.Join(dir, info.Name))
		must(t, err)
		all = append(all, string(content))
	}
	slices.Sort(all)
	return strings.Join(all, " ")
}

func TestAJournalThatIsCutOffAtAnyStep(t *testing.T) {
	moved := []string{"a=1/b=1", "a=1/b=2", "a=2/b=1"}
	for steps := range len(moved) + 2 {
		dir := tree{"out/a=1/b=1/x": "old", "out/a=1/b=%32/x": "old", "out/a=1/b=3/x": "kept"}.make(t)
		s := system(t, Config{Dir: dir, Confined: true})
		draft := folderOf(t, s, "out", tree{"a=1/b=1/y": "new1", "a=1/b=2/y": "new2", "a=2/b=1/y": "new3", Success: ""}, ReplaceLeaves)
		draft.Supersede("a=1/b=%32")
		early := NewSnapshot(s)
		_, err := early.List(t.Context(), "out/a=1/b=3")
		must(t, err)
		must(t, draft.Commit())

		root, err := os.OpenRoot(filepath.Join(dir, "out"))
		must(t, err)
		if steps > 0 {
			must(t, moveAside(root, "a=1/b=%32", "removed-0"))
			for _, partition := range moved[:steps-1] {
				must(t, moveIn(root, partition, Journal{Replace: moved}))
			}
		}
		must(t, root.Close())

		for pattern, want := range map[string]string{"out/**": "kept new1 new2 new3", "out/a=1/b=1/*": "new1", "out/a=2/*/y": "new3"} {
			if got := contents(t, s, dir, pattern); got != want {
				t.Errorf("after %d steps, %s has %q", steps, pattern, got)
			}
		}
		if changed, err := early.Changed(t.Context()); changed != "out" {
			t.Errorf("after %d steps, an earlier reader is told %q, %v", steps, changed, err)
		}

		turn, err := TakeTurn(t.Context(), s, "out/a=1/b=3/x")
		must(t, err)
		turn.End()
		tree{
			"out/a=1/b=1/y": "new1", "out/a=1/b=2/y": "new2", "out/a=2/b=1/y": "new3", "out/a=1/b=3/x": "kept", "out/_SUCCESS": "",
		}.expect(t, dir)
	}
}

func TestAJournalStaysInsideItsFolder(t *testing.T) {
	for _, journal := range []string{
		`{"id": "1", "remove": ["../k=1"]}`, `{"id": "1", "remove": ["/k=1"]}`, `{"id": "1", "replace": ["notes"]}`, `{"id": "1", "rem`,
		`{"id": "1", "add": ["notes"]}`, `{"id": "1", "add": ["../` + FreshPrefix() + `0"]}`,
	} {
		before := tree{"k=1/x": "outside", "out/notes": "kept", "out/" + JournalName: journal}
		dir := before.make(t)
		s := system(t, Config{Dir: dir})
		_, read := NewSnapshot(s).List(t.Context(), "out")
		_, write := TakeTurn(t.Context(), s, "out")
		if fault.KindOf(read) != fault.Data || fault.KindOf(write) != fault.Data {
			t.Errorf("%s: reading gave %v, and writing %v", journal, read, write)
		}
		before.expect(t, dir)
	}
}

func TestAbandonRemovesAnOpenDraft(t *testing.T) {
	dir := t.TempDir()
	draft := folderOf(t, system(t, Config{Dir: dir}), "out", tree{"k=1/a": "half"}, Refuse)
	Abandon()
	if draft.Commit() == nil {
		t.Error("an abandoned draft was committed")
	}
	tree{}.expect(t, dir)
}
