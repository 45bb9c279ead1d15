//go:build !purego

package parquet

import "golang.org/x/sys/cpu"

//go:generate go run -C ../kernels . -kernel parquet -out ../parquet/simd_amd64.s

// The kernels take eight numbers at a time. They stop before the last few, or before eight that are wrong or lie
// far apart, and return how many they have taken.

//go:noescape
func widenAVX2(words []int64, numbers []int32) int

//go:noescape
func countWithinAVX2(words []int64, most int64) int

//go:noescape
func pickCodesAVX2(codes, picks []int32) int

func widenSIMD(words []int64, numbers []int32) int {
	if !cpu.X86.HasAVX2 {
		return 0
	}
	return widenAVX2(words, numbers[:len(words)])
}

func countWithinSIMD(words []int64, most int64) int {
	if !cpu.X86.HasAVX2 {
		return 0
	}
	return countWithinAVX2(words, most)
}

func pickCodesSIMD(codes, picks []int32) int {
	if !cpu.X86.HasAVX2 {
		return 0
	}
	return pickCodesAVX2(codes, picks)
}
