package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// dates does what momentForm.date in package cell does.
func dates(q *quartet) (values, bad reg.VecVirtual) {
	values, bad = q.date()
	return values, anyOf(bad, not(do(VPCMPEQQ, all(10), q.length())))
}

// date reads the first ten bytes of each cell.
func (q *quartet) date() (days, bad reg.VecVirtual) {
	// Each date is shuffled into a word of digits, YYYYMMDD, and a word with its two marks.
	var sorted [2]reg.VecVirtual
	for i := range sorted {
		text := YMM()
		VMOVDQU(q.cell(i), text.AsX())
		VINSERTI128(Imm(1), q.cell(i+2), text, text)
		sorted[i] = do(VPSHUFB, q.row(orderRow), text)
	}
	values := do(xor, all(zeros), do(VPUNPCKLQDQ, sorted[1], sorted[0]))
	shaped := do(VPCMPEQQ, q.row(marksRow), do(VPUNPCKHQDQ, sorted[1], sorted[0]))

	parts := pairs(values)
	year := do(VPMADDWD, all(1<<16|100), parts)
	month, day := do(and, all(0xff), do(VPSRLQ, Imm(32), parts)), do(VPSRLQ, Imm(48), parts)
	byMonth := func(row int) reg.VecVirtual { return do(VPSHUFB, month, do(load, q.row(row))) }
	bad = anyOf(nonDigits(values), not(shaped), do(VPSUBQ, all(1), year),
		do(VPCMPGTQ, all(12), month), do(VPSUBQ, all(1), day), do(VPSUBQ, day, byMonth(monthRow)))

	const hundredth, marchEpoch = 5243, 719468 // 2^19/100; the days from 0000-03-01 to 1970-01-01
	year = do(VPADDQ, do(VPCMPGTQ, month, do(load, all(3))), year)
	centuries := do(VPSRLQ, Imm(19), do(VPMULUDQ, all(hundredth), year))
	days = do(VPSRLQ, Imm(2), do(VPMULUDQ, all(4*365+1), year))
	days = do(VPADDQ, do(VPSRLQ, Imm(2), centuries), do(VPSUBQ, centuries, days))
	inYear := do(VPADDQ, do(or, byMonth(sinceRow), do(VPSLLQ, Imm(8), byMonth(sinceHighRow))), day)
	return do(VPSUBQ, all(marchEpoch+1), do(VPADDQ, inYear, days)), bad
}
