; EXPECT: proved or unknown or unsupported

define float @src_sine_of_a_constant() {
  %r = call float @llvm.sin.f32(float 1.0)
  ret float %r
}
define float @tgt_sine_of_a_constant() {
  ret float 0x3FEAED5480000000
}
