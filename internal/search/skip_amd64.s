#include "go_asm.h"
#include "textflag.h"

// func skipAVX2(p *probe, b *byte, places int) int
TEXT ·skipAVX2(SB), NOSPLIT, $0-32
	MOVQ p+0(FP), DI
	MOVQ b+8(FP), SI
	MOVQ places+16(FP), CX
	MOVQ probe_at+0(DI), R8
	MOVQ probe_at+8(DI), R9
	MOVQ probe_at+16(DI), R10
	ADDQ SI, R8
	ADDQ SI, R9
	ADDQ SI, R10
	VPBROADCASTB probe_want+0(DI), Y0
	VPBROADCASTB probe_want+1(DI), Y1
	VPBROADCASTB probe_want+2(DI), Y2
	VPBROADCASTB probe_fold+0(DI), Y3
	VPBROADCASTB probe_fold+1(DI), Y4
	VPBROADCASTB probe_fold+2(DI), Y5
	XORQ AX, AX
	SUBQ $32, CX

loop:
	VPOR      (R8)(AX*1), Y3, Y6
	VPOR      (R9)(AX*1), Y4, Y7
	VPOR      (R10)(AX*1), Y5, Y8
	VPCMPEQB  Y0, Y6, Y6
	VPCMPEQB  Y1, Y7, Y7
	VPCMPEQB  Y2, Y8, Y8
	VPAND     Y7, Y6, Y6
	VPAND     Y8, Y6, Y6
	VPMOVMSKB Y6, DX
	TESTL     DX, DX
	JNZ       found
	ADDQ      $32, AX
	CMPQ      AX, CX
	JLE       loop
	JMP       done

found:
	BSFL DX, DX
	ADDQ DX, AX

done:
	VZEROUPPER
	MOVQ AX, ret+24(FP)
	RET
