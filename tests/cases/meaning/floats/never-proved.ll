; EXPECT: refuted or unknown or unsupported

define float @src_cosine_is_not_odd(float noundef %x) {
  %n = fneg float %x
  %r = call float @llvm.cos.f32(float %n)
  ret float %r
}
define float @tgt_cosine_is_not_odd(float noundef %x) {
  %c = call float @llvm.cos.f32(float %x)
  %r = fneg float %c
  ret float %r
}

define float @src_powers_differ(float noundef %x) {
  %r = call float @llvm.powi.f32.i32(float %x, i32 2143289345)
  ret float %r
}
define float @tgt_powers_differ(float noundef %x) {
  %r = call float @llvm.powi.f32.i32(float %x, i32 2143289346)
  ret float %r
}
