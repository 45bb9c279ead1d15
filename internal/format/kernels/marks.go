package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The words of delimited.marks, in order.
const (
	separatorWord = iota
	quoteWord
	offsetWord
	countWord
	breaksWord
	quotedLinesWord
	insideWord
	markedWord
	closedWord
	returnedWord
	quotedWord
	strayWord
	irregularWord
	doubledWord
	wideWord
)

// marker holds the registers of markAVX2, whose twin markPortable says what it does.
type marker struct {
	state, data, end, out, places reg.Register
	// pending is inside|closed: not 0 if the next chunk needs the logic of quotes.
	pending, marked, breakCount        reg.GPVirtual
	separator, quote, lf, cr           reg.VecVirtual
	offset, eights, wide, carrylessOne reg.VecVirtual
}

func (m *marker) word(i int) Mem { return Mem{Base: m.state, Disp: 8 * i} }

func marks() {
	TEXT("markAVX2", NOSPLIT, "func(m *uint64, data []byte, ends []uint32, places *[256][8]uint32)")
	m := new(marker)
	m.load()
	Comment("The marks of a chunk are listed only after the next has been read. Where loads may not",
		"pass stores of unknown address, that keeps the two from waiting for each other.")
	unlisted := GP64()
	XORQ(unlisted, unlisted)
	VPSUBD(broadcast(64<<32|64), m.offset, m.offset)
	JMP(LabelRef("test"))
	Label("chunk")
	mask, breaks, quote := m.compare()
	m.list(unlisted)
	MOVQ(quote, unlisted)
	ORQ(m.pending, unlisted)
	JZ(LabelRef("marked"))
	m.passQuotes(mask, breaks, quote)
	Label("marked")
	MOVQ(mask, m.marked)
	MOVQ(mask, unlisted)
	ANDQ(mask, breaks)
	POPCNTQ(breaks, breaks)
	ADDQ(breaks, m.breakCount)
	ADDQ(Imm(64), m.data)
	Label("test")
	CMPQ(m.data, m.end)
	JB(LabelRef("chunk"))
	m.list(unlisted)
	m.store()
	VZEROUPPER()
	RET()
}

func (m *marker) load() {
	m.state, m.places = Load(Param("m"), GP64()), Load(Param("places"), GP64())
	m.data, m.end = Load(Param("data").Base(), GP64()), Load(Param("data").Len(), GP64())
	m.out = Load(Param("ends").Base(), GP64())
	m.pending, m.marked, m.breakCount = GP64(), GP64(), GP64()
	m.separator, m.quote, m.offset, m.wide, m.carrylessOne = YMM(), YMM(), YMM(), YMM(), XMM()
	VPBROADCASTB(m.word(separatorWord), m.separator)
	VPBROADCASTB(m.word(quoteWord), m.quote)
	VPBROADCASTD(m.word(offsetWord), m.offset)
	m.lf, m.cr, m.eights = broadcast('\n'*lowBits), broadcast('\r'*lowBits), broadcast(8<<32|8)
	VPXOR(m.wide, m.wide, m.wide)
	VPCMPEQB(m.carrylessOne, m.carrylessOne, m.carrylessOne)
	count := GP64()
	MOVQ(m.word(countWord), count)
	LEAQ(Mem{Base: m.out, Index: count, Scale: 4}, m.out)
	ADDQ(m.end, m.word(offsetWord))
	ADDQ(m.data, m.end)
	MOVQ(m.word(insideWord), m.pending)
	ORQ(m.word(closedWord), m.pending)
	MOVQ(m.word(markedWord), m.marked)
	MOVQ(m.word(breaksWord), m.breakCount)
}

func (m *marker) store() {
	SUBQ(Load(Param("ends").Base(), GP64()), m.out)
	SHRQ(Imm(2), m.out)
	MOVQ(m.out, m.word(countWord))
	MOVQ(m.marked, m.word(markedWord))
	MOVQ(m.breakCount, m.word(breaksWord))
	wide := GP64()
	VPMOVMSKB(m.wide, wide.As32())
	ORQ(wide, m.word(wideWord))
}

// compare returns the masks of a chunk's separators with its breaks, of its breaks, and of its quotes.
func (m *marker) compare() (mask, breaks, quote reg.GPVirtual) {
	var masks, breakses, quotes [2]reg.VecVirtual
	for i := range 2 {
		text, cr := YMM(), YMM()
		masks[i], breakses[i], quotes[i] = YMM(), YMM(), YMM()
		VMOVDQU(Mem{Base: m.data, Disp: 32 * i}, text)
		VPOR(text, m.wide, m.wide)
		VPCMPEQB(text, m.lf, breakses[i])
		VPCMPEQB(text, m.cr, cr)
		VPOR(cr, breakses[i], breakses[i])
		VPCMPEQB(text, m.separator, masks[i])
		VPCMPEQB(text, m.quote, quotes[i])
	}
	mask, breaks, quote = topBits(masks), topBits(breakses), topBits(quotes)
	ORQ(breaks, mask)
	return mask, breaks, quote
}

func topBits(halves [2]reg.VecVirtual) reg.GPVirtual {
	low, high := GP64(), GP64()
	VPMOVMSKB(halves[0], low.As32())
	VPMOVMSKB(halves[1], high.As32())
	SHLQ(Imm(32), high)
	ORQ(high, low)
	return low
}

// passQuotes clears the bits of mask that are inside quotes.
func (m *marker) passQuotes(mask, breaks, quote reg.GPVirtual) {
	product, inside, afterClosing, t := XMM(), GP64(), GP64(), GP64()
	ORQ(quote, m.word(quotedWord))
	afterMark := m.marked
	SHRQ(Imm(63), afterMark)
	LEAQ(Mem{Base: afterMark, Index: mask, Scale: 2}, afterMark)
	Label("judge")
	Comment("A carry-less product with all ones is the running parity of the quotes.")
	VMOVQ(quote, product)
	VPCLMULQDQ(Imm(0), m.carrylessOne, product, product)
	VMOVQ(product, inside)
	XORQ(m.word(insideWord), inside)
	closing := m.pending
	ANDNQ(quote, inside, closing)
	MOVQ(m.word(closedWord), afterClosing)
	SHRQ(Imm(63), afterClosing)
	LEAQ(Mem{Base: afterClosing, Index: closing, Scale: 2}, afterClosing)

	Comment("An opening quote that follows neither a mark nor a closing quote is stray.")
	ANDNQ(quote, afterMark, t)
	ANDNQ(t, afterClosing, t)
	ANDQ(inside, t)
	JZ(LabelRef("judged"))
	BLSIQ(t, t)
	ORQ(t, m.word(strayWord))
	XORQ(t, quote)
	JMP(LabelRef("judge"))

	Label("judged")
	ANDNQ(afterClosing, mask, t)
	ANDNQ(t, quote, t)
	ORQ(t, m.word(irregularWord))
	ANDQ(quote, afterClosing)
	ORQ(afterClosing, m.word(doubledWord))
	ANDNQ(mask, inside, mask)
	MOVQ(inside, t)
	SARQ(Imm(63), t)
	MOVQ(t, m.word(insideWord))
	SHRQ(Imm(63), closing)
	SHLQ(Imm(63), closing)
	MOVQ(closing, m.word(closedWord))
	ORQ(t, m.pending)
	m.countQuotedLines(breaks, inside)
}

func (m *marker) countQuotedLines(breaks, inside reg.GPVirtual) {
	quoted := GP64()
	MOVQ(breaks, quoted)
	ANDQ(inside, quoted)
	JNZ(LabelRef("count"))
	CMPQ(m.word(returnedWord), Imm(0))
	JEQ(LabelRef("counted"))
	Label("count")
	returns := topBits([2]reg.VecVirtual{do(VPCMPEQB, Mem{Base: m.data}, m.cr), do(VPCMPEQB, Mem{Base: m.data, Disp: 32}, m.cr)})
	ANDQ(quoted, returns)
	after := GP64()
	MOVQ(m.word(returnedWord), after)
	SHRQ(Imm(63), after)
	LEAQ(Mem{Base: after, Index: returns, Scale: 2}, after)
	ANDNQ(quoted, after, quoted)
	ORQ(returns, quoted)
	POPCNTQ(quoted, quoted)
	ADDQ(quoted, m.word(quotedLinesWord))
	SHRQ(Imm(63), returns)
	SHLQ(Imm(63), returns)
	MOVQ(returns, m.word(returnedWord))
	Label("counted")
}

// list stores eight places for each byte of the mask, and steps over those that count. It has no
// branch, so its speed does not depend on how the marks fall.
func (m *marker) list(mask reg.GPVirtual) {
	const rowShift = 5 // a row of places has 32 bytes
	for i := range 8 {
		row, places := GP64(), YMM()
		RORXQ(Imm(uint64(8*i-rowShift)&63), mask, row)
		ANDL(U32(0xff<<rowShift), row.As32())
		VPADDD(Mem{Base: m.places, Index: row, Scale: 1}, m.offset, places)
		VMOVDQU(places, Mem{Base: m.out})
		POPCNTQ(row, row)
		LEAQ(Mem{Base: m.out, Index: row, Scale: 4}, m.out)
		VPADDD(m.eights, m.offset, m.offset)
	}
}

const lowBits = 0x0101010101010101

// broadcast returns a register with word in each of its quarters.
func broadcast(word uint64) reg.VecVirtual {
	t, v := GP64(), YMM()
	MOVQ(U64(word), t)
	VMOVQ(t, v.AsX())
	VPBROADCASTQ(v.AsX(), v)
	return v
}
