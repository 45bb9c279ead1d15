package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// eachQuartet runs body with the address of every four of the parameter spans.
func eachQuartet(body func(spans reg.Register)) {
	spans, end := Load(Param("spans").Base(), GP64()), Load(Param("spans").Len(), GP64())
	LEAQ(Mem{Base: spans, Index: end, Scale: 8}, end)
	JMP(LabelRef("test"))
	Label("quartet")
	body(spans)
	ADDQ(Imm(32), spans)
	Label("test")
	CMPQ(spans, end)
	JB(LabelRef("quartet"))
}

// fields loads the start of a field and of the next as one word, which is a span but for a subtraction.
func fields() {
	TEXT("fieldsAVX2", NOSPLIT, "func(spans []int64, starts []uint32, stride int)")
	starts, stride := Load(Param("starts").Base(), GP64()), Load(Param("stride"), GP64())
	SHLQ(Imm(2), stride)
	triple := GP64()
	LEAQ(Mem{Base: stride, Index: stride, Scale: 2}, triple)
	eachQuartet(func(spans reg.Register) {
		rows := [4]Mem{
			{Base: starts},
			{Base: starts, Index: stride, Scale: 1},
			{Base: starts, Index: stride, Scale: 2},
			{Base: starts, Index: triple, Scale: 1},
		}
		bounds := words(func(i int) Mem { return rows[i] })
		VMOVDQU(do(VPSUBD, all(1<<32), do(VPSUBD, do(VPSLLQ, Imm(32), bounds), bounds)), Mem{Base: spans})
		LEAQ(Mem{Base: starts, Index: stride, Scale: 4}, starts)
	})
	VZEROUPPER()
	RET()
}

func unquote() {
	TEXT("unquoteAVX2", NOSPLIT, "func(spans []int64, data []byte, quote uint64) bool")
	const dropBoth = 1<<64 - 2<<32 + 1
	data, quote := Load(Param("data").Base(), GP64()), YMM()
	VMOVQ(Load(Param("quote"), GP64()), quote.AsX())
	VPBROADCASTQ(quote.AsX(), quote)
	dropped := do(load, all(0))
	eachQuartet(func(spans reg.Register) {
		q := &quartet{spans: spans, data: data}
		drop := do(and, all(dropBoth), do(VPCMPEQQ, quote, byteAt(0, q.text(0))))
		VMOVDQU(do(VPADDQ, Mem{Base: spans}, drop), Mem{Base: spans})
		VPOR(drop, dropped, dropped)
	})
	found := GP8()
	VPTEST(dropped, dropped)
	SETNE(found)
	Store(found, ReturnIndex(0))
	VZEROUPPER()
	RET()
}

func empty() {
	TEXT("emptyAVX2", NOSPLIT, "func(spans []int64) int64")
	signs, mask := do(load, all(0)), GP64()
	eachQuartet(func(spans reg.Register) {
		VPOR(do(VPSUBQ, all(1<<32), do(and, all(1<<63-1), do(load, Mem{Base: spans}))), signs, signs)
	})
	VMOVMSKPD(signs, mask.As32())
	NEGQ(mask)
	Store(mask, ReturnIndex(0))
	VZEROUPPER()
	RET()
}
