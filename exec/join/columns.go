package join

import (
	"sync/atomic"

	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// column is a copy of one column of a broadcast table, by entry. Gathering from it is several times as fast
// as decoding records, and copies no text. It is made once twice as many values have been decoded as it
// has, so a table that is seldom hit does not pay for it.
type column struct {
	decoded atomic.Int64
	values  atomic.Pointer[vector.Vector]
}

const (
	// mostColumnRows is where making a column, on one worker, takes about as long as it can save.
	mostColumnRows = 1 << 20
	// mostColumnText is small because whoever adds to a batch's borrowed text copies all of it first.
	mostColumnText = 256 << 10
	// columnBytesPerRow is about the most that a column takes.
	columnBytesPerRow = 24
)

// column returns a column of which the caller wants n values, or nil if those are to be decoded.
func (t *Table) column(position, n int) *vector.Vector {
	// A look-up by hash has just read the record, so a large table's column would only add a cache miss.
	if t.columns == nil || t.Rows() > mostColumnRows || t.ranks == nil && !t.isCached() {
		return nil
	}
	c := &t.columns[position]
	if values := c.values.Load(); values != nil {
		return values
	}
	// Just one worker sees the count pass the mark. The others go on decoding meanwhile.
	decoded, mark := c.decoded.Add(int64(n)), 2*int64(t.Rows())
	if decoded < mark || decoded-int64(n) >= mark {
		return nil
	}
	// Operators that can spill have a better use for memory that is short.
	if t.account.Used()+columnBytesPerRow*int64(t.Rows()) > t.account.Limit()/2 {
		return nil
	}
	values := t.decodeColumn(position)
	if values == nil || !t.account.TryReserve(columnSize(values)) {
		return nil
	}
	c.values.Store(values)
	return values
}

// decodeColumn returns nil if the column has too much different text.
func (t *Table) decodeColumn(position int) *vector.Vector {
	columnType := t.layout.Types()[position]
	values, piece := vector.New(columnType), vector.New(columnType)
	values.Words = make([]int64, 0, t.Rows())
	texts := newTextCoder(columnType)
	var some pairs
	var entries []int32
	step := min(max(mostColumnText/max(t.longest, 1), 1), partBatch)
	for first := 0; first < t.Rows(); first += step {
		entries = entries[:0]
		for e := first; e < min(first+step, t.Rows()); e++ {
			entries = append(entries, int32(e))
		}
		some.set(nil, entries)
		t.layout.Decode(piece, position, some.fetch(t))
		if !columnType.HasSpans() {
			values.Append(piece, vector.All(piece.Len()))
		} else if !texts.add(piece) {
			return nil
		}
	}
	if columnType.HasSpans() {
		texts.finish(values)
	}
	return values
}

// textCoder stores each text of a column once. The codes let filters and groups after the join skip the text.
type textCoder struct {
	distinct *vector.Vector
	known    map[string]int32
	codes    []int32
	nulls    []int
}

func newTextCoder(columnType types.Type) *textCoder {
	return &textCoder{distinct: vector.New(columnType), known: map[string]int32{}}
}

// add reports whether the texts are still few enough.
func (c *textCoder) add(piece *vector.Vector) bool {
	for i := range piece.Len() {
		if piece.IsNull(i) {
			c.nulls, c.codes = append(c.nulls, len(c.codes)), append(c.codes, 0)
			continue
		}
		code, ok := c.known[piece.Text(i)]
		if !ok {
			code = int32(c.distinct.Extend(1))
			c.distinct.SetBytes(int(code), piece.Bytes(i))
			c.known[string(piece.Bytes(i))] = code
		}
		c.codes = append(c.codes, code)
	}
	return len(c.distinct.Data) <= mostColumnText
}

func (c *textCoder) finish(values *vector.Vector) {
	if c.distinct.Len() == 0 {
		values.ResetNull(len(c.codes))
		return
	}
	values.Gather(c.distinct, c.codes)
	for _, row := range c.nulls {
		values.SetNull(row)
	}
	values.Codes = c.codes
	values.MakeCodes(&vector.Dictionary{Values: c.distinct})
}

// columnSize counts the dictionary too.
func columnSize(values *vector.Vector) int64 {
	size := values.Size()
	if values.Dictionary != nil {
		size += values.Dictionary.Values.Size()
	}
	return int64(size)
}

func (t *Table) columnBytes() (bytes int64) {
	for i := range t.columns {
		if values := t.columns[i].values.Load(); values != nil {
			bytes += columnSize(values)
		}
	}
	return bytes
}
