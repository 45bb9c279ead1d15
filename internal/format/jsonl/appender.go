package jsonl

import (
	"bytes"
	"context"
	"io"
	"slices"

	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/format/cell"
	"mrsql/internal/format/text"
	"mrsql/internal/jsontext"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// appender copies a file, and adds a line for each row.
type appender struct {
	format.Writer
	file    File
	copier  *text.Copier
	members []member
	// space follows each colon and comma between members, as in the file's first record.
	space        string
	line, moment []byte
}

// member is a column that has a key.
type member struct {
	*Column
	position int
	// key has its quotes and its colon.
	key []byte
	// parser is set for dates and times, and like is then one of the file's own, if its head has one.
	parser *cell.Parser
	like   []byte
}

// NewAppender returns a writer that puts a copy of a file into w, and after it a record for each row of values for
// file.Columns. A writer that is not closed holds the file until its method Discard is called.
func NewAppender(ctx context.Context, env format.Env, file File, w io.Writer) (format.Writer, error) {
	if file.Array {
		return nil, fault.New(fault.Query, "rows cannot be added to %s, which is one JSON array; "+
			"COPY the table to a .jsonl file, and add to that", file.Name)
	}
	err := file.CheckAppend()
	if err != nil {
		return nil, err
	}
	a := &appender{file: file}
	a.copier, err = text.NewCopier(ctx, env, file.Source, w)
	if err != nil {
		return nil, err
	}
	if err := a.study(); err != nil {
		a.Discard()
		return nil, err
	}

	var valueTypes []types.Type
	for _, c := range file.Columns {
		valueTypes = append(valueTypes, c.Type)
	}
	a.Writer = format.Batches(valueTypes, a.add)
	return a, nil
}

// study learns from the file's head how its members are written.
func (a *appender) study() error {
	if err := a.copier.ReadMore(); err != nil {
		return err
	}
	head := a.copier.Held
	if _, value, _ := bytes.Cut(head, []byte(`":`)); bytes.HasPrefix(value, []byte(" ")) {
		a.space = " "
	}

	for i := range a.file.Columns {
		c := &a.file.Columns[i]
		if c.Key < 0 {
			continue
		}
		m := member{Column: c, position: i, key: append(jsontext.AppendString(nil, []byte(a.file.Keys[c.Key])), ':')}
		if c.Type.Kind == types.Date || c.Type.Kind == types.Time || c.Type.Kind == types.Timestamp {
			spelling := c.Spelling
			spelling.Guessed = false
			parser, err := cell.NewParser(spelling)
			if err != nil {
				return err
			}
			m.parser, m.like = parser, stringAfter(head, slices.Concat(m.key, []byte(a.space+`"`)))
		}
		a.members = append(a.members, m)
	}
	return nil
}

func stringAfter(head, opening []byte) []byte {
	_, rest, _ := bytes.Cut(head, opening)
	content, _, _ := bytes.Cut(rest, []byte(`"`))
	return slices.Clone(content)
}

func (a *appender) add(b *vector.Batch) error {
	for row := range b.Len {
		for i := range a.file.Columns {
			if c := &a.file.Columns[i]; c.Key < 0 {
				if err := cell.CheckConstant(a.file.Name, c.Name, c.Value, b.Columns[i], row); err != nil {
					return err
				}
			}
		}
		if err := a.compose(b.Columns, row); err != nil {
			return err
		}
		if err := a.file.CheckText(a.line); err != nil {
			return fault.New(fault.Data, "%s: cannot write %s: %s", a.file.Name, cell.Show(a.line), err.Error())
		}
		if err := a.copier.AppendLine(a.line); err != nil {
			return err
		}
	}
	return nil
}

// compose puts a row's record into line.
func (a *appender) compose(values []*vector.Vector, row int) error {
	a.line = a.line[:0]
	if a.file.Bare && len(a.members) == 1 {
		return a.appendValue(&a.members[0], values, row)
	}

	a.line = append(a.line, '{')
	for i := range a.members {
		m := &a.members[i]
		if i > 0 {
			a.line = append(append(a.line, ','), a.space...)
		}
		a.line = append(append(a.line, m.key...), a.space...)
		if err := a.appendValue(m, values, row); err != nil {
			return err
		}
	}
	a.line = append(a.line, '}')
	return nil
}

func (a *appender) appendValue(m *member, values []*vector.Vector, row int) error {
	v := values[m.position]
	if m.parser == nil || v.IsNull(row) {
		a.line = v.AppendJSON(a.line, row)
		return nil
	}
	a.moment = m.parser.Append(a.moment[:0], v, row, m.like)
	if !m.parser.Holds(a.moment, v, row) {
		return fault.New(fault.Data, "%s, column %q: cannot write %s: the column's spelling would change it to %s",
			a.file.Name, m.Name, cell.Show(v.AppendText(nil, row)), cell.Show(a.moment))
	}
	a.line = jsontext.AppendString(a.line, a.moment)
	return nil
}

func (a *appender) Close() error { return a.copier.Close() }

// Discard may be called again, and after Close.
func (a *appender) Discard() { a.copier.Discard() }
