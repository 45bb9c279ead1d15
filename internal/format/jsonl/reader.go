package jsonl

import (
	"bytes"
	"strings"

	"mrsql/internal/fault"
	"mrsql/internal/format/cell"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// batchCells bounds a batch of very many columns, most of which a record may lack.
const batchCells = 1 << 17

type reader struct {
	claimer
	// bound is the file that columns and gathered are for.
	bound    *File
	columns  []column
	gathered []cells
	batch    vector.Batch
	misfits  []int32
	checked  vector.Vector
	// lenient makes NULL of what does not fit.
	lenient bool
}

type column struct {
	*Column
	cells  *cells
	parser *cell.Parser
	checks []*cell.Parser
	values vector.Vector
}

func (r *reader) bind() (err error) {
	r.bound = r.file
	r.gathered = vector.Resize(r.gathered, r.slots)
	r.columns = vector.Resize(r.columns, len(r.file.Columns))
	r.batch.Columns = vector.Resize(r.batch.Columns, len(r.columns))
	for i := range r.columns {
		c := &r.columns[i]
		c.Column = &r.file.Columns[i]
		c.checks = c.checks[:0]
		c.values.Type = c.Type
		r.batch.Columns[i] = &c.values
		if c.Key < 0 {
			continue
		}
		c.cells = &r.gathered[r.slotOf[i]]
		c.cells.prepare(c.Column, r.file.Columns)
		if c.Type.Kind == types.Text {
			r.batch.Columns[i] = &c.cells.Vector
		} else if c.Type.Kind != types.JSON {
			c.parser, err = cell.NewParser(c.Spelling)
			if err != nil {
				return err
			}
		}

		for _, spelling := range c.Checks {
			check, err := cell.NewParser(spelling)
			if err != nil {
				return err
			}
			c.checks = append(c.checks, check)
		}
	}
	return nil
}

func (r *reader) Next() (*vector.Batch, error) {
	n := min(len(r.records)-r.next, vector.BatchRows)
	if n == 0 {
		return nil, r.Err
	}
	if r.bound != r.file {
		if err := r.bind(); err != nil {
			return nil, err
		}
	}

	n = min(n, batchCells/max(len(r.columns), 1))
	r.gather(n)
	good := n
	for i := range r.columns {
		c := &r.columns[i]
		if row := r.convert(c, n); row < good && !r.lenient {
			good, r.Err = row, r.misfit(c, row)
		}
	}

	r.batch.Len = n
	r.next += n
	if good == n {
		return &r.batch, nil
	}
	r.next = len(r.records)
	if good == 0 {
		return nil, r.Err
	}
	head := vector.NewBatch(r.batch.Types())
	head.Slice(&r.batch, 0, good)
	return head, nil
}

// convert fills a column, and returns the first row that does not fit it, or n.
func (r *reader) convert(c *column, n int) (misfit int) {
	switch {
	case c.Key == Constant:
		c.values.Fill(c.Value, n)
		return n
	case c.Key == Offset:
		c.values.Reset(n)
		for row := range n {
			c.values.Words[row] = r.Offset + int64(r.records[r.next+row].start)
		}
		return n
	case c.Type.Kind == types.JSON:
		c.cells.setNulls()
		c.values.Slice(&c.cells.Vector, 0, n)
		c.values.Type = c.Type
		if c.NoStrings {
			return c.cells.first(String)
		}
		return n
	case c.Type.Kind != types.Text:
		return r.parse(&c.values, c.parser, c.cells)
	}
	c.cells.setNulls()
	if c.Plain {
		n = c.cells.first(Nested)
	}
	for _, check := range c.checks {
		r.checked.Type = check.Spelling().Type
		n = min(n, r.parse(&r.checked, check, c.cells))
	}
	return n
}

// parse converts cells, and returns the first row that does not fit, or their number.
func (r *reader) parse(dst *vector.Vector, p *cell.Parser, src *cells) (misfit int) {
	misfit = src.Len()
	r.misfits = p.Convert(dst, &src.Vector, r.misfits[:0])
	for _, row := range r.misfits {
		if i := int(row); src.kinds[i] != Number || !parseWithPoint(dst, i, p, src.Bytes(i)) {
			misfit = min(misfit, i)
		}
	}
	if s := p.Spelling(); s.Guessed && s.Style == "" {
		for row, kind := range src.kinds[:misfit] {
			if kind == String && !MayBeTyped(src.Bytes(row), s.Type.Kind == types.Date || s.Type.Kind == types.Timestamp) {
				return row
			}
		}
	}
	return misfit
}

func parseWithPoint(dst *vector.Vector, row int, p *cell.Parser, number []byte) bool {
	text, value := vector.New(types.Text.Type()), vector.New(dst.Type)
	text.SetBytes(text.Extend(1), Respell(number))
	if len(p.Convert(value, text, nil)) > 0 {
		return false
	}
	dst.SetValue(row, value.Value(0))
	return true
}

// Respell gives a point to a number like 12E3, which in a delimited file would be taken for a code.
func Respell(number []byte) []byte {
	for i, c := range number {
		if c == '.' {
			break
		} else if c|0x20 == 'e' {
			return bytes.Join([][]byte{number[:i], number[i:]}, []byte(".0"))
		}
	}
	return number
}

// MayBeTyped reports whether a string may stand for something else than text: a double that JSON
// has no number for, or, if moments count, a date. "12" is text, since the file could have said 12.
func MayBeTyped(text []byte, moments bool) bool {
	if moments && len(text) > len("false") && text[0] != ' ' && text[len(text)-1] != ' ' {
		return true
	}
	return string(text) == "NaN" || string(text) == "Infinity" || string(text) == "-Infinity"
}

func (r *reader) misfit(c *column, row int) error {
	file := r.file.Name
	line := r.line(r.next + row)
	value := abridged(c.cells.Bytes(row))
	if c.cells.kinds[row] == String {
		value = `"` + value + `"`
	}
	if len(c.Path) > 0 {
		return r.request.disproved("%s, line %d, %s: %s is unlike the sampled values; %s",
			file, line, cell.PathOf(c.Name, c.Path), value, declareShape)
	}
	if c.Type.IsNested() {
		return fault.New(fault.Data, "%s, line %d, %s; read_json's option types would read it",
			file, line, c.parser.Explain(c.Name, c.cells.Bytes(row)))
	}
	if c.Guessed || c.Type.Kind == types.Text {
		return r.request.disproved(
			"%s, line %d, column %q: %s is unlike the sampled values; "+
				"give the column's type with read_json(…, types = {…})", file, line, c.Name, value)
	}
	option := "types"
	if c.Type.Kind == types.Date {
		option = "dateformat or types"
	}
	if c.Type.Kind == types.Timestamp {
		option = "timestampformat or types"
	}
	return fault.New(fault.Data, "%s, line %d, column %q: %s is not a valid %s; read_json's option %s would read it",
		file, line, c.Name, value, c.Type, option)
}

// abridged returns the start of a value, for a message.
func abridged(value []byte) string {
	const longest = 60
	if len(value) <= longest {
		return string(value)
	}
	return strings.ToValidUTF8(string(value[:longest]), "") + "…"
}

// Sample reads every stride-th record of some pieces of a file that Peek accepted, up to a limit.
// Values that do not fit their columns are NULL.
func Sample(f File, pieces [][]byte, stride, limit int) *vector.Batch {
	r := reader{lenient: true}
	r.request = &Request{Files: []File{f}, Ignores: func(string) bool { return true }}
	columnTypes := make([]types.Type, len(f.Columns))
	for i := range columnTypes {
		columnTypes[i] = f.Columns[i].Type
	}
	sample := vector.NewBatch(columnTypes)
	for _, piece := range pieces {
		r.load(piece, true)
		for b, _ := r.Next(); b != nil; b, _ = r.Next() {
			for row := 0; row < b.Len && sample.Len < limit; row += stride {
				sample.Append(b, []int32{int32(row)})
			}
		}
	}
	return sample
}
