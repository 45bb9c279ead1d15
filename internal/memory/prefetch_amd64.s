#include "textflag.h"

// func Prefetch(bytes []byte)
TEXT ·Prefetch(SB), NOSPLIT, $0-24
	MOVQ bytes_base+0(FP), AX
	MOVQ bytes_len+8(FP), CX
	ADDQ AX, CX

line:
	PREFETCHT1 (AX)
	ADDQ       $64, AX
	CMPQ       AX, CX
	JB         line
	RET

// func prefetchAt(array unsafe.Pointer, size, last uintptr, places []int32)
TEXT ·prefetchAt(SB), NOSPLIT, $0-48
	MOVQ  array+0(FP), AX
	MOVQ  size+8(FP), BX
	MOVQ  last+16(FP), DI
	MOVQ  places_base+24(FP), SI
	MOVQ  places_len+32(FP), CX
	ADDQ  AX, DI
	TESTQ CX, CX
	JZ    done

place:
	MOVL       (SI), DX
	IMULQ      BX, DX
	PREFETCHT1 (AX)(DX*1)
	PREFETCHT1 (DI)(DX*1)
	ADDQ       $4, SI
	DECQ       CX
	JNZ        place

done:
	RET
