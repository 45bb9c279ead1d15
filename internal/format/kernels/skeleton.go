package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The layouts of jsonl's move and note, and its constants.
const (
	moveMask, moveSize, moveNext, moveOther, moveForm, moveNoted, moveShift = 64, 72, 76, 80, 84, 85, 7

	noteMove, noteFrom, noteEnd, noteBytes = 0, 4, 8, 12

	formBracket, formPlain = 1, 2

	classString, classInteger, classOther = 0, 1, 2

	longestInteger = 18
)

// follower holds the registers of followAVX2.
type follower struct {
	data, notes, count, state, move reg.GPVirtual
	// at is where the move starts, and end how far it has come.
	at, end reg.GPVirtual
}

// follow is jsonl's followPortably.
func follow() {
	TEXT("followAVX2", NOSPLIT, "func(moves, data, notes []byte, state, at int) (stop, end, count int)")
	f := follower{GP64(), GP64(), GP64(), GP64(), GP64(), GP64(), GP64()}
	moves, room := Load(Param("moves").Base(), GP64()), Load(Param("notes").Len(), GP64())
	Load(Param("data").Base(), f.data)
	Load(Param("notes").Base(), f.notes)
	Load(Param("state"), f.state)
	Load(Param("at"), f.at)
	XORQ(f.count, f.count)
	quote, backslash, space := everyByte('"'), everyByte('\\'), everyByte(' ')
	belowZero, nine := everyByte('0'-1), everyByte('9')

	Label("move")
	MOVQ(f.state, f.move)
	SHLQ(Imm(moveShift), f.move)
	ADDQ(moves, f.move)
	f.matchHalf(0)
	MOVL(f.field(moveSize), f.end.As32())
	CMPQ(f.end, Imm(32))
	JA(LabelRef("long"))
	Label("matched")
	ADDQ(f.at, f.end)
	CMPB(f.field(moveForm), Imm(formPlain))
	JNE(LabelRef("notPlain"))
	CMPB(f.text(0), Imm('"'))
	JNE(LabelRef("notString"))
	f.passString(quote, backslash, space)
	f.finish(classString)

	Label("notString")
	f.passNumber(belowZero, nine)
	Label("notNumber")
	f.passWord()

	Label("notPlain")
	CMPB(f.field(moveForm), Imm(formBracket))
	JNE(LabelRef("stop"))
	Label("passed")
	f.finish(classOther)

	Label("long")
	f.matchHalf(1)
	JMP(LabelRef("matched"))

	Label("other")
	MOVL(f.field(moveOther), f.state.As32())
	JMP(LabelRef("move"))

	Label("note")
	MOVL(f.state.As32(), Mem{Base: f.notes, Disp: noteMove})
	MOVL(f.at.As32(), Mem{Base: f.notes, Disp: noteFrom})
	MOVL(f.end.As32(), Mem{Base: f.notes, Disp: noteEnd})
	ADDQ(Imm(noteBytes), f.notes)
	INCQ(f.count)
	f.advance()
	CMPQ(f.count, room)
	JB(LabelRef("move"))

	Label("stop")
	Store(f.state, ReturnIndex(0))
	Store(f.at, ReturnIndex(1))
	Store(f.count, ReturnIndex(2))
	VZEROUPPER()
	RET()
}

func everyByte(c byte) reg.VecVirtual { return do(load, all(uint64(c)*0x0101010101010101)) }

func (f *follower) field(offset int) Mem { return Mem{Base: f.move, Disp: offset} }

func (f *follower) text(offset int) Mem {
	return Mem{Base: f.data, Index: f.end, Scale: 1, Disp: offset}
}

func (f *follower) matchHalf(half int) {
	equal := GP32()
	text := do(load, Mem{Base: f.data, Index: f.at, Scale: 1, Disp: 32 * half})
	VPMOVMSKB(do(VPCMPEQB, f.field(32*half), text), equal)
	ANDNL(f.field(moveMask+4*half), equal, equal)
	JNE(LabelRef("other"))
}

func (f *follower) advance() {
	MOVQ(f.end, f.at)
	MOVL(f.field(moveNext), f.state.As32())
}

func (f *follower) finish(class int) {
	TESTB(U8(1<<class), f.field(moveNoted))
	JNE(LabelRef("note"))
	f.advance()
	JMP(LabelRef("move"))
}

func (f *follower) passString(quote, backslash, space reg.VecVirtual) {
	length := GP64()
	Label("string")
	text := do(load, f.text(1))
	unusual := do(VPCMPGTB, text, space) // signed, so also what is not ASCII
	VPMOVMSKB(do(or, do(VPCMPEQB, text, quote), do(or, unusual, do(VPCMPEQB, text, backslash))), length.As32())
	TZCNTL(length.As32(), length.As32())
	JCC(LabelRef("stringEnds"))
	ADDQ(Imm(32), f.end)
	JMP(LabelRef("string"))

	Label("stringEnds")
	LEAQ(Mem{Base: f.end, Index: length, Scale: 1, Disp: 2}, f.end)
	CMPB(f.text(-1), Imm('"'))
	JNE(LabelRef("stop"))
}

// countDigits stops the kernel unless there are from one to longestInteger.
func (f *follower) countDigits(belowZero, nine reg.VecVirtual) reg.GPVirtual {
	length, less := GP64(), GP64()
	text := do(load, f.text(0))
	VPMOVMSKB(do(andNot, do(VPCMPGTB, belowZero, text), do(VPCMPGTB, nine, text)), length.As32())
	NOTL(length.As32())
	TZCNTL(length.As32(), length.As32())
	LEAQ(Mem{Base: length, Disp: -1}, less)
	CMPQ(less, Imm(longestInteger))
	JAE(LabelRef("stop"))
	return length
}

func (f *follower) passNumber(belowZero, nine reg.VecVirtual) {
	c := GP32()
	MOVBLZX(f.text(0), c)
	SUBL(Imm('0'), c)
	CMPL(c, Imm(10))
	JB(LabelRef("digits"))
	CMPB(f.text(0), Imm('-'))
	JNE(LabelRef("notNumber"))
	INCQ(f.end)

	Label("digits")
	length := f.countDigits(belowZero, nine)
	// One branch tells a zero before other digits, since neither half of that can be predicted.
	lead := GP32()
	MOVBLZX(f.text(0), lead)
	XORL(Imm('0'), lead)
	CMPL(length.As32(), Imm(2))
	ADCL(Imm(0), lead)
	JEQ(LabelRef("stop"))
	ADDQ(length, f.end)
	CMPB(f.text(0), Imm('.'))
	JEQ(LabelRef("fraction"))
	f.stopAtExponent()
	f.finish(classInteger)

	Label("fraction")
	INCQ(f.end)
	ADDQ(f.countDigits(belowZero, nine), f.end)
	f.stopAtExponent()
	JMP(LabelRef("passed"))
}

func (f *follower) stopAtExponent() {
	c := GP32()
	MOVBLZX(f.text(0), c)
	ORL(Imm(0x20), c)
	CMPL(c, Imm('e'))
	JEQ(LabelRef("stop"))
}

func (f *follower) passWord() {
	spelled := func(s string) U32 { return U32(s[0]) | U32(s[1])<<8 | U32(s[2])<<16 | U32(s[3])<<24 }
	word := GP32()
	MOVL(f.text(0), word)
	ADDQ(Imm(4), f.end)
	for _, literal := range []string{"null", "true"} {
		CMPL(word, spelled(literal))
		JEQ(LabelRef("passed"))
	}

	CMPL(word, spelled("fals"))
	JNE(LabelRef("other"))
	CMPB(f.text(0), Imm('e'))
	JNE(LabelRef("other"))
	INCQ(f.end)
	JMP(LabelRef("passed"))
}
