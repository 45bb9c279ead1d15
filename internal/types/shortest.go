package types

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
)

const (
	mantissaBits = 52
	exponentBias = 1023
	// shortestRoom holds the whole part of a double, a point, twenty more digits, and the rest of the last store.
	shortestRoom = 48
)

var powersOfFive = func() (powers [21]uint64) {
	powers[0] = 1
	for i := 1; i < len(powers); i++ {
		powers[i] = 5 * powers[i-1]
	}
	return powers
}()

// shortestDecimal returns n such that n / 10^scale reads back as f, and has the fewest digits once its ending zeros
// are dropped. f is from 1e-4 up to 2^52, where 128 bits make the arithmetic exact.
//
// The scale makes the stretch of numbers that read back as f between one and ten wide. So it holds at most one
// multiple of ten, which is then the answer, and else the integer nearest to f. Its ends are never integers. Below a
// power of two it is narrower than is assumed here, but that power is itself the multiple of ten.
func shortestDecimal(f float64) (n uint64, scale int) {
	word := math.Float64bits(f)
	mantissa := word&(1<<mantissaBits-1) | 1<<mantissaBits
	exponent := int(word>>mantissaBits) - exponentBias - mantissaBits
	scale = -(exponent * 315653 >> 20) // times log10(2), rounded down
	five, shift := powersOfFive[scale], uint(1-exponent-scale)
	scaled := func(halves uint64) (whole, fraction uint64) {
		high, low := bits.Mul64(halves, five)
		return high<<((64-shift)&63) | low>>(shift&63), low << ((64 - shift) & 63)
	}

	below, _ := scaled(2*mantissa - 1)
	above, _ := scaled(2*mantissa + 1)
	nearest, fraction := scaled(2 * mantissa)
	nearest += uint64(BoolWord(fraction|nearest&1 > 1<<63)) // a half goes to the even one
	if tens := above / 10 * 10; tens > below {
		return tens, scale
	}
	return nearest, scale
}

// appendShortest appends a double that shortestDecimal takes, with at least one digit after the point.
func appendShortest(dst []byte, f float64) []byte {
	n, scale := shortestDecimal(f)
	whole := uint64(int64(f))
	fraction := n - whole*powersOfFive[scale]<<scale

	out := slices.Grow(dst, shortestRoom)[:len(dst)+shortestRoom]
	point := putDigits(out, len(dst), whole, 1)
	out[point] = '.'
	at := point + 1
	if scale > 16 {
		at = putDigits(out, at, fraction/1e16, scale-16)
		fraction %= 1e16
	} else {
		fraction *= powersOfFive[16-scale] << (16 - scale)
	}

	first := eightDigits(fraction / 1e8)
	binary.LittleEndian.PutUint64(out[at:], first|eightZeros)
	if rest := fraction % 1e8; rest != 0 {
		second := eightDigits(rest)
		binary.LittleEndian.PutUint64(out[at+8:], second|eightZeros)
		return out[:at+16-endingZeros(second)]
	}
	end := max(at+8-endingZeros(first), point+2)
	for out[end-1] == '0' && end > point+2 {
		end--
	}
	return out[:end]
}
