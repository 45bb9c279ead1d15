package hdfs

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"

	"mrsql/internal/fault"
	"mrsql/internal/storage"
)

func (s *store) State(ctx context.Context, folder string) (storage.FolderState, error) {
	e, err := s.reach(ctx, "read", folder)
	if fault.KindOf(err) == fault.Denied {
		return storage.FolderState{}, nil
	} else if err != nil {
		return storage.FolderState{}, err
	}
	state, err := e.state(ctx)
	return state, e.failure("read", err)
}

func (e entry) state(ctx context.Context) (storage.FolderState, error) {
	journal, err := e.readJournal(ctx)
	if err != nil {
		return storage.FolderState{}, err
	}
	if journal.ID != "" {
		journal.Replace, err = e.stillStaged(journal.Replace)
		if err == nil {
			journal.Add, err = e.stillStaged(journal.Add)
		}
		return storage.FolderState{Version: fmt.Sprint(journal.ID, "-", len(journal.Staging())), Pending: journal}, err
	}

	success, err := e.child(storage.Success).stat()
	if isMissing(err) {
		return storage.FolderState{}, nil
	} else if err != nil {
		return storage.FolderState{}, err
	}
	return storage.FolderState{Version: e.describe(success).Version}, nil
}

// readJournal returns the zero Journal if the folder has none.
func (e entry) readJournal(ctx context.Context) (storage.Journal, error) {
	name := e.child(storage.JournalName)
	f, err := name.open(ctx)
	if isMissing(err) {
		return storage.Journal{}, nil
	} else if err != nil {
		return storage.Journal{}, err
	}
	content, err := io.ReadAll(io.NewSectionReader(f, 0, f.status.Size()))
	_ = f.Close()
	if err != nil && errors.Is(f.checkUnchanged(), errChanged) {
		return e.readJournal(ctx) // it was carried out meanwhile
	} else if err != nil {
		return storage.Journal{}, err
	}
	return storage.ParseJournal(e.name, content)
}

// stillStaged returns the partitions or files that have not moved yet. They move in order, so those are the last ones.
func (e entry) stillStaged(partitions []string) ([]string, error) {
	for i, partition := range partitions {
		staged, err := e.exists(path.Join(e.path, storage.Staged, partition))
		if staged || err != nil {
			return partitions[i:], err
		}
	}
	return nil, nil
}

// stage moves a draft into the folder, and commits it with a journal.
func (e entry) stage(ctx context.Context, draft string, journal storage.Journal) error {
	if err := e.checkParents(slices.Concat(journal.Staging(), journal.Remove)); err != nil {
		return err
	}
	file, err := e.createAt(ctx, path.Join(draft, storage.JournalName))
	if err != nil {
		return err
	}
	defer file.Discard()
	if err := json.NewEncoder(file).Encode(journal); err != nil {
		return err
	}
	if err := file.Commit(); err != nil {
		return err
	}

	// After a failure the staged files stay, since the journal may yet arrive. The next writer clears them away.
	staged := path.Join(e.path, storage.Staged)
	if err := e.claim(draft, staged); err != nil {
		return err
	}
	return e.claim(path.Join(staged, storage.JournalName), path.Join(e.path, storage.JournalName))
}

// checkParents finds, while a commit can still be called off, what would stop the renames of some partitions or files.
func (e entry) checkParents(partitions []string) error {
	checked := map[string]bool{}
	for _, partition := range partitions {
		for dir := path.Dir(partition); !checked[dir]; dir = path.Dir(dir) {
			checked[dir] = true
			parent := e.child(dir)
			status, err := parent.stat()
			if isMissing(err) {
				continue
			} else if err != nil {
				return err
			} else if !status.IsDir() {
				return errors.New(dir + " is a file, where a folder is to be written")
			}
			if err := e.checkWritable(parent.path); err != nil {
				return err
			}
			break
		}
	}
	return nil
}

// Finish moves what is staged into place. Each step can be repeated, and is taken only while the lease holds.
func (l *lease) Finish(ctx context.Context, folder string) error {
	e, err := l.store.reach(ctx, "write", folder)
	if err != nil {
		return err
	}
	return e.failure("write", l.finish(ctx, e))
}

func (l *lease) finish(ctx context.Context, folder entry) error {
	if err := folder.clearSwap(); err != nil {
		return err
	}
	journal, err := folder.readJournal(ctx)
	if err != nil {
		return err
	}
	if journal.Whole {
		return errors.New("it was copied from a store in the middle of a write; finish it there, and copy it again")
	}
	if journal.ID != "" {
		if err := l.apply(folder, journal); err != nil {
			return err
		}
	}
	if err := l.Check(); err != nil {
		return err
	}
	_ = folder.client.RemoveAll(path.Join(folder.path, storage.Staged)) // what stays is hidden, and the next writer tries again
	return nil
}

func (l *lease) apply(folder entry, journal storage.Journal) error {
	staged, err := folder.stillStaged(journal.Replace)
	if err != nil {
		return err
	}
	// Removals come first, and are not repeated later: one may name a folder above a new partition.
	if len(staged) == len(journal.Replace) {
		for _, partition := range journal.Remove {
			if err := l.moveAside(folder, partition); err != nil {
				return err
			}
		}
	}
	for _, partition := range staged {
		if err := l.moveIn(folder, partition); err != nil {
			return err
		}
	}
	if err := l.addFiles(folder, journal.Add); err != nil {
		return err
	}

	err = folder.client.Rename(path.Join(folder.path, storage.Staged, storage.Success), path.Join(folder.path, storage.Success))
	if err != nil && !isMissing(err) {
		return err
	}
	return folder.client.Remove(path.Join(folder.path, storage.JournalName))
}

func (l *lease) addFiles(folder entry, files []string) error {
	staged, err := folder.stillStaged(files)
	if err != nil {
		return err
	}
	for _, name := range staged {
		if err := l.moveIn(folder, name); err != nil {
			return err
		}
	}
	return nil
}

func (l *lease) moveIn(folder entry, partition string) error {
	target := path.Join(folder.path, partition)
	if err := folder.makeFolders(path.Dir(target)); err != nil {
		return err
	}
	if err := l.moveAside(folder, partition); err != nil {
		return err
	}
	return folder.client.Rename(path.Join(folder.path, storage.Staged, partition), target)
}

// moveAside takes a partition, if it exists, out of the table in one step.
func (l *lease) moveAside(folder entry, partition string) error {
	if err := l.Check(); err != nil {
		return err
	}
	old := path.Join(folder.path, partition)
	found, err := folder.exists(old)
	if !found {
		return err
	}
	return folder.client.Rename(old, path.Join(folder.path, storage.Staged, "old-"+rand.Text()))
}
