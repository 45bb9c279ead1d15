package output

import (
	"encoding/binary"
	"slices"
)

// byteSet is the control characters and two other bytes, in a form that tests eight at a time.
type byteSet struct{ a, b uint64 }

const (
	eachByte = 0x0101010101010101
	highBits = 0x80 * eachByte
)

func newByteSet(a, b byte) *byteSet { return &byteSet{uint64(a) * eachByte, uint64(b) * eachByte} }

func (s *byteSet) isAbsentFrom(text []byte) bool {
	for ; len(text) >= 8; text = text[8:] {
		if s.in(binary.LittleEndian.Uint64(text))&highBits != 0 {
			return false
		}
	}
	return !slices.ContainsFunc(text, func(c byte) bool { return c < ' ' || c == byte(s.a) || c == byte(s.b) })
}

// appendClean appends a text, and reports whether it has some bytes and none of the set. It gives up early if not.
func (s *byteSet) appendClean(dst, text []byte) (_ []byte, isClean bool) {
	start, whole := len(dst), len(text)&^7
	dst = slices.Grow(dst, whole+8)
	out := dst[start : start+whole+8]
	for at := 0; at < whole; at += 8 {
		word := binary.LittleEndian.Uint64(text[at : at+8])
		if s.in(word)&highBits != 0 {
			return dst, false
		}
		binary.LittleEndian.PutUint64(out[at:at+8], word)
	}
	var last uint64
	if whole+8 <= cap(text) {
		last = binary.LittleEndian.Uint64(text[whole : whole+8])
	} else {
		copy(out[whole:], text[whole:])
		last = binary.LittleEndian.Uint64(out[whole:])
	}
	binary.LittleEndian.PutUint64(out[whole:], last)
	// A borrow only runs upwards, so the bytes beyond the text cannot mark those within it.
	within := uint64(1)<<(len(text)&7*8) - 1
	return dst[:start+len(text)], s.in(last)&highBits&within == 0 && len(text) > 0
}

// in leaves some byte's high bit set exactly if word holds a byte of the set.
func (s *byteSet) in(word uint64) uint64 {
	a, b := word^s.a, word^s.b
	return (word-' '*eachByte)&^word | (a-eachByte)&^a | (b-eachByte)&^b
}
