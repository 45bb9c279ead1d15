//go:build !purego

package delimited

import (
	"math/bits"

	"golang.org/x/sys/cpu"
)

//go:generate go run -C ../kernels . -kernel marks -out ../delimited/marks_amd64.s

//go:noescape
func markAVX2(m *marks, data []byte, ends []uint32, places *[256][8]uint32)

func fastestMarker() marker {
	if x := &cpu.X86; !x.HasAVX2 || !x.HasPCLMULQDQ || !x.HasBMI1 || !x.HasBMI2 || !x.HasPOPCNT {
		return markPortable
	}
	return func(m *marks, data []byte, ends []uint32) { markAVX2(m, data, ends, &bitPlaces) }
}

// bitPlaces lists, for each byte of a mask, the places of its set bits, from 1.
var bitPlaces [256][8]uint32

func init() {
	for mask := range bitPlaces {
		for i, rest := 0, uint(mask); rest != 0; i, rest = i+1, rest&(rest-1) {
			bitPlaces[mask][i] = uint32(bits.TrailingZeros(rest)) + 1
		}
	}
}
