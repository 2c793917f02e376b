; EXPECT: proved
; An exact quotient is a shift and a product with the inverse of the divisor's odd part.

define i64 @src_odd(i64 %x) {
  %r = sdiv exact i64 %x, 7
  ret i64 %r
}
define i64 @tgt_odd(i64 %x) {
  %s = ashr i64 %x, 0
  %r = mul i64 %s, 7905747460161236407
  ret i64 %r
}

define i64 @src_even(i64 %x) {
  %r = sdiv exact i64 %x, 24
  ret i64 %r
}
define i64 @tgt_even(i64 %x) {
  %s = ashr i64 %x, 3
  %r = mul i64 %s, -6148914691236517205
  ret i64 %r
}

define i128 @src_unsigned(i128 %x) {
  %r = udiv exact i128 %x, 56
  ret i128 %r
}
define i128 @tgt_unsigned(i128 %x) {
  %s = lshr i128 %x, 3
  %r = mul i128 %s, -97223533405982418132392744980505203273
  ret i128 %r
}
