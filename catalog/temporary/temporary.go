// Package temporary keeps the rows of CREATE TEMP TABLE. A change makes a new version of a table, so a query
// that reads the old one is not disturbed. It is not part of mrsql's Go API, and may change.
package temporary

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"mrsql/catalog/source"
	"mrsql/internal/format"
	"mrsql/internal/storage"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// Table is a source.Table kept in a scratch file.
type Table struct {
	name   string
	fields []types.Field
	// Marked, if not nil, has each column's type with the UTC mark on the timestamps that came as instants.
	Marked []types.Type

	// file is nil for an Empty table.
	file *sharedFile
	// splits holds where each starts.
	splits []place
	end    place
	sample *vector.Batch
}

// place is a row's offset in the file, and its number.
type place struct{ offset, row int64 }

// sharedFile holds the versions of a table that differ only in the rows at their end.
type sharedFile struct {
	storage.Scratch
	users atomic.Int32
}

// Empty returns a table without rows, which need not be dropped.
func Empty(name string, fields []types.Field) *Table {
	return &Table{name: name, fields: fields, sample: withNumbers(vector.NewBatch(types.Of(fields)))}
}

// withNumbers returns a batch that shares the columns of b, and has one more for the rows' numbers.
func withNumbers(b *vector.Batch) *vector.Batch {
	return &vector.Batch{Columns: append(slices.Clip(b.Columns), &vector.Vector{Type: types.Int.Type()})}
}

// number fills the last column of b.
func number(b *vector.Batch, first int64) {
	numbers := b.Columns[len(b.Columns)-1]
	numbers.Reset(b.Len)
	for i := range numbers.Words {
		numbers.Words[i] = first + int64(i)
	}
}

// Drop frees the table's file, unless another version has it. Its content is no longer needed, so nothing can go
// wrong that matters.
func (t *Table) Drop() {
	if t.file.users.Add(-1) == 0 {
		_ = t.file.Close()
	}
}

// Name implements source.Table.
func (t *Table) Name() string { return t.name }

// Fields implements source.Table.
func (t *Table) Fields() []types.Field { return t.fields }

// Size implements source.Table.
func (t *Table) Size() (rows float64, bytes int64) { return float64(t.end.row), t.end.offset }

// Sample implements source.Table.
func (t *Table) Sample() *vector.Batch { return t.sample }

// Scan implements source.Table.
func (t *Table) Scan(positions []int) format.Scan { return &tableScan{table: t, positions: positions} }

type tableScan struct {
	table      *Table
	positions  []int
	next, done atomic.Int64
}

func (s *tableScan) Splits() int { return len(s.table.splits) }

func (s *tableScan) Progress() (done, total int64) { return s.done.Load(), s.table.end.offset }

func (s *tableScan) Close() error { return nil }

func (s *tableScan) NewReader() format.Reader { return s.newReader() }

func (s *tableScan) newReader() *tableReader {
	stored := vector.NewBatch(types.Of(s.table.fields))
	numbered := withNumbers(stored)
	return &tableReader{scan: s, stored: stored, numbered: numbered, out: source.Project(numbered, s.positions)}
}

type tableReader struct {
	scan         *tableScan
	buffer, rest []byte
	// row is the number of the first row in rest.
	row int64
	// The batches share their columns.
	stored, numbered, out *vector.Batch
}

func (r *tableReader) Claim(ctx context.Context) (int, bool, error) {
	t := r.scan.table
	split := int(r.scan.next.Add(1) - 1)
	if split >= len(t.splits) {
		return 0, false, nil
	}
	start, end := t.splits[split], t.end
	if split+1 < len(t.splits) {
		end = t.splits[split+1]
	}
	r.buffer = vector.Resize(r.buffer, int(end.offset-start.offset))
	if n, err := t.file.ReadAt(r.buffer, start.offset); n < len(r.buffer) {
		return split, true, fmt.Errorf("reading table %s: %w", t.name, err)
	}
	r.rest, r.row = r.buffer, start.row
	r.scan.done.Add(int64(len(r.buffer)))
	return split, true, ctx.Err()
}

func (r *tableReader) Next() (*vector.Batch, error) {
	if len(r.rest) == 0 {
		return nil, nil
	}
	r.decode()
	r.numbered.Len, r.out.Len = r.stored.Len, r.stored.Len
	number(r.numbered, r.row)
	r.row += int64(r.stored.Len)
	return r.out, nil
}

func (r *tableReader) decode() { r.rest = r.stored.Decode(r.rest) }
