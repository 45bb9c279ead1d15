package delimited

import (
	"bytes"
	"slices"

	"mrsql/internal/format/cell"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// usualSeparators are those that the next reading of a file of one column might take for its own.
const usualSeparators = ",;\t|"

// composer writes new records in the manner of a file's own.
type composer struct {
	*editor
	// fields has an entry for each of a row's fields.
	fields []habit
	// trailer follows the last field: a trailing separator, or nothing.
	trailer  []byte
	restyled *vector.Vector
}

// habit is how the file writes one field.
type habit struct {
	// column is nil for a field that gets no values.
	column *assignment
	// restyler is set for a formatted column.
	restyler *cell.Restyler
	// like is a cell that is not NULL. bare is set if any such has no quotes, and needless if any has them without need.
	like           []byte
	bare, needless bool
	// null is a whole field that is NULL, with any quotes.
	null     []byte
	nullSeen bool
}

func newComposer(e *editor, null string) (_ *composer, err error) {
	c := &composer{editor: e, fields: make([]habit, e.file.Width), restyled: vector.New(types.Text.Type())}
	for i := range e.set {
		column := &e.set[i]
		if column.Field < 0 {
			continue
		}
		h := &c.fields[column.Field]
		h.column = column
		h.restyler, err = cell.NewRestyler(column.Read)
		if err != nil {
			return nil, err
		}
	}
	e.cell = append(e.cell[:0], null...)
	for i := range c.fields {
		c.fields[i].null = e.appendCell(nil, e.file.QuotesAll)
	}
	return c, nil
}

// study learns from the file's first records, or else from its header, and returns their line end if it sees one.
func (c *composer) study(head []byte, final bool) (lineEnd string) {
	rows := 0
	for r := NewRecords(c.file.Dialect, head, final); r.Scan(); {
		if r.Blank || r.Flaw != Sound || !c.file.Fits(r) {
			continue
		}
		if rows == 0 {
			lineEnd = string(head[r.End:r.Next])
			c.studyTrailer(r)
		}
		rows++
		for i, field := range r.Fields[:min(len(r.Fields), len(c.fields))] {
			c.studyField(&c.fields[i], field, r.Cell(i), head)
		}
	}
	if header := NewRecords(c.file.Dialect, []byte(c.file.Header), true); rows == 0 && header.Scan() {
		c.studyTrailer(header)
	}
	c.shareNull()
	return lineEnd
}

func (c *composer) studyTrailer(r *Records) {
	if width := len(c.fields); len(r.Fields) == width+1 {
		c.trailer = slices.Clone(r.data[r.Fields[width-1].End:r.End])
	}
}

func (c *composer) studyField(h *habit, field Field, content, head []byte) {
	switch {
	case h.column == nil:
	case !c.isNull(h.column, field, content):
		h.bare = h.bare || !field.Quoted
		h.needless = h.needless || field.Quoted && !c.needsQuotes(h.column, content) && bytes.IndexByte(content, c.file.Quote) < 0
		if h.like == nil || h.restyler != nil && cell.IsRicher(content, h.like) {
			h.like = append([]byte{}, content...)
		}
	case !h.nullSeen:
		h.null, h.nullSeen = slices.Clone(head[field.Start:field.End]), true
	}
}

// shareNull gives the file's word for NULL to the fields that showed none, if they read it so.
func (c *composer) shareNull() {
	seen := slices.IndexFunc(c.fields, func(h habit) bool { return h.nullSeen })
	if seen < 0 {
		return
	}
	word := c.fields[seen].null
	for i := range c.fields {
		h := &c.fields[i]
		if !h.nullSeen && h.column != nil && !c.file.QuotesAll && h.column.parser.IsNull(word) {
			h.null = word
		}
	}
}

// header returns the record that has these names.
func (c *composer) header(names []string) (record []byte) {
	for i, name := range names {
		record = c.appendSeparator(record, i)
		c.cell = append(c.cell[:0], name...)
		special := bytes.ContainsAny(c.cell, "\r\n\""+c.file.Separator)
		record = c.appendCell(record, special && c.file.Quote != 0)
	}
	return record
}

func (c *composer) appendSeparator(dst []byte, field int) []byte {
	if field == 0 {
		return dst
	}
	dst = append(dst, c.file.Separator...)
	if c.file.SpaceAfter {
		dst = append(dst, ' ')
	}
	return dst
}

// compose returns the record, without a line end, for one row of values. It uses the room of dst.
func (c *composer) compose(dst []byte, values []*vector.Vector, row int) ([]byte, error) {
	if err := c.checkConstants(values, row); err != nil {
		return nil, err
	}
	record, err := c.appendFields(dst[:0], values, row, false)
	if err != nil || !c.isSkipped(record) {
		return record, err
	}
	record, err = c.appendFields(dst[:0], values, row, c.file.Quote != 0)
	if err == nil && c.isSkipped(record) {
		return nil, c.blankRowError()
	}
	return record, err
}

// appendFields appends a record. quoteAll puts quotes wherever they change no value.
func (c *composer) appendFields(dst []byte, values []*vector.Vector, row int, quoteAll bool) (_ []byte, err error) {
	for i := range c.fields {
		h := &c.fields[i]
		dst = c.appendSeparator(dst, i)
		switch {
		case h.column != nil && !values[h.column.position].IsNull(row):
			dst, err = c.appendField(dst, h, values[h.column.position], row, quoteAll)
		case quoteAll && h.column != nil && !h.column.IsText() && h.column.Type.Kind != types.Null:
			dst = append(dst, c.file.Quote, c.file.Quote)
		default:
			dst = append(dst, h.null...)
		}
		if err != nil {
			return nil, err
		}
	}
	return append(dst, c.trailer...), nil
}

func (c *composer) appendField(dst []byte, h *habit, v *vector.Vector, row int, quoted bool) ([]byte, error) {
	if h.restyler != nil {
		text, err := h.restyler.Restyle(v.Bytes(row), h.like)
		if err != nil {
			return nil, c.cannotWrite(h.column, v, row, err)
		}
		c.restyled.Reset(1)
		c.restyled.SetBytes(0, text)
		v, row = c.restyled, 0
	}
	return c.appendValue(dst, h.column, v, row, h.like, quoted || c.prefersQuotes(h, v, row))
}

// prefersQuotes reports whether a value gets quotes that this reading of the file does not need: its field has them by
// habit, or the next reading, or another program's, could go wrong without them.
func (c *composer) prefersQuotes(h *habit, v *vector.Vector, row int) bool {
	switch {
	case c.file.Quote == 0:
		return false
	case h.needless && !h.bare:
		return true
	case !h.column.IsText():
		return false
	}
	text := v.Bytes(row)
	if c.file.Width == 1 && bytes.ContainsAny(text, usualSeparators) {
		return true
	}
	return c.file.Separator != "\t" && bytes.IndexByte(text, c.file.Quote) >= 0
}

func (c *composer) checkConstants(values []*vector.Vector, row int) error {
	for i := range c.set {
		if column := &c.set[i]; column.Field < 0 {
			if err := cell.CheckConstant(c.file.Name, column.Name, column.Value, values[column.position], row); err != nil {
				return err
			}
		}
	}
	return nil
}
