package text

import (
	"bufio"
	"io"

	"mrsql/internal/fault"
)

// compressed reads a compressed stream, and tells its damage from a failure of the storage.
type compressed struct {
	source Source
	stored watched
	text   io.Reader
}

func (c *compressed) Read(p []byte) (int, error) {
	n, err := c.text.Read(p)
	if err != nil && err != io.EOF { //nolint:errorlint // only a bare EOF is the end: a wrapped one is a failure
		err = c.explain(err)
	}
	return n, err
}

func (c *compressed) explain(err error) error {
	if c.stored.err != nil {
		return c.stored.err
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
	if size == 0 {
		size = 32 << 10
	}
	return bufio.NewReaderSize(r, int(min(size, defaultSplit)))
}
