package catalog

import (
	"context"
	"errors"
	"io"
	"sync"

	"mrsql/internal/fault"
	"mrsql/internal/storage"
)

const (
	// stdinName is the file name of standard input.
	stdinName = "stdin"
	// heldBytes of a pipe stay in memory; one that ends within them is as good as a file.
	heldBytes = 256 << 10
	// keptBytes of a pipe go to a scratch file, so that it can be read again after a wrong guess
	// without an endless one filling the disk.
	keptBytes = 1 << 30
)

// Stdin is a pipe that remembers what came through it, so that it can be sampled and read again.
type Stdin struct {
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

// NewStdin returns the standard input of a connection.
func NewStdin(r io.Reader) *Stdin { return &Stdin{name: stdinName, source: r} }

// Close frees what was kept of the pipe.
func (s *Stdin) Close() error {
	// A read that waits for the pipe's writer holds the lock; the scratch file then goes with the process.
	if !s.mu.TryLock() {
		return nil
	}
	defer s.mu.Unlock()
	s.forget()
	return nil
}

// start reads the head of the pipe, and describes it.
func (s *Stdin) start(fs storage.FS) (storage.Info, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.fs == nil {
		s.fs = fs
		s.held, s.err = io.ReadAll(io.LimitReader(s.source, heldBytes))
		s.read = int64(len(s.held))
		if s.err == nil && s.read < heldBytes {
			s.err = io.EOF
		}
	}
	if s.err != nil && !errors.Is(s.err, io.EOF) {
		return storage.Info{}, s.err
	}
	return s.info(), nil
}

func (s *Stdin) info() storage.Info {
	if len(s.held) < heldBytes {
		return storage.Info{Name: s.name, Size: int64(len(s.held))}
	}
	return storage.Info{Name: s.name, Stream: true}
}

// canReplay reports whether the pipe can still be read from its start.
func (s *Stdin) canReplay() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return !s.lost
}

func (s *Stdin) readAt(p []byte, offset int64) (n int, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for n < len(p) && err == nil {
		var got int
		got, err = s.readSome(p[n:], offset+int64(n))
		n += got
	}
	return n, err
}

func (s *Stdin) readSome(p []byte, offset int64) (int, error) {
	switch held := int64(len(s.held)); {
	case offset < held:
		return copy(p, s.held[offset:]), nil
	case offset < s.read && s.lost:
		return 0, s.tooLong()
	case offset < s.read:
		return s.kept.ReadAt(p[:min(int64(len(p)), s.read-offset)], offset-held)
	case s.err != nil:
		return 0, s.err
	case offset > s.read:
		return 0, fault.New(fault.Data, "%s is a pipe, which can only be read in order; save it to a file", s.name)
	}
	var n int
	n, s.err = s.source.Read(p)
	s.keep(p[:n])
	s.read += int64(n)
	return n, nil
}

func (s *Stdin) tooLong() error {
	return fault.New(fault.Data, "%s is a pipe too long to be read twice; save it to a file", s.name)
}

// keep saves the next bytes if it can. A failure is no error until they are wanted again.
func (s *Stdin) keep(p []byte) {
	if s.lost || len(p) == 0 {
		return
	}
	var err error
	if s.kept == nil {
		s.kept, err = s.fs.Scratch()
	}
	if err == nil {
		_, err = s.kept.WriteAt(p, s.read-int64(len(s.held)))
	}
	if err != nil || s.read > keptBytes {
		s.forget()
	}
}

func (s *Stdin) forget() {
	if s.kept != nil {
		_ = s.kept.Close() // Its content is no longer needed.
	}
	s.kept, s.lost = nil, true
}

// pipeFile is one opening of a pipe.
type pipeFile struct {
	pipe  *Stdin
	ahead bool
}

func (f pipeFile) ReadAt(p []byte, offset int64) (int, error) {
	if f.ahead && !f.pipe.canReplay() {
		return 0, f.pipe.tooLong()
	}
	return f.pipe.readAt(p, offset)
}

func (f pipeFile) Info() (storage.Info, error) { return f.pipe.info(), nil }
func (f pipeFile) Close() error                { return nil }

// pipeFS opens the pipes of a table through what remembers them.
type pipeFS struct {
	storage.FS
	pipes map[string]*Stdin
	// ahead is set for a pass that is of use only if the pipe can be read again after it.
	ahead bool
}

func (fs pipeFS) Open(ctx context.Context, name string) (storage.File, error) {
	if pipe := fs.pipes[name]; pipe != nil {
		return pipeFile{pipe, fs.ahead}, nil
	}
	return fs.FS.Open(ctx, name)
}
