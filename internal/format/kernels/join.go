package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// members tests eight keys at a time against a bitmap, and looks up the places of the hits by their mask.
func members() {
	TEXT("membersAVX2", NOSPLIT, "func(rows []int32, keys []int64, words []uint64, low int64, places *[256][8]int32) int")
	rows, words := Load(Param("rows").Base(), GP64()), Load(Param("words").Base(), GP64())
	keys, end := Load(Param("keys").Base(), GP64()), Load(Param("keys").Len(), GP64())
	LEAQ(Mem{Base: keys, Index: end, Scale: 8}, end)
	places := Load(Param("places"), GP64())
	low, size := YMM(), YMM()
	VMOVQ(Load(Param("low"), GP64()), low.AsX())
	VPBROADCASTQ(low.AsX(), low)
	VMOVQ(Load(Param("words").Len(), GP64()), size.AsX())
	VPBROADCASTD(size.AsX(), size)
	VPADDD(size, size, size)
	zero, first, found := do(load, all(0)), do(load, all(0)), GP64()
	XORQ(found, found)

	JMP(LabelRef("test"))
	Label("octet")
	// The bitmap is read in halves of words, so that one gather serves all eight.
	const lowHalves, highHalves, inOrder = 0x88, 0xdd, 0xd8
	early, late := do(VPSUBQ, low, do(load, Mem{Base: keys})), do(VPSUBQ, low, do(load, Mem{Base: keys, Disp: 32}))
	bit, beyond := do(VSHUFPS, Imm(lowHalves), late, early), do(VSHUFPS, Imm(highHalves), late, early)
	index := do(VPSRLD, Imm(5), bit)
	inRange := do(and, do(VPCMPEQD, zero, beyond), do(VPCMPGTD, index, size))
	half := do(xor, zero, zero)
	VPGATHERDD(inRange, Mem{Base: words, Index: index, Scale: 4}, half)
	signs := do(VPSLLVD, do(andNot, all(31<<32|31), bit), half)
	hits, count := GP64(), GP64()
	VMOVMSKPS(do(VPERMQ, Imm(inOrder), signs), hits.As32())
	POPCNTQ(hits, count)
	SHLQ(Imm(5), hits)
	VMOVDQU(do(VPADDD, Mem{Base: places, Index: hits, Scale: 1}, first), Mem{Base: rows, Index: found, Scale: 4})
	ADDQ(count, found)
	VPADDD(all(8<<32|8), first, first)
	ADDQ(Imm(64), keys)
	Label("test")
	CMPQ(keys, end)
	JB(LabelRef("octet"))
	Store(found, ReturnIndex(0))
	VZEROUPPER()
	RET()
}

func prefetchEach() {
	TEXT("prefetchEach", NOSPLIT, "func(addresses []uintptr, ahead int)")
	next, end := Load(Param("addresses").Base(), GP64()), Load(Param("addresses").Len(), GP64())
	LEAQ(Mem{Base: next, Index: end, Scale: 8}, end)
	ahead, address := Load(Param("ahead"), GP64()), GP64()
	JMP(LabelRef("test"))
	Label("address")
	MOVQ(Mem{Base: next}, address)
	PREFETCHT1(Mem{Base: address})
	PREFETCHT1(Mem{Base: address, Index: ahead, Scale: 1})
	ADDQ(Imm(8), next)
	Label("test")
	CMPQ(next, end)
	JB(LabelRef("address"))
	RET()
}
