package expr

import (
	"errors"

	"mrsql/internal/function"
	"mrsql/internal/vector"
)

// cutter runs a program on as many rows of a batch at a time as its buffers have room for. What a row
// needs is known only once it is computed, so a piece that proves too long is halved and tried again.
type cutter struct {
	budget  *Budget
	buffers *buffers
	// rows is the length of the next piece.
	rows     int
	piece    *vector.Batch
	reserved int
}

func newCutter(b *buffers) cutter {
	return cutter{budget: &Budget{room: spareRoom, value: vector.MaxText}, buffers: b, rows: vector.BatchRows}
}

// Within puts the buffers under a budget, unless that is nil. It comes before the first batch.
func (c *cutter) Within(budget *Budget) {
	if budget != nil {
		c.budget = budget
	}
}

// next computes a piece of b that starts at row from, and returns it. It is b itself if all of that fits.
func (c *cutter) next(b *vector.Batch, from int, compute func(*vector.Batch) error) (*vector.Batch, error) {
	for {
		piece := c.cut(b, from)
		fresh := c.buffers.held == 0
		c.begin(piece.Len)
		err := compute(piece)
		if !errors.Is(err, function.ErrNoRoom) {
			c.finish(piece.Len)
			return piece, err
		}
		c.buffers.drop()
		if piece.Len <= 1 && fresh {
			return nil, c.budget.refusal()
		}
		c.rows = max(min(piece.Len, vector.BatchRows)/2, 1)
	}
}

func (c *cutter) cut(b *vector.Batch, from int) *vector.Batch {
	if from == 0 && (b.Len <= c.rows || c.rows == vector.BatchRows) {
		return b
	}
	if c.piece == nil {
		c.piece = &vector.Batch{Columns: make([]*vector.Vector, len(b.Columns))}
	}
	to := min(from+c.rows, b.Len)
	c.piece.Len = to - from
	for i, column := range b.Columns {
		if c.piece.Columns[i] == nil {
			c.piece.Columns[i] = vector.New(column.Type)
		}
		c.piece.Columns[i].Slice(column, from, to)
	}
	return c.piece
}

func (c *cutter) begin(rows int) {
	b := c.buffers
	b.used = 0
	b.maxText = c.budget.value
	b.maxHeld = c.budget.room
	if rows <= 1 {
		b.maxHeld = max(2*c.budget.value, c.budget.room)
	}
}

// finish reserves what the buffers now hold, and lengthens the pieces again once rows have become short.
func (c *cutter) finish(rows int) {
	held := c.buffers.held + c.buffers.tabled
	c.budget.reserve(int64(held - c.reserved))
	c.reserved = held
	if rows == c.rows && c.buffers.used < c.budget.room/4 {
		c.rows = min(2*c.rows, vector.BatchRows)
	}
}
