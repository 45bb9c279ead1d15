package storagetest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"mrsql/internal/storage"
)

func drafts(t *testing.T, s store) {
	draft := s.draft("a", "old", storage.Refuse)
	if _, err := s.Stat(t.Context(), "a"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("before the commit, Stat gave %v", err)
	}
	must(t, draft.Commit())
	draft.Discard()
	s.draft("a", "dropped", storage.Replace).Discard()
	s.folder("out", tree{"k=1/a": "dropped"}, storage.Refuse).Discard()
	s.expect(tree{"a": "old"})

	must(t, s.draft("a", "new", storage.Replace).Commit())
	must(t, s.draft("empty", "", storage.Replace).Commit())
	s.expect(tree{"a": "new", "empty": ""})
}

func secondCommit(t *testing.T, s store) {
	type draft interface {
		Commit() error
		Discard()
	}
	for _, pair := range [][2]draft{
		{s.draft("file", "first", storage.Refuse), s.draft("file", "second", storage.Refuse)},
		{s.folder("folder", tree{"a": "first"}, storage.Refuse), s.folder("folder/", tree{"b": "second"}, storage.Refuse)},
	} {
		must(t, pair[0].Commit())
		if err := pair[1].Commit(); !errors.Is(err, fs.ErrExist) {
			t.Errorf("a second %T gave %v", pair[1], err)
		}
		pair[0].Discard()
		pair[1].Discard()
	}
	turn, err := storage.TakeTurn(t.Context(), s, "folder") // finishes the first commit, where that takes a journal
	must(t, err)
	turn.End()
	s.expect(tree{"file": "first", "folder/a": "first", "folder/_SUCCESS": ""})
}

// racingCommits takes no lock: the commit alone must decide, since other programs take none either.
func racingCommits(t *testing.T, s store) {
	writers := []store{s, s.another(), s.another()}
	want := tree{}
	for round := range 5 {
		name := fmt.Sprint("round", round)
		start := make(chan struct{})
		outcomes := make([]error, len(writers))
		var commits sync.WaitGroup
		for i, writer := range writers {
			draft := writer.draft(name, fmt.Sprint("writer", i), storage.Refuse)
			commits.Go(func() {
				defer draft.Discard()
				<-start
				outcomes[i] = draft.Commit()
			})
		}
		close(start)
		commits.Wait()

		winner := slices.Index(outcomes, nil)
		for i, err := range outcomes {
			if winner < 0 || i != winner && !errors.Is(err, fs.ErrExist) {
				t.Fatalf("the commits gave %v", outcomes)
			}
		}
		want[name] = fmt.Sprint("writer", winner)
	}
	s.expect(want)
}

func replacingFolders(t *testing.T, s store) {
	old := tree{"a=1/b=1/x": "old", "a=1/b=2/x": "old", "a=1/b=3/x": "old", "notes": "old"}
	s.put("out", old)
	early := storage.NewSnapshot(s)
	_, err := early.List(t.Context(), "out/a=1/b=2")
	must(t, err)

	first := s.folder("out", tree{"a=1/b=1/y": "first"}, storage.ReplaceLeaves)
	second := s.folder("out", tree{"a=2/b=1/y": "second"}, storage.ReplaceLeaves)
	second.Supersede("a=1/b=3")
	s.commitInTurn("out", first)
	s.commitInTurn("out", second)
	s.expect(tree{"out/a=1/b=1/y": "first", "out/a=1/b=2/x": "old", "out/a=2/b=1/y": "second", "out/notes": "old", "out/_SUCCESS": ""})
	if changed, err := early.Changed(t.Context()); changed != "out" {
		t.Errorf("an earlier reader is told %q, %v", changed, err)
	}

	s.commitInTurn("out", s.folder("out", tree{"z": "new"}, storage.Replace))
	s.expect(tree{"out/z": "new", "out/_SUCCESS": ""})
}

func addingFiles(t *testing.T, s store) {
	fresh := storage.FreshPrefix() + "0"
	want := tree{}
	for folder, added := range map[string][]string{"flat": {fresh, fresh + "1"}, "keyed": {"k=1/" + fresh, "k=2/j=1/" + fresh}} {
		old, files := storage.Join(folder, "k=1/old"), tree{}
		if folder == "flat" {
			old = "flat/old"
		}
		s.put(folder, tree{strings.TrimPrefix(old, folder+"/"): "old"})
		want[old], want[storage.Join(folder, storage.Success)] = "old", ""
		for _, name := range added {
			files[name], want[storage.Join(folder, name)] = "new", "new"
		}

		// A commit outside a turn is left as a kill would leave it.
		must(t, s.folder(folder, files, storage.AddFiles).Commit())
		reader := storage.NewSnapshot(s)
		found, err := storage.Glob(t.Context(), reader, folder+"/**")
		must(t, err)
		var contents []string
		for _, file := range found {
			contents = append(contents, s.read(file.Name))
		}
		slices.Sort(contents)
		if !slices.Equal(contents, []string{"new", "new", "old"}) {
			t.Errorf("through its journal, %s has %q", folder, contents)
		}

		turn, err := storage.TakeTurn(t.Context(), s, folder)
		must(t, err)
		turn.End()
		if changed, err := reader.Changed(t.Context()); path.Clean(changed) != folder {
			t.Errorf("an earlier reader of %s is told %q, %v", folder, changed, err)
		}
	}
	s.commitInTurn("missing", s.folder("missing", tree{fresh: "new"}, storage.AddFiles))
	want["missing/"+fresh], want["missing/_SUCCESS"] = "new", ""
	s.expect(want)
}

func adoption(t *testing.T, s store) {
	folder := s.folder("out", tree{}, storage.Refuse)
	executor := connect(t, storage.Config{})
	for _, attempt := range []string{"first", "second"} {
		draft, err := executor.CreateIn(t.Context(), folder.Location(), "k=1/task-7")
		must(t, err)
		_, err = io.WriteString(draft, attempt)
		must(t, errors.Join(err, draft.Commit()))
	}
	must(t, folder.Adopt("k=1/task-7", "k=1/part-0"))
	s.commitInTurn("out", folder)
	s.expect(tree{"out/k=1/part-0": "second", "out/_SUCCESS": ""})
}

func locks(t *testing.T, s store) {
	held, err := s.Lock(t.Context(), "a")
	must(t, err)
	other := s.another()
	impatient, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	if _, err := other.Lock(impatient, "a"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("a second lock gave %v", err)
	}
	must(t, held.Check())
	must(t, held.Close())

	next, err := other.Lock(t.Context(), "a")
	must(t, err)
	must(t, next.Close())
	s.expect(tree{})
}
