package style

import (
	"encoding/binary"

	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// A column's numbers differ in their digits, but have few skeletons: $0.00, $000.00, -$0,000.00. So the
// scanner reads one cell of each, and the others are converted by its shape, eight bytes at a time.

// shapeBytes is the size of the longest cell that has a shape. Two words are read of every cell.
const shapeBytes = 16

const eachByte = 0x0101010101010101

// skeleton is a cell without the values of its digits. The byte of a digit is 0, and no other is.
type skeleton struct {
	head, tail uint64
	size       int
}

// load returns the bytes of a cell that hasShape, with zeros after them.
func load(cell []byte) (head, tail uint64) {
	padded := cell[:shapeBytes]
	masks := &sizeMasks[len(cell)]
	return binary.LittleEndian.Uint64(padded) & masks[0], binary.LittleEndian.Uint64(padded[8:]) & masks[1]
}

// sizeMasks has, for each size of a cell, the bits of both words that belong to it.
var sizeMasks = func() (masks [shapeBytes + 1][2]uint64) {
	for size := range masks {
		masks[size] = [2]uint64{1<<(8*size) - 1, 1<<(8*max(size-8, 0)) - 1}
	}
	return masks
}()

func splitWord(word uint64) (marks, digits uint64) {
	word ^= '0' * eachByte
	overNine := (word&(0x7F*eachByte) + 0x76*eachByte | word) & (0x80 * eachByte)
	marks = word & (overNine >> 7 * 0xFF)
	return marks, word ^ marks
}

// packing says which digits of a word move up by one, two and four bytes to close the gaps between them.
type packing [3]uint64

// packingOf returns the packing of a word of a skeleton, and how many digits that has.
func packingOf(marks uint64) (p packing, digits int) {
	for i := 7; i >= 0; i-- {
		if byte(marks>>(8*i)) != 0 {
			continue
		}
		gap, at := 7-i-digits, i
		for step := range p {
			if gap&(1<<step) != 0 {
				p[step] |= 0xFF << (8 * at)
				at += 1 << step
			}
		}
		digits++
	}
	return p, digits
}

// number returns what the digits of a word spell.
func (p *packing) number(digits uint64) int64 {
	digits = digits&^p[0] | digits&p[0]<<8
	digits = digits&^p[1] | digits&p[1]<<16
	digits = digits&^p[2] | digits&p[2]<<32
	pairs := (digits * (10<<8 + 1) >> 8) & 0x00FF00FF00FF00FF
	fours := (pairs * (100<<16 + 1) >> 16) & 0x0000FFFF0000FFFF
	return int64(fours * (10000<<32 + 1) >> 32)
}

// shape turns the digits of the cells of one skeleton into their values.
type shape struct {
	skeleton
	headPacking, tailPacking packing
	// headWeight is what a 1 in the head's last digit counts, and factor gives the digits their sign and scale.
	headWeight, factor int64
	// least is what the digits spell at least, unless they start with a 0, as codes do.
	least int64
}

// shapes is a hash table in which a newer shape replaces an older.
type shapes [1 << shapeHashBits]shape

const shapeHashBits = 7

func (t *shapes) slot(head, tail uint64) *shape {
	const goldenRatio = 0x9E3779B97F4A7C15
	mixed := (head ^ head>>29 + tail*31) * goldenRatio
	return &t[mixed>>(64-shapeHashBits)]
}

// convert sets words to the values of spans until one has no known shape, and returns how many it has set.
func (t *shapes) convert(words, spans []int64, data []byte) int {
	words = words[:len(spans)]
	for i, span := range spans {
		cell := data[vector.SpanOffset(span):][:vector.SpanLength(span)]
		if !hasShape(cell) {
			return i
		}
		head, tail := load(cell)
		headMarks, headDigits := splitWord(head)
		tailMarks, tailDigits := splitWord(tail)
		s := t.slot(headMarks, tailMarks)
		digits := s.headPacking.number(headDigits)*s.headWeight + s.tailPacking.number(tailDigits)
		if s.head != headMarks || s.tail != tailMarks || s.size != len(cell) || digits < s.least {
			return i
		}
		words[i] = digits * s.factor
	}
	return len(spans)
}

// learn keeps the shape of a scanned cell, whose value is its digits times factor.
func (t *shapes) learn(cell []byte, n *numeral, factor int64) {
	head, tail := load(cell)
	head, _ = splitWord(head)
	tail, _ = splitWord(tail)
	headPacking, _ := packingOf(head)
	tailPacking, tailDigits := packingOf(tail)
	s := shape{skeleton: skeleton{head: head, tail: tail, size: len(cell)}, headPacking: headPacking, tailPacking: tailPacking}
	s.headWeight, s.factor = types.Pow10[tailDigits], factor
	if n.whole > 1 {
		s.least = types.Pow10[n.whole+n.scale-1]
	}
	*t.slot(head, tail) = s
}

func hasShape(cell []byte) bool {
	return 0 < len(cell) && len(cell) <= shapeBytes && cap(cell) >= shapeBytes
}
