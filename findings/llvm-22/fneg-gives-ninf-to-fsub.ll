; Refuted: the target returns poison where the source does not.
; Inputs:
;   half %a = 0xH7C00
;   half %b = 0xH7C00
; @src returns 0xHFE00
; @tgt returns poison
; First wrong pass: instcombine
; Tool: --opt 'opt-22 -passes=instcombine'
; Reproduce: irproof check fneg-gives-ninf-to-fsub.ll

target datalayout = "e-n32:64"

define half @src(half %a, half %b) {
  %1 = fsub half %b, %a
  %2 = fneg ninf nsz half %1
  ret half %2
}

define half @tgt(half %a, half %b) {
  %1 = fsub ninf nsz half %a, %b
  ret half %1
}
