; Refuted: the target returns a value that the source cannot.
; Inputs:
;   bfloat %a = 0xR1E00
;   bfloat %b = 0xR4000
; @src returns 0xR0001
; @tgt returns 0xR0000
; First wrong pass: instcombine
; Tool: --opt 'opt-22 -S -passes=float2int,reassociate,instcombine'
; Reproduce: irproof check regroups-strict-fmul.ll

target datalayout = "e-n8:16:32:64"

define bfloat @src(bfloat %a, bfloat %b) {
  %1 = fmul bfloat %a, %b
  %2 = fmul reassoc bfloat %a, %1
  ret bfloat %2
}

define bfloat @tgt(bfloat %a, bfloat %b) {
  %1 = fmul reassoc bfloat %a, %a
  %2 = fmul reassoc bfloat %1, %b
  ret bfloat %2
}
