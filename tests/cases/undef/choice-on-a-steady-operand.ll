; EXPECT: proved or unknown
; The comparison is always true, so each side picks the sign of one zero, however %a is read.

define bfloat @src(i8 %a) {
  %1 = trunc i8 %a to i1
  %2 = sext i1 %1 to i8
  %3 = icmp ne i8 %2, 1
  %4 = zext i1 %3 to i32
  %5 = bitcast i32 %4 to float
  %6 = fptrunc nsz float %5 to bfloat
  ret bfloat %6
}

define bfloat @tgt(i8 %a) {
  %1 = shl i8 %a, 7
  %2 = ashr exact i8 %1, 7
  %3 = icmp ne i8 %2, 1
  %4 = zext i1 %3 to i32
  %5 = bitcast i32 %4 to float
  %6 = fptrunc nsz float %5 to bfloat
  ret bfloat %6
}
