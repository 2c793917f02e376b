; Factoring is right, but the new sum cannot keep `nsw`. Run: irproof check examples/wrong.ll

define i32 @src(i32 %a, i32 %b, i32 %c, i32 %mask) {
  %ab = mul nsw i32 %a, %b
  %ac = mul nsw i32 %a, %c
  %total = add nsw i32 %ab, %ac
  %r = xor i32 %total, %mask
  ret i32 %r
}

define i32 @tgt(i32 %a, i32 %b, i32 %c, i32 %mask) {
  %sum = add nsw i32 %b, %c
  %total = mul i32 %a, %sum
  %r = xor i32 %total, %mask
  ret i32 %r
}
