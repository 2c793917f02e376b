; The truncation would be joined again, and then meet a split mask.
define <8 x i16> @keep_truncation_feeding_select(<8 x i16> %p, <8 x i16> %q) {
  %w = sext <8 x i16> %p to <8 x i32>
  %c = icmp slt <8 x i32> %w, splat (i32 40)
  %n = trunc <8 x i32> %w to <8 x i16>
  %pick = select <8 x i1> %c, <8 x i16> %n, <8 x i16> zeroinitializer
  %sum = call i16 @llvm.vector.reduce.add.v8i16(<8 x i16> %pick)
  %v = add <8 x i32> %w, %w
  %t = trunc <8 x i32> %v to <8 x i16>
  %r = insertelement <8 x i16> %t, i16 %sum, i64 0
  ret <8 x i16> %r
}

define <8 x i32> @keep_wide_value_returned(<8 x i16> %p) {
  %w = sext <8 x i16> %p to <8 x i32>
  %v = add <8 x i32> %w, %w
  %unused = trunc <8 x i32> %v to <8 x i16>
  ret <8 x i32> %v
}

define <8 x i16> @accept_argument_of_two_groups(<8 x i32> %k) {
  %a = add <8 x i32> %k, splat (i32 1)
  %x = trunc <8 x i32> %a to <8 x i16>
  %b = lshr <8 x i32> %k, splat (i32 3)
  %y = trunc <8 x i32> %b to <8 x i16>
  %r = xor <8 x i16> %x, %y
  ret <8 x i16> %r
}
