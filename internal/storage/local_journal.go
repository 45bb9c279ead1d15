package storage

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"syscall"

	"mrsql/internal/fault"
)

// outgoing is an empty file that marks a partition as the old one. An exchange leaves that under the
// staged name, where nothing else would tell it from the new one.
const outgoing = ownPrefix + "outgoing"

// isUnreachable reports whether an error says that nothing is at a name, for all that this FS may know.
func (l *local) isUnreachable(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || l.escapes != nil && errors.Is(err, l.escapes)
}

func (l *local) State(_ context.Context, folder string) (FolderState, error) {
	journal, err := l.readJournal(folder)
	if err != nil {
		return FolderState{}, err
	}
	if journal.ID == "" {
		var state FolderState
		if success, err := l.volume.Stat(l.path(Join(folder, Success))); err == nil {
			state.Version = describe(Success, success).Version
		}
		return state, nil
	}

	root, err := l.OpenRoot(l.path(folder))
	if err != nil {
		return FolderState{}, l.failure("read", folder, err)
	}
	defer release(root)
	journal.Replace, err = stillStaged(root, journal.Replace)
	if err == nil {
		journal.Add, err = stillToAdd(root, journal.Add)
	}
	if err != nil {
		return FolderState{}, l.failure("read", folder, err)
	}
	return FolderState{Version: fmt.Sprint(journal.ID, "-", len(journal.Staging())), Pending: journal}, nil
}

// readJournal returns the zero Journal if the folder has none.
func (l *local) readJournal(folder string) (Journal, error) {
	name := Join(folder, JournalName)
	file, err := l.OpenFile(l.path(name), os.O_RDONLY|noWait, 0)
	if l.isUnreachable(err) {
		return Journal{}, nil
	} else if err != nil {
		return Journal{}, l.failure("read", name, err)
	}
	defer release(file)
	content, err := io.ReadAll(file)
	if err != nil {
		return Journal{}, l.failure("read", name, err)
	}
	return ParseJournal(folder, content)
}

// stillStaged returns the partitions whose new content has not moved yet.
func stillStaged(root *os.Root, partitions []string) ([]string, error) {
	var staged []string
	for _, partition := range partitions {
		name := path.Join(Staged, partition)
		_, missing := root.Lstat(name)
		_, unmarked := root.Lstat(path.Join(name, outgoing))
		for _, err := range []error{missing, unmarked} {
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				return nil, err
			}
		}
		if missing == nil && unmarked != nil {
			staged = append(staged, partition)
		}
	}
	return staged, nil
}

// stage moves the draft into the old folder, and commits it with a journal.
func (d *folderDraft) stage() error {
	root, err := d.at.parent.OpenRoot(d.at.base)
	if err != nil {
		return err
	}
	defer release(root)

	journal := NewJournal(d.existing, d.files, d.superseded)
	if err := checkAddable(root, journal.Add); err != nil {
		return err
	}
	marked, err := markOutgoing(root, journal.Replace)
	if err == nil {
		err = d.flush()
	}
	if err == nil {
		err = d.at.parent.Rename(d.hidden, path.Join(d.at.base, Staged))
	}
	if err == nil {
		err = writeJournal(root, journal, marked)
	}
	if err != nil {
		for _, partition := range marked {
			_ = root.Remove(path.Join(partition, outgoing))
		}
		_ = root.RemoveAll(Staged)
		return err
	}
	return syncFolders(root, []string{"."})
}

// markOutgoing marks those of the partitions that exist. It thereby finds, while the commit can still
// be called off, what would stop their renames.
func markOutgoing(root *os.Root, partitions []string) (marked []string, err error) {
	for _, partition := range partitions {
		if _, err := nearestFolder(root, partition); err != nil {
			return marked, err
		}
		if info, err := root.Lstat(partition); err != nil || !info.IsDir() {
			continue
		}
		mark, err := root.OpenFile(path.Join(partition, outgoing), os.O_RDONLY|os.O_CREATE|noWait, 0o666)
		if err != nil {
			return marked, err
		}
		release(mark)
		marked = append(marked, partition)
	}
	return marked, nil
}

// nearestFolder returns the innermost folder above a name that exists. It fails if a link or a file is in the way.
func nearestFolder(root *os.Root, name string) (string, error) {
	nearest := "."
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		info, err := root.Lstat(dir)
		if err == nil && !info.IsDir() {
			return "", errors.New(dir + " is a link or a file, where a folder is to be written")
		}
		if err == nil && nearest == "." {
			nearest = dir
		}
	}
	return nearest, nil
}

// writeJournal makes the marks durable, and then the journal appear in one step.
func writeJournal(root *os.Root, journal Journal, marked []string) error {
	draft := path.Join(Staged, JournalName)
	file, err := root.Create(draft)
	if err != nil {
		return err
	}
	err = errors.Join(json.NewEncoder(file).Encode(journal), file.Sync(), file.Close())
	if err != nil {
		return err
	}
	if err := syncFolders(root, append(slices.Clone(marked), ".")); err != nil {
		return err
	}
	return root.Rename(draft, JournalName)
}

// finish carries out a folder's journal, if it has one, and clears away what is staged. Each step can be repeated.
func (l *local) finish(folder string) error {
	if info, err := l.volume.Stat(l.path(folder)); err != nil || !info.IsDir() {
		return nil
	}
	journal, err := l.readJournal(folder)
	if err != nil {
		return err
	}
	if journal.Whole {
		return fault.New(fault.Data, "%s was copied from a store in the middle of a write; finish it there, and copy it again", folder)
	}
	root, err := l.OpenRoot(l.path(folder))
	if err != nil {
		return l.failure("write", folder, err)
	}
	defer release(root)
	if journal.ID != "" {
		if err := applyJournal(root, journal); err != nil {
			return l.failure("write", folder, err)
		}
	}
	_ = root.RemoveAll(Staged) // what stays is hidden, and the next writer tries again
	return nil
}

func applyJournal(root *os.Root, journal Journal) error {
	staged, err := stillStaged(root, journal.Replace)
	if err != nil {
		return err
	}
	// Removals come first, and are not repeated later: where case is ignored, one may name a new partition.
	if len(staged) == len(journal.Replace) {
		for i, partition := range journal.Remove {
			if err := moveAside(root, partition, "removed-"+strconv.Itoa(i)); err != nil {
				return err
			}
		}
	}
	for _, partition := range staged {
		if err := moveIn(root, partition, journal); err != nil {
			return err
		}
	}
	if err := addFiles(root, journal.Add); err != nil {
		return err
	}
	err = root.Rename(path.Join(Staged, Success), Success)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}

	if err := syncFolders(root, parentsOf(slices.Concat(journal.Staging(), journal.Remove))); err != nil {
		return err
	}
	if err := root.Remove(JournalName); err != nil {
		return err
	}
	return syncFolders(root, []string{"."})
}

// moveIn puts a staged partition in its place: in one step where the file system can exchange two names.
func moveIn(root *os.Root, partition string, journal Journal) error {
	staged := path.Join(Staged, partition)
	if err := root.MkdirAll(path.Dir(partition), 0o777); err != nil {
		return err
	}
	if isMarked(root, partition) {
		if err := exchangeIn(root, staged, partition); !errors.Is(err, errors.ErrUnsupported) {
			return err
		}
	}
	number, _ := slices.BinarySearch(journal.Replace, partition)
	if err := moveAside(root, partition, "replaced-"+strconv.Itoa(number)); err != nil {
		return err
	}
	return root.Rename(staged, partition)
}

func isMarked(root *os.Root, partition string) bool {
	info, err := root.Lstat(partition)
	if err != nil || !info.IsDir() {
		return false
	}
	_, err = root.Lstat(path.Join(partition, outgoing))
	return err == nil
}

// exchangeIn opens the two parents through root, so that no link leads the exchange outside it.
func exchangeIn(root *os.Root, a, b string) error {
	parentA, err := root.Open(path.Dir(a))
	if err != nil {
		return err
	}
	defer release(parentA)
	parentB, err := root.Open(path.Dir(b))
	if err != nil {
		return err
	}
	defer release(parentB)
	return renameExchange(parentA, path.Base(a), parentB, path.Base(b))
}

// moveAside takes a partition, if it exists, out of the table in one step.
func moveAside(root *os.Root, partition, aside string) error {
	if _, err := root.Lstat(partition); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	aside = path.Join(Staged, aside)
	if err := root.RemoveAll(aside); err != nil {
		return err
	}
	return root.Rename(partition, aside)
}

// parentsOf returns the top folder, and all others that are above some of the names.
func parentsOf(names []string) []string {
	parents := []string{"."}
	for _, name := range names {
		for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
			parents = append(parents, dir)
		}
	}
	slices.Sort(parents)
	return slices.Compact(parents)
}

func syncFolders(root *os.Root, names []string) error {
	for _, name := range names {
		folder, err := root.Open(name)
		if err != nil {
			return err
		}
		if len(names) > fewFiles && syncVolume(folder) == nil {
			return folder.Close()
		}
		if err := errors.Join(syncFolder(folder), folder.Close()); err != nil {
			return err
		}
	}
	return nil
}
