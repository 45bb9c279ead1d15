package vector

// Cutter hands on batches in pieces, for an operator that keeps so much for each row that a whole batch is too many.
type Cutter struct {
	// Rows is the most rows of a piece.
	Rows  int
	piece *Batch
}

// pieceBytes is what an operator may keep for the rows of one piece.
const pieceBytes = 2 << 20

// WordBytes is what a row takes in a column, apart from its text.
const WordBytes = 8

// RowsFor returns how many rows to work on at once, if each takes about rowBytes.
func RowsFor(rowBytes int) int {
	return min(max(pieceBytes/max(rowBytes, 1), 1), BatchRows)
}

// NewCutter returns the cutter of an operator that keeps about rowBytes for each row of a batch.
func NewCutter(rowBytes int) Cutter {
	return Cutter{Rows: RowsFor(rowBytes)}
}

// Each gives next the pieces of b in order. All batches must have the same types.
func (c *Cutter) Each(b *Batch, next func(*Batch) error) error {
	if b.Len <= c.Rows {
		return next(b)
	}
	if c.piece == nil {
		c.piece = NewBatch(b.Types())
	}

	for from := 0; from < b.Len; from += c.Rows {
		c.piece.Slice(b, from, min(from+c.Rows, b.Len))
		if err := next(c.piece); err != nil {
			return err
		}
	}
	return nil
}
