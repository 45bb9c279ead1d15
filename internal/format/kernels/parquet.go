package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func parquet() {
	lookUpEntries()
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

func lookUpEntries() {
	TEXT("lookUpAVX2", NOSPLIT, "func(words, entries []int64, codes []int32) int")
	entries, codes := Load(Param("entries").Base(), GP64()), Load(Param("codes").Base(), GP64())
	count, last := Load(Param("entries").Len(), GP64()), YMM()
	DECQ(count)
	VMOVQ(count, last.AsX())
	VPBROADCASTD(last.AsX(), last)

	eachEight("words", 8, func(words Mem, first reg.Register) {
		eight := Mem{Base: codes, Index: first, Scale: 4}
		excess := do(xor, last, do(VPMAXUD, eight, last))
		VPTEST(excess, excess)
		JNZ(LabelRef("stop"))

		// Gather instructions are slower than this on many processors.
		for i := 0; i < 8; i += 2 {
			low, high, pair := GP64(), GP64(), XMM()
			MOVL(eight.Offset(4*i), low.As32())
			MOVL(eight.Offset(4*i+4), high.As32())
			VMOVQ(Mem{Base: entries, Index: low, Scale: 8}, pair)
			VMOVHPS(Mem{Base: entries, Index: high, Scale: 8}, pair, pair)
			VMOVDQU(pair, words.Offset(8*i))
		}
	})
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
