#include "textflag.h"

// PLACES sets out to a bit for each of the 32 places from AX+offset at which all three probes match.
#define PLACES(offset, out) \
	VPCMPEQB  offset(AX), Y0, Y3;        \
	VPCMPEQB  offset(AX)(R10*1), Y1, Y4; \
	VPCMPEQB  offset(AX)(R11*1), Y2, Y5; \
	VPAND     Y3, Y4, Y3;                \
	VPAND     Y3, Y5, Y3;                \
	VPMOVMSKB Y3, out

// func sieveAVX2(result, spans []int64, data []byte, part string)
TEXT ·sieveAVX2(SB), NOSPLIT, $0-88
	MOVQ result_base+0(FP), DI
	MOVQ result_len+8(FP), CX
	MOVQ spans_base+24(FP), SI
	MOVQ data_base+48(FP), R8
	MOVQ part_base+72(FP), AX
	MOVQ part_len+80(FP), R11

	// The probes are the bytes of part at 0, R10 and R11.
	DECQ         R11
	MOVQ         R11, R10
	SHRQ         $1, R10
	VPBROADCASTB (AX), Y0
	VPBROADCASTB (AX)(R10*1), Y1
	VPBROADCASTB (AX)(R11*1), Y2

	// R9 is the last address from which a step reads only within data.
	MOVQ data_len+56(FP), R9
	LEAQ -64(R8)(R9*1), R9
	SUBQ R11, R9

row:
	DECQ CX
	JL   done
	MOVL 0(SI), AX
	MOVL 4(SI), BX
	ADDQ $8, SI
	ADDQ $8, DI
	ADDQ R8, AX
	XORL R12, R12

	// BX counts the places that are left, and R12 gathers the matches.
	SUBQ R11, BX
	JLE  keep

step:
	CMPQ AX, R9
	JGT  row
	PLACES(0, DX)
	PLACES(32, R13)
	SHLQ $32, R13
	ORQ  R13, DX
	CMPQ BX, $64
	JLE  last
	ORQ  DX, R12
	ADDQ $64, AX
	SUBQ $64, BX
	JMP  step

last:
	BZHIQ BX, DX, DX
	ORQ   DX, R12

keep:
	NEGQ R12
	SBBQ R12, R12
	ANDQ R12, -8(DI)
	JMP  row

done:
	VZEROUPPER
	RET
