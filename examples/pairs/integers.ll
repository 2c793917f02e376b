; Each @tgt_NAME refines its @src_NAME. Run: irproof check examples/pairs

; The product does not wrap, so the division undoes it.
define i64 @src_divide(i64 %x, i64 %y) {
  %product = mul nuw i64 %x, %y
  %r = udiv i64 %product, %y
  ret i64 %r
}

define i64 @tgt_divide(i64 %x, i64 %y) {
  ret i64 %x
}

define i32 @src_branch(i32 %x, i32 %y) {
entry:
  %less = icmp slt i32 %x, %y
  br i1 %less, label %take, label %done

take:
  br label %done

done:
  %r = phi i32 [ %y, %take ], [ %x, %entry ]
  ret i32 %r
}

define i32 @tgt_branch(i32 %x, i32 %y) {
  %r = call i32 @llvm.smax.i32(i32 %x, i32 %y)
  ret i32 %r
}

define <4 x i16> @src_lanes(<4 x i16> %x) {
  %r = urem <4 x i16> %x, <i16 2, i16 4, i16 8, i16 16>
  ret <4 x i16> %r
}

define <4 x i16> @tgt_lanes(<4 x i16> %x) {
  %r = and <4 x i16> %x, <i16 1, i16 3, i16 7, i16 15>
  ret <4 x i16> %r
}

declare i32 @llvm.smax.i32(i32, i32)
