package types

import (
	"bytes"
	"slices"
)

// AppendCanonicalKey appends the sort key of d, without a marker. It serves every type, and is the only
// way to order those that hold equal values in different bytes: 0.0 and -0.0, a month and 30 days, a map's
// entries in another order, and JSON that is spelled otherwise.
func (t Type) AppendCanonicalKey(dst []byte, d Datum) []byte {
	switch t.Kind {
	case Null, Bool, Int, Date, Time, Timestamp:
		dst = AppendWordKey(dst, d.Word)
	case Decimal:
		dst = t.appendDecimalKey(dst, d)
	case Double:
		dst = AppendWordKey(dst, OrderedDouble(d.Word))
	case Interval:
		dst = AppendInt128Key(dst, d.Interval().Length())
	case Text, Blob:
		dst = AppendBytesKey(dst, d.Bytes)
	case JSON:
		dst = t.appendJSONKey(dst, d.Bytes)
	case List:
		dst = t.appendListKey(dst, d.Bytes)
	case Struct:
		dst = t.appendStructKey(dst, d.Bytes)
	case Map:
		dst = t.appendMapKey(dst, d.Bytes)
	}
	return dst
}

func (t Type) appendMarkedKey(dst []byte, d Datum) []byte {
	if d.Null {
		return append(dst, MarkNullLast)
	}
	return t.AppendCanonicalKey(append(dst, MarkValue), d)
}

func (t Type) appendListKey(dst, list []byte) []byte {
	elementType := t.Element()
	for element := range t.Elements(list) {
		dst = elementType.appendMarkedKey(dst, element)
	}
	return append(dst, MarkEnd)
}

func (t Type) appendStructKey(dst, fields []byte) []byte {
	for _, field := range t.Fields() {
		var value Datum
		value, fields = field.Type.ReadElement(fields)
		dst = field.Type.appendMarkedKey(dst, value)
	}
	return dst
}

func (t Type) appendMapKey(dst, entries []byte) []byte {
	var keys [][]byte
	for entry := range t.Elements(entries) {
		keys = append(keys, t.Element().appendMarkedKey(nil, entry))
	}
	return appendSorted(dst, keys)
}

// appendSorted appends the keys of entries that have no order, and their end.
func appendSorted(dst []byte, keys [][]byte) []byte {
	slices.SortFunc(keys, bytes.Compare)
	for _, key := range keys {
		dst = append(dst, key...)
	}
	return append(dst, MarkEnd)
}

// Compare orders two values of type t that are not NULL.
func (t Type) Compare(a, b Datum) int {
	if t.HasSpans() && (t.Ordering() == ByBytes || bytes.Equal(a.Bytes, b.Bytes)) {
		return bytes.Compare(a.Bytes, b.Bytes)
	}
	return bytes.Compare(t.AppendCanonicalKey(nil, a), t.AppendCanonicalKey(nil, b))
}

// CompareElements orders two elements of type t, with NULL last.
func (t Type) CompareElements(a, b []byte) int {
	ordering := t.Ordering()
	if ordering == ByWord || ordering == ByInt128 || ordering == ByBytes || a[0] != MarkValue || b[0] != MarkValue {
		return bytes.Compare(a, b)
	}
	first, _ := t.ReadElement(a)
	second, _ := t.ReadElement(b)
	return t.Compare(first, second)
}
