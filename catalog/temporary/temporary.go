// Package temporary keeps the rows of CREATE TEMP TABLE. It is not part of mrsql's Go API, and may change.
package temporary

import (
	"context"
	"fmt"
	"sync/atomic"

	"mrsql/catalog/source"
	"mrsql/internal/format"
	"mrsql/internal/storage"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// splitSize is the size past which a split of a temporary table takes no further chunk.
const splitSize = 256 << 10

// Table is a source.Table kept in a scratch file. It is written as a format.Writer, and read once closed.
type Table struct {
	name   string
	fields []types.Field

	file storage.Scratch
	// bounds holds where each split starts, and then the end of the last.
	bounds []int64
	rows   int64
	batch  *vector.Batch
	sample *vector.Batch
}

// New starts an empty table.
func New(name string, fields []types.Field, fs storage.FS) (*Table, error) {
	file, err := fs.Scratch()
	if err != nil {
		return nil, err
	}
	columnTypes := types.Of(fields)
	return &Table{
		name: name, fields: fields, file: file, bounds: []int64{0},
		batch: vector.NewBatch(columnTypes), sample: vector.NewBatch(columnTypes),
	}, nil
}

// Encode implements format.Writer.
func (t *Table) Encode(dst []byte, b *vector.Batch) ([]byte, error) {
	if b.Len == 0 {
		return dst, nil
	}
	return b.Encode(dst), nil
}

// Write implements format.Writer.
func (t *Table) Write(chunk []byte) error {
	last := len(t.bounds) - 1
	end := t.bounds[last]
	if _, err := t.file.WriteAt(chunk, end); err != nil {
		return fmt.Errorf("writing table %s: %w", t.name, err)
	}
	if last > 0 && end-t.bounds[last-1] < splitSize {
		t.bounds = t.bounds[:last]
	}
	t.bounds = append(t.bounds, end+int64(len(chunk)))
	for rest := chunk; len(rest) > 0; {
		before := len(rest)
		rest = t.batch.Decode(rest)
		t.rows += int64(t.batch.Len)
		if t.sample.Size()+before-len(rest) <= 4*splitSize {
			t.sample.Append(t.batch, vector.All(min(t.batch.Len, vector.BatchRows-t.sample.Len)))
		}
	}
	return nil
}

// Close implements format.Writer.
func (t *Table) Close() error {
	t.batch = nil
	return nil
}

// Drop frees the table's file. Its content is no longer needed, so nothing can go wrong that matters.
func (t *Table) Drop() { _ = t.file.Close() }

func (t *Table) size() int64 { return t.bounds[len(t.bounds)-1] }

// Name implements source.Table.
func (t *Table) Name() string { return t.name }

// Fields implements source.Table.
func (t *Table) Fields() []types.Field { return t.fields }

// Size implements source.Table.
func (t *Table) Size() (rows float64, bytes int64) { return float64(t.rows), t.size() }

// Sample implements source.Table.
func (t *Table) Sample() *vector.Batch { return t.sample }

// Scan implements source.Table.
func (t *Table) Scan(positions []int) format.Scan { return &tableScan{table: t, positions: positions} }

type tableScan struct {
	table      *Table
	positions  []int
	next, done atomic.Int64
}

func (s *tableScan) Splits() int { return len(s.table.bounds) - 1 }

func (s *tableScan) Progress() (done, total int64) { return s.done.Load(), s.table.size() }

func (s *tableScan) Close() error { return nil }

func (s *tableScan) NewReader() format.Reader {
	all := vector.NewBatch(types.Of(s.table.fields))
	return &tableReader{scan: s, all: all, out: source.Project(all, s.positions)}
}

type tableReader struct {
	scan         *tableScan
	buffer, rest []byte
	all, out     *vector.Batch
}

func (r *tableReader) Claim(ctx context.Context) (int, bool, error) {
	t := r.scan.table
	split := int(r.scan.next.Add(1) - 1)
	if split >= r.scan.Splits() {
		return 0, false, nil
	}
	r.buffer = vector.Resize(r.buffer, int(t.bounds[split+1]-t.bounds[split]))
	if n, err := t.file.ReadAt(r.buffer, t.bounds[split]); n < len(r.buffer) {
		return split, true, fmt.Errorf("reading table %s: %w", t.name, err)
	}
	r.rest = r.buffer
	r.scan.done.Add(int64(len(r.buffer)))
	return split, true, ctx.Err()
}

func (r *tableReader) Next() (*vector.Batch, error) {
	if len(r.rest) == 0 {
		return nil, nil
	}
	r.rest = r.all.Decode(r.rest)
	r.out.Len = r.all.Len
	return r.out, nil
}
