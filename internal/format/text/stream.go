package text

import (
	"context"
	"errors"
	"io"
	"sync"
	"sync/atomic"

	"mrsql/internal/fault"
)

const (
	// A stream's chunks double from the first size, so that a small one costs little.
	firstChunk = 4 << 10
	// chunksAhead is how many splits' worth a stream is decoded beyond what has been asked for.
	chunksAhead = 4
)

var errReleased = errors.New("text was read after its release")

// stream lets a text that can only be read in order be read at offsets. A goroutine decodes it
// into chunks, ahead of the workers, and chunks are reused once no split needs them.
type stream struct {
	file *file
	// stopped is closed when the goroutine has ended.
	stopped chan struct{}

	mu sync.Mutex
	// changed is closed, and replaced, whenever anything below changes.
	changed     chan struct{}
	chunks      [][]byte
	free        [][]byte
	first, last int64 // the offsets that bound the chunks
	wanted      int64
	reserved    int
	// err is io.EOF at the end of a sound text.
	err    error
	closed bool
}

func newStream(f *file) *stream {
	s := &stream{
		file:    f,
		stopped: make(chan struct{}),
		changed: make(chan struct{}),
		first:   f.Start,
		last:    f.Start,
		wanted:  f.Start + f.lead,
	}
	go func() {
		defer close(s.stopped)
		err := s.decode()
		s.mu.Lock()
		defer s.mu.Unlock()
		s.err = err
		if err == nil {
			s.err = io.EOF
		}
		f.end.Store(s.last)
		s.signal()
	}()
	return s
}

func (s *stream) signal() {
	close(s.changed)
	s.changed = make(chan struct{})
}

// await waits, without the lock, for a change.
func (s *stream) await(ctx context.Context) error {
	changed := s.changed
	s.mu.Unlock()
	defer s.mu.Lock()
	select {
	case <-changed:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (s *stream) decode() (err error) {
	defer fault.Recover(&err)
	f := s.file
	if f.Pipe != nil {
		return s.fill(counted{f.Pipe, &f.splitter.done})
	}
	stored := counted{f.inOrder(), &f.splitter.done}
	text, err := f.Text(stored, f.splitter.env.Memory)
	if err == nil {
		err = errors.Join(s.fill(text), text.Close())
	}

	grown, changed := f.Grown(f.stored)
	if changed != nil {
		return changed
	}
	if grown && fault.KindOf(err) == fault.Data {
		return f.Changed() // a compressed stream that is being written is not damaged, only unfinished
	}
	return err
}

func (s *stream) fill(r io.Reader) error {
	f := s.file
	if _, err := io.CopyN(io.Discard, r, f.Start); err != nil {
		if errors.Is(err, io.EOF) {
			return f.Changed()
		}
		return err
	}
	if f.Footer > 0 {
		r = &footless{text: r, file: f}
	}
	for size := firstChunk; ; size = min(2*size, defaultSplit, int(f.splitter.largest)) {
		chunk := s.emptyChunk(size)
		if chunk == nil {
			return context.Canceled
		}
		chunk, err := Fill(chunk, r)
		s.add(chunk)
		if err == io.EOF { //nolint:errorlint // only a bare EOF is the end: a wrapped one is a failure
			return nil
		} else if err != nil {
			return err
		}
	}
}

// emptyChunk waits until more text is needed and returns room for it, or nil if the stream is closed.
func (s *stream) emptyChunk(size int) []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	for !s.closed && s.last > s.wanted+int64(chunksAhead*size) {
		_ = s.await(context.Background()) // which never ends
	}
	if s.closed {
		return nil
	}
	for len(s.free) > 0 {
		chunk := s.free[len(s.free)-1]
		s.free = s.free[:len(s.free)-1]
		if cap(chunk) == size {
			return chunk[:0]
		}
		s.reserve(-cap(chunk))
	}
	s.reserve(size)
	return make([]byte, 0, size)
}

func (s *stream) reserve(n int) {
	s.reserved += n
	s.file.splitter.Reserve(n)
}

func (s *stream) add(chunk []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.chunks = append(s.chunks, chunk)
	s.last += int64(len(chunk))
	s.signal()
}

// demand waits until the text up to end, and the byte that tells whether it goes on, has been decoded.
func (s *stream) demand(ctx context.Context, end int64) error {
	if end > s.wanted {
		s.wanted = end
		s.signal()
	}
	for s.last <= end && s.err == nil {
		if err := s.await(ctx); err != nil {
			return err
		}
	}
	if s.last <= end && s.err != io.EOF { //nolint:errorlint // only a bare EOF is the end: a wrapped one is a failure
		return s.err
	}
	return nil
}

// available returns how many of the n bytes at offset exist, once that is known.
func (s *stream) available(ctx context.Context, offset, n int64) (int64, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	err := s.demand(ctx, offset+n)
	return max(min(n, s.last-offset), 0), err
}

// read copies available text into p, and says whether the text ends there.
func (s *stream) read(p []byte, offset int64) (final bool, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if offset < s.first {
		return false, errReleased
	}
	n, skip := 0, offset-s.first
	for i := 0; i < len(s.chunks) && n < len(p); i++ {
		chunk := s.chunks[i]
		n += copy(p[n:], chunk[min(skip, int64(len(chunk))):])
		skip = max(skip-int64(len(chunk)), 0)
	}
	return s.err == io.EOF && offset+int64(n) >= s.last, nil //nolint:errorlint // only a bare EOF is the end: a wrapped one is a failure
}

func (s *stream) release(offset int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for len(s.chunks) > 0 && s.first+int64(len(s.chunks[0])) <= offset {
		s.first += int64(len(s.chunks[0]))
		if len(s.free) < 2*chunksAhead {
			s.free = append(s.free, s.chunks[0])
		} else {
			s.reserve(-cap(s.chunks[0]))
		}
		s.chunks[0] = nil
		s.chunks = s.chunks[1:]
	}
}

func (s *stream) close() {
	s.mu.Lock()
	s.closed = true
	s.reserve(-s.reserved)
	s.chunks, s.free = nil, nil
	s.signal()
	s.mu.Unlock()
	// A read of a pipe lasts as long as its writer likes; the goroutine ends with that read.
	if s.file.Pipe == nil {
		<-s.stopped
	}
}

// counted adds the bytes that are read to a total.
type counted struct {
	io.Reader
	total *atomic.Int64
}

func (c counted) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.total.Add(int64(n))
	return n, err
}
