; Refuted: the target returns a value that the source cannot.
; Inputs:
;   half %a = 0xH7E00
; @src returns 0x7FF8000000000000
; @tgt returns 0xFFF8000000000000
; First wrong pass: instcombine
; Tool: --opt 'opt-22 -S -passes=float2int,reassociate,instcombine'
; Reproduce: irproof check fabs-moved-before-fpext.ll

target datalayout = "e-n32:64"

define float @src(half %a) {
  %1 = fpext half %a to float
  %2 = call float @llvm.fabs.f32(float %1)
  ret float %2
}

define float @tgt(half %a) {
  %1 = call half @llvm.fabs.f16(half %a)
  %2 = fpext half %1 to float
  ret float %2
}

declare float @llvm.fabs.f32(float)
declare half @llvm.fabs.f16(half)
