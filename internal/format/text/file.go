package text

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"math"
	"sync"
	"sync/atomic"

	"mrsql/internal/storage"
	"mrsql/internal/storage/remote"
)

// file is an input while it is being split.
type file struct {
	*Input
	splitter  *Splitter
	number    int
	splitSize int64
	// lead is how much of a stream to decode before any is asked for.
	lead int64
	// end is where the rows end, or a bound on it until that is known.
	end atomic.Int64

	opening sync.Once
	err     error
	stored  storage.File
	// ahead is stored, if that is in the splitter's window.
	ahead  *remote.File
	stream *stream

	asking        sync.Once
	unfinished    bool
	unfinishedErr error

	// The rest belongs to the splitter's lock.
	next    int64
	first   *seam
	seam    *seam
	readers int
	taken   bool // no more splits will be taken
}

func (in *Input) isStream() bool { return in.Pipe != nil || !in.Seekable() }

func (in *Input) info() storage.Info {
	return storage.Info{Name: in.Name, Size: in.Size, Version: in.Version, Remote: in.Remote, Packed: in.Packed, Stream: in.Pipe != nil}
}

func newFile(s *Splitter, number int) *file {
	in := s.inputs[number]
	f := &file{Input: in, splitter: s, number: number, splitSize: s.splitSize(in), next: in.Start, seam: newSeam()}
	f.seam.next, f.seam.lines = in.Start, in.Lines
	f.seam.publish()
	f.first = f.seam
	f.end.Store(in.Size)
	if in.isStream() {
		f.end.Store(math.MaxInt64)
	}
	return f
}

// open opens the file for the first split that asks, under that claim's context.
func (f *file) open(ctx context.Context) error {
	f.opening.Do(func() {
		f.err = f.openStored(ctx)
		if f.err == nil && f.isStream() {
			f.stream = newStream(f)
		}
	})
	return f.err
}

func (f *file) openStored(ctx context.Context) error {
	if f.Pipe != nil {
		return nil
	}
	stored, err := f.openFile(ctx)
	if err != nil {
		return err
	}
	f.stored = stored
	if f.isStream() {
		return nil
	}
	if f.Footer > 0 {
		err = f.findFooter()
	}
	if f.Unsure && err == nil {
		f.first.next, err = f.findLine(f.Start)
	}
	return err
}

func (f *file) openFile(ctx context.Context) (_ storage.File, err error) {
	if !remote.Serves(f.info()) {
		return f.splitter.env.FS.Open(ctx, f.Name)
	}
	f.ahead, err = f.splitter.window.Open(ctx, f.number)
	return f.ahead, err
}

// inOrder returns a reader of all the stored bytes.
func (f *file) inOrder() io.Reader {
	if f.ahead == nil {
		return io.NewSectionReader(f.stored, 0, f.Size)
	}
	// A decoder's reads are small, and each that is not fetched ahead is a request.
	return bufio.NewReaderSize(f.ahead.InOrder(f.Size), int(min(f.splitSize, f.Size)))
}

// stop returns the offset before which the last record starts.
func (f *file) stop() int64 { return min(f.end.Load(), f.limit()) }

func (in *Input) limit() int64 { return cmp.Or(in.Stop, math.MaxInt64) }

// findLine returns where the first line at or after an offset starts.
func (f *file) findLine(offset int64) (int64, error) {
	room := make([]byte, leastSplit)
	// Pieces overlap, so that a CR is seen with the byte that follows it.
	for from := offset - 1; ; from += int64(len(room)) - 1 {
		piece := room[:max(min(int64(len(room)), f.end.Load()-from), 0)]
		if err := f.readStored(piece, from); err != nil {
			return 0, err
		}
		if len(piece) < len(room) || LineEnd(piece, 0) < len(piece)-1 {
			return min(from+int64(NextLine(piece, 0)), f.end.Load()), nil
		}
	}
}

// findFooter reads more and more of the file's tail, until it holds the footer.
func (f *file) findFooter() error {
	least := f.Start
	if f.Unsure {
		least = 0 // the footer may start before the range does
	}
	for size := int64(4 << 10); ; size *= 4 {
		from := max(least, f.Size-size)
		tail := make([]byte, max(f.Size-from, 0))
		if err := f.readStored(tail, from); err != nil {
			return err
		}
		if rest := TrimFooter(tail, f.Footer); len(rest) > 0 || from == least {
			f.end.Store(from + int64(len(rest)))
			return nil
		}
		if err := f.splitter.env.Memory.CheckValue("the footer of "+f.Name, 4*size); err != nil {
			return err
		}
	}
}

// available returns how many of the n bytes of text at offset exist.
func (f *file) available(ctx context.Context, offset, n int64) (int64, error) {
	if f.stream != nil {
		return f.stream.available(ctx, offset, n)
	}
	return max(min(n, f.end.Load()-offset), 0), nil
}

// read fills p with available text, and says whether the text ends there.
func (f *file) read(p []byte, offset int64) (final bool, err error) {
	if f.stream != nil {
		return f.stream.read(p, offset)
	}
	return offset+int64(len(p)) >= f.end.Load(), f.readStored(p, offset)
}

func (f *file) readStored(p []byte, offset int64) error {
	if len(p) > 0 {
		n, err := f.stored.ReadAt(p, offset)
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if n < len(p) {
			return f.Changed()
		}
	}
	_, err := f.Grown(f.stored)
	return err
}

// lastLineUnfinished reports whether the last line, which has no end, is still being written. The
// first answer stands, so that all splits agree.
func (f *file) lastLineUnfinished() (bool, error) {
	f.asking.Do(func() {
		if f.stored == nil {
			return
		}
		f.unfinished, f.unfinishedErr = f.Grown(f.stored)
		if f.unfinished {
			f.splitter.env.Notify(f.LeftOutNotice())
		}
	})
	return f.unfinished, f.unfinishedErr
}

// release says that the text before offset will not be read again.
func (f *file) release(offset int64) {
	if f.stream != nil {
		f.stream.release(offset)
	} else if f.ahead != nil {
		f.ahead.Release(remote.Span{To: offset})
	}
}

func (f *file) close() error {
	if f.stream != nil {
		f.stream.close()
	}
	if f.stored == nil {
		return nil
	}
	return f.stored.Close()
}
