package source

import (
	"mrsql/internal/format"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// Table is a source that has no files to inspect, such as a temporary table. Only this process can read it.
// After its Fields it has a column that numbers its rows from 0.
type Table interface {
	Name() string
	Fields() []types.Field
	// Size estimates its rows and their bytes.
	Size() (rows float64, bytes int64)
	// Sample returns some of its rows, with all columns. The batch stays the table's.
	Sample() *vector.Batch
	Scan(positions []int) format.Scan
}

// Project returns a batch that shares some columns of b.
func Project(b *vector.Batch, positions []int) *vector.Batch {
	out := &vector.Batch{Len: b.Len, Columns: make([]*vector.Vector, len(positions))}
	for i, position := range positions {
		out.Columns[i] = b.Columns[position]
	}
	return out
}
