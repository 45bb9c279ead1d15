package storage

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"strings"
	"syscall"
)

func (l *local) Create(_ context.Context, name string, existing Existing) (Draft, error) {
	draft, err := l.create(name, existing)
	if err != nil {
		return nil, l.failure("write", name, err)
	}
	return draft, nil
}

func (l *local) create(name string, existing Existing) (Draft, error) {
	old, err := l.volume.Stat(l.path(name))
	switch {
	case strings.HasSuffix(name, "/") && (err == nil || errors.Is(err, fs.ErrNotExist)):
		return nil, errors.New("a file's name cannot end in /")
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return nil, err
	case describe(name, old).Stream || namesDescriptor(name):
		if err := l.checkStream(describe(name, old)); err != nil {
			return nil, err
		}
		file, err := l.OpenFile(l.path(name), os.O_WRONLY|os.O_APPEND, 0)
		return &device{plainFile{local: l, name: name, file: file}}, err
	case existing.Refuses():
		return nil, fs.ErrExist
	case old.IsDir():
		return nil, syscall.EISDIR
	}
	at, err := l.locate(name)
	if err != nil {
		return nil, err
	}
	d := &fileDraft{plainFile: plainFile{local: l, name: name}, at: at, existing: existing}
	err = d.open()
	if err == nil && old != nil {
		err = inherit(d.file, old)
	}
	if err != nil {
		d.Discard()
		return nil, err
	}
	return d, nil
}

// namesDescriptor reports whether a name stands for an open descriptor, whose file must not be replaced.
func namesDescriptor(name string) bool {
	return name == "/dev/stdout" || name == "/dev/stderr" || strings.HasPrefix(name, "/dev/fd/")
}

// plainFile is a Draft that is written under its final name.
type plainFile struct {
	local *local
	name  string
	file  *os.File
}

func (f *plainFile) Write(p []byte) (int, error) {
	n, err := f.file.Write(p)
	return n, f.failure(err)
}

func (f *plainFile) Commit() error { return f.failure(f.file.Close()) }

func (f *plainFile) Discard() { release(f.file) }

func (f *plainFile) failure(err error) error {
	if err == nil {
		return nil
	}
	return f.local.failure("write", f.name, err)
}

// device is a pipe or a terminal.
type device struct{ plainFile }

// IsDevice reports whether a draft goes to a pipe or a terminal, so that Discard takes nothing back.
func IsDevice(d Draft) bool {
	_, is := d.(*device)
	return is
}

// fileDraft is a file that has no name, or a hidden one, until it is committed.
type fileDraft struct {
	plainFile
	at       *place
	existing Existing
	hidden   string
	// forget is set if the file has had its hidden name from the start.
	forget func()
}

func (d *fileDraft) open() (err error) {
	d.file, err = openNameless(d.at.handle)
	if err == nil {
		return nil
	}
	d.at.sweep()
	hidden := d.at.draftName()
	d.hidden = hidden
	d.forget = OnAbandon(func() { _ = d.at.parent.Remove(hidden) })
	d.file, err = d.at.parent.OpenFile(d.hidden, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err == nil {
		_, _ = tryLock(d.file) // without locks there is no sweep to guard against
	}
	return err
}

func (d *fileDraft) Commit() error {
	defer d.Discard()
	err := d.file.Sync()
	if err == nil {
		err = d.publish()
	}
	if err == nil {
		err = syncFolder(d.at.handle)
	}
	return d.failure(err)
}

func (d *fileDraft) publish() error {
	if d.existing.Refuses() && d.hidden == "" {
		return giveName(d.file, d.at.handle, d.at.base)
	} else if d.existing == Claim {
		return d.at.claimInOneStep(d.hidden)
	} else if d.existing == Refuse {
		return d.at.claim(d.hidden)
	}
	if d.hidden == "" {
		if err := d.giveHiddenName(); err != nil {
			return err
		}
	}

	if err := d.at.parent.Rename(d.hidden, d.at.base); err != nil {
		return err
	}
	d.hidden = "" // another writer may take that name now
	return nil
}

// giveHiddenName links a nameless file into its folder, since only a name can be renamed. All writers try the
// same name first, so what a killed one left there is found without listing the folder at every commit.
func (d *fileDraft) giveHiddenName() error {
	_, _ = tryLock(d.file) // without locks there is no sweep to guard against

	name := d.at.draftPrefix() + "next"
	err := giveName(d.file, d.at.handle, name)
	if errors.Is(err, fs.ErrExist) {
		d.at.sweep()
		name = d.at.draftName()
		err = giveName(d.file, d.at.handle, name)
	}
	if err == nil {
		d.hidden = name
	}
	return err
}

func (d *fileDraft) Discard() {
	release(d.file)
	if d.hidden != "" {
		_ = d.at.parent.Remove(d.hidden)
	}
	if d.forget != nil {
		d.forget()
	}
	d.at.close()
}
