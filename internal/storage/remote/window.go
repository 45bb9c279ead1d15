package remote

import (
	"context"
	"errors"
	"math/bits"
	"slices"
	"sync"

	"mrsql/internal/memory"
	"mrsql/internal/storage"
)

const (
	// RequestsAtOnce is the most blocks that a Window fetches, and the most files that it opens, at one time.
	RequestsAtOnce = 32
	// A Window takes 1/roomShare of its query's memory, up to mostRoom, which at 2 GB a second lasts for 60 ms.
	roomShare, mostRoom = 8, 128 << 20
	// Blocks are as large as leaves room for leastBlocks of them, within these bounds.
	smallestBlock, largestBlock, leastBlocks = 64 << 10, 4 << 20, 8
	// mostBlocks keeps the search among very small blocks short.
	mostBlocks = 512
)

// Span is the bytes of a file from one offset up to another.
type Span struct{ From, To int64 }

// firstBlock returns the length of a span's first block. A long span is cut at multiples of the size, so that
// no block reaches a few bytes into the next block of HDFS, which would be opened for them.
func (s Span) firstBlock(size int64) int64 {
	if s.To-s.From <= size {
		return s.To - s.From
	}
	return size - s.From%size
}

// Plan is what a scan will read.
type Plan struct {
	// Files are read in about this order. Those that the Window Serves must each be opened through it.
	Files []storage.Info
	// Spans returns the parts of a file that will be read. It may read the file, and is called for several at once.
	Spans func(number int, file storage.File) ([]Span, error)
	// Patience, unless 0, says that the scan may stop early. Nothing is then fetched ahead until it has released
	// so many spans, and after that in proportion to what it has released.
	Patience int
}

// Serves reports whether a Window is of use for a file.
func Serves(info storage.Info) bool { return info.Remote && !info.Packed && !info.Stream }

// Window fetches what one scan will read next. It is safe for concurrent use.
type Window struct {
	fs   storage.FS
	plan Plan

	mu      sync.Mutex
	buffers buffers
	// files are those that are not closed, in order. next is the number of the first that was not yet looked at.
	files []*File
	next  int
	// blocks counts those that have a buffer, and fetching those that have not arrived.
	blocks, fetching int
	// releases counts the spans that the scan has finished with, and released their bytes.
	releases int
	released int64
}

// NewWindow returns the window of a scan. It fetches nothing before the first Open.
func NewWindow(fs storage.FS, account *memory.Account, plan Plan) *Window {
	return &Window{fs: fs, plan: plan, buffers: buffers{account: account}}
}

// Open returns a file of the plan, and sets about opening those after it. ctx must last as long as the scan.
func (w *Window) Open(ctx context.Context, number int) (*File, error) {
	w.mu.Lock()
	for last := min(number+w.filesAhead(), len(w.plan.Files)-1); w.next <= last; w.next++ {
		if Serves(w.plan.Files[w.next]) {
			w.files = append(w.files, startFile(ctx, w, w.next))
		}
	}
	f := w.files[slices.IndexFunc(w.files, func(f *File) bool { return f.number == number })]
	w.mu.Unlock()

	<-f.opened
	return f, f.err
}

// Close stops all fetching, closes the files that are still open, and gives back the memory.
func (w *Window) Close() (err error) {
	w.mu.Lock()
	files := w.files
	w.files = nil
	w.mu.Unlock()

	for _, f := range files {
		f.cancel()
	}
	for _, f := range files {
		err = errors.Join(err, f.Close())
	}

	w.mu.Lock()
	defer w.mu.Unlock()
	w.buffers.shrink(0)
	return err
}

func (w *Window) filesAhead() int {
	if w.plan.Patience == 0 {
		return RequestsAtOnce
	}
	return min(max(w.releases-w.plan.Patience, 0), RequestsAtOnce)
}

// room returns the bytes that the blocks may take now.
func (w *Window) room() int64 {
	room := min(w.buffers.account.Limit()/roomShare, mostRoom)
	switch {
	case w.plan.Patience == 0:
		return room
	case w.releases <= w.plan.Patience:
		return 0
	}
	return min(room, max(2*w.released, leastBlocks*smallestBlock))
}

// advance starts the next blocks, as far as there is room. The lock is held.
func (w *Window) advance() {
	room := w.room()
	blockSize := min(int64(1)<<bits.Len64(uint64(max(room/leastBlocks, smallestBlock)))/2, largestBlock)
	for _, f := range w.files {
		if !f.planned {
			return // later files must not take its room
		}
		for f.hasPending() {
			if w.fetching == RequestsAtOnce || w.blocks == mostBlocks {
				return
			}
			span := &f.pending[0]
			buffer := w.buffers.take(span.firstBlock(blockSize), room)
			if buffer == nil {
				return
			}
			f.startBlock(span.From, buffer)
			span.From += int64(len(buffer))
		}
	}
}

// leave ends one use of a block, and frees it after the last. The lock is held.
func (w *Window) leave(b *block) {
	b.users--
	if b.users == 0 {
		w.blocks--
		w.buffers.give(b.data)
		w.advance()
	}
}
