; EXPECT: refuted

define { i8, i8 } @src_second(i8 %x) {
  %a = add i8 %x, 1
  %b = mul i8 %x, 2
  %p = insertvalue { i8, i8 } poison, i8 %a, 0
  %r = insertvalue { i8, i8 } %p, i8 %b, 1
  ret { i8, i8 } %r
}
define { i8, i8 } @tgt_second(i8 %x) {
  %a = sub i8 %x, -1
  %b = add i8 %x, %x
  %p = insertvalue { i8, i8 } poison, i8 %a, 0
  %r = insertvalue { i8, i8 } %p, i8 %b, 1
  ret { i8, i8 } %r
}
