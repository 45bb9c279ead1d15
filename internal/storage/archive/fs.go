package archive

import (
	"context"
	"errors"
	"io/fs"
	"strings"
	"sync"

	"mrsql/internal/memory"
	"mrsql/internal/storage"
)

// FS is a storage.FS whose Stat, List and Open also reach into archives. An archive itself stays a file,
// but can be listed. FS keeps the directories that it has read, and so serves one statement.
type FS struct {
	storage.FS
	memory *memory.Account

	mu sync.Mutex
	// directories holds nil for what is only named like an archive.
	directories map[string]*directory
}

// New returns an FS that charges the directories to an account.
func New(below storage.FS, account *memory.Account) *FS {
	return &FS{FS: below, memory: account, directories: map[string]*directory{}}
}

// Forget drops the directories, and gives their memory back.
func (a *FS) Forget() {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, d := range a.directories {
		if d != nil {
			a.memory.Release(d.bytes)
		}
	}
	clear(a.directories)
}

// IsArchive reports whether a file is an archive, and not just named like one. A damaged one is an error.
func (a *FS) IsArchive(ctx context.Context, file storage.Info) (bool, error) {
	if file.Packed || !storage.HasArchiveName(file.Name) {
		return false, nil
	}
	d, err := a.directory(ctx, file.Name)
	return d != nil, err
}

// Stored returns the archive of a member that this FS has described, and any other file as it is.
func (a *FS) Stored(file storage.Info) storage.Info {
	a.mu.Lock()
	defer a.mu.Unlock()
	for end := range len(file.Name) {
		if file.Name[end] == '/' && a.directories[file.Name[:end]] != nil {
			return a.directories[file.Name[:end]].archive
		}
	}
	return file
}

// Stat implements storage.FS.
func (a *FS) Stat(ctx context.Context, name string) (storage.Info, error) {
	d, inside, err := a.find(ctx, name)
	switch {
	case err != nil:
		return storage.Info{}, err
	case d == nil:
		return a.FS.Stat(ctx, name)
	case !d.has(inside):
		return storage.Info{}, &fs.PathError{Op: "cannot read", Path: name, Err: fs.ErrNotExist}
	}
	return d.describe(inside), nil
}

// List implements storage.FS.
func (a *FS) List(ctx context.Context, folder string) ([]storage.Info, error) {
	d, inside, err := a.find(ctx, folder+"/")
	switch {
	case err != nil:
		return nil, err
	case d == nil:
		return a.FS.List(ctx, folder)
	case d.folders[inside] == nil:
		return nil, &fs.PathError{Op: "cannot list", Path: folder, Err: fs.ErrNotExist}
	}
	return d.list(inside), nil
}

// Open implements storage.FS.
func (a *FS) Open(ctx context.Context, name string) (storage.File, error) {
	d, inside, err := a.find(ctx, name)
	switch {
	case err != nil:
		return nil, err
	case d == nil:
		return a.FS.Open(ctx, name)
	case d.members[inside] == nil:
		return nil, &fs.PathError{Op: "cannot read", Path: name, Err: fs.ErrNotExist}
	}
	return openMember(ctx, a.FS, d, inside)
}

// find returns the archive that a name leads into, if any, and the path inside it.
func (a *FS) find(ctx context.Context, name string) (*directory, string, error) {
	for end := range len(name) {
		if name[end] != '/' || !storage.HasArchiveName(name[:end]) {
			continue
		}
		d, err := a.directory(ctx, name[:end])
		if d != nil || err != nil {
			return d, cleanPath(name[end:]), err
		}
	}
	return nil, "", nil
}

func (a *FS) directory(ctx context.Context, name string) (*directory, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if d, known := a.directories[name]; known {
		return d, nil
	}

	info, err := a.FS.Stat(ctx, name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !strings.ContainsAny(name, "*?") { // Windows calls such a name invalid.
		return nil, err
	}
	var d *directory
	if err == nil && !info.IsDir && !info.Stream {
		d, err = readDirectory(ctx, a.FS, name, a.memory)
		if err != nil {
			return nil, err
		}
	}
	a.directories[name] = d
	return d, nil
}
