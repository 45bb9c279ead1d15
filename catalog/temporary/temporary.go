package catalog

import (
	"context"
	"fmt"
	"sync/atomic"

	"mrsql/internal/format"
	"mrsql/internal/storage"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// temporarySplit is the size past which a split of a temporary table takes no further chunk.
const temporarySplit = 256 << 10

// Temporary is a table kept in a scratch file. It is written as a format.Writer, and read once closed.
type Temporary struct {
	Name   string
	Fields []types.Field

	file storage.Scratch
	// bounds holds where each split starts, and then the end of the last.
	bounds []int64
	rows   int64
	batch  *vector.Batch
	sample *vector.Batch
}

// NewTemporary starts an empty table.
func NewTemporary(name string, fields []types.Field, fs storage.FS) (*Temporary, error) {
	file, err := fs.Scratch()
	if err != nil {
		return nil, err
	}
	columnTypes := types.Of(fields)
	return &Temporary{
		Name: name, Fields: fields, file: file, bounds: []int64{0},
		batch: vector.NewBatch(columnTypes), sample: vector.NewBatch(columnTypes),
	}, nil
}

// Encode implements format.Writer.
func (t *Temporary) Encode(dst []byte, b *vector.Batch) ([]byte, error) {
	if b.Len == 0 {
		return dst, nil
	}
	return b.Encode(dst), nil
}

// Write implements format.Writer.
func (t *Temporary) Write(chunk []byte) error {
	last := len(t.bounds) - 1
	end := t.bounds[last]
	if _, err := t.file.WriteAt(chunk, end); err != nil {
		return fmt.Errorf("writing table %s: %w", t.Name, err)
	}
	if last > 0 && end-t.bounds[last-1] < temporarySplit {
		t.bounds = t.bounds[:last]
	}
	t.bounds = append(t.bounds, end+int64(len(chunk)))
	for rest := chunk; len(rest) > 0; {
		before := len(rest)
		rest = t.batch.Decode(rest)
		t.rows += int64(t.batch.Len)
		if t.sample.Size()+before-len(rest) <= 4*temporarySplit {
			t.sample.Append(t.batch, vector.All(min(t.batch.Len, vector.BatchRows-t.sample.Len)))
		}
	}
	return nil
}

// Close implements format.Writer.
func (t *Temporary) Close() error {
	t.batch = nil
	return nil
}

// Drop frees the table's file. Its content is no longer needed, so nothing can go wrong that matters.
func (t *Temporary) Drop() { _ = t.file.Close() }

func (t *Temporary) size() int64 { return t.bounds[len(t.bounds)-1] }

func (t *Temporary) table(id string) *Table {
	table := &Table{ID: id, Name: t.Name, Rows: float64(t.rows), Bytes: t.size(), Local: true}
	for _, field := range t.Fields {
		table.Columns = append(table.Columns, Column{Field: field})
	}
	return table
}

// project returns a batch that shares some columns of b.
func project(b *vector.Batch, positions []int) *vector.Batch {
	out := &vector.Batch{Len: b.Len, Columns: make([]*vector.Vector, len(positions))}
	for i, position := range positions {
		out.Columns[i] = b.Columns[position]
	}
	return out
}

type temporaryScan struct {
	table      *Temporary
	positions  []int
	next, done atomic.Int64
}

func (s *temporaryScan) Splits() int { return len(s.table.bounds) - 1 }

func (s *temporaryScan) Progress() (done, total int64) { return s.done.Load(), s.table.size() }

func (s *temporaryScan) Close() error { return nil }

func (s *temporaryScan) NewReader() format.Reader {
	all := vector.NewBatch(types.Of(s.table.Fields))
	return &temporaryReader{scan: s, all: all, out: project(all, s.positions)}
}

type temporaryReader struct {
	scan         *temporaryScan
	buffer, rest []byte
	all, out     *vector.Batch
}

func (r *temporaryReader) Claim(ctx context.Context) (int, bool, error) {
	t := r.scan.table
	split := int(r.scan.next.Add(1) - 1)
	if split >= r.scan.Splits() {
		return 0, false, nil
	}
	r.buffer = vector.Resize(r.buffer, int(t.bounds[split+1]-t.bounds[split]))
	if n, err := t.file.ReadAt(r.buffer, t.bounds[split]); n < len(r.buffer) {
		return split, true, fmt.Errorf("reading table %s: %w", t.Name, err)
	}
	r.rest = r.buffer
	r.scan.done.Add(int64(len(r.buffer)))
	return split, true, ctx.Err()
}

func (r *temporaryReader) Next() (*vector.Batch, error) {
	if len(r.rest) == 0 {
		return nil, nil
	}
	r.rest = r.all.Decode(r.rest)
	r.out.Len = r.all.Len
	return r.out, nil
}
