; EXPECT: proved

; Each of the ten reads has a twin of its own.
define i32 @src_squaring(i32 %x) {
  %p1 = mul i32 %x, %x
  %p2 = mul i32 %p1, %x
  %p3 = mul i32 %p2, %x
  %p4 = mul i32 %p3, %x
  %p5 = mul i32 %p4, %x
  %p6 = mul i32 %p5, %x
  %p7 = mul i32 %p6, %x
  %p8 = mul i32 %p7, %x
  %p9 = mul i32 %p8, %x
  ret i32 %p9
}
define i32 @tgt_squaring(i32 %x) {
  %a = mul i32 %x, %x
  %b = mul i32 %a, %a
  %c = mul i32 %b, %x
  %r = mul i32 %c, %c
  ret i32 %r
}

define i8 @src_select_moved(i8 %a, i1 %b) {
  %c = icmp eq i8 %a, 32
  %d = xor i1 %c, %b
  %s = select i1 %d, i8 -33, i8 %a
  %t = sub i8 %s, 32
  %r = select i1 %d, i8 %t, i8 %a
  ret i8 %r
}
define i8 @tgt_select_moved(i8 %a, i1 %b) {
  %c = icmp eq i8 %a, 32
  %d = xor i1 %c, %b
  %s = add i8 %a, -32
  %t = select i1 %d, i8 -65, i8 %s
  %r = select i1 %d, i8 %t, i8 %a
  ret i8 %r
}
