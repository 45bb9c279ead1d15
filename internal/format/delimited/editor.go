package delimited

import (
	"bytes"
	"cmp"
	"errors"
	"slices"

	"mrsql/internal/fault"
	"mrsql/internal/format/cell"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// editor sets cells of records.
type editor struct {
	file *File
	// set is in the order of the fields.
	set  []assignment
	cell []byte
	// records reads back what was written.
	records Records
}

// assignment is a column that gets new values.
type assignment struct {
	*Column
	// position is its place among the values.
	position int
	parser   *cell.Parser
}

func newEditor(f *File) (*editor, error) {
	e := &editor{file: f}
	for i := range f.Columns {
		c := &f.Columns[i]
		if c.Field < 0 {
			e.set = append(e.set, assignment{Column: c, position: i})
			continue
		}
		// A new value need not fit the guess: the next reading makes its own.
		spelling := c.Spelling
		spelling.Guessed = false
		parser, err := cell.NewParser(spelling)
		if err != nil {
			return nil, err
		}
		e.set = append(e.set, assignment{c, i, parser})
	}
	slices.SortFunc(e.set, func(a, b assignment) int { return cmp.Compare(a.Field, b.Field) })
	return e, nil
}

// edit appends the record that r is at, without its line end, with those of one row's values in it that are assigned.
func (e *editor) edit(dst []byte, r *Records, assigned []int, values []*vector.Vector, row int) (_ []byte, err error) {
	copied, count := r.Start, len(r.Fields)
	for i := range e.set {
		s := &e.set[i]
		if !slices.Contains(assigned, s.position) {
			continue
		}
		v := values[s.position]
		field := Field{Start: r.End, End: r.End}
		old := []byte(nil)
		if s.Field < len(r.Fields) {
			field, old = r.Fields[s.Field], r.Cell(s.Field)
		}
		wasNull := e.isNull(s, field, old)
		if wasNull == v.IsNull(row) && (wasNull || s.parser.Holds(old, v, row)) {
			continue
		}
		dst, copied = append(dst, r.data[copied:field.Start]...), field.End
		for ; count <= s.Field; count++ {
			dst = append(dst, e.file.Separator...)
		}
		if v.IsNull(row) {
			dst = e.appendNull(dst, s)
			continue
		}
		dst, err = e.appendValue(dst, s, v, row, old, field.Quoted)
		if err != nil {
			return nil, err
		}
	}
	return append(dst, r.data[copied:r.End]...), nil
}

// isSkipped reports whether a scan would leave a record out as blank.
func (e *editor) isSkipped(record []byte) bool {
	if e.file.KeepEmptyRows || e.file.Width == 1 && len(record) == 0 {
		return false
	}
	if len(bytes.TrimLeft(record, " \t"+e.file.Separator)) > 0 {
		return false
	}
	e.records.reset(e.file.Dialect, record, true)
	return !e.records.Scan() || e.records.Blank
}

func (e *editor) blankRowError() error {
	return fault.New(fault.Data, "%s: a row that is all NULL would be read as a blank line, and left out; "+
		"give it a value, or read the file with keep_empty_rows = true", e.file.Name)
}

func (e *editor) isNull(s *assignment, field Field, content []byte) bool {
	return (!field.Quoted || e.file.QuotesAll || !s.IsText()) && s.parser.IsNull(content)
}

// appendValue appends the field for a value that is not NULL, spelled like another cell of its column.
func (e *editor) appendValue(dst []byte, s *assignment, v *vector.Vector, row int, like []byte, quoted bool) ([]byte, error) {
	e.cell = s.parser.Append(e.cell[:0], v, row, like)
	if s.Read.Kind == types.Int && e.file.Separator == ";" {
		e.cell = cell.AvoidThousands(e.cell) // The column has no fraction yet to show which mark is the decimal one.
	}
	quoted = quoted || e.file.QuotesAll || e.needsQuotes(s, e.cell)
	if err := e.check(s, v, row, quoted); err != nil {
		return nil, e.cannotWrite(s, v, row, err)
	}
	return e.appendCell(dst, quoted), nil
}

func (e *editor) cannotWrite(s *assignment, v *vector.Vector, row int, cause error) error {
	return fault.New(fault.Data, "%s, column %q: cannot write %s: %s",
		e.file.Name, s.Name, cell.Show(v.AppendText(nil, row)), cause.Error())
}

func (e *editor) appendNull(dst []byte, s *assignment) []byte {
	e.cell = e.cell[:0]
	if s.EmptyIsText && len(s.Nulls) > 0 {
		e.cell = append(e.cell, s.Nulls[0]...)
	}
	return e.appendCell(dst, e.file.QuotesAll)
}

// needsQuotes reports whether a cell would read as something else without them.
func (e *editor) needsQuotes(s *assignment, text []byte) bool {
	d := &e.file.Dialect
	if s.parser.IsNull(text) || bytes.ContainsAny(text, "\r\n") || bytes.ContainsAny(text, d.Separator) {
		return true
	}
	quote := bytes.IndexByte(text, d.Quote)
	return d.Quote != 0 && (quote == 0 || quote > 0 && !d.LooseQuotes) ||
		len(text) > 0 && (s.Field == 0 && d.Comment != 0 && text[0] == d.Comment || d.SpaceAfter && text[0] == ' ')
}

// check returns why the cell would not read back as the value.
func (e *editor) check(s *assignment, v *vector.Vector, row int, quoted bool) error {
	switch {
	case quoted && e.file.Quote == 0:
		return errors.New("it needs quotes, and the file is read with quote = ''")
	case !s.IsText() && s.parser.IsNull(e.cell):
		return errors.New("nullstr would read it as NULL")
	case !s.parser.Holds(e.cell, v, row):
		return errors.New("the column's spelling would change it to " + cell.Show(e.cell))
	}
	return e.file.CheckText(e.cell)
}

func (e *editor) appendCell(dst []byte, quoted bool) []byte {
	if !quoted {
		return append(dst, e.cell...)
	}
	d := &e.file.Dialect
	escape := cmp.Or(d.Escape, d.Quote)
	dst = append(dst, d.Quote)
	for _, c := range e.cell {
		if c == d.Quote || c == escape {
			dst = append(dst, escape)
		}
		dst = append(dst, c)
	}
	return append(dst, d.Quote)
}
