; Refuted: the target returns a value that the source cannot.
; Inputs:
;   half %a = 0xH7C00
;   half %b = 0xH0000
; @src returns 0xH7E00
; @tgt returns 0xH0000
; First wrong pass: instcombine
; Tool: --opt 'opt-22 -passes=instcombine'
; Reproduce: irproof check cancels-through-strict-fadd.ll

target datalayout = "e"

define half @src(half %a, half %b) {
  %1 = fneg half %a
  %2 = fadd half %b, %a
  %3 = fadd reassoc nsz half %1, %2
  ret half %3
}

define half @tgt(half %a, half %b) {
  ret half %b
}
