; EXPECT: refuted

!0 = !{i8 0, i8 9}
!1 = !{i8 0, i8 8}

define i32 @src_flag_gained(i32 %a, i32 %b) {
  %v0 = xor i32 %a, %b
  %v1 = mul i32 %v0, %v0
  %v2 = add i32 %v1, %v0
  %v3 = mul i32 %v2, %v2
  %v4 = add i32 %v3, %b
  %v5 = mul i32 %v4, %v4
  %v6 = xor i32 %v5, %v4
  ret i32 %v6
}
define i32 @tgt_flag_gained(i32 %a, i32 %b) {
  %v0 = xor i32 %a, %b
  %v1 = mul i32 %v0, %v0
  %v2 = add i32 %v1, %v0
  %v3 = mul i32 %v2, %v2
  %v4 = add nsw i32 %v3, %b
  %v5 = mul i32 %v4, %v4
  %v6 = xor i32 %v5, %v4
  ret i32 %v6
}

define i32 @src_operands_swapped(i32 %a, i32 %b) {
  %v0 = xor i32 %a, %b
  %v1 = mul i32 %v0, %v0
  %v2 = add i32 %v1, %v0
  %v3 = mul i32 %v2, %v2
  %v4 = sub i32 %v3, %b
  %v5 = mul i32 %v4, %v4
  %v6 = xor i32 %v5, %v4
  ret i32 %v6
}
define i32 @tgt_operands_swapped(i32 %a, i32 %b) {
  %v0 = xor i32 %a, %b
  %v1 = mul i32 %v0, %v0
  %v2 = add i32 %v1, %v0
  %v3 = mul i32 %v2, %v2
  %v4 = sub i32 %b, %v3
  %v5 = mul i32 %v4, %v4
  %v6 = xor i32 %v5, %v4
  ret i32 %v6
}

define i32 @src_one_input_differs(i32 %a, i32 %b) {
  %v0 = xor i32 %a, %b
  %v1 = mul i32 %v0, %v0
  %v2 = add i32 %v1, %v0
  %v3 = mul i32 %v2, %v2
  %v4 = add i32 %v3, 0
  %v5 = mul i32 %v4, %v4
  %v6 = xor i32 %v5, %v4
  ret i32 %v6
}
define i32 @tgt_one_input_differs(i32 %a, i32 %b) {
  %v0 = xor i32 %a, %b
  %v1 = mul i32 %v0, %v0
  %v2 = add i32 %v1, %v0
  %v3 = mul i32 %v2, %v2
  %c = icmp eq i32 %b, 123456789
  %v4 = select i1 %c, i32 1, i32 %v3
  %v5 = mul i32 %v4, %v4
  %v6 = xor i32 %v5, %v4
  ret i32 %v6
}

; The nodes differ, and nothing else.
define i8 @src_range_narrowed(ptr %p) {
  %v = load i8, ptr %p, !range !0
  ret i8 %v
}
define i8 @tgt_range_narrowed(ptr %p) {
  %v = load i8, ptr %p, !range !1
  ret i8 %v
}
