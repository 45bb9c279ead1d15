package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The offsets of the fields of snappy.tables.
const (
	literalLengths = 0
	literalSizes   = literalLengths + 256
	literalMasks   = literalSizes + 256
	copyLengths    = literalMasks + 8*256
	offsetMasks    = copyLengths + 256
	offsetHighs    = offsetMasks + 4*256
	patterns       = offsetHighs + 4*256
	patternLengths = patterns + 16*16
)

func snappy() {
	measurePairs()
	decodePairs("decodeBytesAVX2", false)
	decodePairs("decodeWordsAVX2", true)
}

func measurePairs() {
	TEXT("measurePairsAVX2", NOSPLIT, "func(steps, src []byte)")
	steps, count := Load(Param("steps").Base(), GP64()), Load(Param("steps").Len(), GP64())
	src := Load(Param("src").Base(), GP64())

	places := GLOBL("places", RODATA|NOPTR)
	for i := range 4 {
		DATA(8*i, U64(0x0706050403020100+uint64(i%2)*8*lowBits))
	}
	zero, three := do(load, all(0)), do(load, all(3*lowBits))
	copySizes := do(load, all(0x00030200))

	Label("next")
	tags := do(load, Mem{Base: src})
	kinds, laterKinds := do(and, tags, three), do(and, Mem{Base: src, Disp: 16}, three)
	sizeIfLiteral := do(VPADDB, all(2*lowBits), do(and, all(0x3f*lowBits), do(VPSRLW, Imm(2), tags)))
	literalSize := do(and, sizeIfLiteral, do(VPCMPEQB, zero, kinds))

	// A shuffle gives 0 for an index whose high bit is set, so each of the two answers for its own 16 bytes.
	copyAt := do(VPADDB, places, literalSize)
	near := do(VPSHUFB, do(VPADDB, all(0x70*lowBits), copyAt), kinds)
	far := do(VPSHUFB, do(VPSUBB, all(16*lowBits), copyAt), laterKinds)
	copySize := do(VPSHUFB, do(or, near, far), copySizes)

	noPair := do(or, do(VPCMPEQB, zero, copySize), do(VPCMPGTB, all(16*lowBits), literalSize))
	VMOVDQU(do(andNot, do(VPADDB, literalSize, copySize), noPair), Mem{Base: steps})
	ADDQ(Imm(32), src)
	ADDQ(Imm(32), steps)
	SUBQ(Imm(32), count)
	JG(LabelRef("next"))
	VZEROUPPER()
	RET()
}

// pairDecoder has the registers of a kernel that decodes pairs.
type pairDecoder struct {
	// in and out are the next bytes to read and write. The step of in is toSteps further on.
	in, toSteps, out, outStart, outEnd, tables reg.Register
	inEnd                                      Mem
	// Of the present pair: its size, its first tag, the length of its literal, and its copy.
	step, tag, literal, length, offset, from reg.GPVirtual
}

func decodePairs(name string, words bool) {
	TEXT(name, NOSPLIT, "func(dst, src, steps []byte, written int, t *struct{}) (nowWritten, read int)")
	d := newPairDecoder()

	Label("pair")
	d.parse()
	if words {
		d.writeWord()
	}
	d.writePair()
	d.writeLongCopy()
	d.writePattern()
	d.writeLoneLiteral()

	Label("stop")
	SUBQ(d.outStart, d.out)
	Store(d.out, ReturnIndex(0))
	SUBQ(Load(Param("src").Base(), GP64()), d.in)
	Store(d.in, ReturnIndex(1))
	VZEROUPPER()
	RET()
}

func newPairDecoder() *pairDecoder {
	d := &pairDecoder{
		in: Load(Param("src").Base(), GP64()), toSteps: Load(Param("steps").Base(), GP64()),
		out: Load(Param("written"), GP64()), outStart: Load(Param("dst").Base(), GP64()), outEnd: Load(Param("dst").Len(), GP64()),
		tables: Load(Param("t"), GP64()), inEnd: AllocLocal(8),
		step: GP64(), tag: GP64(), literal: GP64(), length: GP64(), offset: GP64(), from: GP64(),
	}
	SUBQ(d.in, d.toSteps)
	ADDQ(d.outStart, d.out)
	ADDQ(d.outStart, d.outEnd)
	end := Load(Param("steps").Len(), GP64())
	ADDQ(d.in, end)
	MOVQ(end, d.inEnd)
	return d
}

func (d *pairDecoder) entry(table int, index reg.Register, size uint8) Mem {
	return Mem{Base: d.tables, Disp: table, Index: index, Scale: size}
}

func (d *pairDecoder) parse() {
	MOVBLZX(Mem{Base: d.in, Index: d.toSteps, Scale: 1}, d.step.As32())
	MOVBLZX(Mem{Base: d.in}, d.tag.As32())
	MOVBLZX(d.entry(literalLengths, d.tag, 1), d.literal.As32())
	TESTL(d.step.As32(), d.step.As32())
	JZ(LabelRef("lone"))

	copyTag := GP64()
	MOVBLZX(d.entry(literalSizes, d.tag, 1), copyTag.As32())
	MOVWLZX(Mem{Base: d.in, Index: copyTag, Scale: 1, Disp: 1}, d.offset.As32())
	MOVBLZX(Mem{Base: d.in, Index: copyTag, Scale: 1}, copyTag.As32())
	ANDL(d.entry(offsetMasks, copyTag, 4), d.offset.As32())
	ADDL(d.entry(offsetHighs, copyTag, 4), d.offset.As32())
	MOVBLZX(d.entry(copyLengths, copyTag, 1), d.length.As32())
}

// advance goes on to the next pair, once out is past this one.
func (d *pairDecoder) advance() {
	ADDQ(d.step, d.in)
	CMPQ(d.out, d.outEnd)
	JB(LabelRef("pair"))
	JMP(LabelRef("stop"))
}

// findSource sets from to offset bytes before a place, and jumps if that is outside the output.
func (d *pairDecoder) findSource(place reg.Register, outside string) {
	MOVQ(place, d.from)
	SUBQ(d.offset, d.from)
	CMPQ(d.from, d.outStart)
	JB(LabelRef(outside))
}

// writeWord writes a pair that makes one word, or one word again and again. A word is stored whole, so
// that a later copy can load it before it has reached the cache. Other pairs are left to what follows.
func (d *pairDecoder) writeWord() {
	d.findSource(d.out, "general")
	CMPL(d.offset.As32(), Imm(8))
	JB(LabelRef("general"))

	word, changes := GP64(), d.from
	MOVQ(Mem{Base: d.from}, word)
	MOVQ(Mem{Base: d.in, Disp: 1}, changes)
	XORQ(word, changes)
	ANDQ(d.entry(literalMasks, d.tag, 8), changes)
	XORQ(changes, word)
	total := d.from
	LEAQ(Mem{Base: d.literal, Index: d.length, Scale: 1}, total)
	CMPL(total.As32(), Imm(8))
	JA(LabelRef("repeated"))
	MOVQ(word, Mem{Base: d.out})
	ADDQ(total, d.out)
	d.advance()

	Label("repeated")
	CMPL(d.offset.As32(), Imm(8))
	JNE(LabelRef("general"))
	CMPL(d.literal.As32(), Imm(8))
	JA(LabelRef("general"))
	repeats := YMM()
	VMOVQ(word, repeats.AsX())
	VPBROADCASTQ(repeats.AsX(), repeats)
	VMOVDQU(repeats, Mem{Base: d.out})
	VMOVDQU(repeats, Mem{Base: d.out, Disp: 32})
	MOVQ(word, Mem{Base: d.out, Disp: 64})
	ADDQ(total, d.out)
	d.advance()

	Label("general")
}

func move16(from, to Mem) {
	bytes := XMM()
	VMOVDQU(from, bytes)
	VMOVDQU(bytes, to)
}

// copyStart is where the present pair's copy goes. It takes the register of the literal's length.
func (d *pairDecoder) copyStart() reg.GPVirtual { return d.literal }

func (d *pairDecoder) writePair() {
	move16(Mem{Base: d.in, Disp: 1}, Mem{Base: d.out})
	to := d.copyStart()
	ADDQ(d.out, to)
	d.findSource(to, "stop")
	CMPL(d.offset.As32(), Imm(16))
	JB(LabelRef("pattern"))
	move16(Mem{Base: d.from}, Mem{Base: to})
	LEAQ(Mem{Base: to, Index: d.length, Scale: 1}, d.out)
	CMPL(d.length.As32(), Imm(16))
	JA(LabelRef("long"))
	d.advance()
}

func (d *pairDecoder) writeLongCopy() {
	Label("long")
	for at := 16; at < 64; at += 16 {
		move16(Mem{Base: d.from, Disp: at}, Mem{Base: d.copyStart(), Disp: at})
	}
	d.advance()
}

// writePattern writes a copy that may overlap its own output.
func (d *pairDecoder) writePattern() {
	Label("pattern")
	TESTL(d.offset.As32(), d.offset.As32())
	JZ(LabelRef("stop"))
	to, stride, pattern := d.copyStart(), d.tag, XMM()
	LEAQ(Mem{Base: to, Index: d.length, Scale: 1}, d.out)
	MOVBLZX(d.entry(patternLengths, d.offset, 1), stride.As32())
	SHLL(Imm(4), d.offset.As32())
	VMOVDQU(Mem{Base: d.from}, pattern)
	VPSHUFB(d.entry(patterns, d.offset, 1), pattern, pattern)

	Label("again")
	VMOVDQU(pattern, Mem{Base: to})
	ADDQ(stride, to)
	CMPQ(to, d.out)
	JB(LabelRef("again"))
	d.advance()
}

// writeLoneLiteral writes a literal that is not part of a pair, if its length is in its tag.
func (d *pairDecoder) writeLoneLiteral() {
	const longestInTag = 60
	Label("lone")
	CMPQ(d.in, d.inEnd)
	JAE(LabelRef("stop"))
	LEAQ(Mem{Base: d.literal, Disp: -1}, d.length)
	CMPQ(d.length, Imm(longestInTag))
	JAE(LabelRef("stop"))
	for at := 0; at < 64; at += 32 {
		VMOVDQU(do(load, Mem{Base: d.in, Disp: 1 + at}), Mem{Base: d.out, Disp: at})
	}
	ADDQ(d.literal, d.out)
	LEAQ(Mem{Base: d.literal, Disp: 1}, d.step)
	d.advance()
}
