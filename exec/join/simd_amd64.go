//go:build !purego

package join

import "golang.org/x/sys/cpu"

//go:generate go run -C ../../internal/format/kernels . -kernel join -out ../../../exec/join/simd_amd64.s

//go:noescape
func membersAVX2(rows []int32, keys []int64, words []uint64, low int64, places *[256][8]int32) int

// prefetchEach starts to bring the bytes at some addresses into the cache, and those that lie a distance ahead.
//
//go:noescape
func prefetchEach(addresses []uintptr, ahead int)

var hasSIMD = cpu.X86.HasAVX2 && cpu.X86.HasPOPCNT

// setBits lists the places of the bits that are set in each byte.
var setBits = func() (places [256][8]int32) {
	for mask := range places {
		list := places[mask][:0]
		for bit := range int32(8) {
			if mask>>bit&1 != 0 {
				list = append(list, bit)
			}
		}
	}
	return places
}()

// membersSIMD does the first steps of bitmap.members.
func membersSIMD(rows []int32, keys []int64, b *bitmap) (done, found int) {
	const mostWords = 1 << 26 // the kernel numbers the bits in 32
	if !hasSIMD || len(b.words) > mostWords {
		return 0, 0
	}
	done = len(keys) &^ 7
	return done, membersAVX2(rows[:done], keys[:done], b.words, b.low, &setBits)
}
