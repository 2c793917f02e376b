; Refuted: the target returns poison where the source does not.
; Inputs:
;   double %a = 0x7FF0000000000000
;   double %b = 0x7FF8000000000000
; @src returns 0x7FF8000000000000
; @tgt returns poison
; Without `ninf` on %1 and %2 in @tgt, the pair is proved.
; First wrong pass: reassociate
; Tool: --opt 'opt-22 -S -passes=reassociate'
; Reproduce: irproof check reassociate-spreads-ninf.ll

target datalayout = "e-n8:16:32:64"

define double @src(double %a, double %b) {
  %1 = fadd reassoc nsz double %b, %a
  %2 = fadd reassoc ninf nsz double %1, 0x8010000000000000
  ret double %2
}

define double @tgt(double %a, double %b) {
  %1 = fadd reassoc ninf nsz double %a, 0x8010000000000000
  %2 = fadd reassoc ninf nsz double %1, %b
  ret double %2
}
