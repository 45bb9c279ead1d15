package engine

import (
	"fmt"
	"slices"

	"mrsql/catalog/formats"
	"mrsql/catalog/source"
	"mrsql/internal/format"
	"mrsql/internal/types"
	"mrsql/internal/vector"
	"mrsql/plan/logical"
)

// resultFields returns the columns of a query as the request wants them.
func (s *statement) resultFields(q *logical.Query) []types.Field {
	if s.request.Nested {
		return q.MarkedFields()
	}

	fields := q.Fields()
	noted := s.request.NestedFlag == "" || s.request.Output == nil
	for i, field := range fields {
		fields[i].Type = field.Type.Plain().Unnested()
		if fields[i].Type != field.Type.Plain() && !noted {
			const notice = "column %q is given as text; %s keeps nested values and bytes as they are"
			s.env.Inform(fmt.Sprintf(notice, field.Name, s.request.NestedFlag))
			noted = true
		}
	}
	return fields
}

// resultTaken returns how the request's output takes JSON.
func (s *statement) resultTaken() source.Taken {
	if !s.request.Nested {
		return source.AsText
	}
	return takenBy(s.request.Format)
}

// takenBy returns how the output of a name takes JSON. It is zero for one that stores types, or has no name.
func takenBy(name string) source.Taken {
	output := formats.OutputNamed(name)
	switch {
	case name == "" || output.Binary && output.Nests:
		return 0
	case output.Nests:
		return source.AsJSON
	default:
		return source.AsText
	}
}

// unnester spells some columns as text, or as lists of text, before they are written.
type unnester struct {
	format.Writer
	columns []int
}

// unnesting returns a writer of the computed types, for one that takes the fields.
func unnesting(w format.Writer, computed []types.Type, fields []types.Field) format.Writer {
	var columns []int
	for i, field := range fields {
		if field.Type.Unmarked().Plain() != computed[i].Plain() {
			columns = append(columns, i)
		}
	}
	if columns == nil {
		return w
	}
	return unnester{w, columns}
}

func (u unnester) Encode(dst []byte, b *vector.Batch) ([]byte, error) {
	spelled := &vector.Batch{Len: b.Len, Columns: slices.Clone(b.Columns)}
	for _, i := range u.columns {
		spelled.Columns[i] = unnest(b.Columns[i])
	}
	return u.Writer.Encode(dst, spelled)
}

func unnest(v *vector.Vector) *vector.Vector {
	if v.Type.Kind == types.JSON {
		text := *v
		text.Type = v.Type.Unnested()
		return &text
	}

	spelled := vector.New(v.Type.Unnested())
	spelled.Reset(v.Len())
	var value []byte
	for i := range v.Words {
		switch {
		case v.IsNull(i):
			spelled.SetNull(i)
			continue
		case spelled.Type.Kind == types.List:
			value = appendTexts(value[:0], v.Type, v.Bytes(i))
		default:
			value = v.AppendText(value[:0], i)
		}
		spelled.SetBytes(i, value)
	}
	return spelled
}

// appendTexts appends the list of the texts of a list's elements.
func appendTexts(dst []byte, t types.Type, list []byte) []byte {
	var text []byte
	for element := range t.Elements(list) {
		if !element.Null {
			text = t.Element().AppendText(text[:0], element)
			element.Bytes = text
		}
		dst = types.Text.Type().AppendElement(dst, element)
	}
	return dst
}
