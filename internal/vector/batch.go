package vector

import (
	"mrsql/internal/types"
	"mrsql/internal/wordloop"
)

// BatchRows is the most rows in a batch: 16 KB a column, so that a few columns stay in the cache.
const BatchRows = 2048

// Batch is some rows of several columns; it may have rows and no columns. Whoever made a batch owns
// it: the receiver does not change it, and must copy what it keeps beyond the call or the next batch.
type Batch struct {
	Len     int
	Columns []*Vector
}

// NewBatch returns a batch of no rows.
func NewBatch(columnTypes []types.Type) *Batch {
	b := &Batch{Columns: make([]*Vector, len(columnTypes))}
	for i, t := range columnTypes {
		b.Columns[i] = New(t)
	}
	return b
}

// Types returns the types of the columns.
func (b *Batch) Types() []types.Type {
	columnTypes := make([]types.Type, len(b.Columns))
	for i, column := range b.Columns {
		columnTypes[i] = column.Type
	}
	return columnTypes
}

// Reset resets every column to n rows.
func (b *Batch) Reset(n int) {
	b.Len = n
	for _, column := range b.Columns {
		column.Reset(n)
	}
}

// Gather makes b the given rows of src, borrowing its text.
func (b *Batch) Gather(src *Batch, rows []int32) {
	b.Len = len(rows)
	for i, column := range b.Columns {
		column.Gather(src.Columns[i], rows)
	}
}

// Slice makes b rows from to to of src, borrowing its text.
func (b *Batch) Slice(src *Batch, from, to int) {
	b.Len = to - from
	for i, column := range b.Columns {
		column.Slice(src.Columns[i], from, to)
	}
}

// Append adds the given rows of src to b, with their text.
func (b *Batch) Append(src *Batch, rows []int32) {
	b.Len += len(rows)
	for i, column := range b.Columns {
		column.Append(src.Columns[i], rows)
	}
}

// Size returns the bytes that b's own buffers take.
func (b *Batch) Size() int {
	size := 0
	for _, column := range b.Columns {
		size += column.Size()
	}
	return size
}

// TextSize returns the bytes that a copy of b's text would take. Rows may share text, so it can far exceed Size.
func (b *Batch) TextSize() int {
	size := 0
	for _, column := range b.Columns {
		if column.Type.HasSpans() {
			size += wordloop.SumHighHalves(column.Words)
		}
	}
	return size
}

var identity = func() (rows [BatchRows]int32) {
	for i := range rows {
		rows[i] = int32(i)
	}
	return rows
}()

// All returns the selection of the first n rows, n <= BatchRows. It is shared: do not write to it.
func All(n int) []int32 { return identity[:n:n] }
