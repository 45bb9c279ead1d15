package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// wordLoops writes the kernels of package wordloop.
func wordLoops() {
	gatherWords()
	gatherCodes()
	selectRange()
	lessWords()
	sumsOrDifferences("addAVX2", func(a, b Op) (result, overflow reg.VecVirtual) {
		result = do(VPADDQ, a, b)
		return result, do(and, do(xor, a, result), do(xor, b, result))
	})
	sumsOrDifferences("subtractAVX2", func(a, b Op) (result, overflow reg.VecVirtual) {
		result = do(VPSUBQ, b, a)
		return result, do(and, do(xor, a, b), do(xor, a, result))
	})
	multiplyWords()
	boundWords()
	sumHighHalves()
}

// stepper walks slices by one index, eight values at a step.
type stepper struct{ index reg.GPVirtual }

func newStepper() stepper { return stepper{GP64()} }

// slice returns the place of the step's first value in a parameter whose values have size bytes.
func (s stepper) slice(name string, size uint8) Mem {
	return Mem{Base: Load(Param(name).Base(), GP64()), Index: s.index, Scale: size}
}

// run repeats body until the index reaches the parameter n.
func (s stepper) run(body func()) {
	n := Load(Param("n"), GP64())
	XORQ(s.index, s.index)
	Label("step")
	body()
	ADDQ(Imm(8), s.index)
	CMPQ(s.index, n)
	JB(LabelRef("step"))
}

// runHalves is run with a body for four words, which is told their offset in bytes.
func (s stepper) runHalves(body func(offset int)) {
	s.run(func() {
		body(0)
		body(32)
	})
}

// returnFolded makes a result of the four words of v, joined by an instruction.
func returnFolded(result int, join func(...Op), v reg.VecVirtual) {
	v = do(join, do(VPERMQ, Imm(0b01001110), v), v)
	v = do(join, do(VPERMQ, Imm(0b10110001), v), v)
	word := GP64()
	VMOVQ(v.AsX(), word)
	Store(word, ReturnIndex(result))
}

func leaveVectors() {
	VZEROUPPER()
	RET()
}

// gatherLoop has fetch copy 16 bytes at a time, given the place of each of their values. It stops before a step with a row
// above the parameter last, and returns how many it did. Gather instructions are slower than this on many processors.
func gatherLoop(size int, fetch func(into reg.VecVirtual, from []Mem)) {
	s := newStepper()
	dst, rows, src := s.slice("dst", uint8(size)), s.slice("rows", 4), Load(Param("src").Base(), GP64())
	last := codeLanes.spreadParam("last")
	s.run(func() {
		excess := do(xor, last, do(VPMAXUD, rows, last))
		VPTEST(excess, excess)
		JNZ(LabelRef("stop"))
		for first := 0; first < 8; first += 16 / size {
			from := make([]Mem, 16/size)
			for i := range from {
				row := GP64()
				MOVL(rows.Offset(4*(first+i)), row.As32())
				from[i] = Mem{Base: src, Index: row, Scale: uint8(size)}
			}
			values := XMM()
			fetch(values, from)
			VMOVDQU(values, dst.Offset(size*first))
		}
	})
	Label("stop")
	Store(s.index, ReturnIndex(0))
	leaveVectors()
}

func gatherWords() {
	TEXT("gatherAVX2", NOSPLIT, "func(n int, dst, src []int64, rows []int32, last uint64) (done int)")
	gatherLoop(8, func(into reg.VecVirtual, from []Mem) {
		VMOVQ(from[0], into)
		VMOVHPS(from[1], into, into)
	})
}

func gatherCodes() {
	TEXT("gatherCodesAVX2", NOSPLIT, "func(n int, dst, src, rows []int32, last uint64) (done int)")
	gatherLoop(4, func(into reg.VecVirtual, from []Mem) {
		VMOVD(from[0], into)
		for i := 1; i < len(from); i++ {
			VPINSRD(Imm(uint64(i)), from[i], into, into)
		}
	})
}

// selectRange stores eight rows at every step, those that pass first, and moves on by their number.
func selectRange() {
	TEXT("selectAVX2", NOSPLIT, "func(n int, dst, rows []int32, values []int64, low, width int64, passing *uint8) (count int)")
	s := newStepper()
	rows, values := s.slice("rows", 4), s.slice("values", 8)
	dst, passing := Load(Param("dst").Base(), GP64()), Load(Param("passing"), GP64())
	low, width := wordLanes.spreadParam("low"), wordLanes.spreadParam("width")
	fails := func(at Mem) reg.VecVirtual { return do(VPCMPGTQ, width, do(VPSUBQ, low, do(load, at))) }
	count, failed := GP64(), GP64()
	XORQ(count, count)
	s.run(func() {
		VMOVMSKPS(do(VSHUFPS, Imm(0b10001000), fails(values.Offset(32)), fails(values)), failed.As32())
		places := do(VPMOVZXBD, Mem{Base: passing, Index: failed, Scale: 8})
		VMOVDQU(do(VPERMD, rows, places), Mem{Base: dst, Index: count, Scale: 4})
		POPCNTL(failed.As32(), failed.As32())
		ADDQ(Imm(8), count)
		SUBQ(failed, count)
	})
	Store(count, ReturnIndex(0))
	leaveVectors()
}

// pairLoop sets the parameter dst to what f makes of a and b.
func pairLoop(f func(a, b reg.VecVirtual) reg.VecVirtual) {
	s := newStepper()
	dst, a, b := s.slice("dst", 8), s.slice("a", 8), s.slice("b", 8)
	s.runHalves(func(offset int) {
		VMOVDQU(f(do(load, a.Offset(offset)), do(load, b.Offset(offset))), dst.Offset(offset))
	})
}

func lessWords() {
	TEXT("lessAVX2", NOSPLIT, "func(n int, dst, a, b []int64)")
	pairLoop(func(a, b reg.VecVirtual) reg.VecVirtual { return do(VPSRLQ, Imm(63), do(VPCMPGTQ, a, b)) })
	leaveVectors()
}

func sumsOrDifferences(name string, f func(a, b Op) (result, overflow reg.VecVirtual)) {
	TEXT(name, NOSPLIT, "func(n int, dst, a, b []int64) (overflow int64)")
	signs := do(load, all(0))
	pairLoop(func(a, b reg.VecVirtual) reg.VecVirtual {
		result, overflow := f(a, b)
		VPOR(overflow, signs, signs)
		return result
	})
	returnFolded(0, or, signs)
	leaveVectors()
}

func multiplyWords() {
	TEXT("multiplyAVX2", NOSPLIT, "func(n int, dst, a, b []int64) (aBits, bBits int64)")
	zero, aBits, bBits := do(load, all(0)), do(load, all(0)), do(load, all(0))
	pairLoop(func(a, b reg.VecVirtual) reg.VecVirtual {
		VPOR(do(xor, do(VPCMPGTQ, a, zero), a), aBits, aBits)
		VPOR(do(xor, do(VPCMPGTQ, b, zero), b), bBits, bBits)
		return do(VPADDQ, times(b, a), do(VPSLLQ, Imm(32), do(VPMULUDQ, a, do(VPSRLQ, Imm(32), b))))
	})
	returnFolded(0, or, aBits)
	returnFolded(1, or, bBits)
	leaveVectors()
}

// boundWords finds the bounds of each of a step's eight places.
func boundWords() {
	TEXT("boundsAVX2", NOSPLIT, "func(n int, values []int64, lows, highs *int64)")
	s := newStepper()
	values := s.slice("values", 8)
	lows := [2]reg.VecVirtual{do(load, all(1<<63-1)), do(load, all(1<<63-1))}
	highs := [2]reg.VecVirtual{do(load, all(1<<63)), do(load, all(1<<63))}
	s.runHalves(func(offset int) {
		v, low, high := do(load, values.Offset(offset)), lows[offset/32], highs[offset/32]
		VBLENDVPD(do(VPCMPGTQ, v, low), v, low, low)
		VBLENDVPD(do(VPCMPGTQ, high, v), v, high, high)
	})
	toLows, toHighs := Load(Param("lows"), GP64()), Load(Param("highs"), GP64())
	for half := range lows {
		VMOVDQU(lows[half], Mem{Base: toLows, Disp: 32 * half})
		VMOVDQU(highs[half], Mem{Base: toHighs, Disp: 32 * half})
	}
	leaveVectors()
}

func sumHighHalves() {
	TEXT("sumHighHalvesAVX2", NOSPLIT, "func(n int, values []int64) (sum int64)")
	s := newStepper()
	values, sums := s.slice("values", 8), do(load, all(0))
	s.runHalves(func(offset int) { VPADDQ(do(VPSRLQ, Imm(32), do(load, values.Offset(offset))), sums, sums) })
	returnFolded(0, VPADDQ, sums)
	leaveVectors()
}
