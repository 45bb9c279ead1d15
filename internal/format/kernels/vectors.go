package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// These let a computation on four words be written as an expression.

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
// do(VPSUBQ, a, b) is b-a, and do(andNot, a, b) is a&^b. Only the first may be in memory.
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

func load(ops ...Op) { VMOVDQU(ops[0], ops[1]) }

func not(v Op) reg.VecVirtual { return do(xor, all(1<<64-1), v) }

func anyOf(first reg.VecVirtual, rest ...Op) reg.VecVirtual {
	for _, v := range rest {
		first = do(or, v, first)
	}
	return first
}

// sumBytes adds up the bytes of each quarter.
func sumBytes(v Op) reg.VecVirtual { return do(variadic(VPSADBW), all(0), v) }

// byteAt returns one byte of each quarter.
func byteAt(i int, v Op) reg.VecVirtual {
	if i > 0 {
		v = do(VPSRLQ, Imm(uint64(8*i)), v)
	}
	return do(and, all(0xff), v)
}

// nonDigits is all ones where any byte of values is above 9.
func nonDigits(values Op) reg.VecVirtual {
	return do(VPCMPGTQ, all(0), sumBytes(do(VPSUBUSB, all(9*lowBits), values)))
}

// pairs turns eight digit values into four numbers of 16 bits.
func pairs(values Op) reg.VecVirtual { return do(VPMADDUBSW, all(0x010a010a010a010a), values) }

// eightDigits returns the number that eight digit values spell.
func eightDigits(values Op) reg.VecVirtual {
	fours := do(VPMADDWD, all(0x0001006400010064), pairs(values))
	return do(VPADDQ, do(VPMULUDQ, all(10000), fours), do(VPSRLQ, Imm(32), fours))
}

// times multiplies words by the low halves of factors.
func times(factors, words Op) reg.VecVirtual {
	high := do(VPMULUDQ, factors, do(VPSRLQ, Imm(32), words))
	return do(VPADDQ, do(VPMULUDQ, factors, words), do(VPSLLQ, Imm(32), high))
}
