package vector

import "mrsql/internal/types"

// Order is the direction of one sort key. The zero Order is ascending with NULLs last.
type Order struct {
	Descending, NullsFirst bool
}

// AppendKey appends the sort key of row i: bytes.Compare orders the keys of one type as SQL orders
// the values, also when keys of several columns follow each other.
func (v *Vector) AppendKey(dst []byte, i int, order Order) []byte {
	if v.IsNull(i) {
		if order.NullsFirst {
			return append(dst, types.MarkNullFirst)
		}
		return append(dst, types.MarkNullLast)
	}
	dst = append(dst, types.MarkValue)
	start := len(dst)

	switch v.Type.Ordering() {
	case types.ByWord:
		dst = types.AppendWordKey(dst, v.Words[i])
	case types.ByInt128:
		dst = types.AppendInt128Key(dst, v.Int128(i))
	case types.ByDouble:
		dst = types.AppendWordKey(dst, types.OrderedDouble(v.Words[i]))
	case types.ByLength:
		dst = types.AppendInt128Key(dst, v.Interval(i).Length())
	case types.ByBytes:
		dst = types.AppendBytesKey(dst, v.Bytes(i))
	case types.ByCanonicalKey:
		dst = v.Type.AppendCanonicalKey(dst, v.Datum(i))
	}

	if order.Descending {
		for j := start; j < len(dst); j++ {
			dst[j] = ^dst[j]
		}
	}
	return dst
}

// KeyWord returns the word that a sort key starts with, for a DOUBLE as types.OrderedDouble gives it.
// It is not ok for NULL, nor for a type that one word does not order.
func KeyWord(key []byte, t types.Type, order Order) (word int64, ok bool) {
	if key[0] != types.MarkValue || t.Layout() != types.OneWord {
		return 0, false
	}
	word = types.ReadWordKey(key[1:])
	if order.Descending {
		word = ^word
	}
	return word, true
}
