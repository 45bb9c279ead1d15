package main

import (
	. "github.com/mmcloughlin/avo/build"   //nolint:staticcheck // instructions read best bare
	. "github.com/mmcloughlin/avo/operand" //nolint:staticcheck // and so do operands
	"github.com/mmcloughlin/avo/reg"
)

// numeral is four numbers of at most eight bytes, on their way from text to value.
type numeral struct {
	*quartet
	// values has the bytes after the sign, less '0', and the last in the top byte; length counts them.
	values, length reg.VecVirtual
	// minus and zeroFirst are all ones or 0.
	minus, zeroFirst, bad reg.VecVirtual
}

func (q *quartet) numeral() *numeral {
	text, high := YMM(), XMM()
	VMOVQ(q.cell(0), text.AsX())
	VMOVHPS(q.cell(1), text.AsX(), text.AsX())
	VMOVQ(q.cell(2), high)
	VMOVHPS(q.cell(3), high, high)
	VINSERTI128(Imm(1), high, text, text)
	length := do(VPSRLQ, Imm(32), do(load, Mem{Base: q.spans}))
	n := &numeral{quartet: q, bad: do(VPCMPGTQ, all(8), length)}
	n.minus = do(VPCMPEQQ, all('-'), do(and, all(0xff), text))
	n.length = do(VPADDQ, n.minus, length)
	values := do(xor, all(zeros), do(VPSRLVQ, do(and, all(8), n.minus), text))
	n.zeroFirst = do(VPCMPEQQ, all(0), do(and, all(0xff), values))
	n.values = do(VPSLLVQ, do(VPSUBQ, do(VPSLLQ, Imm(3), n.length), do(load, all(64))), values)
	return n
}

func load(ops ...Op) { VMOVDQU(ops[0], ops[1]) }

// dropPoint closes up the digits over the decimal mark, leaves length those before it, and returns
// the entry of powerRow for its place, in the low half of each quarter.
func (n *numeral) dropPoint() (power reg.VecVirtual) {
	point := do(VPCMPEQB, n.row(pointRow), n.values)
	before := do(andNot, do(VPSUBQ, all(1), point), point)
	moved := do(andNot, do(or, all(0xff), do(VPSLLQ, Imm(8), before)), do(VPCMPEQQ, all(0), point))
	VPBLENDVB(moved, do(VPSLLQ, Imm(8), n.values), n.values, n.values)
	place := sumBytes(do(and, all(lowBits), moved))
	n.length = do(VPSUBQ, do(VPSHUFB, place, do(load, n.row(takenRow))), n.length)
	return do(VPERMD, n.row(powerRow), place)
}

// number checks the digits, and returns what they spell.
func (n *numeral) number() reg.VecVirtual {
	more := do(VPSUBQ, all(1), n.length)
	allowed := do(andNot, n.row(wholeRow), n.zeroFirst)
	n.bad = anyOf(n.bad, more, do(VPSUBQ, more, allowed), nonDigits(n.values))
	fours := do(VPMADDWD, all(0x0001006400010064), pairs(n.values))
	return do(VPADDQ, do(VPMULUDQ, all(10000), fours), do(VPSRLQ, Imm(32), fours))
}

func (n *numeral) signed(magnitude Op) reg.VecVirtual {
	return do(VPSUBQ, n.minus, do(xor, magnitude, n.minus))
}

func ints(q *quartet) (words, bad reg.VecVirtual) {
	n := q.numeral()
	words = n.signed(n.number())
	return words, n.bad
}

func decimals(q *quartet) (words, bad reg.VecVirtual) {
	n := q.numeral()
	power := n.dropPoint()
	words = n.signed(do(VPMULUDQ, power, n.number()))
	return words, n.bad
}

// doubles divides one exact double by another, which rounds correctly.
func doubles(q *quartet) (words, bad reg.VecVirtual) {
	n := q.numeral()
	power := n.dropPoint()
	quotient := do(VDIVPD, toDouble(do(and, all(1<<32-1), power)), toDouble(n.number()))
	return do(or, do(VPSLLQ, Imm(63), n.minus), quotient), n.bad
}

// toDouble converts integers below 2^52, by making them the fraction of that power.
func toDouble(integers Op) reg.VecVirtual {
	const twoTo52 = (1023 + 52) << 52
	return do(VSUBPD, all(twoTo52), do(or, all(twoTo52), integers))
}
