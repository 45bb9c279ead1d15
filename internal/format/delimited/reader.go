package delimited

import (
	"context"
	"slices"

	"mrsql/internal/format/text"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// reader turns the blocks of one worker into batches.
type reader struct {
	scan   *scan
	worker *text.Worker
	index  index
	// reserved is what the index counts for in the memory account.
	reserved int

	// file is the one that columns are bound to: its Columns, then those Checked.
	file    *File
	columns []column
	cells   *vector.Vector
	// all has every row that was converted, and kept those left after dropping misfits.
	all, kept vector.Batch

	// The rows of the split from row to rows are yet to be read; err follows them.
	split, row, rows int
	err              error
	entry            *Entry
}

func (r *reader) Claim(ctx context.Context) (split int, ok bool, err error) {
	err = r.finish()
	if err != nil {
		return r.split, true, err
	}
	r.row = 0
	r.rows = 0
	r.err = nil
	split, ok, err = r.worker.Claim(ctx)
	size := r.index.size()
	r.scan.Reserve(size - r.reserved)
	r.reserved = size
	if !ok || err != nil {
		return split, ok, err
	}
	r.split = split
	r.err = r.worker.Err
	r.entry = &Entry{split: split, Input: r.worker.Input, Last: r.worker.Last}
	if len(r.worker.Data) == 0 {
		return split, true, nil
	}
	err = r.bind(r.index.file)
	if err != nil {
		return split, true, err
	}
	r.rows = r.index.rows()
	if r.index.listed {
		r.noteOddRecords()
	}
	if r.rows > 0 && r.scan.log.notify != nil {
		r.noteLastRow()
	}
	return split, true, nil
}

func (r *reader) bind(f *File) error {
	if r.file == f {
		return nil
	}
	r.file = nil
	r.all.Columns = r.all.Columns[:0]
	n := len(f.Columns) + len(f.Checked)
	r.columns = slices.Grow(r.columns[:0], n)[:n]
	texts := map[int]*column{}
	for i := range r.columns {
		c := &r.columns[i]
		if i >= len(f.Columns) {
			if err := c.bind(&f.Checked[i-len(f.Columns)]); err != nil {
				return err
			}
			continue
		}
		if err := c.bind(&f.Columns[i]); err != nil {
			return err
		}
		r.all.Columns = append(r.all.Columns, c.values)
		if c.isText() {
			c.twin = texts[c.Field]
			texts[c.Field] = c
		}
	}
	r.file = f
	if r.cells == nil {
		r.cells = vector.New(types.Text.Type())
	}
	return nil
}

// line returns the number of the line in which a row starts.
func (r *reader) line(row int) int64 { return r.worker.Lines + int64(r.index.line(row)) + 1 }

// noteOddRecords logs what the list left out, and ends the rows at the first record that is an error.
func (r *reader) noteOddRecords() {
	l, before := &r.index.list, r.worker.Lines
	if l.blank != 0 {
		r.entry.Blank = before + int64(l.blank)
	}
	if l.header != 0 {
		r.entry.Header = before + int64(l.header)
	}
	for _, bad := range l.bad {
		line, record := before+int64(bad.line)+1, r.worker.Data[bad.start:bad.end]
		if !r.file.SkipBadRows || bad.flaw == tooLong {
			r.rows = int(bad.rows)
			r.err = r.file.flawError(bad, line, record)
			return
		}
		r.drop(line, func() (string, []byte) { return r.file.flawReason(bad), record })
	}
}

// drop logs a skipped row. Its reason and text are asked for only if they will be shown.
func (r *reader) drop(line int64, describe func() (reason string, record []byte)) {
	e := r.entry
	e.Skipped++
	if len(e.Rejects) > 0 && r.scan.log.reject == nil {
		if line > e.Rejects[0].Line {
			return
		}
		e.Rejects = e.Rejects[:0]
	}
	reason, record := describe()
	e.Rejects = append(e.Rejects, Rejected{File: r.file.Name, Line: line, Reason: reason, Text: string(record)})
}

func (r *reader) Next() (*vector.Batch, error) {
	for r.row < r.rows {
		// Batches of equal size, as a split has little more than one batch's worth of many tables.
		left := r.rows - r.row
		batches := (left-1)/vector.BatchRows + 1
		if b := r.read((left-1)/batches + 1); b.Len > 0 {
			return b, nil
		}
	}
	if r.err != nil {
		r.entry = nil
		r.scan.log.fail(r.err)
		return nil, r.err
	}
	return nil, r.finish()
}

// finish hands in the entry of a split, whether or not all its rows were asked for.
func (r *reader) finish() error {
	e := r.entry
	r.entry = nil
	if e == nil {
		return nil
	}
	e.Last = e.Last && r.err == nil // The last row before an error is not the file's.
	return r.scan.log.add(e)
}

// read converts the next n rows. TEXT comes last, as unescaping it spoils the record of a misfit.
func (r *reader) read(n int) *vector.Batch {
	misfit := false
	for i := range r.columns {
		if c := &r.columns[i]; c.Field >= 0 && !c.isText() {
			c.convert(&r.index, r.cells, r.row, n)
			misfit = misfit || len(c.misfits) > 0
		}
	}
	var kept []int32
	if misfit {
		kept = r.judgeMisfits(n)
	}
	for i := range r.all.Columns {
		if c := &r.columns[i]; c.isText() {
			c.readText(&r.index, r.row, n)
		} else if c.Field < 0 {
			r.fill(c, n)
		}
	}
	r.row += n
	r.all.Len = n
	if !misfit {
		return &r.all
	}
	for _, v := range r.all.Columns[len(r.kept.Columns):] {
		r.kept.Columns = append(r.kept.Columns, vector.New(v.Type))
	}
	r.kept.Gather(&r.all, kept)
	return &r.kept
}

// judgeMisfits returns the rows to keep of n that have misfits, and ends the split at one that is an error.
func (r *reader) judgeMisfits(n int) (kept []int32) {
	// A row's culprit is its first declared column that does not fit, or else its first guessed one.
	culprits := make([]*column, n)
	for i := range r.columns {
		c := &r.columns[i]
		for _, row := range c.misfits {
			if old := culprits[row]; old == nil || old.Guessed && !c.Guessed {
				culprits[row] = c
			}
		}
	}
	for i, c := range culprits {
		row := r.row + i
		switch {
		case c == nil:
			kept = append(kept, int32(i))
		case r.file.SkipBadRows && !c.Guessed:
			r.drop(r.line(row), func() (string, []byte) {
				record := r.index.record(row)
				return c.misfitReason(record.Cell(c.Field)), record.Text()
			})
		default:
			r.rows = row
			r.err = r.misfitError(c, row)
			return kept
		}
	}
	return kept
}

// fill makes n rows of a column that is no field.
func (r *reader) fill(c *column, n int) {
	if c.Field == Constant {
		c.values.Fill(c.Value, n)
		return
	}
	c.values.Reset(n)
	for i := range c.values.Words {
		if c.Field == Line {
			c.values.Words[i] = r.line(r.row + i)
		} else {
			c.values.Words[i] = r.worker.Offset + int64(r.index.start(r.row+i))
		}
	}
}
