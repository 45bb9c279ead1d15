package delimited

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"math"
	"slices"

	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/format/text"
	"mrsql/internal/storage"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

const rewriteBuffer = 64 << 10

// rewriter copies a file's text, but for the records that it is told to change.
type rewriter struct {
	format.Writer
	ctx    context.Context
	env    format.Env
	file   File
	editor *editor
	target io.Writer

	stored storage.File
	text   io.ReadCloser
	store  io.WriteCloser
	out    *bufio.Writer

	// held is the text from offset on that has been read into room; final says that it is all.
	room, held []byte
	offset     int64
	final      bool
	records    Records
	// lineEnd is that of the file's first line, once it is known.
	lineEnd string
}

// NewRewriter returns a writer that puts a changed copy of a file into w. Its rows are, in the
// file's order, the offset of a row and a new value for each of file.Columns; without columns the
// row is deleted. Every other byte of the text stays. A writer that is not closed holds the
// file until its method Discard is called.
func NewRewriter(ctx context.Context, env format.Env, file File, w io.Writer) (format.Writer, error) {
	if len(file.Columns) > 0 && (file.IsPadded() || file.Unescape) {
		return nil, fault.New(fault.Query, "UPDATE cannot write to %s, which is read with aligned, widths or unescape; "+
			"COPY the table to a CSV file, and change that", file.Name)
	}
	r := &rewriter{ctx: ctx, env: env, file: file, target: w}
	var err error
	r.editor, err = newEditor(&r.file)
	if err != nil {
		return nil, err
	}
	changeTypes := []types.Type{types.Int.Type()}
	for _, c := range file.Columns {
		changeTypes = append(changeTypes, c.Type)
	}
	r.Writer = format.Batches(changeTypes, r.change)
	return r, nil
}

func (r *rewriter) open() error {
	if r.out != nil {
		return nil
	}
	stored, err := r.env.FS.Open(r.ctx, r.file.Name)
	if err != nil {
		return err
	}
	r.stored = stored
	err = r.file.Check(stored)
	if err != nil {
		return err
	}
	r.text, err = r.file.Text(io.NewSectionReader(stored, 0, math.MaxInt64), r.env.Memory)
	if err != nil {
		return err
	}
	r.store, err = r.file.Store(r.target)
	if err != nil {
		return err
	}
	r.out = bufio.NewWriterSize(r.store, rewriteBuffer)
	return nil
}

func (r *rewriter) change(b *vector.Batch) error {
	if err := r.open(); err != nil {
		return err
	}
	for row, offset := range b.Columns[0].Words {
		if err := r.copyTo(offset); err != nil {
			return err
		}
		if err := r.findRecord(offset); err != nil {
			return err
		}
		end := r.records.Next
		if len(b.Columns) > 1 {
			record, err := r.editor.edit(r.out.AvailableBuffer(), &r.records, b.Columns[1:], row)
			if err != nil {
				return err
			}
			if len(record) == 0 && r.records.End == r.records.Next {
				record = append(record, cmp.Or(r.lineEnd, "\n")...) // An empty line is a row only if it ends.
			}
			if _, err := r.out.Write(record); err != nil {
				return err
			}
			end = r.records.End
		}
		r.held = r.held[end:]
		r.offset += int64(end)
	}
	return nil
}

// copyTo copies the text up to an offset, or to its end.
func (r *rewriter) copyTo(offset int64) error {
	for r.offset < offset && (len(r.held) > 0 || !r.final) {
		if len(r.held) == 0 {
			if err := r.readMore(); err != nil {
				return err
			}
		}
		n, err := r.out.Write(r.held[:min(int64(len(r.held)), offset-r.offset)])
		if err != nil {
			return err
		}
		r.held = r.held[n:]
		r.offset += int64(n)
	}
	return nil
}

// findRecord reads the record at the start of held.
func (r *rewriter) findRecord(offset int64) error {
	for r.offset == offset && (len(r.held) > 0 || !r.final) {
		lines := r.held
		if !r.final {
			lines = text.WholeLines(lines)
		}
		r.records.reset(r.file.Dialect, lines, r.final)
		if len(lines) > 0 && r.records.read() {
			return nil
		}
		if err := r.readMore(); err != nil {
			return err
		}
	}
	if err := r.file.Check(r.stored); err != nil {
		return err
	}
	return fault.New(fault.Bug, "internal error: no row of %s is next at offset %d", r.file.Name, offset)
}

// readMore adds to held. The scan has seen to it that no record is too long to hold.
func (r *rewriter) readMore() error {
	if err := context.Cause(r.ctx); err != nil {
		return err
	}
	r.room = slices.Grow(append(r.room[:0], r.held...), max(len(r.held), rewriteBuffer/2))
	held, err := text.Fill(r.room, r.text)
	if r.lineEnd == "" {
		r.lineEnd = string(held[text.LineEnd(held, 0):text.NextLine(held, 0)])
	}
	r.held = held
	r.final = err == io.EOF //nolint:errorlint // only a bare EOF is the end: a wrapped one is a failure
	if r.final {
		return nil
	}
	return err
}

func (r *rewriter) Close() error {
	defer r.Discard()
	if err := r.open(); err != nil {
		return err
	}
	if err := r.copyTo(math.MaxInt64); err != nil {
		return err
	}
	return errors.Join(r.out.Flush(), r.store.Close(), r.file.Check(r.stored))
}

// Discard closes what is only read, and so cannot fail. It may be called again, and after Close.
func (r *rewriter) Discard() {
	if r.text != nil {
		r.text.Close()
	}
	if r.stored != nil {
		r.stored.Close()
	}
	r.text, r.stored = nil, nil
}
