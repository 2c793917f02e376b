; EXPECT: refuted or unknown

declare float @llvm.fma.f32(float, float, float)

define float @src_constant_two_ulps_off(float noundef %x, float noundef %y, float noundef %z) {
  %a = fmul reassoc float %x, 0x3FB99999A0000000
  %r = fmul reassoc float %a, 3.0
  ret float %r
}
define float @tgt_constant_two_ulps_off(float noundef %x, float noundef %y, float noundef %z) {
  %r = fmul reassoc float %x, 0x3FD3333380000000
  ret float %r
}

; At y = 0 the two are not equal over the reals.
define float @src_divisor_cancelled_without_nnan(float noundef %x, float noundef %y, float noundef %z) {
  %a = fmul reassoc nsz float %x, %y
  %r = fdiv reassoc nsz float %a, %y
  ret float %r
}
define float @tgt_divisor_cancelled_without_nnan(float noundef %x, float noundef %y, float noundef %z) {
  %r = fmul float %x, 1.0
  ret float %r
}

define float @src_divisor_invented(float noundef %x, float noundef %y, float noundef %z) {
  %a = fmul fast float %x, %z
  %r = fmul fast float %a, %z
  ret float %r
}
define float @tgt_divisor_invented(float noundef %x, float noundef %y, float noundef %z) {
  %a = fmul fast float %x, %y
  %b = fdiv fast float %a, %y
  %c = fmul fast float %z, %z
  %r = fmul fast float %b, %c
  ret float %r
}

; No input shows it, but later rewrites would.
define float @src_gains_flag_alone(float noundef %x, float noundef %y, float noundef %z) {
  %r = fadd float %x, %y
  ret float %r
}
define float @tgt_gains_flag_alone(float noundef %x, float noundef %y, float noundef %z) {
  %r = fadd reassoc float %x, %y
  ret float %r
}

define float @src_fused_without_contract(float noundef %x, float noundef %y, float noundef %z) {
  %a = fmul reassoc nsz float %x, %y
  %r = fadd reassoc nsz float %a, %z
  ret float %r
}
define float @tgt_fused_without_contract(float noundef %x, float noundef %y, float noundef %z) {
  %r = call reassoc nsz float @llvm.fma.f32(float %x, float %y, float %z)
  ret float %r
}

define float @src_undef_read_twice(float %x, float noundef %y, float noundef %z) {
  %a = fadd reassoc nsz float %y, %z
  %r = fmul reassoc nsz float %x, %a
  ret float %r
}
define float @tgt_undef_read_twice(float %x, float noundef %y, float noundef %z) {
  %a = fmul reassoc nsz float %x, %y
  %b = fmul reassoc nsz float %x, %z
  %r = fadd reassoc nsz float %a, %b
  ret float %r
}
