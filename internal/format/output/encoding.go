package output

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"mrsql/internal/fault"
	"mrsql/internal/format/text"
	"mrsql/internal/types"
)

// charset is an encoding other than UTF-8, in which the rows of some fields are written.
type charset struct {
	name     string
	encoding encoding.Encoding
	fields   []types.Field
}

// setEncoding applies ENCODING and BOM to a layout that is otherwise complete, and has no joint or tail.
func (l *layout) setEncoding(fields []types.Field, s Settings) error {
	name, err := s.Text("encoding", "utf-8")
	if err != nil {
		return err
	}
	e, err := text.OutputEncoding(name)
	if err != nil {
		return err
	}
	c := &charset{name: name, encoding: e, fields: fields}

	// Without its mark, no program would know UTF-16 or UTF-32.
	space, _ := e.NewEncoder().String(" ")
	isMarked, err := s.Switch("bom", len(space) > 1)
	if err != nil {
		return err
	}
	if _, lacksMark := c.lacks([]byte(text.Mark)); isMarked && lacksMark {
		return fault.New(fault.Usage, "%s has no byte order mark; BOM is for UTF-8, UTF-16 and UTF-32", name)
	}
	if isMarked {
		l.head = text.Mark + l.head
	}
	if e == unicode.UTF8 {
		return nil
	}

	frame := l.head + l.null + strings.Join(l.before, "")
	if r, isLacking := c.lacks([]byte(frame)); isLacking {
		return fault.New(fault.Usage, "%s cannot hold %q (%U), which is in a column's name, the delimiter or NULLSTR", name, r, r)
	}
	l.charset = c
	l.head, err = e.NewEncoder().String(l.head)
	return err
}

// lacks returns the first character of a text that the encoding cannot hold.
func (c *charset) lacks(content []byte) (r rune, found bool) {
	_, held, err := transform.Bytes(c.encoding.NewEncoder(), content)
	r, _ = utf8.DecodeRune(content[held:])
	return r, err != nil
}

// appendRows appends the rows of p's batch.
func (c *charset) appendRows(dst []byte, p *printer, rows int) ([]byte, error) {
	p.spelled = p.appendRows(p.spelled[:0], p.columns, 0, rows)
	dst, _, err := transform.Append(c.encoding.NewEncoder(), dst, p.spelled)
	if err == nil {
		return dst, nil
	}
	for row := range rows {
		for i, field := range c.fields {
			p.spelled = p.appendRows(p.spelled[:0], p.columns[i:i+1], row, row+1)
			if r, isLacking := c.lacks(p.spelled); isLacking {
				return nil, fault.New(fault.Data, "%s cannot hold %q (%U), which is in the column %q; replace it, or write UTF-8 with BOM",
					c.name, r, r, field.Name)
			}
		}
	}
	return nil, err
}
