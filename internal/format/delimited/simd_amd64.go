//go:build !purego

package delimited

import (
	"math/bits"

	"golang.org/x/sys/cpu"
)

//go:generate go run -C ../kernels . -kernel index -out ../delimited/simd_amd64.s

//go:noescape
func markAVX2(m *marks, data []byte, ends []uint32, places *[256][8]uint32)

//go:noescape
func fieldsAVX2(spans []int64, starts []uint32, stride int)

//go:noescape
func unquoteAVX2(spans []int64, data []byte, quote uint64) bool

//go:noescape
func emptyAVX2(spans []int64) int64

var hasSIMD = cpu.X86.HasAVX2 && cpu.X86.HasPCLMULQDQ && cpu.X86.HasBMI1 && cpu.X86.HasBMI2 && cpu.X86.HasPOPCNT

// quartets returns the spans that the assembly can take, four at a time.
func quartets(spans []int64) []int64 { return spans[:len(spans)&^3] }

// These do the first steps of their callers' loops, and return how many.

func fieldsSIMD(spans []int64, starts []uint32, stride int) int {
	if !hasSIMD {
		return 0
	}
	fieldsAVX2(quartets(spans), starts, stride)
	return len(quartets(spans))
}

func unquoteSIMD(spans []int64, data []byte, quote byte) (done int, found bool) {
	if !hasSIMD {
		return 0, false
	}
	return len(quartets(spans)), unquoteAVX2(quartets(spans), data, uint64(quote))
}

func emptySIMD(spans []int64) (done int, signs int64) {
	if !hasSIMD {
		return 0, 0
	}
	return len(quartets(spans)), emptyAVX2(quartets(spans))
}

func fastestMarker() marker {
	if !hasSIMD {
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
