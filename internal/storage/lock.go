package storage

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// longestPause bounds the pause between tries for a lock. The system's own wait cannot be cancelled.
const longestPause = 50 * time.Millisecond

// localLock is the system's lock on an open file, which ends with the process.
type localLock struct {
	*os.File
	local *local
}

func (localLock) Check() error { return nil }

func (l localLock) Finish(_ context.Context, folder string) error { return l.local.finish(folder) }

func (l *local) Lock(ctx context.Context, name string) (Lock, error) {
	for pause := time.Millisecond; ; pause = min(2*pause, longestPause) {
		file, err := l.tryLockName(name)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, l.failure("write", name, errNoFolder)
		} else if err != nil {
			return nil, l.failure("lock", name, err)
		}
		if file != nil {
			return localLock{file, l}, nil
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
}

// tryLockName returns nil if another has the lock. The holder before may have made or replaced the
// file, and a lock on the old one guards nothing, so that counts as a miss too.
func (l *local) tryLockName(name string) (*os.File, error) {
	path, flag := l.lockPath(name)
	file, err := l.OpenFile(path, flag|noWait, 0o666)
	if err != nil {
		return nil, err
	}
	locked, err := tryLock(file)
	if now, _ := l.lockPath(name); locked && isCurrent(file, l.volume, now) {
		return file, nil
	}
	release(file)
	if err != nil {
		return nil, Mark(err, errors.ErrUnsupported)
	}
	return nil, nil
}

// lockPath returns what carries a name's lock, and how to open it: the thing itself or, while it is
// missing, its folder. Where folders take no locks, a hidden file beside it stands in.
func (l *local) lockPath(name string) (path string, flag int) {
	path = l.path(name)
	info, err := l.volume.Stat(path)
	missing := errors.Is(err, fs.ErrNotExist)
	dir, base := filepath.Split(strings.TrimRight(path, string(filepath.Separator)))
	switch {
	case !foldersLock && (missing || err == nil && info.IsDir()):
		return dir + ownPrefix + "lock-" + base, os.O_RDONLY | os.O_CREATE
	case missing:
		return dir + ".", os.O_RDONLY
	}
	return path, os.O_RDONLY
}

func isCurrent(file *os.File, v volume, path string) bool {
	held, err := file.Stat()
	if err != nil {
		return false
	}
	named, err := v.Stat(path)
	return err == nil && os.SameFile(held, named)
}
