package delimited

import (
	"context"
	"io"
	"slices"

	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/format/text"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// Change is one way to change rows. Unless it deletes or inserts them, it updates them.
type Change struct {
	Deletes, Inserts bool
	// Assigned holds the indexes in File.Columns of the cells that an update sets.
	Assigned []int
}

// Rewriting is what a rewriter is to do.
type Rewriting struct {
	// File has the Columns that get values, in the types of those.
	File    File
	Changes []Change
	// Null is written for NULL in a new row, unless the file's rows show another word.
	Null string
	// Header, if set, names the columns of a file that has no line yet.
	Header []string
}

func (r *Rewriting) inserts() bool {
	return slices.ContainsFunc(r.Changes, func(c Change) bool { return c.Inserts })
}

// rewriter copies a file's text, but for the records that it is told to change, and adds new ones.
type rewriter struct {
	format.Writer
	Rewriting
	editor   *editor
	composer *composer
	copier   *text.Copier
	records  Records
	record   []byte
}

// NewRewriter returns a writer that puts a changed copy of a file into w. Its rows are the offset of a row,
// the index of its Change, and a value for each of the file's Columns. They come in the file's order, and
// then those to insert, which need no offset. Every other byte of the text stays. A writer that is not closed
// holds the file until its method Discard is called.
func NewRewriter(ctx context.Context, env format.Env, rewriting Rewriting, w io.Writer) (format.Writer, error) {
	r := &rewriter{Rewriting: rewriting}
	err := r.checkWritable()
	if err != nil {
		return nil, err
	}
	r.editor, err = newEditor(&r.File)
	if err != nil {
		return nil, err
	}
	r.copier, err = text.NewCopier(ctx, env, r.File.Source, w)
	if err != nil {
		return nil, err
	}

	changeTypes := []types.Type{types.Int.Type(), types.Int.Type()}
	for _, c := range r.File.Columns {
		changeTypes = append(changeTypes, c.Type)
	}
	r.Writer = format.Batches(changeTypes, r.change)
	return r, nil
}

func (r *rewriter) checkWritable() error {
	f := &r.File
	if (len(f.Columns) > 0 || r.inserts()) && (f.IsPadded() || f.Unescape) {
		return fault.New(fault.Query, "cannot write to %s, which is read with aligned, widths or unescape; "+
			"COPY the table to a CSV file, and change that", f.Name)
	}
	if r.inserts() {
		return f.CheckAppend()
	}
	return nil
}

func (r *rewriter) change(b *vector.Batch) error {
	if r.composer == nil && r.inserts() {
		if err := r.startComposing(); err != nil {
			return err
		}
	}
	offsets, changes, values := b.Columns[0].Words, b.Columns[1].Words, b.Columns[2:]
	for row := range b.Len {
		var err error
		if change := &r.Changes[changes[row]]; change.Inserts {
			err = r.insert(values, row)
		} else {
			err = r.replace(offsets[row], change, values, row)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// startComposing has the first rows show how new ones are written, before any of them is changed.
func (r *rewriter) startComposing() (err error) {
	c := r.copier
	if err := c.CopyTo(r.File.Start); err != nil {
		return err
	}
	for !c.Final && !NewRecords(r.File.Dialect, text.WholeLines(c.Held), false).Scan() {
		if err := c.ReadMore(); err != nil {
			return err
		}
	}

	r.composer, err = newComposer(r.editor, r.Null)
	if err != nil {
		return err
	}
	if lineEnd := r.composer.study(r.heldLines(), c.Final); lineEnd != "" {
		c.LineEnd = lineEnd
	}
	if r.Header == nil {
		return nil
	}
	return c.AppendLine(r.composer.header(r.Header))
}

func (r *rewriter) insert(values []*vector.Vector, row int) (err error) {
	r.record, err = r.composer.compose(r.record[:0], values, row)
	if err != nil {
		return err
	}
	return r.copier.AppendLine(r.record)
}

// replace updates or deletes the record at an offset.
func (r *rewriter) replace(offset int64, change *Change, values []*vector.Vector, row int) (err error) {
	if err := r.findRecord(offset); err != nil {
		return err
	}
	if change.Deletes {
		r.copier.Skip(r.records.Next)
		return nil
	}

	r.record, err = r.editor.edit(r.record[:0], &r.records, change.Assigned, values, row)
	if err != nil {
		return err
	}
	if r.editor.isSkipped(r.record) {
		return r.editor.blankRowError()
	}
	r.copier.Skip(r.records.End)
	if len(r.record) == 0 && r.records.End == r.records.Next {
		return r.copier.EndLine() // An empty line is a row only if it ends.
	}
	return r.copier.Put(r.record)
}

func (r *rewriter) heldLines() []byte {
	if r.copier.Final {
		return r.copier.Held
	}
	return text.WholeLines(r.copier.Held)
}

// findRecord copies up to a record, and reads it. The scan has seen to it that none is too long to hold.
func (r *rewriter) findRecord(offset int64) error {
	c := r.copier
	if err := c.CopyTo(offset); err != nil {
		return err
	}
	for c.Offset == offset && !c.AtEnd() {
		lines := r.heldLines()
		r.records.reset(r.File.Dialect, lines, c.Final)
		if len(lines) > 0 && r.records.read() {
			return nil
		}
		if err := c.ReadMore(); err != nil {
			return err
		}
	}
	if err := c.Check(); err != nil {
		return err
	}
	return fault.New(fault.Bug, "internal error: no row of %s is next at offset %d", r.File.Name, offset)
}

func (r *rewriter) Close() error { return r.copier.Close() }

// Discard may be called again, and after Close.
func (r *rewriter) Discard() { r.copier.Discard() }
