package hdfs

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"sync"

	"github.com/colinmarc/hdfs/v2"

	"mrsql/internal/fault"
	"mrsql/internal/storage"
)

const (
	// edgeSize is how much is kept of each end of a read. Splits overlap by less.
	edgeSize = 16 << 10
	// longestSkip takes less time to read past than a block takes to open.
	longestSkip = 512 << 10
	// stretch is worth opening a block for. Reads that follow each other within one take turns with one cursor.
	stretch             = 8 << 20
	mostIdle, mostEdges = 8, 32
)

var errChanged = errors.New("changed while it was being read")

// file is one version of a file. Each read has a cursor to itself, and leaves it for the read that goes on from there.
// The ends of reads are kept too, so that no block is opened for the few bytes that two splits share.
type file struct {
	entry
	ctx       context.Context
	status    fs.FileInfo
	blockSize int64

	mu sync.Mutex
	// Idle cursors are in the middle of a block. Spare ones have no connection, but know where the blocks are, which
	// takes three calls to the NameNode and a list of them all.
	idle, spare []*cursor
	edges       []edge
	reads       []*read
}

// read is a call of ReadAt that is under way.
type read struct {
	from, to int64
	done     chan struct{}
}

// cursor is a reader that only moves forward. Once it has read it must be rewound before it seeks: the library confuses
// offsets in the file with those in the open block, and may return another block's bytes.
type cursor struct {
	reader   *hdfs.FileReader
	position int64
}

type edge struct {
	offset int64
	data   []byte
}

func (s *store) Open(ctx context.Context, name string) (storage.File, error) {
	e, err := s.reach(ctx, "read", name)
	if err != nil {
		return nil, err
	}
	f, err := e.open(ctx)
	if err != nil {
		return nil, e.failure("read", err)
	}
	return f, nil
}

func (e entry) open(ctx context.Context) (*file, error) {
	status, err := e.stat()
	if err != nil {
		return nil, err
	}
	if status.IsDir() {
		return nil, errors.New("it is a folder")
	}
	if err := checkReplicated(details(status)); err != nil {
		return nil, err
	}
	f := &file{entry: e, ctx: ctx, status: status, blockSize: max(status.(*hdfs.FileInfo).BlockSize(), 1)}
	if status.Size()%f.blockSize != 0 {
		return f, nil
	}

	// The NameNode counts only the full blocks of a file that is being written.
	closed, err := e.isClosed(ctx, e.path)
	if err == nil && !closed {
		err = errors.New("it is still being written, so its length is unknown; if its writer is dead, run hdfs debug recoverLease")
	}
	return f, err
}

// Info describes the version that was opened. No read returns the bytes of another.
func (f *file) Info() (storage.Info, error) { return f.describe(f.status), nil }

func (f *file) Close() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, c := range slices.Concat(f.idle, f.spare) {
		c.close()
	}
	f.idle, f.spare = nil, nil
	f.edges = nil
	return nil
}

func (f *file) ReadAt(p []byte, offset int64) (int, error) {
	wanted := p[:max(min(int64(len(p)), f.status.Size()-offset), 0)]
	r := &read{from: offset, to: offset + int64(len(wanted)), done: make(chan struct{})}
	before := f.begin(r)
	defer f.end(r)
	if before != nil {
		<-before.done
	}

	// A few bytes at the end of a block come last, when the reader of that block has probably left them.
	lead := f.restOfBlock(offset)
	if lead > edgeSize || lead >= int64(len(wanted)) {
		lead = 0
	}
	err := f.fill(wanted[lead:], offset+lead)
	if err == nil {
		err = f.fill(wanted[:lead], offset)
	}

	switch {
	case err != nil && f.ctx.Err() != nil:
		return 0, context.Cause(f.ctx)
	case err != nil:
		return 0, f.failure("read", err)
	case len(wanted) < len(p):
		return len(wanted), io.EOF
	}
	return len(p), nil
}

// begin returns the read, if there is one, whose cursor r should wait for.
func (f *file) begin(r *read) *read {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.reads = append(f.reads, r)
	for _, other := range f.reads {
		if other.from < r.from && other.to >= r.from && other.from/stretch == r.from/stretch {
			return other
		}
	}
	return nil
}

func (f *file) end(r *read) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.reads = slices.DeleteFunc(f.reads, func(other *read) bool { return other == r })
	close(r.done)
}

func (f *file) restOfBlock(offset int64) int64 { return f.blockSize - offset%f.blockSize }

func (f *file) fill(p []byte, offset int64) error {
	for len(p) > 0 {
		if err := f.ctx.Err(); err != nil {
			return err
		}
		n, err := f.readSome(p[:min(int64(len(p)), f.restOfBlock(offset))], offset)
		if err != nil {
			return err
		}
		p = p[n:]
		offset += int64(n)
	}
	return nil
}

// readSome reads at least a byte of a range that lies in one block.
func (f *file) readSome(p []byte, offset int64) (int, error) {
	n := f.copyEdge(p, offset)
	if n > 0 {
		return n, nil
	}

	// The split before may want the first bytes of the block.
	start := offset
	if offset%f.blockSize < edgeSize {
		start -= offset % f.blockSize
	}
	c := f.takeCursor(offset)
	if c == nil {
		c = f.takeSpare(start)
	}
	if c != nil {
		n, err := f.readWith(c, p, offset)
		if err == nil {
			return n, nil
		}
		// A DataNode drops an idle reader, and blocks move, so a new cursor may fare better.
	}

	c, err := f.newCursor(start)
	if err != nil {
		return 0, err
	}
	return f.readWith(c, p, offset)
}

// readWith moves a cursor past offset, and then parks it or, after a failure, closes it.
func (f *file) readWith(c *cursor, p []byte, offset int64) (int, error) {
	n, err := f.advance(c, p, offset)
	if err != nil {
		c.close()
		return 0, f.blockFailure(c.position, err)
	}
	f.park(c)
	return n, nil
}

func (f *file) advance(c *cursor, p []byte, offset int64) (int, error) {
	var n int
	if c.position%f.blockSize == 0 && offset-c.position < edgeSize {
		head := edge{c.position, make([]byte, min(edgeSize, f.blockSize, f.status.Size()-c.position))}
		if err := c.read(head.data); err != nil {
			return 0, err
		}
		f.keep(head)
		n = head.copyTo(p, offset)
	}
	if n == len(p) {
		return n, nil
	}

	if err := c.skipTo(offset + int64(n)); err != nil {
		return 0, err
	}
	if err := c.read(p[n:]); err != nil {
		return 0, err
	}
	tail := p[max(len(p)-edgeSize, 0):]
	f.keep(edge{c.position - int64(len(tail)), slices.Clone(tail)})
	return len(p), nil
}

// blockFailure tells a file that was replaced, and has lost its blocks for that reason, from one that is damaged.
func (f *file) blockFailure(offset int64, err error) error {
	if _, unreachable := errors.AsType[*serverError](err); unreachable {
		return err
	}
	if err := f.checkUnchanged(); err != nil {
		return err
	}
	return fmt.Errorf("its block at byte %d is missing or damaged (%w); check it with hdfs fsck", offset-offset%f.blockSize, err)
}

func (f *file) newCursor(offset int64) (*cursor, error) {
	reader, err := f.client.Open(f.path)
	if err == nil {
		_, err = reader.Read(nil) // looks up the blocks, by the file's name
	}
	if err != nil && !errors.Is(err, io.EOF) && !isMissing(err) {
		return nil, err
	}
	if err := f.checkUnchanged(); err != nil {
		return nil, err
	}
	if err != nil {
		return nil, f.changed()
	}
	c := &cursor{reader: reader}
	return c, c.seek(offset)
}

// checkUnchanged fails unless the name still leads to the bytes that were opened. An append leaves those alone.
func (f *file) checkUnchanged() error {
	now, err := f.client.Stat(f.path)
	if isMissing(err) || err == nil && (fileID(now) != fileID(f.status) || now.Size() < f.status.Size()) {
		return f.changed()
	}
	return err
}

func (f *file) changed() error {
	return fault.New(fault.Data, "%s %w; run the query again", f.name, errChanged)
}

// takeCursor returns the idle cursor that is nearest before an offset, or nil if none is near.
func (f *file) takeCursor(offset int64) *cursor {
	f.mu.Lock()
	defer f.mu.Unlock()
	var nearest *cursor
	for _, c := range f.idle {
		near := c.position <= offset && offset-c.position <= min(longestSkip, offset%f.blockSize)
		if near && (nearest == nil || c.position > nearest.position) {
			nearest = c
		}
	}
	f.idle = slices.DeleteFunc(f.idle, func(c *cursor) bool { return c == nearest })
	return nearest
}

// takeSpare returns a spare cursor, moved to an offset, or nil if there is none.
func (f *file) takeSpare(offset int64) *cursor {
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(f.spare) == 0 {
		return nil
	}
	c := f.spare[0]
	f.spare = slices.Delete(f.spare, 0, 1)
	if err := c.seek(offset); err != nil {
		c.close()
		return nil
	}
	return c
}

func (f *file) park(c *cursor) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if c.position%f.blockSize == 0 {
		f.rewind(c)
		return
	}
	f.idle = append(f.idle, c)
	if len(f.idle) > mostIdle {
		f.rewind(f.idle[0])
		f.idle = slices.Delete(f.idle, 0, 1)
	}
}

// rewind makes a spare of a cursor that has read. A seek to 0 goes backward by either offset, so the library closes the block.
func (f *file) rewind(c *cursor) {
	if err := c.seek(0); err != nil {
		c.close()
		return
	}
	f.spare = append(f.spare, c)
}

func (f *file) keep(e edge) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.edges = append(f.edges, e)
	if len(f.edges) > mostEdges {
		f.edges = slices.Delete(f.edges, 0, 1)
	}
}

func (f *file) copyEdge(p []byte, offset int64) int {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, e := range f.edges {
		n := e.copyTo(p, offset)
		if n > 0 {
			return n
		}
	}
	return 0
}

func (e edge) copyTo(p []byte, offset int64) int {
	if offset < e.offset || offset >= e.offset+int64(len(e.data)) {
		return 0
	}
	return copy(p, e.data[offset-e.offset:])
}

func (c *cursor) read(p []byte) error {
	n, err := io.ReadFull(c.reader, p)
	c.position += int64(n)
	return err
}

func (c *cursor) seek(offset int64) (err error) {
	c.position, err = c.reader.Seek(offset, io.SeekStart)
	return err
}

func (c *cursor) skipTo(offset int64) error {
	n, err := io.CopyN(io.Discard, c.reader, offset-c.position)
	c.position += n
	return err
}

func (c *cursor) close() { _ = c.reader.Close() }
