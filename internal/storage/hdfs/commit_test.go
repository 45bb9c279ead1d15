package hdfs

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"strconv"
	"sync"
	"testing"
	"time"

	"mrsql/internal/storage"
)

func TestServicesHDFSOneDraftClaimsAName(t *testing.T) {
	f := newFixture(t)
	drafts := make([]storage.Draft, 8)
	for i := range drafts {
		drafts[i] = must(f.Create(t.Context(), "log/0.json", storage.Refuse))
		must(drafts[i].Write([]byte(strconv.Itoa(i))))
	}
	outcomes := make([]error, len(drafts))
	var commits sync.WaitGroup
	for i, draft := range drafts {
		commits.Go(func() { outcomes[i] = draft.Commit() })
	}
	commits.Wait()

	winner := string(must(f.read("log/0.json")))
	for i, err := range outcomes {
		if won := strconv.Itoa(i) == winner; won && err != nil || !won && !errors.Is(err, fs.ErrExist) {
			t.Errorf("the file is that of draft %s, and draft %d got %v", winner, i, err)
		}
	}
	f.expectNames("log", "0.json")
}

func TestServicesHDFSLostReplyToARename(t *testing.T) {
	f := newFixture(t)
	check(t, f.write("a", nil, storage.Refuse))
	unanswered := func(from, to string) error {
		check(t, f.renameExclusive(from, to))
		return &serverError{cause: errHungUp}
	}
	check(t, f.move(unanswered, f.at("a"), f.at("b")))
}

// folder returns a draft of the table t whose files hold their own names.
func (f *fixture) folder(existing storage.Existing, files ...string) storage.FolderDraft {
	draft := must(f.CreateFolder(f.t.Context(), "t", existing))
	for _, name := range append(files, storage.Success) {
		file := must(draft.Create(name))
		must(file.Write([]byte(name)))
		check(f.t, file.Commit())
	}
	return draft
}

func (f *fixture) expectTable(pattern string, want ...string) {
	f.t.Helper()
	files := must(storage.Glob(f.t.Context(), storage.NewSnapshot(f.store), pattern))
	if len(files) != len(want) {
		f.t.Fatalf("%s matches %v, want %q", pattern, files, want)
	}
	for i, file := range files {
		f.expectContent(file.Name, want[i])
	}
}

func TestServicesHDFSKilledAfterTheJournal(t *testing.T) {
	f := newFixture(t)
	check(t, f.folder(storage.Refuse, "k=1/old", "k=2/old", "k=3/old").Commit())
	draft := f.folder(storage.ReplaceLeaves, "k=1/new", "k=4/new")
	draft.Supersede("k=3")
	check(t, draft.Commit())
	f.expectTable("t/*/*", "k=1/new", "k=4/new", "k=2/old") // staged names sort first

	must(storage.TakeTurn(t.Context(), f.store, "t")).End()
	f.expectTable("t/*/*", "k=1/new", "k=2/old", "k=4/new")
	f.expectNames("t", storage.Success, "k=1", "k=2", "k=4")
	f.expectNames(".", "t")
}

func TestServicesHDFSKilledInASwap(t *testing.T) {
	for pattern, committed := range map[string]bool{"t/k=1/*": true, "t/*/*": true, "*/*/*": true, "*/k=1/*": false} {
		f := newFixture(t)
		check(t, f.folder(storage.Refuse, "k=1/old").Commit())
		draft := f.folder(storage.Replace, "k=1/new").(*folderDraft)
		room := draft.beside(swapPrefix)
		check(t, f.makeFolders(room))
		check(t, f.claim(draft.at, path.Join(room, incoming)))
		want := "k=1/old"
		if committed {
			check(t, f.claim(f.at("t"), path.Join(room, outgoing)))
			want = "k=1/new"
		}
		f.expectTable(pattern, want)

		must(storage.TakeTurn(t.Context(), f.store, "t")).End()
		f.expectTable(pattern, want)
		f.expectNames(".", "t")
		draft.Discard()
	}
}

func TestServicesHDFSSweep(t *testing.T) {
	f := newFixture(t)
	live := f.folder(storage.Replace, "a")
	killed := f.folder(storage.Replace, "b").(*folderDraft)
	longAgo := time.Now().Add(-2 * draftLife)
	check(t, f.client.Chtimes(killed.at, longAgo, longAgo))
	check(t, must(f.Lock(t.Context(), "t")).Close())

	check(t, must(killed.Create("c")).Commit())
	expectError(t, killed.Commit(), "its draft was removed")
	check(t, live.Commit())
	f.expectNames(".", "t")
}

func TestServicesHDFSLeaseOfAKilledWriter(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	live := must(f.Lock(t.Context(), "live"))
	killed := must(f.Lock(t.Context(), "killed")).(*lease)
	killed.stop()

	var waiter sync.WaitGroup
	waiter.Go(func() {
		ctx, cancel := context.WithTimeout(t.Context(), leaseTerm+time.Second)
		defer cancel()
		if _, err := f.Lock(ctx, "live"); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("waiting for a live writer gives %v", err)
		}
	})
	next := must(f.Lock(t.Context(), "killed"))
	expectError(t, killed.Check(), "another writer took over")
	waiter.Wait()

	check(t, errors.Join(live.Check(), next.Check(), live.Close(), next.Close()))
	f.expectNames(".")
}
