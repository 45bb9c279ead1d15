package render

import (
	"cmp"
	"encoding/binary"
	"io"
	"math"

	"mrsql/internal/types"
	"mrsql/internal/vector"
)

const (
	// DefaultRows is the MaxRows of a Screen that sets none.
	DefaultRows = 40
	// NoLimit lifts a Screen's Width or MaxRows.
	NoLimit = -1
	// longestCell is the most bytes of a value that are shown, however wide the table may be.
	longestCell = 16 << 10
	nullCell    = "NULL"
)

// Screen is what a table is drawn on.
type Screen struct {
	// Width is in character cells, and only limits a table if it is positive.
	Width int
	Color bool
	// MaxRows is the longest result that is shown whole; of a longer one, half as many at each end. They are held in memory.
	MaxRows int
	// Whole shows every row and column, in several tables if one would be too wide.
	Whole bool
}

// Table is a format.Writer that draws its result when it is closed.
//
// A chunk is a series of records: the count of rows passed over, and then the cells of one row, each
// with its length before it. Only rows near an end of their batch can be near an end of the result.
type Table struct {
	w          io.Writer
	screen     Screen
	fields     []types.Field
	head, tail [][]string
	rows       int64
	// headRows and tailRows are the most that head and tail hold.
	headRows, tailRows int
}

// NewTable returns a table of these columns.
func NewTable(w io.Writer, fields []types.Field, screen Screen) *Table {
	shown := cmp.Or(screen.MaxRows, DefaultRows)
	if shown == NoLimit || screen.Whole {
		shown = math.MaxInt
	}
	return &Table{w: w, screen: screen, fields: fields, headRows: shown - shown/2, tailRows: shown / 2}
}

// Encode implements format.Writer.
func (t *Table) Encode(dst []byte, b *vector.Batch) ([]byte, error) {
	var scratch []byte
	for i := 0; i < b.Len; i++ {
		passed := 0
		if i == t.headRows+t.tailRows {
			passed = max(0, b.Len-max(1, t.tailRows)-i) // the last row always has a record, which carries the count
		}
		i += passed
		dst = binary.AppendUvarint(dst, uint64(passed))
		for _, column := range b.Columns {
			cell := nullCell
			if !column.IsNull(i) {
				scratch = column.AppendText(scratch[:0], i)
				cell = cellOf(scratch)
			}
			dst = append(binary.AppendUvarint(dst, uint64(len(cell))), cell...)
		}
	}
	return dst, nil
}

func cellOf(value []byte) string {
	if len(value) > longestCell {
		return Visible(string(value[:longestCell])) + ellipsis
	}
	return wholeCell(value)
}

func wholeCell(value []byte) string {
	if string(value) == nullCell {
		return `"` + nullCell + `"`
	}
	return Visible(string(value))
}

// Write implements format.Writer.
func (t *Table) Write(chunk []byte) error {
	next := func() uint64 {
		n, size := binary.Uvarint(chunk)
		chunk = chunk[size:]
		return n
	}
	for len(chunk) > 0 {
		t.rows += int64(next()) + 1
		row := make([]string, len(t.fields))
		for i := range row {
			length := next()
			row[i], chunk = string(chunk[:length]), chunk[length:]
		}
		if len(t.head) < t.headRows {
			t.head = append(t.head, row)
		} else {
			t.tail = append(t.tail, row)
			t.tail = t.tail[max(0, len(t.tail)-t.tailRows):]
		}
	}
	return nil
}

// Close implements format.Writer.
func (t *Table) Close() error {
	_, err := io.WriteString(t.w, t.draw())
	return err
}

// Discard makes a table a draft: nothing is drawn before Close, so there is nothing to take back.
func (t *Table) Discard() {}
