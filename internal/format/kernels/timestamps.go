package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	dateSize      = len("2024-01-31")
	timestampSize = len("2024-01-31 08:15:00")
	// midnight is the text 00:00:00.
	midnight = zeros ^ (':'^'0')<<16 ^ (':'^'0')<<40
)

// timestamps does what momentForm.convertTimestamps in package cell does.
func timestamps(q *quartet) (values, bad reg.VecVirtual) {
	days, bad := q.date()
	gap := byteAt(0, q.text(dateSize))
	bad = anyOf(bad, not(do(or, do(VPCMPEQQ, all(' '), gap), do(VPCMPEQQ, q.row(otherGapRow), gap))))
	seconds, badClock := clock(q.text(dateSize + 1))
	seconds = do(VPADDQ, do(VPMULDQ, all(86400), days), seconds)
	tail := do(VPSUBQ, all(uint64(timestampSize)), q.length())
	bad = anyOf(bad, badClock, do(VPCMPGTQ, q.row(tailRow), tail))

	offset, size, badZone := q.zone()
	bad = anyOf(bad, badZone)
	micros, badFraction := fraction(q.text(timestampSize), do(VPSUBQ, size, tail))
	return do(VPADDQ, micros, times(all(1e6), do(VPSUBQ, offset, seconds))), anyOf(bad, badFraction)
}

// clock reads hh:mm:ss.
func clock(text reg.VecVirtual) (seconds, bad reg.VecVirtual) {
	const colons = 0xff<<16 | 0xff<<40
	values := do(xor, all(midnight), text)
	bad = anyOf(nonDigits(values), do(VPCMPGTQ, all(0), do(and, all(colons), values)))
	minutes := do(and, all(0xffff<<16), do(VPSRLQ, Imm(8), values))
	parts := pairs(do(or, minutes, do(and, all(0xffff<<48|0xffff), values)))
	bad = anyOf(bad, do(VPCMPGTQ, all(0), sumBytes(do(VPSUBUSW, all(59<<48|59<<16|23), parts))))
	halves := do(VPMADDWD, all(1<<48|60<<16|3600), parts)
	return do(VPADDQ, do(VPSRLQ, Imm(32), halves), do(and, all(1<<32-1), halves)), bad
}

// zone reads the Z, +hh or +hh:mm that a cell may end in, and returns how many bytes that has.
func (q *quartet) zone() (offset, size, bad reg.VecVirtual) {
	end := words(func(i int) Mem {
		// The address stays within the data even for a cell that is too short.
		at, length := q.cell(i), GP32()
		MOVL(Mem{Base: q.spans, Disp: 8*i + 4}, length)
		least := GP32()
		MOVL(U32(8), least)
		CMPL(length, least)
		CMOVLCS(least, length)
		ADDL(length, at.Index.(reg.GPVirtual).As32())
		return at.Offset(-8)
	})
	isSign := func(c reg.VecVirtual) reg.VecVirtual {
		return do(or, do(VPCMPEQQ, all('+'), c), do(VPCMPEQQ, all('-'), c))
	}
	size = do(VPMAXUD, do(and, all(6), isSign(byteAt(2, end))), do(and, all(3), isSign(byteAt(5, end))))
	size = do(VPMAXUD, do(and, all(1), do(VPCMPEQQ, all('Z'), byteAt(7, end))), size)
	zoned := do(VPCMPGTQ, all(0), size)
	bad = not(do(or, do(and, q.row(zonedRow), zoned), do(andNot, q.row(localRow), zoned)))

	// What follows the sign, filled up from midnight, is a time of day.
	bits := do(VPSLLQ, Imm(3), size)
	zone := do(VPSRLVQ, do(VPSUBQ, bits, do(load, all(64))), end)
	filling := do(and, all(midnight), do(VPSLLVQ, do(VPSUBUSW, all(8), bits), do(load, all(1<<64-1))))
	offset, badClock := clock(do(or, filling, do(VPSRLQ, Imm(8), zone)))
	west := do(VPCMPEQQ, all('-'), byteAt(0, zone))
	bad = anyOf(bad, badClock, do(VPCMPGTQ, all(14*3600), offset))
	return do(VPSUBQ, west, do(xor, west, offset)), size, bad
}

// fraction reads the size bytes of text: none, or a point and up to six digits.
func fraction(text, size reg.VecVirtual) (micros, bad reg.VecVirtual) {
	beyond := do(VPSLLVQ, do(VPSLLQ, Imm(3), size), do(load, all(1<<64-1)))
	values := do(andNot, do(xor, all(zeros^'0'^'.'), text), beyond)
	bad = anyOf(nonDigits(values), do(VPCMPGTQ, all(0), byteAt(0, values)),
		size, do(VPCMPEQQ, all(1), size), do(VPCMPGTQ, all(7), size))
	return eightDigits(do(VPSLLQ, Imm(8), values)), bad
}
