// Package remote reads a file whose every range is a request over the network.
package remote

import (
	"context"
	"io"

	"mrsql/internal/storage"
)

// Fetch fills p, which is not empty and ends within the file, with the bytes at offset. It is called from several
// goroutines at once, repeats what is worth repeating, and returns soon after ctx ends. Its error is never io.EOF.
type Fetch func(ctx context.Context, p []byte, offset int64) error

type file struct {
	ctx   context.Context
	info  storage.Info
	fetch Fetch
}

// Open returns the version of a file that info describes and fetch serves. Reads fail once ctx ends.
func Open(ctx context.Context, info storage.Info, fetch Fetch) storage.File {
	return &file{ctx: ctx, info: info, fetch: fetch}
}

func (f *file) Info() (storage.Info, error) { return f.info, nil }

func (f *file) Close() error { return nil }

func (f *file) ReadAt(p []byte, offset int64) (int, error) {
	wanted := p[:max(min(int64(len(p)), f.info.Size-offset), 0)]
	if len(wanted) > 0 {
		if err := f.fetch(f.ctx, wanted, offset); err != nil {
			return 0, err
		}
	}
	if len(wanted) < len(p) {
		return len(wanted), io.EOF
	}
	return len(p), nil
}
