; Refuted: the target leaves memory as the source cannot.
; Inputs:
;   ptr %a = 0x5fffffffffffffff in block 0x3fffff
;   ptr %b = 0x5fffffffffffffff in block 0x3fffff
;   memory at %a+0 = poison 00
; @src returns
;   leaves %a+0 = poison 00
; @tgt returns
;   leaves %a+0 = poison poison
; First wrong pass: instcombine
; Tool: --opt 'opt-22 -S -passes=float2int,reassociate,instcombine'
; Reproduce: irproof check memmove-as-integer-spreads-poison.ll

target datalayout = "E-n8:16:32:64"

define void @src(ptr %a, ptr %b) {
  call void @llvm.memmove.p0.p0.i64(ptr %b, ptr %a, i64 2, i1 false)
  ret void
}

define void @tgt(ptr %a, ptr %b) {
  %1 = load i16, ptr %a, align 1
  store i16 %1, ptr %b, align 1
  ret void
}

declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
