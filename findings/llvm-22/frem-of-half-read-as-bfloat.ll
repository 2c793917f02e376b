; Refuted: the target returns a value that the source cannot.
; Inputs:
;   half %a = 0xH0000
; @src returns 0xR7FC0
; @tgt returns 0xR7E00
; First wrong pass: instcombine
; Tool: --opt 'opt-22 -S -passes=float2int,reassociate,instcombine'
; Reproduce: irproof check frem-of-half-read-as-bfloat.ll

target datalayout = "E-n8:16:32:64"

define bfloat @src(half %a) {
  %1 = fpext half %a to float
  %2 = fpext float %1 to double
  %3 = frem double %2, %2
  %4 = fptrunc double %3 to bfloat
  ret bfloat %4
}

define bfloat @tgt(half %a) {
  %1 = frem half %a, %a
  %2 = bitcast half %1 to bfloat
  ret bfloat %2
}
