; EXPECT: proved

define i32 @src_shift(i32 %a, i32 %b) {
  %v0 = xor i32 %a, %b
  %v1 = mul i32 %v0, %v0
  %v2 = add i32 %v1, %v0
  %v3 = mul i32 %v2, %v2
  %v4 = mul i32 %v3, 8
  %v5 = mul i32 %v4, %v4
  %v6 = xor i32 %v5, %v4
  ret i32 %v6
}
define i32 @tgt_shift(i32 %a, i32 %b) {
  %v0 = xor i32 %a, %b
  %v1 = mul i32 %v0, %v0
  %v2 = add i32 %v1, %v0
  %v3 = mul i32 %v2, %v2
  %v4 = shl i32 %v3, 3
  %v5 = mul i32 %v4, %v4
  %v6 = xor i32 %v5, %v4
  ret i32 %v6
}

define i32 @src_fewer_reads(i32 %a, i32 %b) {
  %v0 = xor i32 %a, %b
  %v1 = mul i32 %v0, %v0
  %v2 = add i32 %v1, %v0
  %v3 = mul i32 %v2, %v2
  %v4 = add i32 %v3, %v3
  %v5 = mul i32 %v4, %v4
  %v6 = xor i32 %v5, %v4
  ret i32 %v6
}
define i32 @tgt_fewer_reads(i32 %a, i32 %b) {
  %v0 = xor i32 %a, %b
  %v1 = mul i32 %v0, %v0
  %v2 = add i32 %v1, %v0
  %v3 = mul i32 %v2, %v2
  %v4 = shl i32 %v3, 1
  %v5 = mul i32 %v4, %v4
  %v6 = xor i32 %v5, %v4
  ret i32 %v6
}

define i32 @src_flag_dropped(i32 %a, i32 %b) {
  %v0 = xor i32 %a, %b
  %v1 = mul i32 %v0, %v0
  %v2 = add i32 %v1, %v0
  %v3 = mul i32 %v2, %v2
  %v4 = add nsw i32 %v3, %b
  %v5 = mul i32 %v4, %v4
  %v6 = xor i32 %v5, %v4
  ret i32 %v6
}
define i32 @tgt_flag_dropped(i32 %a, i32 %b) {
  %v0 = xor i32 %a, %b
  %v1 = mul i32 %v0, %v0
  %v2 = add i32 %v1, %v0
  %v3 = mul i32 %v2, %v2
  %v4 = add i32 %b, %v3
  %v5 = mul i32 %v4, %v4
  %v6 = xor i32 %v5, %v4
  ret i32 %v6
}
