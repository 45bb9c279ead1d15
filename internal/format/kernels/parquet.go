package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func parquet() {
	widenNumbers()
	countWithin()
	pickCodes()
}

// eachEight runs body for every eight elements, of so many bytes, of a parameter, with the number of the first. It
// returns how many it has passed when they end, or when body jumps to stop.
func eachEight(parameter string, size uint8, body func(eight Mem, first reg.Register)) {
	elements, count := Load(Param(parameter).Base(), GP64()), Load(Param(parameter).Len(), GP64())
	first := GP64()
	XORQ(first, first)
	ANDQ(I8(-8), count)
	JZ(LabelRef("stop"))
	Label("eight")
	body(Mem{Base: elements, Index: first, Scale: size}, first)
	ADDQ(Imm(8), first)
	CMPQ(first, count)
	JB(LabelRef("eight"))
	Label("stop")
	Store(first, ReturnIndex(0))
	VZEROUPPER()
	RET()
}

func widenNumbers() {
	TEXT("widenAVX2", NOSPLIT, "func(words []int64, numbers []int32) int")
	numbers := Load(Param("numbers").Base(), GP64())
	eachEight("words", 8, func(words Mem, first reg.Register) {
		for half := range 2 {
			four := Mem{Base: numbers, Index: first, Scale: 4, Disp: 16 * half}
			VMOVDQU(do(VPMOVSXDQ, four), words.Offset(32*half))
		}
	})
}

func countWithin() {
	TEXT("countWithinAVX2", NOSPLIT, "func(words []int64, most int64) int")
	most := YMM()
	VMOVQ(Load(Param("most"), GP64()), most.AsX())
	VPBROADCASTQ(most.AsX(), most)
	least := do(VPSUBQ, most, do(load, all(0)))

	eachEight("words", 8, func(words Mem, _ reg.Register) {
		low, high := do(load, words), do(load, words.Offset(32))
		outside := anyOf(do(VPCMPGTQ, most, low), do(VPCMPGTQ, low, least), do(VPCMPGTQ, most, high), do(VPCMPGTQ, high, least))
		VPTEST(outside, outside)
		JNZ(LabelRef("stop"))
	})
}

// pickCodes takes each eight from a window of sixteen codes that starts at the first of them.
func pickCodes() {
	TEXT("pickCodesAVX2", NOSPLIT, "func(codes, picks []int32) int")
	codes, lastWindow := Load(Param("codes").Base(), GP64()), Load(Param("codes").Len(), GP64())
	SUBQ(Imm(16), lastWindow)

	eachEight("picks", 4, func(picks Mem, first reg.Register) {
		start, reach := GP64(), GP32()
		MOVL(picks, start.As32())
		CMPQ(start, lastWindow)
		JG(LabelRef("stop"))
		MOVL(picks.Offset(4*7), reach)
		SUBL(start.As32(), reach)
		CMPL(reach, Imm(16))
		JAE(LabelRef("stop"))

		window := Mem{Base: codes, Index: start, Scale: 4}
		places := do(VPSUBD, do(VPBROADCASTD, picks), do(load, picks))
		near, far := do(VPERMD, window, places), do(VPERMD, window.Offset(32), places)
		picked := YMM()
		VBLENDVPS(do(VPSLLD, Imm(28), places), far, near, picked)
		VMOVDQU(picked, Mem{Base: codes, Index: first, Scale: 4})
	})
}
