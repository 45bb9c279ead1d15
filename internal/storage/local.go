package storage

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"mrsql/internal/fault"
)

// volume is what *os.Root and the whole disk have in common.
type volume interface {
	Stat(path string) (fs.FileInfo, error)
	Lstat(path string) (fs.FileInfo, error)
	Readlink(path string) (string, error)
	OpenFile(path string, flag int, perm fs.FileMode) (*os.File, error)
	OpenRoot(path string) (*os.Root, error)
	MkdirAll(path string, perm fs.FileMode) error
	Remove(path string) error
}

type wholeDisk struct{}

func (wholeDisk) Stat(path string) (fs.FileInfo, error)  { return os.Stat(path) }
func (wholeDisk) Lstat(path string) (fs.FileInfo, error) { return os.Lstat(path) }
func (wholeDisk) Readlink(path string) (string, error)   { return os.Readlink(path) }
func (wholeDisk) OpenRoot(path string) (*os.Root, error) { return os.OpenRoot(path) }

func (wholeDisk) Remove(path string) error { return os.Remove(path) }

func (wholeDisk) MkdirAll(path string, perm fs.FileMode) error { return os.MkdirAll(path, perm) }

func (wholeDisk) OpenFile(path string, flag int, perm fs.FileMode) (*os.File, error) {
	return os.OpenFile(path, flag, perm)
}

// fenced is the volume of a confined FS, which waits for no pipe: nothing could end that wait.
type fenced struct{ *os.Root }

func (v fenced) OpenFile(path string, flag int, perm fs.FileMode) (*os.File, error) {
	return v.Root.OpenFile(path, flag|noWait, perm)
}

// local is the FS of this machine's files.
type local struct {
	volume
	// dir is absolute, and ends in a separator.
	dir, tempDir string
	// root is set if the FS is confined. escapes is then its error for a path that leaves it, which
	// package os does not export.
	root    *os.Root
	escapes error
}

func newLocal(config Config) (*local, error) {
	dir, err := filepath.Abs(config.Dir)
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(dir); err != nil {
		return nil, fault.New(fault.Usage, "cannot use the folder %s: %w", config.Dir, errors.Unwrap(err))
	} else if !info.IsDir() {
		return nil, fault.New(fault.Usage, "%s is a file, where a folder of tables is expected", config.Dir)
	}
	const separator = string(filepath.Separator)
	l := &local{volume: wholeDisk{}, dir: strings.TrimSuffix(dir, separator) + separator, tempDir: config.TempDir}
	if l.tempDir == "" {
		l.tempDir = os.TempDir()
	}
	if config.Confined {
		l.root, err = os.OpenRoot(dir)
		if err != nil {
			return nil, err
		}
		_, err = l.root.Stat("..")
		l.volume = fenced{l.root}
		l.escapes = errors.Unwrap(err)
	}
	return l, nil
}

func (l *local) close() error {
	if l.root == nil {
		return nil
	}
	return l.root.Close()
}

// path returns what the volume calls a name.
func (l *local) path(name string) string {
	path := filepath.FromSlash(name)
	if rest, found := strings.CutPrefix(name, "~/"); found {
		if home, err := os.UserHomeDir(); err == nil {
			path = filepath.Join(home, rest)
		}
	}
	switch {
	case l.root == nil && filepath.IsAbs(path):
		return path
	case l.root == nil:
		return l.dir + path
	case path == "" || path == l.dir || path+string(filepath.Separator) == l.dir:
		return "."
	default:
		return strings.TrimPrefix(path, l.dir)
	}
}

// failure restates an error of the system with the name that the user knows.
func (l *local) failure(action, name string, err error) error {
	if l.escapes != nil && errors.Is(err, l.escapes) {
		return Denied(name)
	} else if fault.KindOf(err) == fault.Denied {
		return err
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	} else if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		err = linkErr.Err
	}
	switch {
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT):
		return fault.New(fault.Resource, "cannot %s %s: %w; free some space", action, name, err)
	case errors.Is(err, syscall.ENOTDIR):
		err = syscall.ENOENT
	}
	return &fs.PathError{Op: "cannot " + action, Path: name, Err: err}
}

func (l *local) MakeFolder(_ context.Context, name string) error {
	if err := l.MkdirAll(l.path(name), 0o777); err != nil {
		return l.failure("make the folder", name, err)
	}
	return nil
}

func (l *local) Remove(_ context.Context, name string) error {
	if err := l.volume.Remove(l.path(name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return l.failure("remove", name, err)
	}
	return nil
}

func describe(name string, info fs.FileInfo) Info {
	inode := identity(info)
	return Info{
		Name: name, IsDir: info.IsDir(), Size: info.Size(), ModTime: info.ModTime(),
		Stream:   info.Mode()&(fs.ModeNamedPipe|fs.ModeDevice|fs.ModeSocket) != 0,
		Version:  fmt.Sprintf("%s-%x-%x", inode, info.Size(), info.ModTime().UnixNano()),
		Identity: inode,
		Changed:  changeTime(info),
	}
}

// checkStream refuses a pipe or a device where the FS is confined.
func (l *local) checkStream(info Info) error {
	if info.Stream && l.root != nil {
		return fault.New(fault.Denied, "%s is a pipe or a device, which this connection may not use", info.Name)
	}
	return nil
}

func (l *local) Stat(_ context.Context, name string) (Info, error) {
	info, err := l.volume.Stat(l.path(name))
	if err != nil {
		return Info{}, l.failure("read", name, err)
	}
	described := describe(name, info)
	return described, l.checkStream(described)
}

func (l *local) List(ctx context.Context, folder string) ([]Info, error) {
	dir, err := l.OpenFile(l.path(folder), os.O_RDONLY|onlyFolder, 0)
	if err != nil {
		return nil, l.failure("list", folder, err)
	}
	defer release(dir)
	entries, err := dir.Readdir(0)
	if err != nil {
		return nil, l.failure("list", folder, err)
	}
	infos := make([]Info, len(entries))
	for i, entry := range entries {
		infos[i] = describe(Join(folder, entry.Name()), entry)
		if entry.Mode()&fs.ModeSymlink == 0 {
			continue
		}
		// A link that cannot be followed stays in the list, so that reading it is an error, not a gap.
		if target, err := l.Stat(ctx, infos[i].Name); err == nil {
			infos[i] = target
		}
		infos[i].Link = true
	}
	slices.SortFunc(infos, byName)
	return infos, nil
}

func (l *local) Names(_ context.Context, folder string) ([]string, error) {
	dir, err := l.OpenFile(l.path(folder), os.O_RDONLY|onlyFolder, 0)
	if err != nil {
		return nil, l.failure("list", folder, err)
	}
	defer release(dir)
	names, err := dir.Readdirnames(0)
	if err != nil {
		return nil, l.failure("list", folder, err)
	}
	slices.Sort(names)
	return names, nil
}

func byName(a, b Info) int { return strings.Compare(a.Name, b.Name) }

func (l *local) Open(_ context.Context, name string) (File, error) {
	handle, err := l.OpenFile(l.path(name), os.O_RDONLY, 0)
	if err != nil {
		return nil, l.failure("read", name, err)
	}
	f := &localFile{local: l, name: name, handle: handle}
	info, err := f.Info()
	if err == nil {
		err = l.checkStream(info)
	}
	if err != nil {
		release(handle)
		return nil, err
	}
	f.stream = info.Stream
	return f, nil
}

type localFile struct {
	local  *local
	name   string
	handle *os.File
	stream bool
	// position is how much of a stream was read.
	position int64
}

func (f *localFile) ReadAt(p []byte, offset int64) (n int, err error) {
	switch {
	case !f.stream:
		n, err = f.handle.ReadAt(p, offset)
	case offset != f.position:
		return 0, fault.New(fault.Data, "%s is a pipe, which can be read only once; save it to a file first", f.name)
	default:
		n, err = io.ReadFull(f.handle, p)
		f.position += int64(n)
	}
	switch {
	case err == nil:
		return n, nil
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return n, io.EOF
	default:
		return n, f.local.failure("read", f.name, err)
	}
}

func (f *localFile) Info() (Info, error) {
	info, err := f.handle.Stat()
	if err != nil {
		return Info{}, f.local.failure("read", f.name, err)
	}
	return describe(f.name, info), nil
}

func (f *localFile) Close() error { return f.handle.Close() }

func (l *local) Scratch() (Scratch, error) {
	file, err := openScratch(l.tempDir)
	if err != nil {
		return nil, l.failure("make a temporary file in", l.tempDir, err)
	}
	return file, nil
}

// release closes what holds no data that is still wanted, so that its error cannot matter.
func release(c io.Closer) { _ = c.Close() }
