package output

import (
	"bytes"
	"io"
	"strings"

	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// quoter spells the cells of CSV and TSV.
type quoter struct {
	// separator is the delimiter's first byte: a cell without it cannot hold or begin a delimiter.
	separator      byte
	escapeFormulas bool
	// alone is set for one column, where a bare cell of spaces would read as a blank line.
	alone bool
}

func newDelimited(w io.Writer, fields []types.Field, delimiter string, o Options) (format.Writer, error) {
	if delimiter == `\t` {
		delimiter = "\t"
	}
	if strings.ContainsAny(delimiter, "\"\r\n") {
		return nil, fault.New(fault.Usage, "the delimiter %q holds a quote or a line break, so the file could not be read back", delimiter)
	}
	q := quoter{separator: delimiter[0], escapeFormulas: o.EscapeFormulas, alone: len(fields) == 1}
	l := &layout{before: make([]string, len(fields)), rowEnd: "\n", plain: q.plain, appendCell: q.appendCell}
	if !q.escapeFormulas && !q.alone {
		l.special = newByteSet(q.separator, '"')
	}
	var header []byte
	for i, field := range fields {
		if i > 0 {
			l.before[i] = delimiter
		}
		header = q.appendField(append(header, l.before[i]...), []byte(field.Name), true)
	}
	if !o.NoHeader {
		l.head = string(header) + l.rowEnd
	}
	return newText(w, l, o.Compression)
}

func (q quoter) plain(t types.Type) bool {
	return !t.HasSpans() && strings.IndexByte(",\t;|", q.separator) >= 0
}

func (q quoter) appendCell(dst []byte, v *vector.Vector, i int, scratch *[]byte) []byte {
	switch v.Type.Kind {
	case types.Text, types.JSON:
		return q.appendField(dst, v.Bytes(i), true)
	case types.Blob:
		*scratch = v.AppendText((*scratch)[:0], i)
		return q.appendField(dst, *scratch, true)
	case types.Null, types.Bool, types.Int, types.Decimal, types.Double,
		types.Date, types.Time, types.Timestamp, types.Interval, types.List, types.Struct, types.Map:
		// None of these starts with text of the user's, so none can be a formula.
		*scratch = v.AppendText((*scratch)[:0], i)
		return q.appendField(dst, *scratch, false)
	default:
		panic("no delimited form for " + v.Type.String())
	}
}

func (q quoter) appendField(dst, field []byte, isText bool) []byte {
	quoted := q.needsQuotes(field)
	escaped := isText && q.escapeFormulas && isFormula(field)
	quoted = quoted || escaped && q.separator == '\''
	if quoted {
		dst = append(dst, '"')
	}
	if escaped {
		dst = append(dst, '\'')
	}
	if !quoted {
		return append(dst, field...)
	}
	for {
		quote := bytes.IndexByte(field, '"')
		if quote < 0 {
			return append(append(dst, field...), '"')
		}
		dst = append(dst, field[:quote+1]...)
		dst = append(dst, '"')
		field = field[quote+1:]
	}
}

func (q quoter) needsQuotes(field []byte) bool {
	for _, c := range field {
		if c == q.separator || c == '"' || c == '\n' || c == '\r' {
			return true
		}
	}
	return len(field) == 0 || q.alone && len(bytes.TrimLeft(field, " \t")) == 0
}

// isFormula reports whether a spreadsheet may run a text. Some trim spaces before they look.
func isFormula(text []byte) bool {
	text = bytes.TrimLeft(text, " ")
	return len(text) > 0 && strings.IndexByte("=+-@\t\r\n", text[0]) >= 0
}
