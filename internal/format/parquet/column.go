package parquet

import (
	"fmt"
	"strings"

	"mrsql/internal/format"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// column reads one column of a scan. A flat one is read from its pages straight into the batch. One
// that is nested, or was spilled, is read a piece ahead.
type column struct {
	// shape is nil for a constant, and for one that is numbered: it has the rows' numbers.
	shape    *shape
	numbered bool
	name     string
	constant types.Value
	leaves   []*node
	chunks   []*chunk
	nested   assembler
	// unread counts the rows of the row group that are still in the chunks.
	unread int64
	// pageMemory counts what the chunks hold, and pieceMemory the bytes of the piece.
	pageMemory, pieceMemory buffers

	// Rows from taken on of piece are still to come, and after them those of spilled.
	piece   vector.Vector
	taken   int
	spilled []extent
	encoded []byte

	// excluded is set if no entry of the dictionary judged passes the sieve.
	judged   *vector.Dictionary
	excluded bool

	// decoded is set once the rows of the present batch have been read.
	decoded bool
	values  vector.Vector
	// shifted are the wanted rows, as the piece numbers them.
	shifted []int32
	cast    format.Cast
	check   func(*vector.Vector) error
}

func (r *reader) openColumn(c *column, wanted Column, t types.Type) (err error) {
	c.shape = nil
	c.constant = wanted.Value
	c.values.Type = t
	c.cast = nil
	c.numbered = wanted.Field == RowNumber
	if wanted.Field < 0 {
		return nil
	}

	stored := r.column(wanted.Field)
	c.name = strings.Join(append([]string{stored.path}, wanted.Path...), ".")
	c.shape, err = stored.follow(wanted.Path)
	if err != nil {
		return err
	}
	if c.shape == nil || !c.shape.isStored() {
		c.shape = nil
		c.constant = types.Value{Type: t, Null: true}
		return nil
	}

	c.shape.narrow(t, wanted.Used)
	c.check = wanted.Check
	if own := c.shape.columnType(); own != t.From(types.Legacy) {
		c.values.Type = own
		c.cast, err = r.scan.NewCast(own, t)
		if err != nil {
			return err
		}
	}

	c.unread = r.group.NumRows
	c.taken = 0
	c.spilled = nil
	c.piece.Type = c.values.Type
	c.piece.Reset(0)
	return r.openChunks(c)
}

func (r *reader) openChunks(c *column) (err error) {
	c.leaves, err = c.shape.appendLeaves(c.leaves[:0])
	if err != nil {
		return err
	}
	for i, leaf := range c.leaves {
		if i == len(c.chunks) {
			c.chunks = append(c.chunks, &chunk{pages: pages{memory: &c.pageMemory}})
		}
		if err := c.chunks[i].open(r.file, r.group, leaf); err != nil {
			return err
		}
	}
	if !c.isFlat() {
		c.nested.open(c.shape, c.chunks[:len(c.leaves)], r.scan.env.Memory)
	}
	return nil
}

func (c *column) isFlat() bool { return c.shape.leaf != nil }

// rowsInPiece counts the rows that have been read ahead.
func (c *column) rowsInPiece() int { return c.piece.Len() - c.taken }

// prepare makes some rows of a column ready, and returns how many. If that overdraws the scan's
// memory, it spills the column.
func (r *reader) prepare(c *column) (rows int, err error) {
	if c.rowsInPiece() == 0 && c.unread > 0 {
		if err := r.advance(c); err != nil {
			return 0, err
		}
	}
	if c.rowsInPiece() == 0 && len(c.spilled) > 0 {
		if err := r.spill.readPiece(c); err != nil {
			return 0, err
		}
	}

	if c.rowsInPiece() > 0 {
		return c.rowsInPiece(), nil
	}
	return c.chunks[0].left, nil
}

// advance reads the pages that a column's next rows are in.
func (r *reader) advance(c *column) (err error) {
	defer r.memory.repay()

	if c.isFlat() {
		err = c.chunks[0].fill()
	} else {
		err = r.readPiece(c)
	}

	// A column that holds less than its part of a batch would hold as much if it were spilled.
	if err == nil && r.memory.overdrawn && c.pageMemory.held > int64(r.size.bytes/len(r.columns)) {
		return r.spillColumn(c)
	}
	return err
}

// readPiece reads ahead, at most to where a full batch would end, so that the pieces of all columns
// mostly end together.
func (r *reader) readPiece(c *column) error {
	row := r.group.NumRows - c.unread
	n := int(min(int64(r.size.rows)-row%int64(r.size.rows), c.unread))
	c.taken = 0

	if c.isFlat() {
		if err := c.chunks[0].fill(); err != nil {
			return err
		}
		return r.readFlat(c, &c.piece, min(n, c.chunks[0].left), nil)
	}

	if err := c.nested.readRows(&c.piece, n, r.size.columnBytes); err != nil {
		return err
	}
	c.pieceMemory.growTo(int64(c.nested.size() + cap(c.encoded)))
	r.tellOfLostFractions(c)

	c.unread -= int64(c.piece.Len())
	if c.unread == 0 {
		return c.nested.finish()
	}
	return nil
}

// readFlat makes dst the picked ones of the next n rows of the present page.
func (r *reader) readFlat(c *column, dst *vector.Vector, n int, picks []int32) error {
	c.unread -= int64(n)
	err := c.chunks[0].readRows(dst, r.levels[:n], picks)
	r.tellOfLostFractions(c)
	return err
}

func (r *reader) tellOfLostFractions(c *column) {
	for _, leaf := range c.chunks {
		if leaf.lostFraction {
			leaf.lostFraction = false
			r.scan.env.Notify(fmt.Sprintf("column %q has times with nanoseconds; they are cut to microseconds", c.name))
		}
	}
}

// readColumn returns some of the next n rows, which have been prepared.
func (r *reader) readColumn(c *column, n int, rows []int32) (_ *vector.Vector, err error) {
	defer recoverDamage(&err)
	defer r.memory.repay()

	picks := rows
	if len(rows) == n {
		picks = nil
	}
	switch {
	case c.numbered:
		c.number(r.firstRow(), rows)
	case c.shape == nil:
		c.values.Fill(c.constant, len(rows))
	case c.rowsInPiece() > 0:
		c.takeFromPiece(n, picks)
	default:
		if err := r.readFlat(c, &c.values, n, picks); err != nil {
			return nil, err
		}
	}

	if c.cast == nil {
		return &c.values, nil
	}
	if c.check != nil {
		if err := c.check(&c.values); err != nil {
			return nil, err
		}
	}
	return c.cast(&c.values)
}

// number makes the values the numbers of some rows of a batch.
func (c *column) number(first int64, rows []int32) {
	c.values.Reset(len(rows))
	for i, row := range rows {
		c.values.Words[i] = first + int64(row)
	}
}

func (c *column) takeFromPiece(n int, picks []int32) {
	first := c.taken
	c.taken += n
	if picks == nil {
		c.values.Slice(&c.piece, first, c.taken)
		return
	}
	c.shifted = vector.Resize(c.shifted, len(picks))
	for i, row := range picks {
		c.shifted[i] = int32(first) + row
	}
	c.values.Gather(&c.piece, c.shifted)
}

// skip passes over the next n rows, which have been prepared.
func (c *column) skip(n int) {
	switch {
	case c.shape == nil:
	case c.rowsInPiece() > 0:
		c.taken += n
	default:
		c.unread -= int64(n)
		c.chunks[0].skipRows(n)
	}
}

// mayExceed reports whether the n rows that were read last may hold more than so many bytes of text.
func (c *column) mayExceed(n, limit int) bool {
	if c.shape == nil || !c.values.Type.HasSpans() {
		return false
	}
	fromDictionary := c.isFlat() && len(c.chunks) > 0 && c.chunks[0].inRuns
	return !fromDictionary || n*c.chunks[0].longestEntry > limit
}
