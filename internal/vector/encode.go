package vector

import (
	"encoding/binary"
	"math"
	"slices"
	"unsafe"
)

// An encoded batch is its row count, then for each column a byte of these flags, its packed words (for
// spans, their packed lengths and their bytes) and the flagged parts. Numbers are in the machine's
// byte order, which is little-endian on every platform that mrsql is built for.
const (
	encodedHigh = 1 << iota
	encodedNulls
)

// Encode appends b as bytes that hold only its own rows' text. The form is for spills and for
// tasks of one query; it is never stored.
func (b *Batch) Encode(dst []byte) []byte {
	dst = binary.LittleEndian.AppendUint32(dst, uint32(b.Len))
	for _, v := range b.Columns {
		var flags byte
		if v.High != nil {
			flags |= encodedHigh
		}
		if v.Nulls != nil {
			flags |= encodedNulls
		}
		dst = append(dst, flags)
		if v.Type.HasSpans() {
			dst = pack(dst, v.Words, 32)
			for i := range v.Words {
				dst = append(dst, v.Bytes(i)...)
			}
		} else {
			dst = pack(dst, v.Words, 0)
		}
		dst = append(append(dst, bytesOf(v.High)...), bytesOf(v.Nulls)...)
	}
	return dst
}

// EncodedLen returns the rows of the first batch that Encode put in src.
func EncodedLen(src []byte) int { return int(binary.LittleEndian.Uint32(src)) }

// Decode makes b the first batch that Encode put in src, borrowing its text, and returns the rest of src.
func (b *Batch) Decode(src []byte) []byte {
	b.Reset(EncodedLen(src))
	src = src[4:]
	for _, v := range b.Columns {
		flags := src[0]
		src = unpack(v.Words, src[1:])
		if v.Type.HasSpans() {
			offset := 0
			for i, length := range v.Words {
				v.Words[i] = Span(offset, int(length))
				offset += int(length)
			}
			v.Borrow(src[:offset])
			src = src[offset:]
		}
		if flags&encodedHigh != 0 {
			src = src[copy(bytesOf(v.Widen()), src):]
		}
		if flags&encodedNulls != 0 {
			src = src[copy(bytesOf(v.MakeNulls()), src):]
		}
	}
	return src
}

// pack appends words, shifted right, as a width, the least of them, and each one's distance from that
// in so many bytes. Most columns need two, and memory that is not touched is time saved.
func pack(dst []byte, words []int64, shift uint) []byte {
	low, high := int64(math.MaxInt64), int64(math.MinInt64)
	for _, word := range words {
		low, high = min(low, word), max(high, word)
	}
	low, high = low>>shift, high>>shift
	switch span := uint64(high - low); {
	case span <= math.MaxUint8:
		return packAs[uint8](dst, words, shift, low)
	case span <= math.MaxUint16:
		return packAs[uint16](dst, words, shift, low)
	case span <= math.MaxUint32:
		return packAs[uint32](dst, words, shift, low)
	default:
		return packAs[uint64](dst, words, shift, low)
	}
}

type packed interface {
	uint8 | uint16 | uint32 | uint64
}

func packAs[T packed](dst []byte, words []int64, shift uint, low int64) []byte {
	width := int(unsafe.Sizeof(T(0)))
	dst = binary.LittleEndian.AppendUint64(append(dst, byte(width)), uint64(low))
	dst = slices.Grow(dst, width*len(words))
	distances := viewAs[T](dst[len(dst):], len(words))
	for i, word := range words {
		distances[i] = T(word>>(shift&63) - low)
	}
	return dst[:len(dst)+width*len(words)]
}

func unpack(words []int64, src []byte) []byte {
	width, low, src := int(src[0]), int64(binary.LittleEndian.Uint64(src[1:])), src[9:]
	switch packed := src[:width*len(words)]; width {
	case 1:
		unpackFrom[uint8](words, packed, low)
	case 2:
		unpackFrom[uint16](words, packed, low)
	case 4:
		unpackFrom[uint32](words, packed, low)
	default:
		unpackFrom[uint64](words, packed, low)
	}
	return src[width*len(words):]
}

func unpackFrom[T packed](words []int64, src []byte, low int64) {
	for i, distance := range viewAs[T](src, len(words)) {
		words[i] = low + int64(distance)
	}
}

// viewAs returns n numbers in the array of bytes, which has room for them. They need not be aligned.
func viewAs[T packed](bytes []byte, n int) []T {
	if n == 0 {
		return nil
	}
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(bytes))), n)
}

func bytesOf[T int64 | bool](s []T) []byte {
	var element T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*int(unsafe.Sizeof(element)))
}
