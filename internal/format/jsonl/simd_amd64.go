//go:build !purego

package jsonl

import "golang.org/x/sys/cpu"

//go:generate go run -C ../kernels . -kernel skeleton -out ../jsonl/simd_amd64.s

var hasAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasBMI1

//go:noescape
func followAVX2(moves []move, data []byte, notes []note, state, at int) (stop, end, count int)

func follow(moves []move, data []byte, notes []note, state, at int) (stop, end, count int) {
	if hasAVX2 {
		return followAVX2(moves, data, notes, state, at)
	}
	return followPortably(moves, data, notes, state, at)
}
