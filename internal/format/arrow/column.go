package arrow

import (
	"fmt"

	"github.com/apache/arrow/go/v17/arrow"

	"mrsql/internal/format"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// column reads one column of an open file.
type column struct {
	Column
	name    string
	reader  valueReader
	decoder decoder
	// stored is the type of the vectors that read fills.
	stored types.Type
	// values are those of the present record batch.
	values values
}

func (f *file) openColumn(wanted Column, t types.Type) (*column, error) {
	c := &column{Column: wanted, stored: t, reader: valueReader{memory: f.allocator.account}}
	if c.Field < 0 {
		return c, nil
	}
	field := f.records.Schema().Field(c.Field)
	c.name = field.Name
	c.decoder = c.reader.decoderOf(field.Type, f.outlines[c.Field], t)
	c.stored = ColumnType(c.decoder.Type)
	if c.reader.refused != nil {
		return nil, explain(f.Name, c.name, c.reader.refused)
	}
	return c, nil
}

// ColumnType returns the type that a column of Inspect has in a table.
func ColumnType(marked types.Type) types.Type { return marked.Unmarked().From(types.Legacy) }

// read makes dst so many rows of a record batch, or fewer once they have mostBytes of text. Calls go through each batch from its row 0.
func (c *column) read(dst *vector.Vector, record arrow.Record, from, rows, mostBytes int) (err error) {
	defer recoverDamage(&err)
	if c.Field < 0 {
		dst.Fill(c.Value, rows)
		return nil
	}
	if from == 0 {
		c.values = c.decoder.valuesOf(record.Column(c.Field))
	}

	dst.Reset(rows)
	for row := range rows {
		value, err := c.values(from + row)
		if err != nil {
			return err
		}
		if len(value.Bytes) > mostBytes {
			if err := c.reader.memory.CheckValue("a value", int64(len(value.Bytes))); err != nil {
				return err
			}
		}
		dst.SetDatum(row, value)
		if len(dst.Data) > mostBytes {
			dst.Truncate(row + 1)
			break
		}
	}
	return nil
}

func (c *column) tellOfLostFractions(env format.Env) {
	if c.reader.lostFraction {
		c.reader.lostFraction = false
		env.Notify(fmt.Sprintf("column %q has times with nanoseconds; they are cut to microseconds", c.name))
	}
}
