package types

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

const (
	eightZeros = 0x3030303030303030
	// scaledRoom holds a sign, a word's digits, a point, and the rest of the last store.
	scaledRoom = 32
)

// eightDigits returns the digits of n < 10^8, one in each byte, the first in the lowest. It halves
// all parts at once: into fours, twos and ones.
func eightDigits(n uint64) uint64 {
	fours := n/10000 | n%10000<<32
	high := fours * 10486 >> 20 & 0x0000007f0000007f
	twos := high | (fours-100*high)<<16
	high = twos * 103 >> 10 & 0x000f000f000f000f
	return high | (twos-10*high)<<8
}

// endingZeros counts those of what eightDigits gave.
func endingZeros(digits uint64) int { return bits.LeadingZeros64(digits) / 8 }

// putDigits writes n at out[at:], with zeros before it to make at least width digits, and returns
// its end. It may overwrite eight bytes from there.
func putDigits(out []byte, at int, n uint64, width int) int {
	if n >= 1e8 || width > 8 {
		at = putDigits(out, at, n/1e8, width-8)
		n, width = n%1e8, 8
	}
	digits := eightDigits(n)
	width = max(width, 1, 8-bits.TrailingZeros64(digits)/8)
	binary.LittleEndian.PutUint64(out[at:], (digits|eightZeros)>>(uint(64-8*width)&63))
	return at + width
}

// AppendScaled appends n / 10^scale with scale digits after the point.
func AppendScaled(dst []byte, n int64, scale int) []byte {
	at, size := len(dst), uint64(n)
	if size < 1e8 && scale < 8 && at+16 <= cap(dst) {
		// All digits are in one word, of which the whole part and the fraction are each one store.
		out, digits := (*[16]byte)(dst[at:at+16]), eightDigits(size)
		fractionBits := uint(8*scale) & 63
		skipped := uint(bits.TrailingZeros64(digits|1<<56>>fractionBits)) & 56
		binary.LittleEndian.PutUint64(out[:], (digits|eightZeros)>>skipped)
		length := 8 - int(skipped/8)
		if scale == 0 {
			return dst[:at+length]
		}
		binary.LittleEndian.PutUint64(out[(length-scale)&7:], (digits|eightZeros)>>(-fractionBits&63)<<8|'.')
		return dst[:at+length+1]
	}
	return appendAnyScaled(dst, n, scale)
}

func appendAnyScaled(dst []byte, n int64, scale int) []byte {
	at, size := len(dst), uint64(n)
	out := slices.Grow(dst, scaledRoom+scale)[:at+scaledRoom+scale]
	if n < 0 {
		out[at] = '-'
		at, size = at+1, -size
	}
	end := putDigits(out, at, size, scale+1)
	if scale == 0 {
		return out[:end]
	}
	point := end - scale
	if scale <= 8 {
		binary.LittleEndian.PutUint64(out[point+1:], binary.LittleEndian.Uint64(out[point:]))
	} else {
		copy(out[point+1:], out[point:end])
	}
	out[point] = '.'
	return out[:end+1]
}
