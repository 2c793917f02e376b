; EXPECT: refuted
; The division is not exact, or the shift has the other sign.

define i64 @src_inexact(i64 %x) {
  %r = sdiv i64 %x, 7
  ret i64 %r
}
define i64 @tgt_inexact(i64 %x) {
  %s = ashr i64 %x, 0
  %r = mul i64 %s, 7905747460161236407
  ret i64 %r
}

define i64 @src_shift(i64 %x) {
  %r = sdiv exact i64 %x, 24
  ret i64 %r
}
define i64 @tgt_shift(i64 %x) {
  %s = lshr i64 %x, 3
  %r = mul i64 %s, -6148914691236517205
  ret i64 %r
}
