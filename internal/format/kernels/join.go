package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// members tests eight keys at a time against a bitmap, and looks up the places of the hits by their mask.
func members() {
	TEXT("membersAVX2", NOSPLIT, "func(rows []int32, keys []int64, words []uint64, low int64, places *[256][8]int32) int")
	rows, words := Load(Param("rows").Base(), GP64()), Load(Param("words").Base(), GP64())
	keys, end := Load(Param("keys").Base(), GP64()), Load(Param("keys").Len(), GP64())
	LEAQ(Mem{Base: keys, Index: end, Scale: 8}, end)
	places := Load(Param("places"), GP64())
	low, size := inEachQuarter(Load(Param("low"), GP64())), inEachQuarter(Load(Param("words").Len(), GP64()))
	first, found := do(load, all(0)), GP64()
	XORQ(found, found)

	hitsAt := func(offset int) reg.GPVirtual {
		bit := do(VPSUBQ, low, do(load, Mem{Base: keys, Disp: offset}))
		index := do(VPSRLQ, Imm(6), bit)
		word := do(xor, low, low)
		VPGATHERQQ(do(VPCMPGTQ, index, size), Mem{Base: words, Index: index, Scale: 8}, word)
		hits := GP64()
		VMOVMSKPD(do(VPSLLVQ, do(andNot, all(63), bit), word), hits.As32())
		return hits
	}

	JMP(LabelRef("test"))
	Label("octet")
	hits, later := hitsAt(0), hitsAt(32)
	SHLQ(Imm(4), later)
	ORQ(later, hits)
	POPCNTQ(hits, later)
	SHLQ(Imm(5), hits)
	VMOVDQU(do(VPADDD, Mem{Base: places, Index: hits, Scale: 1}, first), Mem{Base: rows, Index: found, Scale: 4})
	ADDQ(later, found)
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

// inEachQuarter returns a vector with word in each quarter.
func inEachQuarter(word reg.Register) reg.VecVirtual {
	v := YMM()
	VMOVQ(word, v.AsX())
	VPBROADCASTQ(v.AsX(), v)
	return v
}
