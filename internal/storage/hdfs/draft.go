package hdfs

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"path"
	"strings"
	"sync"
	"time"

	"github.com/colinmarc/hdfs/v2"

	"mrsql/internal/storage"
)

const (
	// draftLife is the age at which a draft that has not changed counts as that of a killed writer.
	draftLife = 24 * time.Hour
	// longestPause bounds the pause between two looks at something that is awaited.
	longestPause = 100 * time.Millisecond
)

// plainFile is a Draft that is written at a path where nobody looks. entry is its target.
type plainFile struct {
	entry
	ctx    context.Context
	writer *hdfs.FileWriter
	// broken is the first failure, after which bytes may be lost.
	broken error
}

func (e entry) createAt(ctx context.Context, at string) (*plainFile, error) {
	create := func() (*hdfs.FileWriter, error) {
		return e.client.CreateFile(at, e.defaults.Replication, e.defaults.BlockSize, 0o666&^e.umask)
	}
	writer, err := create()
	if isMissing(err) {
		err = e.makeFolders(path.Dir(at))
		if err == nil {
			writer, err = create()
		}
	}
	if err != nil {
		return nil, e.failure("write", err)
	}

	status, err := e.client.Stat(at)
	if err == nil {
		err = checkReplicated(details(status))
	}
	if err != nil {
		return nil, e.failure("write", err)
	}
	return &plainFile{entry: e, ctx: ctx, writer: writer}, nil
}

func (f *plainFile) Write(p []byte) (int, error) {
	if f.broken == nil {
		f.broken = context.Cause(f.ctx)
	}
	// The library would start a block for an empty write, and never finish it.
	if f.broken != nil || len(p) == 0 {
		return 0, f.broken
	}
	n, err := f.writer.Write(p)
	f.broken = f.failure("write", err)
	return n, f.broken
}

// Commit waits until the NameNode has heard of the last block from a DataNode.
func (f *plainFile) Commit() error {
	if f.broken != nil {
		return f.broken
	}
	deadline := time.Now().Add(f.patience)
	err := f.writer.Close()
	for wait := time.Millisecond; hdfs.IsErrReplicating(err) && time.Now().Before(deadline); wait = min(2*wait, longestPause) {
		time.Sleep(wait)
		err = f.writer.Close()
	}
	return f.failure("write", err)
}

// Discard hangs up on the DataNodes, if a block is under way. The file goes with the draft that it is part of.
func (f *plainFile) Discard() { _ = f.writer.Abandon() }

// fileDraft is a file that has a hidden name until it is committed.
type fileDraft struct {
	*plainFile
	*hidden
	existing storage.Existing
}

func (s *store) Create(ctx context.Context, name string, existing storage.Existing) (storage.Draft, error) {
	e, old, err := s.target(ctx, name, existing)
	switch {
	case err != nil:
		return nil, err
	case old != nil && old.IsDir():
		return nil, e.failure("write", errors.New("it is a directory"))
	case strings.HasSuffix(name, "/"):
		return nil, e.failure("write", errors.New("a file's name cannot end in /"))
	}

	d := &fileDraft{hidden: e.newHidden(), existing: existing}
	d.plainFile, err = e.createAt(ctx, d.at)
	if err != nil {
		d.discard()
		return nil, err
	}
	if err := e.inherit(d.at, old); err != nil {
		d.Discard()
		return nil, e.failure("write", err)
	}
	return d, nil
}

// target reaches what is to be written, and describes what is there, if anything is.
func (s *store) target(ctx context.Context, name string, existing storage.Existing) (entry, fs.FileInfo, error) {
	e, err := s.reach(ctx, "write", name)
	if err != nil {
		return entry{}, nil, err
	}
	old, err := e.stat()
	if isMissing(err) {
		return e, nil, nil
	} else if err == nil && existing.Refuses() {
		err = fs.ErrExist
	}
	return e, old, e.failure("write", err)
}

func (d *fileDraft) Commit() error {
	defer d.Discard()
	if err := d.plainFile.Commit(); err != nil {
		return err
	}
	rename := d.client.Rename
	if d.existing.Refuses() {
		rename = d.renameExclusive
	}
	return d.failure("write", d.change(func() error { return d.move(rename, d.at, d.path) }))
}

func (d *fileDraft) Discard() {
	d.plainFile.Discard()
	d.discard()
}

// move renames. If the reply to that is lost, the file's number shows whether it was done.
func (c *cluster) move(rename func(from, to string) error, from, to string) error {
	source, err := c.client.Stat(from)
	if err != nil {
		return err
	}
	failure := rename(from, to)
	if failure == nil {
		return nil
	}

	now, err := c.client.Stat(to)
	_, unanswered := errors.AsType[*serverError](failure)
	switch {
	case err == nil && fileID(now) == fileID(source):
		return nil
	case unanswered:
		return fmt.Errorf("%s, so the write may or may not have been committed", failure.Error())
	case err == nil && now.IsDir() != source.IsDir():
		return fs.ErrExist
	}
	return failure
}

// claim moves a file or a folder to a name that is free, or fails with fs.ErrExist.
func (c *cluster) claim(from, to string) error { return c.move(c.renameExclusive, from, to) }

// inherit gives a draft the mode of what it replaces, if anything, and as far as the user may, its group and owner.
func (c *cluster) inherit(draft string, old fs.FileInfo) error {
	if old == nil {
		return nil
	}
	if err := c.client.Chmod(draft, old.Mode().Perm()); err != nil {
		return err
	}
	status := old.(*hdfs.FileInfo)
	_ = c.client.Chown(draft, "", status.OwnerGroup())
	_ = c.client.Chown(draft, status.Owner(), "")
	return nil
}

// hidden is the name of a draft, which is removed unless it was published.
type hidden struct {
	at     string
	clear  func(string) error
	forget func()

	// mu keeps Abandon from removing the draft in the middle of a change.
	mu      sync.Mutex
	removed bool
}

func (e entry) newHidden() *hidden {
	h := &hidden{at: e.draftPath(), clear: e.client.RemoveAll}
	h.forget = storage.OnAbandon(h.remove)
	return h
}

// change runs a step that must not meet, or follow, the removal of the draft.
func (h *hidden) change(step func() error) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.removed {
		return storage.ErrAbandoned
	}
	return step()
}

func (h *hidden) discard() {
	h.remove()
	h.forget()
}

func (h *hidden) remove() {
	h.mu.Lock()
	defer h.mu.Unlock()
	if !h.removed {
		h.removed = true
		_ = h.clear(h.at) // what stays is hidden, until a sweep finds it
	}
}

// draftPrefix starts the names of the entry's drafts.
func (e entry) draftPrefix() string {
	return fmt.Sprintf(".mrsql-%08x-", crc32.ChecksumIEEE([]byte(path.Base(e.path))))
}

func (e entry) draftPath() string { return path.Join(path.Dir(e.path), e.draftPrefix()+rand.Text()) }

// sweep removes the entry's drafts that killed writers left.
func (e entry) sweep() {
	folder := path.Dir(e.path)
	statuses, _ := e.client.ReadDir(folder)
	for _, status := range statuses {
		if strings.HasPrefix(status.Name(), e.draftPrefix()) && time.Since(status.ModTime()) > draftLife {
			_ = e.client.RemoveAll(path.Join(folder, status.Name()))
		}
	}
}
