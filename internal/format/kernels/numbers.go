package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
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
	text, length := q.text(0), q.length()
	n := &numeral{quartet: q, bad: do(VPCMPGTQ, all(8), length)}
	n.minus = do(VPCMPEQQ, all('-'), do(and, all(0xff), text))
	n.length = do(VPADDQ, n.minus, length)
	values := do(xor, all(zeros), do(VPSRLVQ, do(and, all(8), n.minus), text))
	n.zeroFirst = do(VPCMPEQQ, all(0), do(and, all(0xff), values))
	n.values = do(VPSLLVQ, do(VPSUBQ, do(VPSLLQ, Imm(3), n.length), do(load, all(64))), values)
	return n
}

// closeUp moves the digits before the first decimal mark up over it, and returns the mark's place from 1, or 0.
func (q *quartet) closeUp(values reg.VecVirtual) (place reg.VecVirtual) {
	point := do(VPCMPEQB, q.row(pointRow), values)
	before := do(andNot, do(VPSUBQ, all(1), point), point)
	moved := do(andNot, do(or, all(0xff), do(VPSLLQ, Imm(8), before)), do(VPCMPEQQ, all(0), point))
	VPBLENDVB(moved, do(VPSLLQ, Imm(8), values), values, values)
	return sumBytes(do(and, all(lowBits), moved))
}

// dropPoint leaves length the digits before the decimal mark, and returns the entry of powerRow
// for its place, in the low half of each quarter.
func (n *numeral) dropPoint() (power reg.VecVirtual) {
	place := n.closeUp(n.values)
	n.length = do(VPSUBQ, do(VPSHUFB, place, do(load, n.row(takenRow))), n.length)
	return do(VPERMD, n.row(powerRow), place)
}

// checkWhole checks the digits before the mark, which length counts.
func (n *numeral) checkWhole() {
	more := do(VPSUBQ, all(1), n.length)
	allowed := do(andNot, n.row(wholeRow), n.zeroFirst)
	n.bad = anyOf(n.bad, more, do(VPSUBQ, more, allowed))
}

// number checks the digits, and returns what they spell.
func (n *numeral) number() reg.VecVirtual {
	n.checkWhole()
	n.bad = anyOf(n.bad, nonDigits(n.values))
	return eightDigits(n.values)
}

func (n *numeral) signed(magnitude Op) reg.VecVirtual {
	return do(VPSUBQ, n.minus, do(xor, magnitude, n.minus))
}

// plain reads what most columns hold, in half the steps: no sign, and as many decimals as the scale.
func plain(q *quartet) (values, bad reg.VecVirtual) {
	text, length := do(xor, all(zeros), q.text(0)), q.length()
	more := do(VPSUBQ, q.row(plainLengthRow), length)
	allowed := do(andNot, q.row(plainMoreRow), do(VPCMPEQQ, all(0), byteAt(0, text)))
	text = do(VPSLLVQ, do(VPSUBQ, do(VPSLLQ, Imm(3), length), do(load, all(64))), text)
	text = do(xor, q.row(plainTextRow), text)
	excess := do(VPSUBQ, sumBytes(do(VPSUBUSB, q.row(plainLimitRow), text)), do(load, all(0)))
	return eightDigits(do(VPSHUFB, q.row(plainOrderRow), text)), anyOf(more, do(VPSUBQ, more, allowed), excess)
}

func ints(q *quartet) (values, bad reg.VecVirtual) {
	n := q.numeral()
	values = n.signed(n.number())
	return values, n.bad
}

func decimals(q *quartet) (values, bad reg.VecVirtual) {
	n := q.numeral()
	power := n.dropPoint()
	values = n.signed(do(VPMULUDQ, power, n.number()))
	return values, n.bad
}

// doubles divides one exact double by another, which rounds correctly.
func doubles(q *quartet) (values, bad reg.VecVirtual) {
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
