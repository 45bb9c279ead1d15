package remote

import (
	"context"
	"io"
	"slices"
	"sync"

	"mrsql/internal/storage"
)

// mostBeyond bounds what is fetched beyond a read that continues the one before, as a decompressor's do.
const mostBeyond = 4 << 20

// Fetch fills p, which is not empty and ends within the file, with the bytes at offset. It is called from several
// goroutines at once, repeats what is worth repeating, and returns soon after ctx ends. Its error is never io.EOF.
type Fetch func(ctx context.Context, p []byte, offset int64) error

type file struct {
	ctx   context.Context
	info  storage.Info
	fetch Fetch
	// exact is set under a Window, which decides by itself what is fetched early.
	exact bool

	mu sync.Mutex
	// The last read ended at next, after a run of reads in a row. beyond is what follows it, and lies in buffer.
	next, run      int64
	beyond, buffer []byte
}

// Open returns the version of a file that info describes and fetch serves. Reads fail once ctx ends.
func Open(ctx context.Context, info storage.Info, fetch Fetch) storage.File {
	return &file{ctx: ctx, info: info, fetch: fetch, exact: ctx.Value(windowKey{}) != nil}
}

type (
	windowKey struct{}
	knownKey  struct{}
)

// Knowing returns a context in which a store may open the file that info describes without asking about it again.
func Knowing(ctx context.Context, info storage.Info) context.Context {
	return context.WithValue(ctx, knownKey{}, info)
}

// Known returns what Knowing was told of a name. It is for a store whose reads fail on any other version.
func Known(ctx context.Context, name string) (storage.Info, bool) {
	info, _ := ctx.Value(knownKey{}).(storage.Info)
	return info, info.Name == name && info.Version != ""
}

func (f *file) Info() (storage.Info, error) { return f.info, nil }

func (f *file) Close() error { return nil }

func (f *file) ReadAt(p []byte, offset int64) (int, error) {
	wanted := p[:max(min(int64(len(p)), f.info.Size-offset), 0)]
	if err := f.read(wanted, offset); err != nil {
		return 0, err
	}
	if len(wanted) < len(p) {
		return len(wanted), io.EOF
	}
	return len(p), nil
}

func (f *file) read(p []byte, offset int64) error {
	if len(p) == 0 {
		return nil
	}
	if f.exact {
		return f.fetch(f.ctx, p, offset)
	}

	end := offset + int64(len(p))
	f.mu.Lock()
	if offset != f.next {
		f.run, f.beyond = 0, nil
	}
	held := copy(p, f.beyond)
	f.beyond = f.beyond[held:]
	// Fetching as much more as was read in a row wastes at most half. One large read is no sign of more.
	extra := int(min(f.run, mostBeyond, f.info.Size-end))
	f.next = end
	f.run += min(int64(len(p)), mostBeyond/16)
	f.mu.Unlock()

	missing := p[held:]
	switch {
	case len(missing) == 0:
		return nil
	case extra == 0 || len(missing) > mostBeyond:
		return f.fetch(f.ctx, missing, offset+int64(held))
	}
	return f.fetchBeyond(missing, offset+int64(held), extra)
}

// fetchBeyond fills p, and keeps the extra bytes that follow it, with one request.
func (f *file) fetchBeyond(p []byte, offset int64, extra int) error {
	f.mu.Lock()
	buffer := f.buffer
	f.buffer, f.beyond = nil, nil
	f.mu.Unlock()

	size := len(p) + extra
	buffer = slices.Grow(buffer[:0], size)[:size]
	if err := f.fetch(f.ctx, buffer, offset); err != nil {
		return err
	}
	copy(p, buffer)

	f.mu.Lock()
	defer f.mu.Unlock()
	if f.next == offset+int64(len(p)) {
		f.buffer, f.beyond = buffer, buffer[len(p):]
	}
	return nil
}
