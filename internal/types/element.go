package types

import (
	"bytes"
	"encoding/binary"
	"math"
)

// AppendElement appends d to the bytes of a list of t. An element is its ascending sort key, so lists
// compare and hash as their bytes do.
func (t Type) AppendElement(list []byte, d Datum) []byte {
	if d.Null {
		return append(list, MarkNullLast)
	}
	list = append(list, MarkValue)

	switch t.Ordering() {
	case ByWord:
		list = AppendWordKey(list, d.Word)
	case ByInt128:
		list = AppendInt128Key(list, d.Int128())
	case ByDouble:
		list = AppendWordKey(list, OrderedDouble(d.Word))
	case ByLength:
		// The length does not tell months from days.
		list = AppendInt128Key(list, d.Interval().Length())
		list = binary.BigEndian.AppendUint64(list, uint64(d.High))
	case ByBytes:
		list = AppendBytesKey(list, d.Bytes)
	}
	return list
}

// AppendTextElement appends a text to the bytes of a list of texts.
func AppendTextElement(list, text []byte) []byte {
	return AppendBytesKey(append(list, MarkValue), text)
}

// ReadElement returns the first element of a list of t, and the rest of the list.
func (t Type) ReadElement(list []byte) (d Datum, rest []byte) {
	if list[0] != MarkValue {
		return Datum{Null: true}, list[1:]
	}
	key := list[1:]

	switch t.Ordering() {
	case ByWord:
		word := ReadWordKey(key)
		d, rest = Datum{Word: word, High: word >> 63}, key[8:]
	case ByInt128:
		x := readInt128Key(key)
		d, rest = Datum{Word: int64(x.Lo), High: x.Hi}, key[16:]
	case ByDouble:
		d, rest = Datum{Word: readDoubleKey(key)}, key[8:]
	case ByLength:
		high := int64(binary.BigEndian.Uint64(key[16:]))
		micros := readInt128Key(key).Lo - PeriodOf(0, high).Length().Lo
		d, rest = Datum{Word: int64(micros), High: high}, key[24:]
	case ByBytes:
		end := bytes.IndexByte(key, bytesEnd)
		d, rest = Datum{Bytes: unescape(key[:end])}, key[end+1:]
	}
	return d, rest
}

func readDoubleKey(key []byte) int64 {
	ordered := ReadWordKey(key)
	if ordered < 0 {
		return -ordered | math.MinInt64
	}
	return ordered
}
