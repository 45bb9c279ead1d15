package output

import (
	"bytes"
	"io"
	"math"
	"strings"

	"mrsql/internal/format"
	"mrsql/internal/format/cell"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// guessedSeparators are those that readers look for in a file that does not say which it has.
const guessedSeparators = ",\t;|\x01"

// quoter spells the cells of CSV and TSV.
type quoter struct {
	*dialect
	// separator is the delimiter's first byte: a cell without it cannot hold or begin a delimiter.
	separator      byte
	escapeFormulas bool
	onEscape       func()
	// alone is set for one column, where a bare cell of spaces would read as a blank line, and one with any
	// separator as several columns.
	alone bool
	// always is set if every value is quoted.
	always bool
}

// NewDelimited returns a writer of CSV or TSV, whose cells are divided by o.Delimiter.
func NewDelimited(w io.Writer, fields []types.Field, o Options) (format.Writer, error) {
	d, err := newDialect(fields, o)
	if err != nil {
		return nil, err
	}
	q := &quoter{dialect: d, separator: d.delimiter[0], escapeFormulas: o.EscapeFormulas, onEscape: o.OnEscape, alone: len(fields) == 1}
	l := q.layout(fields)
	if o.Appended {
		l.prepare = func(b *vector.Batch) (*vector.Batch, error) {
			styled, err := restyled(fields, b, o.Formatted)
			if err != nil {
				return nil, err
			}
			return styled, q.checkReadsBack(fields, styled, o.KeepEmptyRows)
		}
	}
	if !o.NoHeader {
		l.head = q.header(fields)
	}
	if err := l.setEncoding(fields, o.Settings); err != nil {
		return nil, err
	}
	return newText(w, l, o.Compression)
}

func (q *quoter) layout(fields []types.Field) *layout {
	l := &layout{
		before: make([]string, len(fields)), rowEnd: q.newLine, null: q.null,
		plain: q.plain, appendCell: q.appendCell, overrides: map[int]cellSpeller{},
	}
	if !q.escapeFormulas && !q.alone && q.null == "" {
		l.special = newByteSet(q.separator, q.quote)
	}
	quoting := *q
	quoting.always = true
	for i := range fields {
		if i > 0 {
			l.before[i] = q.delimiter
		}
		if q.forced[i] {
			l.overrides[i] = quoting.appendCell
		}
	}
	return l
}

func (q *quoter) header(fields []types.Field) string {
	names := make([]string, len(fields))
	for i, field := range fields {
		names[i] = string(q.appendText(nil, []byte(field.Name)))
	}
	return strings.Join(names, q.delimiter) + q.newLine
}

func (q *quoter) plain(t types.Type) bool {
	isUsual := strings.IndexByte(guessedSeparators, q.separator) >= 0 && q.quote == '"' && q.null == ""
	return isUsual && !t.HasSpans() && !q.restyles(t)
}

func (q *quoter) appendCell(dst []byte, v *vector.Vector, i int, scratch *[]byte) []byte {
	switch v.Type.Kind {
	case types.Text, types.JSON:
		return q.appendText(dst, v.Bytes(i))
	case types.Blob:
		*scratch = v.AppendText((*scratch)[:0], i)
		return q.appendText(dst, *scratch)
	case types.Null, types.Bool, types.Int, types.Decimal, types.Double,
		types.Date, types.Time, types.Timestamp, types.Interval, types.List, types.Struct, types.Map:
		// None of these starts with text of the user's, so none can be a formula.
		*scratch = q.spell((*scratch)[:0], v, i)
		return q.appendField(dst, *scratch)
	default:
		panic("no delimited form for " + v.Type.String())
	}
}

// mostPatternDays is the furthest date from 1970 that is also a timestamp, as a pattern needs.
const mostPatternDays = math.MaxInt64 / types.MicrosPerDay

// spell puts a value's text, without quotes, into an empty buffer.
func (q *quoter) spell(buffer []byte, v *vector.Vector, i int) []byte {
	word := v.Words[i]
	switch kind := v.Type.Kind; {
	case !q.restyles(v.Type):
		return v.AppendText(buffer, i)
	case kind == types.Timestamp:
		return q.timestamps.Append(buffer, word)
	case kind == types.Date && max(word, -word) <= mostPatternDays:
		return q.dates.Append(buffer, word*types.MicrosPerDay)
	}
	text := v.AppendText(buffer, i)
	if q.avoidsThousands {
		text = cell.AvoidThousands(text)
	}
	if point := bytes.IndexByte(text, '.'); point >= 0 && q.decimalComma {
		text[point] = ','
	}
	return text
}

func (q *quoter) appendText(dst, text []byte) []byte {
	if q.escapeFormulas && isFormula(text) {
		text = append([]byte{'\''}, text...)
		if q.onEscape != nil {
			q.onEscape()
		}
	}
	return q.appendField(dst, text)
}

func (q *quoter) appendField(dst, field []byte) []byte {
	if !q.always && !q.needsQuotes(field) {
		return append(dst, field...)
	}
	dst = append(dst, q.quote)
	for {
		quote := bytes.IndexByte(field, q.quote)
		if quote < 0 {
			return append(append(dst, field...), q.quote)
		}
		dst = append(dst, field[:quote+1]...)
		dst = append(dst, q.quote)
		field = field[quote+1:]
	}
}

func (q *quoter) needsQuotes(field []byte) bool {
	for _, c := range [...]byte{q.separator, q.quote, '\n', '\r'} {
		if bytes.IndexByte(field, c) >= 0 {
			return true
		}
	}
	if len(field) == 0 || string(field) == q.null {
		return true
	}
	return q.alone && (len(bytes.TrimLeft(field, " ")) == 0 || bytes.ContainsAny(field, guessedSeparators))
}

// isFormula reports whether a spreadsheet may run a text. Some trim spaces before they look.
func isFormula(text []byte) bool {
	text = bytes.TrimLeft(text, " ")
	return len(text) > 0 && strings.IndexByte("=+-@\t\r\n", text[0]) >= 0
}
