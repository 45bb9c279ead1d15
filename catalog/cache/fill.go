package cache

import (
	"context"
	"errors"
	"slices"
	"sync"

	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/vector"
)

// fill is a scan of the files that keeps the columns which the cache lacks. Whatever goes wrong with that
// only makes it stop keeping them.
type fill struct {
	format.Scan
	*lookup
	queue  *queue
	writer *writer

	mu      sync.Mutex
	notices []notice
	// splits is how many were claimed, and exhausted is set once there are no more.
	splits    int
	exhausted bool
	// failure is the error of the first split that had one.
	failure      error
	failureSplit int
	note         string
}

func startFill(ctx context.Context, l *lookup) (format.Scan, error) {
	f := &fill{lookup: l}
	env := l.env
	env.Notify = f.recording(env.Notify, false)
	env.Inform = f.recording(env.Inform, true)
	var err error
	f.Scan, err = l.Open(ctx, env)
	if err != nil {
		return nil, err
	}
	f.writer = newWriter(l)
	f.queue = newQueue(f.writer, l.blockRows)
	return f, nil
}

func (f *fill) recording(give func(string), remark bool) func(string) {
	return func(text string) {
		give(text)
		f.mu.Lock()
		defer f.mu.Unlock()
		if n := (notice{text: text, remark: remark}); !slices.Contains(f.notices, n) {
			f.notices = append(f.notices, n)
		}
	}
}

func (f *fill) NewReader() format.Reader { return &fillReader{fill: f, reader: f.Scan.NewReader()} }

func (f *fill) noteClaim(split int, ok bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if ok {
		f.splits = max(f.splits, split+1)
	} else {
		f.exhausted = true
	}
}

func (f *fill) noteFailure(split int, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.failure == nil || split < f.failureSplit {
		f.failure, f.failureSplit = err, split
	}
}

// Close keeps what a scan that reached its end has learnt.
func (f *fill) Close() error {
	defer f.writer.close()
	if err := f.Scan.Close(); err != nil {
		return err
	}

	cause, isFault := errors.AsType[*fault.Error](f.failure)
	switch {
	case isFault && cause.Kind == fault.Disproved && f.queue.next == f.failureSplit && f.Unchanged():
		f.writer.keepSummary(f.Columns, &index{disproof: cause.Error()})
	case f.failure == nil && f.exhausted && f.queue.next == f.splits && f.Unchanged():
		f.writer.write(f.queue.rest(), new(encoders))
		f.note = f.writer.commit(f.queue.rows, f.notices)
	}
	return nil
}

// Note implements Noter.
func (f *fill) Note() string { return f.note }

// fillReader copies the batches of each split, and encodes the blocks that its splits complete.
type fillReader struct {
	fill   *fill
	reader format.Reader
	// inSplit is set until the claimed split has ended. chunks holds its rows so far.
	split    int
	inSplit  bool
	chunks   []*chunk
	encoders encoders
}

func (r *fillReader) Claim(ctx context.Context) (split int, ok bool, err error) {
	split, ok, err = r.reader.Claim(ctx)
	r.split, r.inSplit, r.chunks = split, ok && err == nil, nil
	if err != nil {
		r.fill.noteFailure(split, err)
	} else {
		r.fill.noteClaim(split, ok)
	}
	return split, ok, err
}

func (r *fillReader) Next() (*vector.Batch, error) {
	f := r.fill
	b, err := r.reader.Next()
	switch {
	case !r.inSplit:
	case err != nil:
		r.inSplit = false
		f.noteFailure(r.split, err)
	case b == nil:
		r.inSplit = false
		for _, complete := range f.queue.add(r.split, r.chunks) {
			f.writer.write(complete, &r.encoders)
		}
	case b.Len > 0:
		r.chunks = append(r.chunks, f.writer.copyOf(b))
	}
	return b, err
}
