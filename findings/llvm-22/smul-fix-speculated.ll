; Refuted: the target has undefined behaviour where the source has none.
; Inputs:
;   i7 %a = -64
;   i1 %b = false
; @src returns 0
; @tgt has undefined behaviour: the fixed-point result does not fit
; First wrong pass: instcombine
; Tool: --opt 'opt-22 -passes=instcombine'
; Reproduce: irproof check smul-fix-speculated.ll

target datalayout = "E-n8:16:32:64"

define i7 @src(i7 %a, i1 %b) {
  %1 = select i1 %b, i7 %a, i7 -1
  %2 = call i7 @llvm.smul.fix.i7(i7 %1, i7 %1, i32 6)
  ret i7 %2
}

define i7 @tgt(i7 %a, i1 %b) {
  %1 = call i7 @llvm.smul.fix.i7(i7 %a, i7 %a, i32 6)
  %2 = select i1 %b, i7 %1, i7 0
  ret i7 %2
}

declare i7 @llvm.smul.fix.i7(i7, i7, i32)
