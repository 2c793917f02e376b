; EXPECT: refuted

target datalayout = "e-p:64:64-i64:64"
@array = global [4 x i32] zeroinitializer
@other = global i32 0
@outside = external global i32
@weak = weak global i32 0
@weak_constant = weak constant i32 7
@merged = unnamed_addr constant i32 1
@merged_too = unnamed_addr constant i32 1
@bytes = constant [4 x i8] c"\01\02\03\04"

define ptr @src_unsigned_product_wraps_backward(ptr noundef %p) {
  %r = getelementptr i32, ptr %p, i64 4611686018427387904
  ret ptr %r
}
define ptr @tgt_unsigned_product_wraps_backward(ptr noundef %p) {
  %r = getelementptr nuw i32, ptr %p, i64 4611686018427387904
  ret ptr %r
}

define ptr @src_signed_product_wraps_backward(ptr noundef %p) {
  %r = getelementptr i32, ptr %p, i64 4611686018427387904
  ret ptr %r
}
define ptr @tgt_signed_product_wraps_backward(ptr noundef %p) {
  %r = getelementptr nusw i32, ptr %p, i64 4611686018427387904
  ret ptr %r
}

define ptr @src_wide_index_is_cut_backward(ptr noundef %p) {
  %r = getelementptr i8, ptr %p, i128 18446744073709551616
  ret ptr %r
}
define ptr @tgt_wide_index_is_cut_backward(ptr noundef %p) {
  %r = getelementptr nusw i8, ptr %p, i128 18446744073709551616
  ret ptr %r
}

define ptr @src_offsets_wrap_together_backward() {
  %r = getelementptr [1 x i8], ptr null, i64 9223372036854775807, i64 1
  ret ptr %r
}
define ptr @tgt_offsets_wrap_together_backward() {
  %r = getelementptr nusw [1 x i8], ptr null, i64 9223372036854775807, i64 1
  ret ptr %r
}

define i1 @src_end_of_a_global_may_be_another() {
  %e = getelementptr i8, ptr @array, i64 16
  %r = icmp eq ptr %e, @other
  ret i1 %r
}
define i1 @tgt_end_of_a_global_may_be_another() {
  ret i1 false
}

define i1 @src_start_of_a_global_may_end_another() {
  %e = getelementptr i8, ptr @other, i64 4
  %r = icmp eq ptr %e, @array
  ret i1 %r
}
define i1 @tgt_start_of_a_global_may_end_another() {
  ret i1 false
}

define i1 @src_unnamed_constants_may_merge() {
  %r = icmp eq ptr @merged, @merged_too
  ret i1 %r
}
define i1 @tgt_unnamed_constants_may_merge() {
  ret i1 false
}

define i32 @src_weak_constant_may_be_replaced() {
  %r = load i32, ptr @weak_constant
  ret i32 %r
}
define i32 @tgt_weak_constant_may_be_replaced() {
  ret i32 7
}

define i8 @src_weak_global_may_be_larger() {
  %p = getelementptr i8, ptr @weak, i64 4
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt_weak_global_may_be_larger() {
  ret i8 0
}

define i8 @src_declared_global_may_be_larger() {
  %p = getelementptr i8, ptr @outside, i64 4
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt_declared_global_may_be_larger() {
  ret i8 0
}

define i32 @src_argument_may_be_a_global(ptr noundef %p) {
  store i32 0, ptr @other
  store i32 1, ptr %p
  %r = load i32, ptr @other
  ret i32 %r
}
define i32 @tgt_argument_may_be_a_global(ptr noundef %p) {
  store i32 0, ptr @other
  store i32 1, ptr %p
  ret i32 0
}

define i1 @src_hidden_local_is_itself() {
  %a = alloca i8
  %r = icmp eq ptr %a, %a
  ret i1 %r
}
define i1 @tgt_hidden_local_is_itself() {
  ret i1 false
}

define i1 @src_order_of_arguments(ptr noundef %p, ptr noundef %q) {
  %r = icmp ult ptr %p, %q
  ret i1 %r
}
define i1 @tgt_order_of_arguments(ptr noundef %p, ptr noundef %q) {
  %r = icmp ule ptr %p, %q
  ret i1 %r
}

define i1 @src_order_within_a_local() {
  %a = alloca i16
  %b = getelementptr i8, ptr %a, i64 1
  %r = icmp ult ptr %a, %b
  ret i1 %r
}
define i1 @tgt_order_within_a_local() {
  ret i1 false
}

define i1 @src_local_is_not_null() {
  %a = alloca i8
  %r = icmp ugt ptr %a, null
  ret i1 %r
}
define i1 @tgt_local_is_not_null() {
  ret i1 false
}

define i8 @src_null_may_be_readable() null_pointer_is_valid {
  %r = load i8, ptr null
  ret i8 %r
}
define i8 @tgt_null_may_be_readable() null_pointer_is_valid {
  unreachable
}

define ptr @src_result_is_not_null_backward(ptr noundef %p) {
  ret ptr %p
}
define nonnull ptr @tgt_result_is_not_null_backward(ptr noundef %p) {
  ret ptr %p
}

define i1 @src_argument_may_be_a_constant(ptr noundef %p) {
  %v = load i8, ptr %p
  %r = icmp eq ptr %p, @bytes
  ret i1 %r
}
define i1 @tgt_argument_may_be_a_constant(ptr noundef %p) {
  %v = load i8, ptr %p
  %r = icmp eq ptr %p, @bytes
  ret i1 false
}

define i8 @src_argument_reaches_the_end_of_a_global(ptr noundef %p) {
  store i32 0, ptr @other
  store i8 1, ptr %p
  %e = getelementptr i8, ptr @other, i64 3
  %r = load i8, ptr %e
  ret i8 %r
}
define i8 @tgt_argument_reaches_the_end_of_a_global(ptr noundef %p) {
  store i32 0, ptr @other
  store i8 1, ptr %p
  %e = getelementptr i8, ptr @other, i64 3
  %r = load i8, ptr %e
  ret i8 0
}
