package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The rows of cell.tables, each of 32 bytes, for numbers.
const (
	pointRow = iota
	wholeRow
	scaleRow
	takenRow
	powerRow
	plainTextRow
	plainLimitRow
	plainOrderRow
	plainLengthRow
	plainMoreRow
)

// Those for dates and timestamps.
const (
	marksRow = iota
	orderRow
	monthRow
	sinceRow
	sinceHighRow
	otherGapRow
	localRow
	zonedRow
	tailRow
)

const zeros = '0' * lowBits

// quartet holds the registers of a loop over four cells at a time, one in each quarter of a vector.
type quartet struct {
	spans, data, tables reg.Register
}

func (q *quartet) row(i int) Mem { return Mem{Base: q.tables, Disp: 32 * i} }

// cell returns the address of the text of the ith cell.
func (q *quartet) cell(i int) Mem {
	offset := GP64()
	MOVL(Mem{Base: q.spans, Disp: 8 * i}, offset.As32())
	return Mem{Base: q.data, Index: offset, Scale: 1}
}

// words returns the eight bytes at each address.
func words(at func(i int) Mem) reg.VecVirtual {
	text, high := YMM(), XMM()
	VMOVQ(at(0), text.AsX())
	VMOVHPS(at(1), text.AsX(), text.AsX())
	VMOVQ(at(2), high)
	VMOVHPS(at(3), high, high)
	VINSERTI128(Imm(1), high, text, text)
	return text
}

// text returns the eight bytes at an offset of each cell.
func (q *quartet) text(offset int) reg.VecVirtual {
	return words(func(i int) Mem { return q.cell(i).Offset(offset) })
}

func (q *quartet) length() reg.VecVirtual { return do(VPSRLQ, Imm(32), do(load, Mem{Base: q.spans})) }

func cells() {
	loop("plainAVX2", plain)
	loop("intsAVX2", ints)
	loop("decimalsAVX2", decimals)
	loop("doublesAVX2", doubles)
	loop("longDecimalsAVX2", longDecimals)
	loop("longDoublesAVX2", longDoubles)
	loop("datesAVX2", dates)
	loop("timestampsAVX2", timestamps)
}

// loop writes a function around convert, which returns the words of four cells, and a vector that
// is negative where a cell is not of the usual form.
func loop(name string, convert func(*quartet) (values, bad reg.VecVirtual)) {
	TEXT(name, NOSPLIT, "func(words, spans []int64, data, misses []byte, t *[10][32]byte)")
	data, tables := Load(Param("data").Base(), GP64()), Load(Param("t"), GP64())
	out, misses := Load(Param("words").Base(), GP64()), Load(Param("misses").Base(), GP64())
	eachQuartet(func(spans reg.Register) {
		values, bad := convert(&quartet{spans, data, tables})
		VMOVDQU(values, Mem{Base: out})
		mask := GP32()
		VMOVMSKPD(bad, mask)
		MOVB(mask.As8L(), Mem{Base: misses})
		INCQ(misses)
		ADDQ(Imm(32), out)
	})
	VZEROUPPER()
	RET()
}
