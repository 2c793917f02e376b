; Refuted: the target returns a value that the source cannot.
; Inputs:
;   float %a = 0.000000e+00
; @src returns 0.000000e+00
; @tgt returns -0.000000e+00
; Without `nsz` on %2 in @tgt, the pair is proved.
; First wrong pass: instcombine
; Tool: --opt 'opt-22 -passes=instcombine'
; Reproduce: irproof check copysign-dropped-after-nsz.ll

target datalayout = "e-n32:64"

define float @src(float %a) {
  %1 = call float @llvm.fabs.f32(float %a)
  %2 = fmul nnan nsz float 0x4265000000000000, %1
  %3 = call float @llvm.copysign.f32(float %2, float 0x4265000000000000)
  ret float %3
}

define float @tgt(float %a) {
  %1 = call float @llvm.fabs.f32(float %a)
  %2 = fmul nnan nsz float %1, 0x4265000000000000
  ret float %2
}

declare float @llvm.fabs.f32(float)
declare float @llvm.copysign.f32(float, float)
