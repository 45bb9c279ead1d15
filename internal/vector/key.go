package vector

import (
	"bytes"
	"encoding/binary"
	"math"

	"mrsql/internal/types"
)

// Order is the direction of one sort key. The zero Order is ascending with NULLs last.
type Order struct {
	Descending, NullsFirst bool
}

// A sort key starts with a marker that places NULLs. Text ends with textEnd, and its bytes
// textEnd and textEscape are written as textEscape and the byte plus one, so that no key is a prefix
// of another.
const (
	markNullFirst = 0
	markValue     = 1
	markNullLast  = 2
	textEnd       = 0
	textEscape    = 1
	signBit       = 1 << 63
)

// AppendKey appends the sort key of row i: bytes.Compare orders the keys of one type as SQL orders
// the values, also when keys of several columns follow each other.
func (v *Vector) AppendKey(dst []byte, i int, order Order) []byte {
	if v.IsNull(i) {
		if order.NullsFirst {
			return append(dst, markNullFirst)
		}
		return append(dst, markNullLast)
	}
	dst = append(dst, markValue)
	start := len(dst)
	switch {
	case v.Type.HasSpans():
		dst = appendEscaped(dst, v.Bytes(i))
	case v.Type.Kind == types.Double:
		dst = binary.BigEndian.AppendUint64(dst, uint64(OrderedDouble(v.Words[i]))^signBit)
	case v.Type.IsWide():
		x := v.comparable(i)
		dst = binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(dst, uint64(x.Hi)^signBit), x.Lo)
	default:
		dst = binary.BigEndian.AppendUint64(dst, uint64(v.Words[i])^signBit)
	}
	if order.Descending {
		for j := start; j < len(dst); j++ {
			dst[j] = ^dst[j]
		}
	}
	return dst
}

// KeyWord returns the word that a sort key starts with, for a DOUBLE as OrderedDouble gives it.
// It is not ok for NULL, nor for a type that one word does not order.
func KeyWord(key []byte, t types.Type, order Order) (word int64, ok bool) {
	if key[0] != markValue || t.HasSpans() || t.IsWide() {
		return 0, false
	}
	bits := binary.BigEndian.Uint64(key[1:])
	if order.Descending {
		bits = ^bits
	}
	return int64(bits ^ signBit), true
}

// comparable returns the number by which a wide value is compared.
func (v *Vector) comparable(i int) types.Int128 {
	if v.Type.Kind == types.Interval {
		return v.Interval(i).Length()
	}
	return v.Int128(i)
}

// OrderedDouble maps the word of a DOUBLE to an integer that compares as SQL compares the doubles:
// both zeros are equal, and NaN equals itself and is greater than all else.
func OrderedDouble(word int64) int64 {
	const infinity = 0x7ff << 52
	size := word & math.MaxInt64
	switch {
	case size > infinity:
		return math.MaxInt64
	case word < 0:
		return -size
	default:
		return size
	}
}

func appendEscaped(dst, text []byte) []byte {
	if !hasEscapes(text) {
		return append(append(dst, text...), textEnd)
	}
	for _, c := range text {
		if c <= textEscape {
			dst = append(dst, textEscape, c+1)
		} else {
			dst = append(dst, c)
		}
	}
	return append(dst, textEnd)
}

func hasEscapes(text []byte) bool {
	const ones = 0x0101010101010101
	for ; len(text) >= 8; text = text[8:] {
		if w := binary.LittleEndian.Uint64(text); (w-2*ones)&^w&(0x80*ones) != 0 {
			return true
		}
	}
	for _, c := range text {
		if c <= textEscape {
			return true
		}
	}
	return false
}

// AppendElement appends row i to the bytes of a list. Lists so compare and hash as their bytes do.
func (v *Vector) AppendElement(list []byte, i int) []byte {
	list = v.AppendKey(list, i, Order{})
	if v.Type.Kind == types.Interval && !v.IsNull(i) {
		list = binary.BigEndian.AppendUint64(list, uint64(v.High[i]))
	}
	return list
}

// AppendTextElement appends a text to the bytes of a list of texts.
func AppendTextElement(list, text []byte) []byte {
	return appendEscaped(append(list, markValue), text)
}

// AppendElements adds every element of a list to v as a new row.
func (v *Vector) AppendElements(list []byte) {
	for len(list) > 0 {
		list = v.ReadElement(v.Extend(1), list)
	}
}

// ReadElement sets row i to the first element of a list, and returns the rest of the list.
func (v *Vector) ReadElement(i int, list []byte) []byte {
	marker, list := list[0], list[1:]
	switch {
	case marker != markValue:
		v.SetNull(i)
		return list
	case v.Type.HasSpans():
		end := bytes.IndexByte(list, textEnd)
		v.setUnescaped(i, list[:end])
		return list[end+1:]
	}
	first := int64(binary.BigEndian.Uint64(list) ^ signBit)
	switch {
	case v.Type.Kind == types.Interval:
		p := types.PeriodOf(0, int64(binary.BigEndian.Uint64(list[16:])))
		p.Micros = int64(binary.BigEndian.Uint64(list[8:]) - p.Length().Lo)
		v.SetInterval(i, p)
		return list[24:]
	case v.Type.IsWide():
		v.SetInt128(i, types.Int128{Hi: first, Lo: binary.BigEndian.Uint64(list[8:])})
		return list[16:]
	case v.Type.Kind == types.Double && first < 0:
		v.Words[i] = -first | math.MinInt64
	default:
		v.Words[i] = first
	}
	return list[8:]
}

func (v *Vector) setUnescaped(i int, escaped []byte) {
	if !hasEscapes(escaped) {
		v.SetBytes(i, escaped)
		return
	}
	v.own()
	start := len(v.Data)
	for j := 0; j < len(escaped); j++ {
		c := escaped[j]
		if c == textEscape {
			j++
			c = escaped[j] - 1
		}
		v.Data = append(v.Data, c)
	}
	v.Words[i] = Span(start, len(v.Data)-start)
}
