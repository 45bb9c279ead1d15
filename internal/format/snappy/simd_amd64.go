//go:build !purego

package snappy

import "golang.org/x/sys/cpu"

//go:generate go run -C ../kernels . -kernel snappy -out ../snappy/simd_amd64.s

// measurePairsAVX2 sets each step to the size of the pair that would start at that byte of src, or to 0
// if what starts there is no pair. It takes 32 at a time, and reads 16 bytes further.
//
//go:noescape
func measurePairsAVX2(steps, src []byte)

// The kernels decode from the start of src, where steps start too, to dst[written:]. They stop at the end of
// steps, which zeros follow, when dst is full, or before an element that is rare or invalid. They read and
// write up to margin bytes beyond the ends.
//
//go:noescape
func decodeBytesAVX2(dst, src, steps []byte, written int, t *tables) (nowWritten, read int)

//go:noescape
func decodeWordsAVX2(dst, src, steps []byte, written int, t *tables) (nowWritten, read int)

const (
	window = 2048
	margin = 128
)

// tables has what the kernels look up. internal/format/kernels knows its layout.
type tables struct {
	// By the first tag of a pair: its literal's length, the bytes that this takes with its tag, and a
	// mask of that length. All are 0 if there is no literal.
	literalLength, literalSize [256]uint8
	literalMask                [256]uint64
	// By the tag of a copy: its length, which of the next two bytes are its offset, and what the tag adds to that.
	copyLength             [256]uint8
	offsetMask, offsetHigh [256]uint32
	// By an offset below 16: the shuffle that repeats so many bytes, and its whole repeats' length.
	pattern       [16][16]uint8
	patternLength [16]uint8
}

var lookup = newTables()

func newTables() *tables {
	t := new(tables)
	for tag := range 256 {
		length := uint8(tag>>2 + 1)
		switch tag & 3 {
		case literal:
			t.literalLength[tag], t.literalSize[tag] = length, length+1
			t.literalMask[tag] = 1<<(8*uint(length)) - 1
		case copy1:
			t.copyLength[tag] = uint8(tag>>2&7 + 4)
			t.offsetMask[tag], t.offsetHigh[tag] = 0xff, uint32(tag>>5<<8)
		case copy2:
			t.copyLength[tag] = length
			t.offsetMask[tag] = 0xffff
		}
	}
	for offset := 1; offset < 16; offset++ {
		for i := range 16 {
			t.pattern[offset][i] = uint8(i % offset)
		}
		t.patternLength[offset] = uint8(16 - 16%offset)
	}
	return t
}

var hasSIMD = cpu.X86.HasAVX2

// decodeSIMD decodes all but the last elements, and reports whether they are valid.
func (d *decoder) decodeSIMD(content Content) bool {
	var steps [window + margin]byte
	for hasSIMD && len(d.src)-d.read >= 2*margin && len(d.dst)-d.written > margin {
		size := min(len(d.src)-d.read-margin, window) &^ 31
		measurePairsAVX2(steps[:size], d.src[d.read:])
		clear(steps[size:][:margin])
		if !d.pairs(steps[:size], content) {
			return false
		}
	}
	return true
}

// pairs decodes what starts within the steps, and reports whether it is valid.
func (d *decoder) pairs(steps []byte, content Content) bool {
	start, end := d.read, d.read+len(steps)
	dst := d.dst[:len(d.dst)-margin]
	for d.read < end && d.written < len(dst) {
		var read int
		if content == Words {
			d.written, read = decodeWordsAVX2(dst, d.src[d.read:], steps[d.read-start:], d.written, lookup)
		} else {
			d.written, read = decodeBytesAVX2(dst, d.src[d.read:], steps[d.read-start:], d.written, lookup)
		}
		d.read += read
		if d.read < end && !d.element() {
			return false
		}
	}
	return true
}
