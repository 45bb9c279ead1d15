//go:build !purego

package packed

import (
	"encoding/binary"

	"golang.org/x/sys/cpu"
)

//go:generate go run -C ../kernels . -kernel packed -out ../packed/simd_amd64.s

// spread tells a kernel how to fill one vector with numbers of a group. Each half of the vector is loaded
// from its own byte of the group; then each number's bytes are moved to its place, and shifted down.
type spread struct {
	moves  [32]byte
	shifts [32]byte
	starts [2]int
}

// newSpread returns the spread of the numbers from first on into places of size bytes.
func newSpread(first, width, size int) (s spread) {
	for place := 0; place < len(s.moves); place += size {
		bit, half := (first+place/size)*width, place/16
		if place%16 == 0 {
			s.starts[half] = bit / 8
		}
		for i := range size {
			s.moves[place+i] = byte(bit/8 - s.starts[half] + i)
		}
		binary.LittleEndian.PutUint32(s.shifts[place:], uint32(bit%8))
	}
	return s
}

// maxCodeWidth is the most bits that four bytes hold, at whichever bit of the first they start.
const maxCodeWidth = 25

var (
	codeSpreads [maxCodeWidth + 1]spread
	wordSpreads [65][2]spread
)

func init() {
	for width := range codeSpreads {
		codeSpreads[width] = newSpread(0, width, 4)
	}
	for width := range wordSpreads {
		wordSpreads[width] = [2]spread{newSpread(0, width, 8), newSpread(4, width, 8)}
	}
}

// unpackGroups unpacks the whole groups that a kernel can read within src, and returns how many numbers that made.
func unpackGroups[T number](dst []T, src []byte, width uint, base int64) int {
	if !cpu.X86.HasAVX2 || len(src) < padding {
		return 0
	}
	count := len(dst) / group * group
	if spare := len(src) - padding; packedSize(count, width) > spare {
		count = spare / int(width) * group
	}

	switch dst := any(dst[:count]).(type) {
	case []int64:
		unpackWordsAVX2(dst, src, width, maskOf(width), base, &wordSpreads[width])
	case []int32:
		if width > maxCodeWidth {
			return 0
		}
		unpackCodesAVX2(dst, src, width, maskOf(width), base, &codeSpreads[width])
	}
	return count
}

// joinGroups joins the pairs of the whole groups, and returns how many numbers those had.
func joinGroups(numbers []int64, width uint, base int64) int {
	if !cpu.X86.HasAVX2 {
		return 0
	}
	count := len(numbers) / group * group
	joinPairsAVX2(numbers[:count], width, base)
	return count
}

//go:noescape
func joinPairsAVX2(numbers []int64, width uint, base int64)

//go:noescape
func unpackWordsAVX2(dst []int64, src []byte, width uint, mask uint64, base int64, spreads *[2]spread)

//go:noescape
func unpackCodesAVX2(dst []int32, src []byte, width uint, mask uint64, base int64, spreads *spread)
