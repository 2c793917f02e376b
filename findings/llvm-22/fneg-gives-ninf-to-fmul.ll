; Refuted: the target returns poison where the source does not.
; Inputs:
;   half %a = 0xH0000
;   half %b = 0xH7C00
; @src returns 0xHFE00
; @tgt returns poison
; Without `ninf` on %1 and %2 in @tgt, the pair is proved.
; First wrong pass: instcombine
; Tool: --opt 'opt-22 -S -passes=float2int,reassociate,instcombine'
; Reproduce: irproof check fneg-gives-ninf-to-fmul.ll

target datalayout = "e-n8:16:32:64"

define half @src(half %a, half %b) {
  %1 = fmul half %a, %b
  %2 = fneg ninf half %1
  ret half %2
}

define half @tgt(half %a, half %b) {
  %1 = fneg ninf half %b
  %2 = fmul ninf half %a, %1
  ret half %2
}
