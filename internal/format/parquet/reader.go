package parquet

import (
	"context"
	"fmt"

	"mrsql/internal/vector"
)

// batchBytes is about the most that the rows of one batch take, where they are long.
const batchBytes = 1 << 20

type reader struct {
	scan   *scan
	memory buffers
	split
	// left counts the rows of the split that are still to come.
	left      int64
	batchRows int
	columns   []column
	batch     vector.Batch
	levels    []int32
	// current is the column that an error belongs to.
	current *column
}

// column reads one column of a scan.
type column struct {
	// node is nil for a constant.
	node     *node
	constant vector.Value
	chunks   []*chunk
	nested   assembler
	values   vector.Vector
	cast     Cast
}

func newReader(s *scan) *reader {
	return &reader{
		scan: s, memory: buffers{account: s.env.Memory}, levels: make([]int32, vector.BatchRows),
		columns: make([]column, len(s.Types)), batch: vector.Batch{Columns: make([]*vector.Vector, len(s.Types))},
	}
}

func (r *reader) Claim(ctx context.Context) (number int, ok bool, err error) {
	r.left = 0
	if r.split, err = r.scan.take(ctx, r.split); err != nil || r.input == nil {
		return r.number, err != nil, err
	}
	var nestedBytes int64
	for i := range r.columns {
		r.current = &r.columns[i]
		if err := r.openColumn(r.current, r.request.Columns[i], r.scan.Types[i]); err != nil {
			return r.number, true, r.located(err)
		}
		if n := r.current.node; n != nil && !n.isFlat() {
			for _, stored := range r.group.Columns[n.firstLeaf:n.endLeaf] {
				nestedBytes += max(stored.MetaData.TotalUncompressedSize, 8*stored.MetaData.NumValues)
			}
		}
	}
	r.left = r.group.NumRows
	r.batchRows = int(min(max(batchBytes/max(nestedBytes/r.left, 1), 1), vector.BatchRows))
	return r.number, true, nil
}

func (r *reader) openColumn(c *column, wanted Column, t vector.Type) (err error) {
	c.node, c.constant, c.values.Type, c.cast = nil, wanted.Value, t, nil
	if wanted.Field < 0 {
		return nil
	}
	c.node = r.root.children[wanted.Field]
	if c.values.Type = c.node.columnType(); c.values.Type != t {
		if c.cast, err = r.scan.NewCast(c.values.Type, t); err != nil {
			return err
		}
	}
	leaves := r.leaves[c.node.firstLeaf:c.node.endLeaf]
	for i, leaf := range leaves {
		if i == len(c.chunks) {
			c.chunks = append(c.chunks, &chunk{pages: pages{memory: &r.memory}})
		}
		if err := c.chunks[i].open(r.file, r.group, leaf); err != nil {
			return err
		}
	}
	if c.node.isFlat() {
		return nil
	}
	c.nested.memory = r.memory.account
	return c.nested.open(c.node, c.chunks[:len(leaves)])
}

func (r *reader) located(err error) error {
	return r.explain(fmt.Sprintf(", column %q in row group %d", r.current.node.Name, r.ordinal), err)
}

func (r *reader) Next() (*vector.Batch, error) {
	if r.left == 0 {
		return nil, nil
	}
	if err := r.read(); err != nil {
		r.left = 0
		return nil, r.located(err)
	}
	if r.left == 0 || r.left+int64(r.batch.Len) == r.group.NumRows {
		if err := r.checkVersion(); err != nil {
			return nil, err
		}
	}
	return &r.batch, nil
}

// read fills the batch. It ends where the first page does, so that texts can stay in their pages.
func (r *reader) read() (err error) {
	defer recoverDamage(&err)
	n := int(min(r.left, int64(r.batchRows)))
	for i := range r.columns {
		if r.current = &r.columns[i]; r.current.node != nil && r.current.node.isFlat() {
			c := r.current.chunks[0]
			if err := c.fill(); err != nil {
				return err
			}
			n = min(n, c.left)
		}
	}
	r.batch.Len, r.left = n, r.left-int64(n)
	for i := range r.columns {
		r.current = &r.columns[i]
		if r.batch.Columns[i], err = r.readColumn(r.current, n); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) readColumn(c *column, n int) (_ *vector.Vector, err error) {
	switch {
	case c.node == nil:
		c.values.Fill(c.constant, n)
	case c.node.isFlat():
		err = c.chunks[0].readRows(&c.values, r.levels[:n])
	default:
		if err = c.nested.readRows(&c.values, n); err == nil && r.left == 0 {
			err = c.nested.finish()
		}
	}
	for _, leaf := range c.chunks {
		if leaf.lostFraction {
			leaf.lostFraction = false
			r.scan.env.Notify(fmt.Sprintf("column %q has times with nanoseconds; they are cut to microseconds", c.node.Name))
		}
	}
	if err != nil || c.cast == nil {
		return &c.values, err
	}
	return c.cast(&c.values)
}
