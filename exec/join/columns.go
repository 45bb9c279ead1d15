package join

import (
	"sync/atomic"

	"mrsql/exec/shuffle"
	"mrsql/internal/vector"
)

// column is a copy of one column of a broadcast table, by entry. Gathering from it is several times as fast
// as decoding records, and copies no text. It is made once more values have been decoded than it has, so
// it at most doubles the work on a table that is seldom hit.
type column struct {
	decoded atomic.Int64
	values  atomic.Pointer[vector.Vector]
}

const (
	// mostColumnRows keeps a column within the cache; past that, a record's one miss beats one for each column.
	mostColumnRows = 1 << 18
	// mostColumnText is small because whoever adds to a batch's borrowed text copies all of it first.
	mostColumnText = 256 << 10
)

// column returns a column of which the caller wants n values, or nil if those are to be decoded.
func (t *Table) column(position, n int) *vector.Vector {
	if t.columns == nil || t.Rows() > mostColumnRows {
		return nil
	}
	c := &t.columns[position]
	if values := c.values.Load(); values != nil {
		return values
	}
	// Just one worker sees the count pass the rows. The others go on decoding meanwhile.
	if after, rows := c.decoded.Add(int64(n)), int64(t.Rows()); after < rows || after-int64(n) >= rows {
		return nil
	}
	values := t.decodeColumn(position)
	if values == nil || !t.account.TryReserve(int64(values.Size())) {
		return nil
	}
	c.values.Store(values)
	return values
}

// decodeColumn returns nil if the column has too much text.
func (t *Table) decodeColumn(position int) *vector.Vector {
	columnType := t.layout.Types()[position]
	values, piece := vector.New(columnType), vector.New(columnType)
	values.Words = make([]int64, 0, t.Rows())
	var records []shuffle.Record
	for values.Len() < t.Rows() {
		records = records[:0]
		for e, bytes := values.Len(), 0; e < t.Rows() && len(records) < partBatch && bytes < mostColumnText; e++ {
			r := t.record(int32(e))
			records, bytes = append(records, r), bytes+len(r)
		}
		t.layout.Decode(piece, position, records)
		if len(values.Data)+len(piece.Data) > mostColumnText {
			return nil
		}
		values.Append(piece, vector.All(len(records)))
	}
	return values
}

func (t *Table) columnBytes() (bytes int64) {
	for i := range t.columns {
		if values := t.columns[i].values.Load(); values != nil {
			bytes += int64(values.Size())
		}
	}
	return bytes
}
