package types

import (
	"bytes"
	"encoding/json"
	"math"
	"slices"

	"mrsql/internal/jsontext"
)

// AppendJSON appends d as a JSON value on one line. Numbers keep every digit, and bytes are spelled so that
// a cast to BLOB gives them back. JSON has no number for the doubles "NaN", "Infinity" and "-Infinity",
// so they are those strings, and a JSON value that is not valid is a string too.
func (t Type) AppendJSON(dst []byte, d Datum) []byte {
	return jsonPrinter{}.value(dst, t, d)
}

type jsonPrinter struct {
	// asText spells bytes as printBlob does, and keeps the spacing of a file's JSON.
	asText bool
}

func (p jsonPrinter) value(dst []byte, t Type, d Datum) []byte {
	if d.Null {
		return append(dst, "null"...)
	}

	switch t.Kind {
	case Null, Bool, Int, Decimal:
		dst = t.AppendText(dst, d)
	case Double:
		dst = appendJSONDouble(dst, d.Float())
	case Date, Time, Timestamp, Interval:
		dst = t.AppendText(append(dst, '"'), d)
		if t.UTC {
			dst = append(dst, "+00"...)
		}
		dst = append(dst, '"')
	case Text:
		dst = jsontext.AppendString(dst, d.Bytes)
	case Blob:
		dst = p.blob(dst, t, d)
	case JSON:
		dst = p.json(dst, t, d.Bytes)
	case List:
		dst = p.list(dst, t, d.Bytes)
	case Struct:
		dst = p.fields(dst, t, d.Bytes)
	case Map:
		dst = p.entries(dst, t, d.Bytes)
	}
	return dst
}

func appendJSONDouble(dst []byte, f float64) []byte {
	switch {
	case math.IsNaN(f):
		return append(dst, `"NaN"`...)
	case math.IsInf(f, 1):
		return append(dst, `"Infinity"`...)
	case math.IsInf(f, -1):
		return append(dst, `"-Infinity"`...)
	default:
		return AppendDouble(dst, f)
	}
}

func (p jsonPrinter) blob(dst []byte, t Type, d Datum) []byte {
	if p.asText {
		return jsontext.AppendString(dst, printBlob(nil, t, d))
	}
	return jsontext.AppendString(dst, AppendBlob(nil, d.Bytes))
}

func (p jsonPrinter) json(dst []byte, t Type, text []byte) []byte {
	if t.IsShaped() || p.asText && t.Origin != Computed && json.Valid(text) {
		return append(dst, text...)
	}

	compact := bytes.NewBuffer(dst)
	if err := json.Compact(compact, text); err != nil {
		return jsontext.AppendString(dst, text)
	}
	return compact.Bytes()
}

func (p jsonPrinter) list(dst []byte, t Type, list []byte) []byte {
	elementType := t.Element()
	dst = append(dst, '[')
	for element := range t.Elements(list) {
		dst = append(p.value(dst, elementType, element), ',')
	}
	return jsontext.Close(dst, ']')
}

// fields appends a struct as an object, and a row as an array.
func (p jsonPrinter) fields(dst []byte, t Type, fields []byte) []byte {
	isRow := t.IsRow()
	brackets := "{}"
	if isRow {
		brackets = "[]"
	}

	dst = append(dst, brackets[0])
	for _, field := range t.Fields() {
		if !isRow {
			dst = append(jsontext.AppendString(dst, []byte(field.Name)), ':')
		}
		var value Datum
		value, fields = field.Type.ReadElement(fields)
		dst = append(p.value(dst, field.Type, value), ',')
	}
	return jsontext.Close(dst, brackets[1])
}

// entries appends a map as an object. A key that is no string becomes one.
func (p jsonPrinter) entries(dst []byte, t Type, entries []byte) []byte {
	keyType, valueType := t.KeyAndValue()
	dst = append(dst, '{')
	for key, value := range t.Entries(entries) {
		start := len(dst)
		if keyType.IsNested() && t.Origin == Computed {
			dst = appendSpelled(dst, keyType, key)
		} else {
			dst = p.value(dst, keyType, key)
		}
		if dst[start] != '"' {
			dst = jsontext.AppendString(dst[:start], slices.Clone(dst[start:]))
		}
		dst = append(p.value(append(dst, ':'), valueType, value), ',')
	}
	return jsontext.Close(dst, '}')
}
