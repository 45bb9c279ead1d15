// Package jsontext spells values as JSON. Its API may change.
package jsontext

import (
	"math"

	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// AppendValue appends row i of v as a JSON value. Numbers keep every digit. JSON has no number for
// the doubles "NaN", "Infinity" and "-Infinity", so they are those strings.
func AppendValue(dst []byte, v *vector.Vector, i int) []byte {
	if v.IsNull(i) {
		return append(dst, "null"...)
	}
	switch v.Type.Kind {
	case types.Bool, types.Int, types.Decimal:
		return v.AppendText(dst, i)
	case types.Double:
		return appendDouble(dst, v.Floats()[i])
	case types.Text:
		return AppendString(dst, v.Bytes(i))
	case types.List:
		return appendArray(dst, v.Type.Element(), v.Bytes(i))
	case types.Null, types.Date, types.Time, types.Timestamp, types.Interval:
		// These print nothing that a string must escape.
		dst = append(dst, '"')
		dst = v.AppendText(dst, i)
		return append(dst, '"')
	default:
		panic("no JSON form for " + v.Type.String())
	}
}

func appendDouble(dst []byte, f float64) []byte {
	switch {
	case math.IsNaN(f):
		return append(dst, `"NaN"`...)
	case math.IsInf(f, 1):
		return append(dst, `"Infinity"`...)
	case math.IsInf(f, -1):
		return append(dst, `"-Infinity"`...)
	default:
		return types.AppendDouble(dst, f)
	}
}

func appendArray(dst []byte, elem types.Type, list []byte) []byte {
	elements := vector.New(elem)
	elements.AppendElements(list)
	dst = append(dst, '[')
	for i := range elements.Len() {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = AppendValue(dst, elements, i)
	}
	return append(dst, ']')
}

// AppendString appends UTF-8 text as a JSON string.
func AppendString(dst, text []byte) []byte {
	const hex = "0123456789abcdef"
	dst = append(dst, '"')
	for _, c := range text {
		switch {
		case c == '"' || c == '\\':
			dst = append(dst, '\\', c)
		case c >= ' ':
			dst = append(dst, c)
		case c == '\n':
			dst = append(dst, `\n`...)
		case c == '\r':
			dst = append(dst, `\r`...)
		case c == '\t':
			dst = append(dst, `\t`...)
		default:
			dst = append(dst, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
		}
	}
	return append(dst, '"')
}
