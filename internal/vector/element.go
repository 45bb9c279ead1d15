package vector

// AppendElement appends row i to the bytes of a list.
func (v *Vector) AppendElement(list []byte, i int) []byte {
	return v.Type.AppendElement(list, v.Datum(i))
}

// AppendElements adds every element of a list to v as a new row.
func (v *Vector) AppendElements(list []byte) {
	for len(list) > 0 {
		list = v.ReadElement(v.Extend(1), list)
	}
}

// ReadElement sets row i to the first element of a list, and returns the rest of the list.
func (v *Vector) ReadElement(i int, list []byte) []byte {
	element, rest := v.Type.ReadElement(list)
	v.SetDatum(i, element)
	return rest
}
