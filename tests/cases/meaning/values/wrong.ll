; EXPECT: refuted

define i8 @src_index_that_may_be_poison_backward(i1 %i) {
  ret i8 3
}
define i8 @tgt_index_that_may_be_poison_backward(i1 %i) {
  %r = extractelement <2 x i8> <i8 3, i8 3>, i1 %i
  ret i8 %r
}

define i1 @src_is_constant_may_say_no_backward(i8 noundef %x) {
  ret i1 false
}
define i1 @tgt_is_constant_may_say_no_backward(i8 noundef %x) {
  %r = call i1 @llvm.is.constant.i8(i8 %x)
  ret i1 %r
}

define i8 @src_lanes_of_a_splat_read_undef_apart(i8 %x) {
  ret i8 0
}
define i8 @tgt_lanes_of_a_splat_read_undef_apart(i8 %x) {
  %v = insertelement <2 x i8> poison, i8 %x, i32 0
  %f = freeze <2 x i8> %v
  %u = shufflevector <2 x i8> <i8 undef, i8 0>, <2 x i8> poison, <2 x i32> zeroinitializer
  %r = call i8 @llvm.vector.reduce.xor.v2i8(<2 x i8> %u)
  ret i8 %r
}

define i8 @src_range_of_result_backward(i8 noundef %x) {
  ret i8 %x
}
define range(i8 -3, 4) i8 @tgt_range_of_result_backward(i8 noundef %x) {
  ret i8 %x
}

define i8 @src_result_is_the_argument_backward(i8 noundef %x, i8 noundef %y) {
  ret i8 %y
}
define i8 @tgt_result_is_the_argument_backward(i8 noundef returned %x, i8 noundef %y) {
  ret i8 %y
}

define i8 @src_returned_poison_promises_nothing(i8 returned %x) {
  ret i8 1
}
define i8 @tgt_returned_poison_promises_nothing(i8 returned %x) {
  ret i8 2
}

define i8 @src_returned_argument_is_read_thrice(i8 returned %x) {
  ret i8 %x
}
define i8 @tgt_returned_argument_is_read_thrice(i8 returned %x) {
  %a = add i8 %x, %x
  %r = sub i8 %a, %x
  ret i8 %r
}
