package delimited

import (
	"mrsql/internal/format/cell"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// column converts one Column of the current file.
type column struct {
	*Column
	parser *cell.Parser
	values *vector.Vector
	// twin is the earlier TEXT column of the same field, if any; a cell is unescaped only once.
	twin *column
	// quoted is set once a cell of a column that is not TEXT has had quotes.
	quoted bool
	// misfits are the rows of the batch that do not fit.
	misfits []int32
	// spans and decoded are room for readDecoded.
	spans   []int64
	decoded []byte
}

// bind makes c convert the given column, keeping what the last file's left that still serves.
func (c *column) bind(to *Column) (err error) {
	c.Column = to
	c.twin = nil
	c.misfits = c.misfits[:0]
	if c.values == nil || c.values.Type != to.Type {
		c.values = vector.New(to.Type)
	}
	if to.Field >= 0 && (c.parser == nil || !c.parser.Spelling().Equal(&to.Spelling)) {
		c.parser, err = cell.NewParser(to.Spelling)
	}
	return err
}

func (c *column) isText() bool { return c.Field >= 0 && c.IsText() }

// convert reads n rows of a field that is not TEXT. Most such columns have no quotes, even where
// the block has, so they are looked for only after a cell failed to fit.
func (c *column) convert(x *index, cells *vector.Vector, row, n int) {
	if x.file.Unescape {
		c.readDecoded(x, cells, row, n)
		c.misfits = c.parser.Convert(c.values, cells, c.misfits[:0])
		return
	}
	cells.Reset(n)
	if c.Type.HasSpans() {
		c.decode(x, cells, row)
		return
	}
	cells.Borrow(x.data)
	x.fields(cells.Words, c.Field, row)
	if !x.listed && !c.quoted {
		c.misfits = c.parser.Convert(c.values, cells, c.misfits[:0])
		c.quoted = len(c.misfits) > 0 && x.quoted()
		if !c.quoted {
			return
		}
		c.parser.Forget()
	}
	if x.quoted() {
		x.unquote(cells.Words)
	}
	c.misfits = c.parser.Convert(c.values, cells, c.misfits[:0])
}

// decode reads nested values. Their cells may have escapes, and a record must stay as it is for an error to show it.
func (c *column) decode(x *index, cells *vector.Vector, row int) {
	clear(cells.Words)
	for i := range cells.Words {
		if record := x.record(row + i); c.Field < len(record.Fields) {
			cells.SetBytes(i, record.Cell(c.Field))
		}
	}
	c.misfits = c.parser.Convert(c.values, cells, c.misfits[:0])
}

// readText reads n rows of a TEXT field, in place.
func (c *column) readText(x *index, row, n int) {
	v := c.values
	if c.twin != nil {
		v.Slice(c.twin.values, 0, n)
		return
	}
	if x.file.Unescape {
		c.readDecoded(x, v, row, n)
		return
	}
	v.Reset(n)
	v.Borrow(x.data)
	x.fields(v.Words, c.Field, row)
	// Quotes keep a cell from being NULL, unless every field has them.
	if !x.file.QuotesAll {
		c.findNulls(x)
	}
	if x.quoted() && x.unquote(v.Words) && x.escaped() {
		x.unescape(v.Words)
	}
	if x.file.QuotesAll {
		c.findNulls(x)
	}
	for i, null := range v.Nulls {
		v.Words[i] &= types.BoolWord(null) - 1
	}
}

// findNulls sets the Nulls of a TEXT column, and leaves its spans.
func (c *column) findNulls(x *index) {
	spans := c.values.Words
	switch {
	case len(c.Nulls) > 0:
		for i, span := range spans {
			span &^= bare
			if c.parser.IsNull(x.data[vector.SpanOffset(span):][:vector.SpanLength(span)]) {
				c.values.MakeNulls()[i] = true
			}
		}
	case !c.EmptyIsText && hasEmpty(spans):
		nulls := c.values.MakeNulls()[:len(spans)]
		for i, span := range spans {
			nulls[i] = vector.SpanLength(span&^bare) == 0
		}
	}
}

func hasEmpty(spans []int64) bool {
	done, signs := emptySIMD(spans)
	for _, span := range spans[done:] {
		signs |= span&^bare - 1<<32
	}
	return signs < 0
}
