package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// eachGroup writes a loop that hands step each eight of the parameter numbers, in two vectors.
func eachGroup(step func(first, second reg.VecVirtual)) {
	at, end := Load(Param("numbers").Base(), GP64()), Load(Param("numbers").Len(), GP64())
	LEAQ(Mem{Base: at, Index: end, Scale: 8}, end)
	JMP(LabelRef("test"))
	Label("group")
	step(do(load, Mem{Base: at}), do(load, Mem{Base: at, Disp: 32}))
	ADDQ(Imm(64), at)
	Label("test")
	CMPQ(at, end)
	JB(LabelRef("group"))
}

// joinPairs writes a kernel that makes one number of every two distances from a base, in place.
func joinPairs() {
	const lanesInOrder = 0b11_01_10_00
	TEXT("joinPairsAVX2", NOSPLIT, "func(numbers []int64, width uint, base int64)")
	dst := Load(Param("numbers").Base(), GP64())
	width, base := wordLanes.spreadParam("width"), wordLanes.spreadParam("base")
	eachGroup(func(first, second reg.VecVirtual) {
		evens := do(VPSUBQ, base, do(VPUNPCKLQDQ, second, first))
		odds := do(VPSUBQ, base, do(VPUNPCKHQDQ, second, first))
		joined := do(or, evens, do(VPSLLVQ, width, odds))
		VPERMQ(Imm(lanesInOrder), joined, joined)
		VMOVDQU(joined, Mem{Base: dst})
		ADDQ(Imm(32), dst)
	})
	VZEROUPPER()
	RET()
}
