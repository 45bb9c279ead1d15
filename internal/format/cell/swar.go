package cell

import "encoding/binary"

// These work on eight bytes of text in a word, the first in its lowest byte.

const (
	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080
	zeros    = '0' * lowBits
)

func load(data []byte, at int) uint64 { return binary.LittleEndian.Uint64(data[at : at+8]) }

// nonDigits sets the top bit of each byte that is above 9, and clears the rest.
func nonDigits(values uint64) uint64 { return ((values&^highBits + 0x76*lowBits) | values) & highBits }

// pairs puts into each byte the number of two digits that starts there.
func pairs(values uint64) uint64 { return values*10 + values>>8 }

// eightDigits returns the number that eight digit values spell.
func eightDigits(values uint64) uint64 {
	values = values * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	values = values * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	return values * (10000<<32 + 1) >> 32
}

var pow10 = func() (powers [20]uint64) {
	powers[0] = 1
	for i := 1; i < len(powers); i++ {
		powers[i] = 10 * powers[i-1]
	}
	return powers
}()
