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
