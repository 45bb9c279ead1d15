package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"   //nolint:staticcheck // instructions read best bare
	. "github.com/mmcloughlin/avo/operand" //nolint:staticcheck // and so do operands
	"github.com/mmcloughlin/avo/reg"
)

// The rows of cell.tables, each of 32 bytes.
const (
	pointRow, marksRow = 0, 0
	wholeRow, orderRow = 1, 1
	takenRow, monthRow = 2, 2
	powerRow, sinceRow = 3, 3
	sinceHighRow       = 4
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

func cells() {
	loop("intsAVX2", ints)
	loop("decimalsAVX2", decimals)
	loop("doublesAVX2", doubles)
	loop("datesAVX2", dates)
}

// loop writes a function around convert, which returns the words of four cells, and a vector that
// is negative where a cell is not of the usual form.
func loop(name string, convert func(*quartet) (words, bad reg.VecVirtual)) {
	TEXT(name, NOSPLIT, "func(words, spans []int64, data, misses []byte, t *[5][32]byte)")
	q := &quartet{spans: Load(Param("spans").Base(), GP64()), data: Load(Param("data").Base(), GP64()), tables: Load(Param("t"), GP64())}
	out, misses, end := Load(Param("words").Base(), GP64()), Load(Param("misses").Base(), GP64()), Load(Param("spans").Len(), GP64())
	LEAQ(Mem{Base: q.spans, Index: end, Scale: 8}, end)
	JMP(LabelRef("test"))
	Label("quartet")
	words, bad := convert(q)
	VMOVDQU(words, Mem{Base: out})
	mask := GP32()
	VMOVMSKPD(bad, mask)
	MOVB(mask.As8L(), Mem{Base: misses})
	INCQ(misses)
	ADDQ(Imm(32), q.spans)
	ADDQ(Imm(32), out)
	Label("test")
	CMPQ(q.spans, end)
	JB(LabelRef("quartet"))
	VZEROUPPER()
	RET()
}

var constants = map[uint64]Mem{}

// all returns a constant vector with word in each quarter.
func all(word uint64) Mem {
	if _, ok := constants[word]; !ok {
		constants[word] = GLOBL(fmt.Sprintf("all%x", word), RODATA|NOPTR)
		for i := range 4 {
			DATA(8*i, U64(word))
		}
	}
	return constants[word]
}

// do returns the result of an instruction. As in Go's assembly, the operands are in reverse:
// do(VPSUBQ, a, b) is b-a, and do(VPANDN, a, b) is a&^b. Only the first may be in memory.
func do(instruction func(...Op), operands ...Op) reg.VecVirtual {
	result := YMM()
	instruction(append(operands, result)...)
	return result
}

// variadic fits an instruction that has no AVX-512 form to do.
func variadic(instruction func(a, b, c Op)) func(...Op) {
	return func(ops ...Op) { instruction(ops[0], ops[1], ops[2]) }
}

var and, andNot, or, xor = variadic(VPAND), variadic(VPANDN), variadic(VPOR), variadic(VPXOR)

// nonDigits is negative where any byte of values is above 9.
func nonDigits(values Op) reg.VecVirtual {
	return do(VPCMPGTQ, all(0), sumBytes(do(VPSUBUSB, all(9*lowBits), values)))
}

// pairs turns eight digit values into four numbers of 16 bits.
func pairs(values Op) reg.VecVirtual { return do(VPMADDUBSW, all(0x010a010a010a010a), values) }

func anyOf(first reg.VecVirtual, rest ...Op) reg.VecVirtual {
	for _, v := range rest {
		first = do(or, v, first)
	}
	return first
}

// sumBytes adds up the bytes of each quarter.
func sumBytes(v Op) reg.VecVirtual { return do(variadic(VPSADBW), all(0), v) }
