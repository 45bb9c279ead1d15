package main

import (
	"math"
	"sync"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// longNumeral reads four numbers of up to three words. Each word is read as a number of its own,
// in which the sign is a 0, and they are joined.
func (q *quartet) longNumeral() (n *numeral, digits, scale reg.VecVirtual) {
	const wordCount = 3
	n = &numeral{quartet: q, length: q.length()}
	n.bad = do(VPCMPGTQ, all(8*wordCount), n.length)
	var pointed reg.VecVirtual // all ones once the mark has been passed
	for i := range wordCount {
		values := do(xor, all(zeros), q.text(8*i))
		if i == 0 {
			n.minus = do(VPCMPEQQ, all('-'^'0'), byteAt(0, values))
			n.zeroFirst = do(VPCMPEQQ, all(0), byteAt(0, do(VPSRLVQ, do(and, all(8), n.minus), values)))
			values = do(andNot, values, do(and, all(0xff), n.minus))
		}
		missing := do(VPSUBUSW, n.length, do(load, all(uint64(8*i+8))))
		values = do(VPSLLVQ, do(VPSLLQ, Imm(3), missing), values)
		place := q.closeUp(values)
		n.bad = anyOf(n.bad, nonDigits(values))
		here := do(VPCMPGTQ, all(0), place)
		after := do(and, here, do(VPSUBQ, place, do(load, all(8))))
		if i == 0 {
			digits, scale, pointed = eightDigits(values), after, here
			continue
		}
		count := do(VPADDQ, here, do(VPSUBUSW, missing, do(load, all(8))))
		factor := powerOfTen(count)
		if i == wordCount-1 {
			n.bad = anyOf(n.bad, do(VPCMPGTQ, all(1<<30), do(VPMULUDQ, factor, do(VPSRLQ, Imm(32), digits))))
		}
		digits = do(VPADDQ, eightDigits(values), times(factor, digits))
		scale = do(VPADDQ, do(or, after, do(and, pointed, count)), scale)
		n.bad = anyOf(n.bad, do(and, pointed, here))
		pointed = do(or, pointed, here)
	}
	// A mark needs a digit after it, so scale+pointed is not negative.
	n.bad = anyOf(n.bad, do(VPADDQ, pointed, scale), do(VPCMPGTQ, q.row(scaleRow), scale))
	n.length = do(VPSUBQ, scale, do(VPADDQ, pointed, do(VPADDQ, n.minus, n.length)))
	n.checkWhole()
	return n, digits, scale
}

var powers = sync.OnceValue(func() Mem {
	table := GLOBL("powers", RODATA|NOPTR)
	for i := range 8 {
		DATA(4*i, U32(math.Pow10(i)))
	}
	return table
})

// powerOfTen takes exponents from 0 to 8. The powers are in the low half of each quarter.
func powerOfTen(exponent reg.VecVirtual) reg.VecVirtual {
	eighth := do(and, all(1e8-1), do(VPCMPEQQ, all(8), exponent))
	return do(VPADDD, eighth, do(VPERMD, powers(), exponent))
}

// longDecimals also reads integers, whose scale is 0.
func longDecimals(q *quartet) (values, bad reg.VecVirtual) {
	n, digits, scale := q.longNumeral()
	short := do(VPSUBQ, scale, do(load, q.row(scaleRow)))
	return n.signed(times(powerOfTen(short), digits)), anyOf(n.bad, do(VPCMPGTQ, all(8), short))
}

// longDoubles divides digits that may be too many for a double, and corrects the quotient by the
// exact remainder. Where the correction's own tiny error could matter, the cell is left.
func longDoubles(q *quartet) (values, bad reg.VecVirtual) {
	n, digits, scale := q.longNumeral()
	n.bad = anyOf(n.bad, do(VPCMPGTQ, all(1e17-1), digits))
	divisor := do(load, double(1))
	for range 3 {
		part := do(VPMINUD, all(8), scale)
		divisor = do(VMULPD, toDouble(do(and, all(1<<32-1), powerOfTen(part))), divisor)
		scale = do(VPSUBQ, part, scale)
	}
	high := do(VMULPD, double(1<<32), toDouble(do(VPSRLQ, Imm(32), digits)))
	low := toDouble(do(and, all(1<<32-1), digits))
	rounded := do(VADDPD, high, low)
	lost := do(VSUBPD, do(VSUBPD, high, rounded), low)
	quotient := do(VDIVPD, divisor, rounded)
	remainder := rounded
	VFNMADD231PD(quotient, divisor, remainder)
	correction := do(VDIVPD, divisor, do(VADDPD, lost, remainder))
	least := do(VADDPD, quotient, do(VMULPD, double(1-0x1p-40), correction))
	most := do(VADDPD, quotient, do(VMULPD, double(1+0x1p-40), correction))
	return do(or, do(VPSLLQ, Imm(63), n.minus), least), anyOf(n.bad, not(do(VPCMPEQQ, least, most)))
}

func double(f float64) Mem { return all(math.Float64bits(f)) }
