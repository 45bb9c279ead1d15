package output

import "encoding/binary"

// byteSet is the control characters and two other bytes, in a form that tests eight at a time.
type byteSet struct{ a, b uint64 }

const (
	eachByte = 0x0101010101010101
	highBits = 0x80 * eachByte
)

func newByteSet(a, b byte) *byteSet { return &byteSet{uint64(a) * eachByte, uint64(b) * eachByte} }

// passes reports whether text has some bytes, and none of the set.
func (s *byteSet) passes(text []byte) bool {
	if len(text) < 8 {
		for _, c := range text {
			if c < ' ' || c == byte(s.a) || c == byte(s.b) {
				return false
			}
		}
		return len(text) > 0
	}
	found := s.in(binary.LittleEndian.Uint64(text[len(text)-8:]))
	for ; len(text) > 8; text = text[8:] {
		found |= s.in(binary.LittleEndian.Uint64(text))
	}
	return found&highBits == 0
}

// in leaves some byte's high bit set exactly if word holds a byte of the set.
func (s *byteSet) in(word uint64) uint64 {
	a, b := word^s.a, word^s.b
	return (word-' '*eachByte)&^word | (a-eachByte)&^a | (b-eachByte)&^b
}
