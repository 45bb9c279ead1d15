package vector

import "mrsql/internal/types"

// AppendElement appends row i to the bytes of a list.
func (v *Vector) AppendElement(list []byte, i int) []byte {
	switch kind := v.Type.Kind; {
	case v.IsNull(i):
		return append(list, types.MarkNullLast)
	case kind == types.Int:
		return types.AppendWordKey(append(list, types.MarkValue), v.Words[i])
	case kind == types.Double:
		return types.AppendDoubleElement(list, v.Words[i])
	case kind == types.Text:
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
