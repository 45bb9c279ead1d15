// Package pipe lets standard input and named pipes be read as files, in any format. It is not part of mrsql's
// Go API, and may change.
package pipe

import (
	"context"
	"errors"
	"io"
	"sync"

	"mrsql/internal/fault"
	"mrsql/internal/storage"
)

const (
	// StdinName is the file name of standard input.
	StdinName = "stdin"
	// heldBytes of a pipe stay in memory; one that ends within them is as good as a file.
	heldBytes = 256 << 10
	// keptBytes of a pipe go to a scratch file, so that it can be read again after a wrong guess
	// without an endless one filling the disk.
	keptBytes = 1 << 30
)

// Pipe is a pipe that remembers what came through it, so that it can be sampled and read again.
type Pipe struct {
	name string

	mu     sync.Mutex
	source io.Reader
	fs     storage.FS
	// read counts the bytes taken from source; err is how it ended.
	read int64
	err  error
	held []byte
	kept storage.Scratch
	// lost is set once a byte was neither held nor kept.
	lost bool
}

// New returns the pipe of a name, which for a connection's standard input is StdinName.
func New(name string, r io.Reader) *Pipe { return &Pipe{name: name, source: r} }

// Close frees what was kept of the pipe.
func (p *Pipe) Close() error {
	// A read that waits for the pipe's writer holds the lock; the scratch file then goes with the process.
	if !p.mu.TryLock() {
		return nil
	}
	defer p.mu.Unlock()
	p.forget()
	return nil
}

// Start reads the head of the pipe, and describes it.
func (p *Pipe) Start(fs storage.FS) (storage.Info, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.fs == nil {
		p.fs = fs
		p.held, p.err = io.ReadAll(io.LimitReader(p.source, heldBytes))
		p.read = int64(len(p.held))
		if p.err == nil && p.read < heldBytes {
			p.err = io.EOF
		}
	}
	if p.err != nil && !errors.Is(p.err, io.EOF) {
		return storage.Info{}, p.err
	}
	return p.info(), nil
}

func (p *Pipe) info() storage.Info {
	if len(p.held) < heldBytes {
		return storage.Info{Name: p.name, Size: int64(len(p.held))}
	}
	return storage.Info{Name: p.name, Stream: true}
}

// CanReplay reports whether the pipe can still be read from its start.
func (p *Pipe) CanReplay() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return !p.lost
}

func (p *Pipe) readAt(buffer []byte, offset int64) (n int, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for n < len(buffer) && err == nil {
		var got int
		got, err = p.readSome(buffer[n:], offset+int64(n))
		n += got
	}
	return n, err
}

func (p *Pipe) readSome(buffer []byte, offset int64) (int, error) {
	switch held := int64(len(p.held)); {
	case offset < held:
		return copy(buffer, p.held[offset:]), nil
	case offset < p.read && p.lost:
		return 0, p.tooLong()
	case offset < p.read:
		return p.kept.ReadAt(buffer[:min(int64(len(buffer)), p.read-offset)], offset-held)
	case p.err != nil:
		return 0, p.err
	case offset > p.read:
		return 0, fault.New(fault.Data, "%s is a pipe, which can only be read in order; save it to a file", p.name)
	}
	var n int
	n, p.err = p.source.Read(buffer)
	p.keep(buffer[:n])
	p.read += int64(n)
	return n, nil
}

func (p *Pipe) tooLong() error {
	return fault.New(fault.Data, "%s is a pipe too long to be read twice; save it to a file", p.name)
}

// keep saves the next bytes if it can. A failure is no error until they are wanted again.
func (p *Pipe) keep(buffer []byte) {
	if p.lost || len(buffer) == 0 {
		return
	}
	var err error
	if p.kept == nil {
		p.kept, err = p.fs.Scratch()
	}
	if err == nil {
		_, err = p.kept.WriteAt(buffer, p.read-int64(len(p.held)))
	}
	if err != nil || p.read > keptBytes {
		p.forget()
	}
}

func (p *Pipe) forget() {
	if p.kept != nil {
		_ = p.kept.Close() // Its content is no longer needed.
	}
	p.kept, p.lost = nil, true
}

// pipeFile is one opening of a pipe.
type pipeFile struct {
	pipe  *Pipe
	ahead bool
}

func (f pipeFile) ReadAt(buffer []byte, offset int64) (int, error) {
	if f.ahead && !f.pipe.CanReplay() {
		return 0, f.pipe.tooLong()
	}
	return f.pipe.readAt(buffer, offset)
}

func (f pipeFile) Info() (storage.Info, error) { return f.pipe.info(), nil }
func (f pipeFile) Close() error                { return nil }

// FS returns a file system that opens pipes by their names, and other files as fs does. ahead is set for a
// pass that is of use only if the pipes can be read again after it.
func FS(fs storage.FS, pipes map[string]*Pipe, ahead bool) storage.FS {
	return pipeFS{FS: fs, pipes: pipes, ahead: ahead}
}

type pipeFS struct {
	storage.FS
	pipes map[string]*Pipe
	ahead bool
}

func (fs pipeFS) Open(ctx context.Context, name string) (storage.File, error) {
	if pipe := fs.pipes[name]; pipe != nil {
		return pipeFile{pipe, fs.ahead}, nil
	}
	return fs.FS.Open(ctx, name)
}
