; Refuted: the target returns poison where the source does not.
; Inputs:
;   half %a = 0xH6800
;   half %b = 0xH7BC0
; @src returns 0xH7C00
; @tgt returns poison
; Without `ninf` on %1 in @tgt, the pair is proved.
; First wrong pass: instcombine
; Tool: --opt 'opt-22 -S -passes=float2int,reassociate,instcombine'
; Reproduce: irproof check narrowed-fadd-keeps-ninf.ll

target datalayout = "e-n8:16:32:64"

define half @src(half %a, half %b) {
  %1 = fpext half %a to float
  %2 = fpext half %b to float
  %3 = fadd ninf float %2, %1
  %4 = fptrunc float %3 to half
  ret half %4
}

define half @tgt(half %a, half %b) {
  %1 = fadd ninf half %a, %b
  ret half %1
}
