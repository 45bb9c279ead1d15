package vector

import (
	"encoding/binary"
	"unsafe"
)

// An encoded batch is its row count, then for each column a byte of these flags, its words (for
// spans, their lengths and their bytes) and the flagged parts. Words are in the machine's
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
			dst = v.encodeSpans(dst)
		} else {
			dst = append(dst, bytesOf(v.Words)...)
		}
		dst = append(append(dst, bytesOf(v.High)...), bytesOf(v.Nulls)...)
	}
	return dst
}

func (v *Vector) encodeSpans(dst []byte) []byte {
	for _, span := range v.Words {
		dst = binary.LittleEndian.AppendUint32(dst, uint32(SpanLength(span)))
	}
	for i := range v.Words {
		dst = append(dst, v.Bytes(i)...)
	}
	return dst
}

// Decode makes b the first batch that Encode put in src, borrowing its text, and returns the rest of src.
func (b *Batch) Decode(src []byte) []byte {
	b.Reset(int(binary.LittleEndian.Uint32(src)))
	src = src[4:]
	for _, v := range b.Columns {
		flags := src[0]
		src = src[1:]
		if v.Type.HasSpans() {
			src = v.decodeSpans(src)
		} else {
			src = src[copy(bytesOf(v.Words), src):]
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

func (v *Vector) decodeSpans(src []byte) []byte {
	offset := 0
	for i := range v.Words {
		length := int(binary.LittleEndian.Uint32(src[4*i:]))
		v.Words[i] = Span(offset, length)
		offset += length
	}
	src = src[4*len(v.Words):]
	v.Borrow(src[:offset])
	return src[offset:]
}

func bytesOf[T int64 | bool](s []T) []byte {
	var element T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*int(unsafe.Sizeof(element)))
}
