package vector

import (
	"slices"

	"mrsql/internal/types"
)

// AppendElement appends row i to the bytes of a list.
func (v *Vector) AppendElement(list []byte, i int) []byte {
	switch kind := v.Type.Kind; {
	case v.IsNull(i):
		return append(list, types.MarkNullLast)
	case kind == types.Int:
		return types.AppendWordKey(append(list, types.MarkValue), v.Words[i])
	case kind == types.Double:
		return types.AppendDoubleElement(list, v.Words[i])
	case kind == types.Text || kind == types.JSON:
		return types.AppendTextElement(list, v.Bytes(i))
	case kind == types.Struct:
		return append(append(list, types.MarkValue), v.Bytes(i)...)
	default:
		return v.Type.AppendElement(list, v.Datum(i))
	}
}

// AppendElements adds every element of a list to v as a new row.
func (v *Vector) AppendElements(list []byte) {
	for len(list) > 0 {
		list = v.ReadElement(v.Extend(1), list)
	}
}

// ReadElement sets row i to the first element of a list, and returns the rest of the list.
func (v *Vector) ReadElement(i int, list []byte) []byte {
	v.DropCodes()
	switch kind := v.Type.Kind; {
	case list[0] != types.MarkValue:
		v.SetNull(i)
		return list[1:]
	case kind == types.Int:
		v.Words[i] = types.ReadWordKey(list[1:])
		return list[types.WordElementSize:]
	case kind == types.Double:
		v.Words[i] = types.ReadDoubleElement(list)
		return list[types.WordElementSize:]
	case kind == types.Struct:
		size := types.ElementSize(&v.Type, list)
		v.SetBytes(i, list[1:size])
		return list[size:]
	}

	element, rest := v.Type.ReadElement(list)
	v.SetDatum(i, element)
	return rest
}

// CutElements sets words from number at on to the spans of a list's first elements, for OpenElements. The list is
// a span in data. It stops at word number limit, and returns how many it has set and the span of the list's rest.
func (v *Vector) CutElements(at, limit int, data []byte, list int64) (count int, rest int64) {
	offset := SpanOffset(list)
	end := offset + SpanLength(list)
	words := v.Words[at:limit]
	for ; count < len(words) && offset < end; count++ {
		size := types.ElementSize(&v.Type, data[offset:])
		words[count] = Span(offset, size)
		offset += size
	}
	return count, Span(offset, end-offset)
}

// OpenElements replaces each word, which is the span of an element in data, with that element's value. An empty
// span stands for NULL. Where it can, v borrows data.
func (v *Vector) OpenElements(data []byte) {
	switch {
	case v.Type.Kind == types.Struct:
		v.borrowElements(data, 0)
	case v.Type.IsNested() || v.Type.IsShaped() || v.Type.HasSpans() && !v.hasEscapedElement(data):
		v.borrowElements(data, 1)
	default:
		v.readElements(data)
	}
}

func (v *Vector) hasEscapedElement(data []byte) bool {
	return slices.ContainsFunc(v.Words, func(span int64) bool {
		return SpanLength(span) > 2 && types.HasEscapes(data[SpanOffset(span)+1:][:SpanLength(span)-2])
	})
}

// borrowElements points each row at what lies between its element's marker and an ending of so many bytes.
func (v *Vector) borrowElements(data []byte, ending int) {
	v.Borrow(data)
	for i, span := range v.Words {
		if isNullElement(data, span) {
			v.SetNull(i)
		} else {
			v.Words[i] = Span(SpanOffset(span)+1, SpanLength(span)-1-ending)
		}
	}
}

func (v *Vector) readElements(data []byte) {
	isInt := v.Type.Kind == types.Int
	for i, span := range v.Words {
		switch {
		case isNullElement(data, span):
			v.SetNull(i)
		case isInt:
			v.Words[i] = types.ReadWordKey(data[SpanOffset(span)+1:])
		default:
			v.ReadElement(i, data[SpanOffset(span):])
		}
	}
}

func isNullElement(data []byte, span int64) bool {
	return SpanLength(span) == 0 || data[SpanOffset(span)] != types.MarkValue
}
