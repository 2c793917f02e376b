; EXPECT: proved

define i8 @src_index_that_may_be_poison(i1 %i) {
  %r = extractelement <2 x i8> <i8 3, i8 3>, i1 %i
  ret i8 %r
}
define i8 @tgt_index_that_may_be_poison(i1 %i) {
  ret i8 3
}

define i1 @src_is_constant_may_say_no(i8 noundef %x) {
  %r = call i1 @llvm.is.constant.i8(i8 %x)
  ret i1 %r
}
define i1 @tgt_is_constant_may_say_no(i8 noundef %x) {
  ret i1 false
}

define range(i8 -3, 4) i8 @src_range_of_result(i8 noundef %x) {
  ret i8 %x
}
define i8 @tgt_range_of_result(i8 noundef %x) {
  ret i8 %x
}

define i8 @src_result_is_the_argument(i8 noundef returned %x, i8 noundef %y) {
  ret i8 %y
}
define i8 @tgt_result_is_the_argument(i8 noundef %x, i8 noundef %y) {
  ret i8 %y
}

define i8 @src_returned_argument_stands_for_result(i8 noundef returned %x, i8 noundef %y) {
  ret i8 %y
}
define i8 @tgt_returned_argument_stands_for_result(i8 noundef returned %x, i8 noundef %y) {
  ret i8 %x
}

define i8 @src_undef_argument_stands_for_result(i8 returned %x, i8 noundef %y) {
  ret i8 %y
}
define i8 @tgt_undef_argument_stands_for_result(i8 returned %x, i8 noundef %y) {
  ret i8 %x
}
