package text

import (
	"bufio"
	"compress/bzip2"
	"errors"
	"io"
	"math"
	"strings"
	"sync"

	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"

	"mrsql/internal/fault"
	"mrsql/internal/memory"
)

// bzip2Block is what the decoder holds for the largest block: a word for each byte.
const bzip2Block = 4 * 900_000

// compressed reads a compressed stream, and tells its damage from a failure of the storage.
type compressed struct {
	source Source
	stored watched
	text   io.Reader
	// release frees what the decoder holds.
	release func()
	// frames is set for zstd, and blocks for xz.
	frames *zstdFrames
	blocks *xzBlocks
}

// decompress returns the content of the bytes in r. Its decoder may take about room bytes of the account.
func decompress(r io.Reader, s Source, account *memory.Account, room int64) (io.ReadCloser, error) {
	if s.Compression == "" {
		return io.NopCloser(r), nil
	}
	c := &compressed{source: s, stored: watched{Reader: r}, release: func() {}}
	if err := c.start(newBuffer(&c.stored, s.Size), account, room); err != nil {
		c.release()
		return nil, c.explain(err)
	}
	return c, nil
}

func (c *compressed) start(stored *bufio.Reader, account *memory.Account, room int64) (err error) {
	switch c.source.Compression {
	case Gzip:
		c.text, err = newGzipMembers(stored)
	case Bzip2:
		account.Reserve(bzip2Block)
		c.release = sync.OnceFunc(func() { account.Release(bzip2Block) })
		c.text = bzip2.NewReader(stored)
	case Xz:
		c.blocks = newXzBlocks(stored, account, room)
		c.release = c.blocks.release
		c.text, err = xz.ReaderConfig{DictCap: math.MaxInt32}.NewReader(c.blocks)
	default:
		err = c.startZstd(newZstdFrames(stored, account, room))
	}
	return err
}

func (c *compressed) startZstd(frames *zstdFrames) error {
	decoder, err := zstd.NewReader(frames, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(longestWindow))
	if err != nil {
		return err
	}
	c.text, c.frames = decoder, frames
	c.release = func() {
		decoder.Close()
		frames.release()
	}
	return nil
}

func (c *compressed) Read(p []byte) (int, error) {
	n, err := c.text.Read(p)
	if err != nil && err != io.EOF { //nolint:errorlint // only a bare EOF is the end: a wrapped one is a failure
		err = c.explain(err)
	}
	return n, err
}

func (c *compressed) Close() error {
	c.release()
	return nil
}

// window returns the memory that what was read so far asks of a decoder.
func (c *compressed) window() int64 {
	switch c.source.Compression {
	case Zstd:
		return max(c.frames.reserved, c.frames.refused)
	case Xz:
		return c.blocks.dictionary
	case Bzip2:
		return bzip2Block
	}
	return 0
}

func (c *compressed) explain(err error) error {
	if c.stored.err != nil {
		return c.stored.err
	}
	if c.frames != nil && c.frames.refused > 0 && !errors.Is(err, io.ErrUnexpectedEOF) {
		return fault.New(fault.Resource, "%s is compressed with a window of %s, %w, or compress it without --long",
			c.source.Name, memory.FormatSize(c.frames.refused), memory.ErrOverBudget)
	}
	if errors.Is(err, errXzDictionary) {
		return fault.New(fault.Resource, "%s is compressed with a dictionary of %s, %w, or compress it with xz -6",
			c.source.Name, memory.FormatSize(c.blocks.dictionary), memory.ErrOverBudget)
	}
	if errors.Is(err, errXzFilter) {
		return fault.New(fault.Data, "%s is damaged, or compressed with %w; pipe it through xzcat and read stdin", c.source.Name, err)
	}
	// The cause is not wrapped: io.ErrUnexpectedEOF would pass for the end of a short file.
	cause := strings.TrimPrefix(err.Error(), c.source.Compression+": ")
	return fault.New(fault.Data, "%s is cut short or damaged (%s: %s)", c.source.Name, c.source.Compression, cause)
}

// unexpected turns the end of the bytes into a failure.
func unexpected(err error) error {
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return err
}

// watched remembers the failure of a reader.
type watched struct {
	io.Reader
	err error
}

func (w *watched) Read(p []byte) (int, error) {
	n, err := w.Reader.Read(p)
	if err != nil && err != io.EOF {
		w.err = err
	}
	return n, err
}

// newBuffer buffers a file of the given size, which is 0 if unknown.
func newBuffer(r io.Reader, size int64) *bufio.Reader {
	const shortest = 1 << 10 // any header can be peeked at
	if size == 0 {
		size = 32 << 10
	}
	return bufio.NewReaderSize(r, int(min(max(size, shortest), defaultSplit)))
}
