package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// lanes are the instructions for numbers of one size.
type lanes struct {
	bytes                      int
	broadcast, shiftRight, add func(...Op)
}

var (
	codeLanes = lanes{4, VPBROADCASTD, VPSRLVD, VPADDD}
	wordLanes = lanes{8, VPBROADCASTQ, VPSRLVQ, VPADDQ}
)

// spreadParam returns a vector with a parameter of 64 bits, or its low half, in each lane.
func (l lanes) spreadParam(name string) reg.VecVirtual {
	one := XMM()
	VMOVQ(Load(Param(name), GP64()), one)
	return do(l.broadcast, one)
}

// spread is the type of that name in package packed, in registers.
type spread struct {
	moves, shifts reg.VecVirtual
	starts        [2]reg.GPVirtual
}

const spreadBytes = 80

func loadSpread(at Mem) spread {
	s := spread{moves: do(load, at), shifts: do(load, at.Offset(32)), starts: [2]reg.GPVirtual{GP64(), GP64()}}
	MOVQ(at.Offset(64), s.starts[0])
	MOVQ(at.Offset(72), s.starts[1])
	return s
}

// unpack writes a kernel that takes a group of eight numbers at each step.
func unpack(name string, l lanes) {
	const signature = "func(dst []int%d, src []byte, width uint, mask uint64, base int64, spreads *byte)"
	TEXT(name, NOSPLIT, fmt.Sprintf(signature, 8*l.bytes))
	dst, end := Load(Param("dst").Base(), GP64()), Load(Param("dst").Len(), GP64())
	LEAQ(Mem{Base: dst, Index: end, Scale: uint8(l.bytes)}, end)
	src, width := Load(Param("src").Base(), GP64()), Load(Param("width"), GP64())
	mask, base := l.spreadParam("mask"), l.spreadParam("base")
	table := Mem{Base: Load(Param("spreads"), GP64())}
	spreads := make([]spread, l.bytes/4)
	for i := range spreads {
		spreads[i] = loadSpread(table.Offset(i * spreadBytes))
	}

	JMP(LabelRef("test"))
	Label("group")
	for i, s := range spreads {
		bytes := YMM()
		VMOVDQU(Mem{Base: src, Index: s.starts[0], Scale: 1}, bytes.AsX())
		VINSERTI128(Imm(1), Mem{Base: src, Index: s.starts[1], Scale: 1}, bytes, bytes)
		distances := do(and, mask, do(l.shiftRight, s.shifts, do(VPSHUFB, s.moves, bytes)))
		VMOVDQU(do(l.add, base, distances), Mem{Base: dst, Disp: 32 * i})
	}
	ADDQ(width, src)
	ADDQ(Imm(uint64(8*l.bytes)), dst)
	Label("test")
	CMPQ(dst, end)
	JB(LabelRef("group"))
	VZEROUPPER()
	RET()
}
