package catalog

import (
	"bytes"
	"context"
	"errors"
	"io"
	"sync"

	"mrsql/internal/storage"
)

const (
	// smallFile is the most bytes of a table that is read once and then held, for its statement.
	smallFile = 32 << 10
	// memoBytes bounds a Memo, which is outside the memory pool.
	memoBytes = 2 << 20
	// columnBytes is about what a table keeps for each column, besides its sample.
	columnBytes = 512
)

// Memo lets the statements of a connection share what was inferred about tables of one small file,
// where inference costs more than the scan. Each statement still reads the file, and an inference
// counts only for the very bytes that it came from, so no change can go unseen, whatever it does to
// the file's size and times. The zero Memo is empty, and safe for concurrent use.
type Memo struct {
	mu     sync.Mutex
	tables map[memoKey]memoized
	bytes  int
}

// memoKey is a request's id, and what it calls the table.
type memoKey struct{ id, name string }

type memoized struct {
	file      *heldFile
	inference *inference
	bytes     int
}

func (m *Memo) get(key memoKey, file *heldFile) *inference {
	m.mu.Lock()
	known, found := m.tables[key]
	m.mu.Unlock()
	if found && known.file.equals(file) {
		return known.inference
	}
	return nil
}

// put forgets all other tables when it runs out of room: each costs only a millisecond to infer again.
func (m *Memo) put(key memoKey, file *heldFile, o *inference) {
	size := len(key.id) + len(file.content) + o.rows.Size() + columnBytes*len(o.table.Columns)
	if size > memoBytes/4 {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.bytes += size - m.tables[key].bytes
	if m.tables == nil || m.bytes > memoBytes {
		m.tables, m.bytes = map[memoKey]memoized{}, size
	}
	m.tables[key] = memoized{file, o, size}
}

// infer inspects a sample of a table, unless the inference is known.
func (c *Catalog) infer(ctx context.Context, e *entry) (o *inference, err error) {
	if c.scope.Memo != nil && len(e.files) == 1 && e.pipes == nil && !e.isArriving() && e.files[0].Size <= smallFile {
		e.held, err = hold(ctx, c.fs(e.request.trusted), e.files[0].Info)
		if err != nil {
			return nil, err
		}
	}
	if e.held == nil {
		return c.inspectCached(ctx, e, false)
	}
	key := memoKey{e.id, e.request.name}
	o = c.scope.Memo.get(key, e.held)
	if o != nil {
		return o, nil
	}
	o, err = c.inspect(ctx, e, false)
	if err != nil {
		return nil, err
	}
	// The files' own samples belong to this statement.
	every := make([]int, len(o.table.Columns))
	for position := range every {
		every[position] = position
	}
	o.rows, o.samples = o.sample(o.table, every), nil
	c.scope.Memo.put(key, e.held, o)
	return o, nil
}

// heldFile is a file as it was when it was read.
type heldFile struct {
	info    storage.Info
	content []byte
}

func (f *heldFile) equals(other *heldFile) bool {
	return f.info.Name == other.info.Name && f.info.Version == other.info.Version && bytes.Equal(f.content, other.content)
}

// hold reads a whole file. It returns nil if that is no longer as it was described.
func hold(ctx context.Context, fs storage.FS, described storage.Info) (held *heldFile, err error) {
	file, err := fs.Open(ctx, described.Name)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	content := make([]byte, described.Size+1)
	n, err := file.ReadAt(content, 0)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	info, err := file.Info()
	if err != nil || info.Version != described.Version || int64(n) != described.Size {
		return nil, err
	}
	return &heldFile{info, content[:n]}, nil
}

func (f *heldFile) ReadAt(p []byte, offset int64) (int, error) {
	return bytes.NewReader(f.content).ReadAt(p, offset)
}

func (f *heldFile) Info() (storage.Info, error) { return f.info, nil }

func (*heldFile) Close() error { return nil }

// heldFS reads one file from memory.
type heldFS struct {
	storage.FS
	file *heldFile
}

func (fs heldFS) Open(ctx context.Context, name string) (storage.File, error) {
	if name == fs.file.info.Name {
		return fs.file, nil
	}
	return fs.FS.Open(ctx, name)
}
