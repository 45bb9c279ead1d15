package window

import (
	"sort"

	"mrsql/exec/spill"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// tape is numbered rows that are added at the end, read anywhere, and dropped from the front.
type tape struct {
	store  *store
	types  []types.Type
	chunks []chunk
	// end is the number of the next row.
	end   int64
	spare *vector.Batch
}

// chunk is the rows of one append: a batch, or else an extent of the store's file.
type chunk struct {
	span
	batch *vector.Batch
	size  int64
	at    spill.Extent
}

// vectorSize is about what an empty vector takes.
const vectorSize = 200

func (s *store) newTape(columnTypes ...types.Type) *tape { return &tape{store: s, types: columnTypes} }

// append copies the given rows of b, which are in order.
func (t *tape) append(b *vector.Batch, rows []int32) (err error) {
	if len(rows) == 0 {
		return nil
	}
	if t.spare == nil {
		t.spare = vector.NewBatch(t.types)
	}
	t.spare.Len = len(rows)
	for i, v := range t.spare.Columns {
		if len(rows) == b.Len && !v.Type.HasSpans() {
			v.Slice(b.Columns[i], 0, b.Len)
		} else {
			v.Reset(0)
			v.Append(b.Columns[i], rows)
		}
	}
	c := chunk{span: span{t.end, t.end + int64(len(rows))}, size: int64(t.spare.Size() + vectorSize*len(t.types))}
	if t.store.hold(c.size) {
		c.batch, t.spare = t.spare, nil
	} else {
		c.at, err = t.store.write(t.spare)
	}
	t.chunks, t.end = append(t.chunks, c), c.to
	return err
}

// appendColumn copies the given rows to a tape of one column.
func (t *tape) appendColumn(v *vector.Vector, rows []int32) error {
	return t.append(&vector.Batch{Len: v.Len(), Columns: []*vector.Vector{v}}, rows)
}

// drop promises that no row before the given one will be read again.
func (t *tape) drop(before int64) {
	for len(t.chunks) > 0 && t.chunks[0].to <= before {
		if c := t.chunks[0]; c.batch != nil {
			t.store.release(c.size)
			t.spare = c.batch
		} else {
			t.store.forget()
		}
		t.chunks[0] = chunk{}
		t.chunks = t.chunks[1:]
	}
}

// skipTo drops every row, and makes the given one the next.
func (t *tape) skipTo(row int64) {
	t.drop(t.end)
	t.end = row
}

// cursor reads a tape. Readers that move apart each have their own, as it caches one chunk.
type cursor struct {
	tape *tape
	// batch holds the rows of span.
	span
	batch *vector.Batch

	decoded *vector.Batch
	encoded []byte
	peak    int
}

func (t *tape) cursor() *cursor { return &cursor{tape: t} }

func (s span) has(row int64) bool { return s.from <= row && row < s.to }

// seek returns the place of a row in c.batch.
func (c *cursor) seek(row int64) (i int, err error) {
	if !c.has(row) {
		err = c.load(row)
	}
	return int(row - c.from), err
}

func (c *cursor) load(row int64) (err error) {
	t := c.tape
	found := t.chunks[sort.Search(len(t.chunks), func(k int) bool { return t.chunks[k].to > row })]
	if found.batch != nil {
		c.span, c.batch = found.span, found.batch
		return nil
	}
	c.encoded, err = t.store.read(found.at, c.encoded)
	if err != nil {
		return err
	}
	if c.decoded == nil {
		c.decoded = vector.NewBatch(t.types)
	}
	c.decoded.Decode(c.encoded)
	c.span, c.batch = found.span, c.decoded
	t.store.track(&c.peak, cap(c.encoded)+c.decoded.Size())
	return nil
}

// word returns a row's word in the first column.
func (c *cursor) word(row int64) (int64, error) {
	i, err := c.seek(row)
	if err != nil {
		return 0, err
	}
	return c.batch.Columns[0].Words[i], nil
}

// next seeks the first of some rows, and returns the places in c.batch of as many as are there.
func (c *cursor) next(rows span) ([]int32, error) {
	i, err := c.seek(rows.from)
	if err != nil {
		return nil, err
	}
	return vector.All(int(min(rows.to, c.to) - c.from))[i:], nil
}

// bytes returns a row's bytes in the first column, which hold until the cursor moves.
func (c *cursor) bytes(row int64) ([]byte, error) {
	i, err := c.seek(row)
	if err != nil {
		return nil, err
	}
	return c.batch.Columns[0].Bytes(i), nil
}

// close gives back the memory of a cursor that is done before its operator is.
func (c *cursor) close() { c.tape.store.untrack(&c.peak) }
