package text

import (
	"bufio"
	"errors"
	"io"

	"github.com/klauspost/compress/zstd"

	"mrsql/internal/fault"
	"mrsql/internal/memory"
)

// compressed reads a compressed stream, and tells its damage from a failure of the storage.
type compressed struct {
	source Source
	stored watched
	text   io.Reader
	// frames and decoder are set for zstd.
	frames  *zstdFrames
	decoder *zstd.Decoder
}

// decompress returns the content of the bytes in r. Its decoder may take about room bytes of the account.
func decompress(r io.Reader, s Source, account *memory.Account, room int64) (io.ReadCloser, error) {
	if s.Compression == "" {
		return io.NopCloser(r), nil
	}
	c := &compressed{source: s, stored: watched{Reader: r}}
	buffered := newBuffer(&c.stored, s.Size)

	if s.Compression == Gzip {
		members, err := newGzipMembers(buffered)
		if err != nil {
			return nil, c.explain(err)
		}
		c.text = members
		return c, nil
	}

	c.frames = newZstdFrames(buffered, account, room)
	decoder, err := zstd.NewReader(c.frames, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(longestWindow))
	if err != nil {
		return nil, err
	}
	c.text, c.decoder = decoder, decoder
	return c, nil
}

func (c *compressed) Read(p []byte) (int, error) {
	n, err := c.text.Read(p)
	if err != nil && err != io.EOF { //nolint:errorlint // only a bare EOF is the end: a wrapped one is a failure
		err = c.explain(err)
	}
	return n, err
}

func (c *compressed) Close() error {
	if c.decoder != nil {
		c.decoder.Close()
		c.frames.release()
	}
	return nil
}

// window returns the memory that the frames which were read so far ask of a decoder.
func (c *compressed) window() int64 {
	if c.frames == nil {
		return 0
	}
	return max(c.frames.reserved, c.frames.refused)
}

func (c *compressed) explain(err error) error {
	if c.stored.err != nil {
		return c.stored.err
	}
	if c.frames != nil && c.frames.refused > 0 && !errors.Is(err, io.ErrUnexpectedEOF) {
		return fault.New(fault.Resource, "%s is compressed with a window of %s, %w, or compress it without --long",
			c.source.Name, memory.FormatSize(c.frames.refused), memory.ErrOverBudget)
	}
	// The cause is not wrapped: io.ErrUnexpectedEOF would pass for the end of a short file.
	return fault.New(fault.Data, "%s is cut short or damaged (%s: %s)", c.source.Name, c.source.Compression, err.Error())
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
	const shortest = 64 // any header can be peeked at
	if size == 0 {
		size = 32 << 10
	}
	return bufio.NewReaderSize(r, int(min(max(size, shortest), defaultSplit)))
}
