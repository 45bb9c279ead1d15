package storage

import (
	"context"
	"io"
	"os"
	"time"
)

// longestPause bounds the pause between tries for a lock. The system's own wait cannot be cancelled.
const longestPause = 50 * time.Millisecond

func (l *local) Lock(ctx context.Context, name string) (io.Closer, error) {
	file, err := lockPath(ctx, l.volume, l.path(name))
	if err != nil {
		return nil, l.failure("lock", name, err)
	}
	return file, nil
}

// lockPath locks the file that a path names. The holder before may have replaced that file, and a
// lock on the old one guards nothing, so it is taken again until it is on the current one.
func lockPath(ctx context.Context, v volume, path string) (*os.File, error) {
	for pause := time.Millisecond; ; pause = min(2*pause, longestPause) {
		file, err := v.OpenFile(path, os.O_RDONLY, 0)
		if err != nil {
			return nil, err
		}
		locked, err := tryLock(file)
		if locked && isCurrent(file, v, path) {
			return file, nil
		}
		release(file)
		if err != nil {
			return nil, err
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
}

func isCurrent(file *os.File, v volume, path string) bool {
	held, err := file.Stat()
	if err != nil {
		return false
	}
	named, err := v.Stat(path)
	return err == nil && os.SameFile(held, named)
}
