package text

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"math"
	"slices"

	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/storage"
)

const copyBuffer = 64 << 10

// Copier copies a file's text, stored as it was, while its caller leaves parts out and puts others in.
type Copier struct {
	// Held is the text from Offset on that has been read, and neither copied nor skipped. Final says that it is all.
	Held   []byte
	Offset int64
	Final  bool
	// LineEnd is that of the file's first line, once it is known, unless the caller knows better.
	LineEnd string

	ctx    context.Context
	source Source
	stored storage.File
	text   io.ReadCloser
	store  io.WriteCloser
	out    *bufio.Writer
	room   []byte
	// inLine is set while the copy's last line has no end.
	inLine bool
}

// NewCopier starts a copy of a file in w. It holds the file until Close or Discard.
func NewCopier(ctx context.Context, env format.Env, source Source, w io.Writer) (*Copier, error) {
	c := &Copier{ctx: ctx, source: source}
	if err := c.open(env, w); err != nil {
		c.Discard()
		return nil, err
	}
	return c, nil
}

func (c *Copier) open(env format.Env, w io.Writer) error {
	stored, err := env.FS.Open(c.ctx, c.source.Name)
	if err != nil {
		return err
	}
	c.stored = stored
	if err := c.Check(); err != nil {
		return err
	}
	text, err := c.source.Text(io.NewSectionReader(stored, 0, math.MaxInt64), env.Memory)
	if err != nil {
		return err
	}
	c.text = text
	c.store, err = c.source.Store(w)
	c.out = bufio.NewWriterSize(c.store, copyBuffer)
	return err
}

// Check fails if the file is no longer the one that was described.
func (c *Copier) Check() error { return c.source.Check(c.stored) }

// AtEnd reports whether all the text has been copied or skipped.
func (c *Copier) AtEnd() bool { return c.Final && len(c.Held) == 0 }

// CopyTo copies the text up to an offset, or to its end.
func (c *Copier) CopyTo(offset int64) error {
	for c.Offset < offset && !c.AtEnd() {
		if len(c.Held) == 0 {
			if err := c.ReadMore(); err != nil {
				return err
			}
		}
		part := c.Held[:min(int64(len(c.Held)), offset-c.Offset)]
		if err := c.Put(part); err != nil {
			return err
		}
		if c.Offset == 0 && string(part) == Mark {
			c.inLine = false
		}
		c.Skip(len(part))
	}
	return nil
}

// Skip leaves out the first n bytes of Held.
func (c *Copier) Skip(n int) {
	c.Held = c.Held[n:]
	c.Offset += int64(n)
}

// Put adds text to the copy.
func (c *Copier) Put(text []byte) error {
	if len(text) > 0 {
		c.inLine = bytes.IndexByte([]byte("\r\n"), text[len(text)-1]) < 0
	}
	_, err := c.out.Write(text)
	return err
}

// EndLine adds a line end to the copy.
func (c *Copier) EndLine() error {
	c.inLine = false
	_, err := c.out.WriteString(cmp.Or(c.LineEnd, "\n"))
	return err
}

// AppendLine adds a line after all of the file's, the last of which gets an end if it has none.
func (c *Copier) AppendLine(line []byte) error {
	if err := c.CopyTo(math.MaxInt64); err != nil {
		return err
	}
	if c.inLine {
		if err := c.EndLine(); err != nil {
			return err
		}
	}
	if err := c.Put(line); err != nil {
		return err
	}
	return c.EndLine()
}

// ReadMore adds to Held.
func (c *Copier) ReadMore() error {
	if err := context.Cause(c.ctx); err != nil {
		return err
	}
	c.room = slices.Grow(append(c.room[:0], c.Held...), max(len(c.Held), copyBuffer))
	held, err := Fill(c.room, c.text)
	c.Held = held
	c.Final = err == io.EOF //nolint:errorlint // only a bare EOF is the end: a wrapped one is a failure
	if c.LineEnd == "" {
		c.LineEnd = string(held[LineEnd(held, 0):NextLine(held, 0)])
	}
	if c.Final {
		return nil
	}
	return err
}

// Close copies the rest of the text.
func (c *Copier) Close() error {
	defer c.Discard()
	if err := c.CopyTo(math.MaxInt64); err != nil {
		return err
	}
	return errors.Join(c.out.Flush(), c.store.Close(), c.Check())
}

// Discard closes what is only read, and so cannot fail. It may be called again, and after Close.
func (c *Copier) Discard() {
	if c.text != nil {
		c.text.Close()
	}
	if c.stored != nil {
		c.stored.Close()
	}
	c.text, c.stored = nil, nil
}

// CheckAppend fails if a line at the end of the file would not be read as a row.
func (in *Input) CheckAppend() error {
	if in.Footer > 0 {
		return fault.New(fault.Query, "rows cannot be added to %s, which is read with skip_footer: they would follow its footer; "+
			"COPY the table to a new file, and add to that", in.Name)
	}
	return nil
}
