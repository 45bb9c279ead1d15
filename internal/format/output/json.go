package output

import (
	"io"
	"slices"

	"mrsql/internal/format"
	"mrsql/internal/jsontext"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

func jsonLinesLayout(fields []types.Field) *layout { return objectLayout(fields, "{", "}\n") }

func jsonArrayLayout(fields []types.Field) *layout {
	l := objectLayout(fields, ",\n{", "}")
	l.head = "["
	l.joint = len(",")
	l.tail = "\n]\n"
	return l
}

func objectLayout(fields []types.Field, opening, closing string) *layout {
	l := &layout{
		columnTypes: types.Of(fields), rowEnd: closing, null: "null", special: newByteSet('"', '\\'), mark: `"`,
		plain: func(t types.Type) bool {
			return t.Kind == types.Bool || t.Kind == types.Int || t.Kind == types.Decimal
		},
		appendCell: func(dst []byte, v *vector.Vector, i int, _ *[]byte) []byte { return AppendJSON(dst, v, i) },
	}
	for _, field := range fields {
		l.before = append(l.before, string(jsontext.AppendString([]byte(opening), []byte(field.Name)))+":")
		opening = ","
	}
	return l
}

// NewJSONRows returns a writer of the inside of a JSON array: each row is an array on a line of its
// own, and in what Encode gives, each starts with a comma and a line end.
func NewJSONRows(w io.Writer, fields []types.Field) format.Writer {
	l := objectLayout(nil, "", "]")
	l.columnTypes = types.Of(fields)
	l.before = slices.Repeat([]string{","}, len(fields))
	l.joint = len(",")
	l.before[0] = ",\n["
	return &textWriter{w: w, layout: l}
}

// AppendJSON appends row i of v as the JSON formats spell it.
func AppendJSON(dst []byte, v *vector.Vector, i int) []byte { return v.AppendJSON(dst, i) }
