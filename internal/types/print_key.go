package types

import "bytes"

// appendSpelled appends a nested value as DuckDB does where it is the key of a JSON object: [1, 2], {'a': x},
// (1, 2) or {k=v}. JSON within a JSON string would be mostly backslashes.
func appendSpelled(dst []byte, t Type, d Datum) []byte {
	switch {
	case d.Null:
		return append(dst, "NULL"...)
	case !t.IsNested():
		return appendListed(dst, t.AppendText(nil, d))
	case t.Kind == Struct:
		return appendSpelledFields(dst, t, d.Bytes)
	case t.Kind == List:
		dst = append(dst, '[')
		for element := range t.Elements(d.Bytes) {
			dst = append(appendSpelled(dst, t.Element(), element), ", "...)
		}
		return endSpelled(dst, ']')
	}

	keyType, valueType := t.KeyAndValue()
	dst = append(dst, '{')
	for key, value := range t.Entries(d.Bytes) {
		dst = append(appendSpelled(dst, keyType, key), '=')
		dst = append(appendSpelled(dst, valueType, value), ", "...)
	}
	return endSpelled(dst, '}')
}

func appendSpelledFields(dst []byte, t Type, fields []byte) []byte {
	brackets := "{}"
	if t.IsRow() {
		brackets = "()"
	}

	dst = append(dst, brackets[0])
	for _, field := range t.Fields() {
		if !t.IsRow() {
			dst = append(appendQuoted(dst, []byte(field.Name)), ": "...)
		}
		var value Datum
		value, fields = field.Type.ReadElement(fields)
		dst = append(appendSpelled(dst, field.Type, value), ", "...)
	}
	return endSpelled(dst, brackets[1])
}

func endSpelled(dst []byte, bracket byte) []byte {
	return append(bytes.TrimSuffix(dst, []byte(", ")), bracket)
}
