package output

import (
	"mrsql/internal/format/jsontext"
	"mrsql/internal/vector"
)

func jsonLinesLayout(fields []vector.Field) *layout { return objectLayout(fields, "{", "}\n") }

func jsonArrayLayout(fields []vector.Field) *layout {
	l := objectLayout(fields, ",\n{", "}")
	l.head, l.joint, l.tail = "[", len(","), "\n]\n"
	return l
}

func objectLayout(fields []vector.Field, opening, closing string) *layout {
	l := &layout{
		rowEnd: closing, null: "null", special: newByteSet('"', '\\'), mark: `"`,
		plain: func(t vector.Type) bool {
			return t.Kind == vector.Bool || t.Kind == vector.Int || t.Kind == vector.Decimal
		},
		appendCell: func(dst []byte, v *vector.Vector, i int, _ *[]byte) []byte { return AppendJSON(dst, v, i) },
	}
	for _, field := range fields {
		l.before = append(l.before, string(jsontext.AppendString([]byte(opening), []byte(field.Name)))+":")
		opening = ","
	}
	return l
}

// AppendJSON appends row i of v as the JSON formats spell it.
func AppendJSON(dst []byte, v *vector.Vector, i int) []byte { return jsontext.AppendValue(dst, v, i) }
