; EXPECT: proved or unknown or unsupported

target datalayout = "e-p:64:64-i64:64"
declare void @any()
declare float @real(float)

define float @src_result_is_any_zero(float noundef %x) {
  %r = call nsz float @real(float %x)
  %zero = fcmp oeq float %r, 0.0
  %s = select i1 %zero, float 0.0, float %r
  ret float %r
}
define float @tgt_result_is_any_zero(float noundef %x) {
  %r = call nsz float @real(float %x)
  %zero = fcmp oeq float %r, 0.0
  %s = select i1 %zero, float 0.0, float %r
  ret float %s
}

define void @src_conventions_differ() {
  call fastcc void @any()
  ret void
}
define void @tgt_conventions_differ() {
  unreachable
}

define void @src_assembly_is_dropped() {
  call void asm "", ""()
  ret void
}
define void @tgt_assembly_is_dropped() {
  ret void
}
