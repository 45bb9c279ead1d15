package storage

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"sync"
)

// fewFiles is how many files are flushed one by one. Past it, flushing the whole file system once is
// far quicker, though it also waits for what other programs wrote.
const fewFiles = 64

// folderDraft is a hidden folder beside its target.
type folderDraft struct {
	local    *local
	name     string
	existing Existing
	at       *place
	hidden   string
	root     *os.Root
	// handle holds the lock that tells a sweep that the draft is alive.
	handle            *os.File
	files, superseded []string
	forget            func()

	// mu keeps Abandon from removing the draft while a file is added to it, or it is committed.
	mu sync.Mutex
}

func (l *local) CreateFolder(_ context.Context, name string, existing Existing) (FolderDraft, error) {
	if _, err := l.volume.Stat(l.path(name)); err == nil && existing == Refuse {
		return nil, l.failure("write", name, fs.ErrExist)
	}
	at, err := l.locate(name)
	if err != nil {
		return nil, l.failure("write", name, err)
	}
	at.sweep()
	d := &folderDraft{local: l, name: name, existing: existing, at: at, hidden: at.draftName()}
	d.forget = OnAbandon(d.remove)
	if err := d.open(); err != nil {
		d.Discard()
		return nil, l.failure("write", name, err)
	}
	return d, nil
}

func (d *folderDraft) open() (err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	err = d.at.parent.Mkdir(d.hidden, 0o777)
	if err != nil {
		return err
	}
	d.handle, err = d.at.parent.Open(d.hidden)
	if err != nil {
		return err
	}
	_, _ = tryLock(d.handle) // without locks there is no sweep to guard against
	d.root, err = d.at.parent.OpenRoot(d.hidden)
	return err
}

func (d *folderDraft) Create(name string) (Draft, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	f := &plainFile{local: d.local, name: Join(d.name, name)}
	var err error
	if dir := path.Dir(name); dir != "." {
		err = d.root.MkdirAll(dir, 0o777)
	}
	if err == nil {
		f.file, err = d.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	}
	if err != nil {
		return nil, f.failure(err)
	}
	d.files = append(d.files, name)
	return f, nil
}

func (d *folderDraft) Location() string {
	return filepath.ToSlash(filepath.Join(d.at.parent.Name(), d.hidden))
}

func (d *folderDraft) Adopt(added, name string) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if err := d.root.Rename(added, name); err != nil {
		return d.local.failure("write", Join(d.name, name), err)
	}
	d.files = append(d.files, name)
	return nil
}

func (d *folderDraft) Supersede(partition string) { d.superseded = append(d.superseded, partition) }

// makeFolders makes dir inside a folder that must exist.
func (l *local) makeFolders(folder, dir string) error {
	root, err := l.OpenRoot(l.path(folder))
	if err == nil {
		defer release(root)
		err = root.MkdirAll(dir, 0o777)
	}
	if err != nil {
		return l.failure("write in", folder, err)
	}
	return nil
}

func (d *folderDraft) Commit() error {
	defer d.Discard()
	d.mu.Lock()
	defer d.mu.Unlock()
	err := d.publish()
	if err == nil {
		err = syncFolder(d.at.handle)
	}
	if err != nil {
		return d.local.failure("write", d.name, err)
	}
	return nil
}

func (d *folderDraft) publish() error {
	old, err := d.at.old()
	if err != nil {
		return err
	}
	if old != nil && d.existing.Joins() {
		return d.stage()
	}
	if old != nil && d.existing == Replace {
		return d.replace(old)
	}
	if err := d.flush(); err != nil {
		return err
	}
	return d.at.claim(d.hidden)
}

// replace swaps the draft with the old folder.
func (d *folderDraft) replace(old fs.FileInfo) error {
	if old.IsDir() {
		keepOwner(d.handle, old)
		if err := d.at.parent.Chmod(d.hidden, old.Mode()); err != nil {
			return err
		}
	}
	if err := d.flush(); err != nil {
		return err
	}
	return d.at.exchange(d.hidden)
}

// flush makes all of the draft durable.
func (d *folderDraft) flush() error {
	if len(d.files) > fewFiles {
		if err := syncVolume(d.handle); !errors.Is(err, errors.ErrUnsupported) {
			return err
		}
	}
	return fs.WalkDir(d.root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() && !entry.Type().IsRegular() {
			return err
		}
		flag, sync := syncFlag, (*os.File).Sync
		if entry.IsDir() {
			flag, sync = os.O_RDONLY, syncFolder
		}
		file, err := d.root.OpenFile(name, flag, 0)
		if err != nil {
			return err
		}
		defer release(file)
		return sync(file)
	})
}

func (d *folderDraft) Discard() {
	d.remove()
	d.forget()
}

// remove removes what has the hidden name: the draft or, after an exchange, the old folder.
func (d *folderDraft) remove() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.root != nil {
		release(d.root)
	}
	release(d.handle)
	_ = d.at.parent.RemoveAll(d.hidden)
	d.at.close()
}
