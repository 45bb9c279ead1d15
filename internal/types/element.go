package types

import (
	"bytes"
	"encoding/binary"
	"iter"
	"math"
	"math/bits"
)

// The bytes of a list are its elements, one after another. Those of a struct are its fields, as elements,
// and those of a map its entries, as elements that are structs.
//
// An element is a marker, and then, unless it is NULL, bytes that end by themselves and from which the value
// comes back exactly. They are the value's ascending sort key wherever that tells values apart, so most
// nested values compare and hash as their bytes do. The others are ordered ByCanonicalKey.
//
// A list or map that is itself an element ends with MarkEnd. A struct needs no end.
const MarkEnd = 0

// AppendElement appends d, which has the type t, to the bytes of a nested value.
func (t Type) AppendElement(dst []byte, d Datum) []byte {
	if d.Null {
		return append(dst, MarkNullLast)
	}
	dst = append(dst, MarkValue)

	switch t.Kind {
	case Null, Bool, Int, Date, Time, Timestamp:
		dst = AppendWordKey(dst, d.Word)
	case Decimal:
		dst = t.appendDecimalKey(dst, d)
	case Double:
		dst = AppendWordKey(dst, flipNegative(oneNaN(d)))
	case Interval:
		dst = AppendWordKey(AppendInt128Key(dst, d.Interval().Length()), d.High)
	case Text, Blob, JSON:
		dst = AppendBytesKey(dst, d.Bytes)
	case List, Map:
		dst = append(append(dst, d.Bytes...), MarkEnd)
	case Struct:
		dst = append(dst, d.Bytes...)
	}
	return dst
}

func (t Type) appendDecimalKey(dst []byte, d Datum) []byte {
	if t.IsWide() {
		return AppendInt128Key(dst, d.Int128())
	}
	return AppendWordKey(dst, d.Word)
}

// oneNaN returns the word of a double, with the same bits for every NaN, which then sorts last.
func oneNaN(d Datum) int64 {
	if math.IsNaN(d.Float()) {
		return int64(math.Float64bits(math.NaN()))
	}
	return d.Word
}

// flipNegative maps the bits of doubles to integers in the same order, and back.
func flipNegative(word int64) int64 { return word ^ (word >> 63 & math.MaxInt64) }

// AppendDoubleElement appends the double of a word to the bytes of a nested value.
func AppendDoubleElement(dst []byte, word int64) []byte {
	return AppendWordKey(append(dst, MarkValue), flipNegative(oneNaN(Datum{Word: word})))
}

// ReadDoubleElement returns the word of the double that src starts with, which is not NULL.
func ReadDoubleElement(src []byte) int64 { return flipNegative(ReadWordKey(src[1:])) }

// AppendTextElement appends a text to the bytes of a nested value.
func AppendTextElement(dst, text []byte) []byte {
	return AppendBytesKey(append(dst, MarkValue), text)
}

// AppendJSONElement appends valid JSON, which has no byte that needs an escape, to the bytes of a nested value.
func AppendJSONElement(dst, valid []byte) []byte {
	return append(append(append(dst, MarkValue), valid...), bytesEnd)
}

// ReadElement returns the element of type t that src starts with, and the rest of src.
func (t Type) ReadElement(src []byte) (d Datum, rest []byte) {
	if src[0] != MarkValue {
		return Datum{Null: true}, src[1:]
	}
	size := ElementSize(&t, src) - 1
	content, rest := src[1:1+size], src[1+size:]

	switch t.Kind {
	case Null, Bool, Int, Date, Time, Timestamp:
		d.Word = ReadWordKey(content)
	case Decimal:
		d = t.readDecimalKey(content)
	case Double:
		d.Word = flipNegative(ReadWordKey(content))
	case Interval:
		d = readInterval(content)
	case Text, Blob, JSON:
		d.Bytes = unescape(content[:size-1])
	case List, Map:
		d.Bytes = content[:size-1]
	case Struct:
		d.Bytes = content
	}
	return d, rest
}

func (t Type) readDecimalKey(key []byte) Datum {
	first := ReadWordKey(key)
	if t.IsWide() {
		return Datum{Word: int64(binary.BigEndian.Uint64(key[8:])), High: first}
	}
	return Datum{Word: first, High: first >> 63}
}

// readInterval reads an interval's length, and its months and days, which the length does not tell apart.
func readInterval(content []byte) Datum {
	high := ReadWordKey(content[16:])
	micros := binary.BigEndian.Uint64(content[8:]) - PeriodOf(0, high).Length().Lo
	return Datum{Word: int64(micros), High: high}
}

// SkipElement returns what follows the element of type t that src starts with.
func (t Type) SkipElement(src []byte) []byte { return src[ElementSize(&t, src):] }

// WordElementSize is the size of an element of one word that is not NULL.
const WordElementSize = 1 + 8

// ElementSize returns how many bytes the element that src starts with has. Like FieldOffset it takes
// its type by pointer, since copying that would cost more than all else that it does.
func ElementSize(t *Type, src []byte) int {
	switch {
	case src[0] != MarkValue:
		return 1
	case t.Kind == Int:
		return WordElementSize
	case t.Kind == Struct:
		return 1 + FieldOffset(t, src[1:], len(t.parts.fields))
	case t.Kind == List || t.Kind == Map:
		element := t.Element()
		size := 1
		for src[size] != MarkEnd {
			size += ElementSize(&element, src[size:])
		}
		return size + 1
	case descriptors[t.Kind].layout == Bytes:
		return bytesElementSize(src)
	case t.Kind == Interval:
		return 1 + 24
	case t.Precision > WordDigits:
		return 1 + 16
	default:
		return WordElementSize
	}
}

// extent tells where an element that is not NULL ends.
type extent uint8

const (
	oneWord extent = iota
	toBytesEnd
	byType
)

func extentOf(t Type) extent {
	switch {
	case t.IsNested() || t.IsWide():
		return byType
	case t.HasSpans():
		return toBytesEnd
	default:
		return oneWord
	}
}

// FieldOffset returns where field number i starts in a struct of type t.
func FieldOffset(t *Type, value []byte, i int) (offset int) {
	for earlier, extent := range t.parts.extents[:i] {
		switch {
		case value[offset] != MarkValue:
			offset++
		case extent == oneWord:
			offset += WordElementSize
		case extent == toBytesEnd:
			offset += bytesElementSize(value[offset:])
		default:
			offset += ElementSize(&t.parts.fields[earlier].Type, value[offset:])
		}
	}
	return offset
}

// bytesElementSize looks into two words by itself, since most texts are shorter than what repays a search.
func bytesElementSize(src []byte) int {
	const ones = 0x0101010101010101
	for at := 0; at < 16 && at+8 <= len(src); at += 8 {
		word := binary.LittleEndian.Uint64(src[at:]) ^ bytesEnd*ones
		if ends := (word - ones) &^ word & (0x80 * ones); ends != 0 {
			return at + bits.TrailingZeros64(ends)/8 + 1
		}
	}
	return bytes.IndexByte(src, bytesEnd) + 1
}

// Elements yields the elements of a list of type t, or the entries of a map.
func (t Type) Elements(list []byte) iter.Seq[Datum] {
	return func(yield func(Datum) bool) {
		elementType := t.Element()
		for rest := list; len(rest) > 0; {
			var element Datum
			element, rest = elementType.ReadElement(rest)
			if !yield(element) {
				return
			}
		}
	}
}

// Entries yields the keys and values of a map of type t.
func (t Type) Entries(entries []byte) iter.Seq2[Datum, Datum] {
	return func(yield func(key, value Datum) bool) {
		keyType, valueType := t.KeyAndValue()
		for rest := entries; len(rest) > 0; {
			var key, value Datum
			key, rest = keyType.ReadElement(rest[1:]) // an entry is never NULL
			value, rest = valueType.ReadElement(rest)
			if !yield(key, value) {
				return
			}
		}
	}
}

// Field returns field number i of a struct of type t.
func (t Type) Field(value []byte, i int) Datum {
	field, _ := t.Fields()[i].Type.ReadElement(value[FieldOffset(&t, value, i):])
	return field
}
