package packed

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

const (
	// group numbers of any width fill whole bytes.
	group = 8
	// maxShifted is the most bits that one load of a word reaches, at whichever bit of a byte they start.
	maxShifted = 56
	// padding is how far past the bits a kernel may read.
	padding = 32
)

// Unpack sets dst to the numbers of width bits, at most 32, that src starts with, lowest bit first, as Parquet packs them.
// Bits past the end of src read as 0. It is fastest if src has 32 bytes to spare.
func Unpack(dst []int32, src []byte, width uint) { unpack(dst, src, 0, width, 0) }

// number is a code or a word.
type number interface{ int32 | int64 }

// unpack sets dst to base plus each number of src from the one called first.
func unpack[T number](dst []T, src []byte, first int, width uint, base int64) {
	head := min(-first&(group-1), len(dst))
	unpackPortably(dst[:head], src, first, width, base)
	done := head
	if start := (first + head) / group * int(width); start < len(src) {
		done += unpackGroups(dst[head:], src[start:], width, base)
	}
	unpackPortably(dst[done:], src, first+done, width, base)
}

func unpackPortably[T number](dst []T, src []byte, first int, width uint, base int64) {
	mask, bit := maskOf(width), uint(first)*width
	for i := range dst {
		dst[i] = T(base + int64(bitsAt(src, bit)&mask))
		bit += width
	}
}

func maskOf(width uint) uint64 { return 1<<width - 1 }

// bitsAt returns at least maxShifted bits of src, and all 64 from the start of a byte.
func bitsAt(src []byte, bit uint) uint64 {
	at := bit / 8
	if at+8 <= uint(len(src)) {
		return binary.LittleEndian.Uint64(src[at:at+8]) >> (bit % 8)
	}
	var word uint64
	for i := uint(len(src)); i > at; i-- {
		word = word<<8 | uint64(src[i-1])
	}
	return word >> (bit % 8)
}

// widthFor returns the bits in which distances up to the given one are packed.
func widthFor(distance uint64) uint {
	if width := uint(bits.Len64(distance)); width <= maxShifted {
		return width
	}
	return 64
}

// packedSize returns the bytes that count numbers take, which are packed in whole groups.
func packedSize(count int, width uint) int { return (count + group - 1) / group * int(width) }

// pack appends the distances of whole groups of numbers from base. It spoils the numbers.
func pack(dst []byte, numbers []int64, width uint, base int64) []byte {
	end := len(dst) + packedSize(len(numbers), width)
	dst = slices.Grow(dst, end+8-len(dst))
	room := dst[len(dst) : end+8]
	switch {
	case width == 0:
	case width > maxShifted:
		for i, word := range numbers {
			binary.LittleEndian.PutUint64(room[8*i:], uint64(word-base))
		}
	default:
		// Joining two numbers costs less than writing one.
		for 2*width <= maxShifted && len(numbers)%2 == 0 {
			joinPairsPortably(numbers, joinGroups(numbers, width, base), width, base)
			numbers, width, base = numbers[:len(numbers)/2], 2*width, 0
		}
		writeBits(room, numbers, width, base)
	}
	return dst[:end]
}

// joinPairsPortably makes one number of every two distances from the one called first on, in the first half of numbers.
func joinPairsPortably(numbers []int64, first int, width uint, base int64) {
	for i := first; i+1 < len(numbers); i += 2 {
		numbers[i/2] = (numbers[i] - base) | (numbers[i+1]-base)<<(width%64)
	}
}

// writeBits stores a whole word after each number, so that it has no branch. dst has 8 bytes to spare.
func writeBits(dst []byte, numbers []int64, width uint, base int64) {
	var pending uint64
	var at, held uint
	for _, word := range numbers {
		pending |= uint64(word-base) << (held % 8)
		binary.LittleEndian.PutUint64(dst[at:at+8], pending)
		held += width
		at += held / 8
		pending >>= held & 56
		held %= 8
	}
}
