package remote

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"sync"

	"mrsql/internal/fault"
	"mrsql/internal/storage"
)

// File is a storage.File in a Window. What is not in one of its blocks is fetched when it is read.
type File struct {
	window *Window
	number int
	cancel context.CancelFunc
	// opened is closed once stored and err are set.
	opened  chan struct{}
	stored  storage.File
	err     error
	fetches sync.WaitGroup
	closing sync.Once

	// The rest belongs to the window's lock. pending is what has no block yet, and blocks are those not released, both in order.
	planned bool
	pending []Span
	blocks  []*block
	// passed is the end of the furthest span that was released.
	passed int64
}

// block is a range that was asked for early.
type block struct {
	Span
	// arrived is closed once data and err are set. data is short if the file is.
	arrived chan struct{}
	data    []byte
	err     error
	// users counts its fetch, the reads of it, and its file until it is released.
	users int
}

func startFile(ctx context.Context, w *Window, number int) *File {
	info := w.plan.Files[number]
	ctx, cancel := context.WithCancel(context.WithValue(Knowing(ctx, info), windowKey{}, w))
	f := &File{window: w, number: number, cancel: cancel, opened: make(chan struct{})}
	go func() {
		defer close(f.opened)
		spans, err := f.open(ctx, info.Name)
		slices.SortFunc(spans, func(a, b Span) int { return cmp.Compare(a.From, b.From) })

		w.mu.Lock()
		defer w.mu.Unlock()
		f.pending, f.err = spans, err
		f.planned = true
		w.advance()
	}()
	return f
}

func (f *File) open(ctx context.Context, name string) (_ []Span, err error) {
	defer fault.Recover(&err)
	stored, err := f.window.fs.Open(ctx, name)
	if err != nil {
		return nil, err
	}
	f.stored = stored
	return f.window.plan.Spans(f.number, f)
}

func (f *File) hasPending() bool {
	for len(f.pending) > 0 && f.pending[0].From >= f.pending[0].To {
		f.pending = f.pending[1:]
	}
	return len(f.pending) > 0
}

// forgo keeps a span from being fetched ahead, where it holds the start of one that is pending.
func (f *File) forgo(span Span) {
	f.hasPending()
	for i := 0; i < len(f.pending) && f.pending[i].From < span.To; i++ {
		if pending := &f.pending[i]; pending.From >= span.From {
			pending.From = min(span.To, pending.To)
		}
	}
}

func (f *File) startBlock(offset int64, buffer []byte) {
	w := f.window
	b := &block{Span: Span{offset, offset + int64(len(buffer))}, arrived: make(chan struct{}), data: buffer, users: 2}
	f.blocks = append(f.blocks, b)
	w.blocks++
	w.fetching++
	f.fetches.Go(func() {
		b.err = b.fill(f.stored)
		close(b.arrived)

		w.mu.Lock()
		defer w.mu.Unlock()
		w.fetching--
		w.leave(b)
		w.advance()
	})
}

func (b *block) fill(stored storage.File) (err error) {
	defer fault.Recover(&err)
	n, err := stored.ReadAt(b.data, b.From)
	b.data = b.data[:n]
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// Info implements storage.File.
func (f *File) Info() (storage.Info, error) { return f.stored.Info() }

// ReadAt implements storage.File.
func (f *File) ReadAt(p []byte, offset int64) (n int, err error) {
	for n < len(p) && err == nil {
		var read int
		read, err = f.readPiece(p[n:], offset+int64(n))
		n += read
	}
	return n, err
}

// readPiece reads from one block, or up to the next.
func (f *File) readPiece(p []byte, offset int64) (int, error) {
	b, end := f.use(Span{offset, offset + int64(len(p))})
	p = p[:end-offset]
	if b == nil {
		return f.stored.ReadAt(p, offset)
	}
	defer func() {
		f.window.mu.Lock()
		defer f.window.mu.Unlock()
		f.window.leave(b)
	}()

	<-b.arrived
	if b.err != nil {
		return 0, b.err
	}
	n := copy(p, b.data[min(offset-b.From, int64(len(b.data))):])
	if n < len(p) {
		return n, io.EOF
	}
	return n, nil
}

// use returns the block, if there is one, that a span starts in, and how far into the span that answer holds.
func (f *File) use(span Span) (_ *block, end int64) {
	f.window.mu.Lock()
	defer f.window.mu.Unlock()
	for _, b := range f.blocks {
		if b.From > span.From {
			span.To = min(span.To, b.From)
		} else if b.To > span.From {
			b.users++
			return b, min(span.To, b.To)
		}
	}
	f.forgo(span)
	return nil, span.To
}

// Release says that the scan has finished with some spans, which makes room for later ones. They can still be read.
func (f *File) Release(spans ...Span) {
	w := f.window
	w.mu.Lock()
	defer w.mu.Unlock()
	w.releases++
	for _, span := range spans {
		w.released += max(span.To-max(span.From, f.passed), 0)
		f.passed = max(f.passed, span.To)
		f.forgo(span)
	}
	f.drop(func(b *block) bool {
		return slices.ContainsFunc(spans, func(span Span) bool { return span.From <= b.From && b.To <= span.To })
	})
}

func (f *File) drop(finished func(*block) bool) {
	var dropped []*block
	f.blocks = slices.DeleteFunc(f.blocks, func(b *block) bool {
		if !finished(b) {
			return false
		}
		dropped = append(dropped, b)
		return true
	})
	for _, b := range dropped {
		f.window.leave(b)
	}
	f.window.advance()
}

// Close implements storage.File. It ends the fetches that are under way.
func (f *File) Close() (err error) {
	f.closing.Do(func() {
		f.cancel()
		<-f.opened

		w := f.window
		w.mu.Lock()
		w.files = slices.DeleteFunc(w.files, func(other *File) bool { return other == f })
		f.drop(func(*block) bool { return true })
		w.mu.Unlock()

		f.fetches.Wait()
		if f.stored != nil {
			err = f.stored.Close()
		}
	})
	return err
}

// InOrder returns a reader of the file's first size bytes, which releases them as it goes.
func (f *File) InOrder(size int64) io.Reader { return io.NewSectionReader(releasing{f}, 0, size) }

type releasing struct{ *File }

func (r releasing) ReadAt(p []byte, offset int64) (int, error) {
	n, err := r.File.ReadAt(p, offset)
	r.Release(Span{To: offset + int64(n)})
	return n, err
}
