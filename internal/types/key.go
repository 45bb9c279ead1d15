package types

import (
	"encoding/binary"
	"math"
)

// A sort key is bytes that compare as SQL orders the values. No key of a type is a prefix of another,
// so the keys of several columns can follow each other. A key starts with a marker that places NULLs.
const (
	MarkNullFirst = 0
	MarkValue     = 1
	MarkNullLast  = 2
)

// A key of bytes ends with bytesEnd. Within it, bytesEnd and bytesEscape are written as bytesEscape
// and the byte plus one.
const (
	bytesEnd    = 0
	bytesEscape = 1
)

const signBit = 1 << 63

// AppendWordKey appends the key of a signed word, without a marker.
func AppendWordKey(dst []byte, word int64) []byte {
	return binary.BigEndian.AppendUint64(dst, uint64(word)^signBit)
}

// ReadWordKey is the inverse of AppendWordKey.
func ReadWordKey(key []byte) int64 { return int64(binary.BigEndian.Uint64(key) ^ signBit) }

// AppendInt128Key appends the key of a number of two words, without a marker.
func AppendInt128Key(dst []byte, x Int128) []byte {
	return binary.BigEndian.AppendUint64(AppendWordKey(dst, x.Hi), x.Lo)
}

// AppendBytesKey appends the key of a span, without a marker.
func AppendBytesKey(dst, span []byte) []byte {
	if !HasEscapes(span) {
		return append(append(dst, span...), bytesEnd)
	}
	for _, c := range span {
		if c <= bytesEscape {
			dst = append(dst, bytesEscape, c+1)
		} else {
			dst = append(dst, c)
		}
	}
	return append(dst, bytesEnd)
}

// AppendBytesKeyOver is a quicker AppendBytesKey that may spoil the eight bytes of capacity after its result.
func AppendBytesKeyOver(dst, span []byte) []byte {
	start, whole := len(dst), len(span)&^7
	if whole+8 > min(cap(span), cap(dst)-start) {
		return AppendBytesKey(dst, span)
	}
	from, to := span[:whole+8], dst[start:start+whole+8]
	var escapes uint64
	for at := 0; at < whole; at += 8 {
		word := binary.LittleEndian.Uint64(from[at:])
		binary.LittleEndian.PutUint64(to[at:], word)
		escapes |= escapesIn(word)
	}
	last, beyond := binary.LittleEndian.Uint64(from[whole:]), ^uint64(0)<<(len(span)&7*8)
	binary.LittleEndian.PutUint64(to[whole:], last&^beyond) // the first of those zeros is bytesEnd
	if escapes|escapesIn(last|beyond) != 0 {
		return AppendBytesKey(dst, span)
	}
	return dst[:start+len(span)+1]
}

// escapesIn is zero unless one of a word's bytes must be escaped.
func escapesIn(word uint64) uint64 {
	const ones = 0x0101010101010101
	return (word - (bytesEscape+1)*ones) &^ word & (0x80 * ones)
}

// unescape returns the span whose key this is, without its end. That is the same memory if it can be.
func unescape(escaped []byte) []byte {
	if !HasEscapes(escaped) {
		return escaped
	}
	span := make([]byte, 0, len(escaped))
	for i := 0; i < len(escaped); i++ {
		c := escaped[i]
		if c == bytesEscape {
			i++
			c = escaped[i] - 1
		}
		span = append(span, c)
	}
	return span
}

// HasEscapes reports whether a span differs from its key, or a key without its end from its span.
func HasEscapes(span []byte) bool {
	for ; len(span) >= 8; span = span[8:] {
		if escapesIn(binary.LittleEndian.Uint64(span)) != 0 {
			return true
		}
	}
	for _, c := range span {
		if c <= bytesEscape {
			return true
		}
	}
	return false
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
