; EXPECT: vacuous

define i32 @src_same(i32 %a) {
  %r = udiv i32 %a, 0
  ret i32 %r
}
define i32 @tgt_same(i32 %a) {
  %r = udiv i32 %a, 0
  ret i32 %r
}
