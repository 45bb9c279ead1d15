// Package faulty is a test double: a storage.FS whose nth operation fails.
//
// A test runs its work for n = 1, 2, … until Failed reports that the work took fewer operations.
package faulty

import (
	"context"
	"errors"
	"io"
	"sync"
	"sync/atomic"

	"mrsql/internal/storage"
)

// ErrInjected is the error of the operation that fails.
var ErrInjected = errors.New("injected fault")

// FS counts each call on itself and on what it opened, except those that only let go.
type FS struct {
	inner      storage.FS
	left, open atomic.Int64
}

// New wraps an FS so that its nth operation, from 1, fails. With n = 0 none does.
func New(inner storage.FS, n int) *FS {
	f := &FS{inner: inner}
	if n == 0 {
		n = 1 << 30
	}
	f.left.Store(int64(n))
	return f
}

// Failed reports whether the nth operation was reached.
func (f *FS) Failed() bool { return f.left.Load() <= 0 }

// Held returns how many files, drafts and locks were opened and not let go.
func (f *FS) Held() int { return int(f.open.Load()) }

func step[T any](f *FS, operation func() (T, error)) (T, error) {
	if f.left.Add(-1) == 0 {
		var none T
		return none, ErrInjected
	}
	return operation()
}

// handle is one thing that is held.
type handle struct {
	fs    *FS
	letGo func()
}

func (f *FS) hold() handle {
	f.open.Add(1)
	return handle{fs: f, letGo: sync.OnceFunc(func() { f.open.Add(-1) })}
}

func (h handle) close(c io.Closer) error {
	h.letGo()
	return c.Close()
}

// commit leaves a draft whose commit fails to be discarded.
func (h handle) commit(commit func() error) error {
	_, err := step(h.fs, func() (struct{}, error) {
		h.letGo()
		return struct{}{}, commit()
	})
	return err
}

// Stat implements storage.FS.
func (f *FS) Stat(ctx context.Context, name string) (storage.Info, error) {
	return step(f, func() (storage.Info, error) { return f.inner.Stat(ctx, name) })
}

// List implements storage.FS.
func (f *FS) List(ctx context.Context, folder string) ([]storage.Info, error) {
	return step(f, func() ([]storage.Info, error) { return f.inner.List(ctx, folder) })
}

// Names implements storage.FS.
func (f *FS) Names(ctx context.Context, folder string) ([]string, error) {
	return step(f, func() ([]string, error) { return f.inner.Names(ctx, folder) })
}

// State implements storage.FS.
func (f *FS) State(ctx context.Context, folder string) (storage.FolderState, error) {
	return step(f, func() (storage.FolderState, error) { return f.inner.State(ctx, folder) })
}

// Open implements storage.FS.
func (f *FS) Open(ctx context.Context, name string) (storage.File, error) {
	inner, err := step(f, func() (storage.File, error) { return f.inner.Open(ctx, name) })
	if err != nil {
		return nil, err
	}
	return file{f.hold(), inner}, nil
}

// Create implements storage.FS.
func (f *FS) Create(ctx context.Context, name string, existing storage.Existing) (storage.Draft, error) {
	return f.draft(func() (storage.Draft, error) { return f.inner.Create(ctx, name, existing) })
}

func (f *FS) draft(create func() (storage.Draft, error)) (storage.Draft, error) {
	inner, err := step(f, create)
	if err != nil {
		return nil, err
	}
	return draft{f.hold(), inner}, nil
}

// CreateFolder implements storage.FS.
func (f *FS) CreateFolder(ctx context.Context, name string, existing storage.Existing) (storage.FolderDraft, error) {
	inner, err := step(f, func() (storage.FolderDraft, error) { return f.inner.CreateFolder(ctx, name, existing) })
	if err != nil {
		return nil, err
	}
	return folder{f.hold(), inner}, nil
}

// MakeFolder implements storage.FS.
func (f *FS) MakeFolder(ctx context.Context, name string) error {
	_, err := step(f, func() (struct{}, error) { return struct{}{}, f.inner.MakeFolder(ctx, name) })
	return err
}

// Remove implements storage.FS.
func (f *FS) Remove(ctx context.Context, name string) error {
	_, err := step(f, func() (struct{}, error) { return struct{}{}, f.inner.Remove(ctx, name) })
	return err
}

// Lock implements storage.FS.
func (f *FS) Lock(ctx context.Context, name string) (storage.Lock, error) {
	inner, err := step(f, func() (storage.Lock, error) { return f.inner.Lock(ctx, name) })
	if err != nil {
		return nil, err
	}
	return lock{f.hold(), inner}, nil
}

// Scratch implements storage.FS.
func (f *FS) Scratch() (storage.Scratch, error) {
	inner, err := step(f, f.inner.Scratch)
	if err != nil {
		return nil, err
	}
	return scratch{f.hold(), inner}, nil
}

type file struct {
	handle
	inner storage.File
}

func (f file) ReadAt(p []byte, offset int64) (int, error) {
	return step(f.fs, func() (int, error) { return f.inner.ReadAt(p, offset) })
}
func (f file) Info() (storage.Info, error) { return step(f.fs, f.inner.Info) }
func (f file) Close() error                { return f.close(f.inner) }

type draft struct {
	handle
	inner storage.Draft
}

func (d draft) Write(p []byte) (int, error) {
	return step(d.fs, func() (int, error) { return d.inner.Write(p) })
}
func (d draft) Commit() error { return d.commit(d.inner.Commit) }

func (d draft) Discard() {
	d.letGo()
	d.inner.Discard()
}

type folder struct {
	handle
	inner storage.FolderDraft
}

func (d folder) Create(name string) (storage.Draft, error) {
	return d.fs.draft(func() (storage.Draft, error) { return d.inner.Create(name) })
}

func (d folder) Location() string { return d.inner.Location() }

func (d folder) Adopt(added, name string) error { return d.inner.Adopt(added, name) }

func (d folder) Supersede(partition string) { d.inner.Supersede(partition) }

func (d folder) Commit() error { return d.commit(d.inner.Commit) }

func (d folder) Discard() {
	d.letGo()
	d.inner.Discard()
}

type lock struct {
	handle
	storage.Lock
}

func (l lock) Close() error { return l.close(l.Lock) }

type scratch struct {
	handle
	inner storage.Scratch
}

func (s scratch) ReadAt(p []byte, offset int64) (int, error) {
	return step(s.fs, func() (int, error) { return s.inner.ReadAt(p, offset) })
}

func (s scratch) WriteAt(p []byte, offset int64) (int, error) {
	return step(s.fs, func() (int, error) { return s.inner.WriteAt(p, offset) })
}
func (s scratch) Close() error { return s.close(s.inner) }
