// Package snappy decompresses Snappy blocks, which is most of the work of reading a usual Parquet file.
// It is not part of mrsql's Go API, and may change.
//
// A block is its length and then elements, each led by a tag: a literal has its bytes, and a copy repeats
// earlier output from some offset back. In columns of data an element makes about four bytes, and a decoder
// that branches on each tag mispredicts most of the time. This one takes a pair at a step: a short literal,
// if there is one, and a copy. Vector instructions first work out how long a pair would be at every byte
// of a window of the input, so that finding the next takes one load.
package snappy

import (
	"encoding/binary"
	"errors"

	"github.com/klauspost/compress/snappy"
)

// ErrLength is the error of a block that has another length than was expected.
var ErrLength = errors.New("its Snappy data has another length")

var errCorrupt = errors.New("its Snappy data is corrupt")

// Content says what a block is likely to hold. It changes only the speed.
type Content bool

// The contents: anything, or values of eight bytes.
const (
	Bytes Content = false
	Words Content = true
)

// Decode fills dst, which must be of the block's length.
func Decode(dst, src []byte, content Content) error {
	length, size := binary.Uvarint(src)
	if size <= 0 || length != uint64(len(dst)) {
		return ErrLength
	}
	if !hasSIMD {
		return decodePortable(dst, src)
	}

	d := decoder{dst: dst, src: src, read: size}
	if !d.decode(content) || d.written != len(dst) {
		return errCorrupt
	}
	return nil
}

// DecodeStart decodes the start of a block, up to the first element that is cut short, invalid, or does not
// fit in dst. It returns the part of dst that it has filled.
func DecodeStart(dst, src []byte) []byte {
	_, size := binary.Uvarint(src)
	if size <= 0 {
		return dst[:0]
	}
	d := decoder{dst: dst, src: src, read: size}
	d.decode(Bytes)
	return dst[:d.written]
}

func decodePortable(dst, src []byte) error {
	if _, err := snappy.Decode(dst, src); err != nil {
		return errCorrupt
	}
	return nil
}
