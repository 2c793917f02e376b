; EXPECT: proved
; OPTIONS: --bidirectional

target datalayout = "e-p:64:64-i64:64"
@array = global [4 x i32] zeroinitializer
@bytes = constant [4 x i8] c"\01\02\03\04"
@table = constant [1 x ptr] [ptr getelementptr (i8, ptr @bytes, i64 2)]

define ptr @src_field_offset(ptr noundef %p) {
  %r = getelementptr { i8, i32, [3 x i16] }, ptr %p, i64 1, i32 2, i64 2
  ret ptr %r
}
define ptr @tgt_field_offset(ptr noundef %p) {
  %r = getelementptr i8, ptr %p, i64 28
  ret ptr %r
}

define ptr @src_stride_of_a_vector(ptr noundef %p) {
  %r = getelementptr <3 x i24>, ptr %p, i64 0, i64 1
  ret ptr %r
}
define ptr @tgt_stride_of_a_vector(ptr noundef %p) {
  %r = getelementptr i8, ptr %p, i64 3
  ret ptr %r
}

define ptr @src_stride_of_an_odd_integer(ptr noundef %p) {
  %r = getelementptr i24, ptr %p, i64 1
  ret ptr %r
}
define ptr @tgt_stride_of_an_odd_integer(ptr noundef %p) {
  %r = getelementptr i8, ptr %p, i64 4
  ret ptr %r
}

define ptr @src_narrow_index_is_signed(ptr noundef %p) {
  %r = getelementptr i16, ptr %p, i8 -1
  ret ptr %r
}
define ptr @tgt_narrow_index_is_signed(ptr noundef %p) {
  %r = getelementptr i8, ptr %p, i64 -2
  ret ptr %r
}

define ptr @src_one_past_the_end() {
  %r = getelementptr inbounds i8, ptr @array, i64 16
  ret ptr %r
}
define ptr @tgt_one_past_the_end() {
  %r = getelementptr i8, ptr @array, i64 16
  ret ptr %r
}

define ptr @src_two_past_the_end() {
  %r = getelementptr inbounds i8, ptr @array, i64 17
  ret ptr %r
}
define ptr @tgt_two_past_the_end() {
  ret ptr poison
}

define ptr @src_leaves_and_comes_back() {
  %r = getelementptr inbounds [1 x i8], ptr @array, i64 17, i64 -4
  ret ptr %r
}
define ptr @tgt_leaves_and_comes_back() {
  ret ptr poison
}

define ptr @src_starts_outside() {
  %p = getelementptr i8, ptr @array, i64 20
  %r = getelementptr inbounds i8, ptr %p, i64 -8
  ret ptr %r
}
define ptr @tgt_starts_outside() {
  ret ptr poison
}

define ptr @src_stays_outside_without_moving(ptr noundef %p, i64 noundef range(i64 0, 1) %zero) {
  %r = getelementptr inbounds i8, ptr %p, i64 %zero
  ret ptr %r
}
define ptr @tgt_stays_outside_without_moving(ptr noundef %p, i64 noundef range(i64 0, 1) %zero) {
  ret ptr %p
}

define ptr @src_unsigned_address_wraps(ptr noundef %p) {
  %r = getelementptr nuw [1 x i8], ptr %p, i64 4, i64 4
  ret ptr %r
}
define ptr @tgt_unsigned_address_wraps(ptr noundef %p) {
  %q = getelementptr i8, ptr %p, i64 8
  %wraps = icmp ult ptr %q, %p
  %r = select i1 %wraps, ptr poison, ptr %q
  ret ptr %r
}

define ptr @src_signed_address_wraps(ptr noundef %p) {
  %r = getelementptr nusw i8, ptr %p, i64 -8
  ret ptr %r
}
define ptr @tgt_signed_address_wraps(ptr noundef %p) {
  %q = getelementptr i8, ptr %p, i64 -8
  %wraps = icmp ugt ptr %q, %p
  %r = select i1 %wraps, ptr poison, ptr %q
  ret ptr %r
}

define ptr @src_backward_without_unsigned_wrap() {
  %p = getelementptr i8, ptr @array, i64 8
  %r = getelementptr inbounds nuw i8, ptr %p, i64 -4
  ret ptr %r
}
define ptr @tgt_backward_without_unsigned_wrap() {
  ret ptr poison
}

define ptr @src_backward_by_nothing() {
  %r = getelementptr inbounds nuw {}, ptr @array, i8 -4
  ret ptr %r
}
define ptr @tgt_backward_by_nothing() {
  ret ptr @array
}

define ptr @src_forward_without_unsigned_wrap() {
  %r = getelementptr inbounds nuw i8, ptr @array, i64 4
  ret ptr %r
}
define ptr @tgt_forward_without_unsigned_wrap() {
  %r = getelementptr i8, ptr @array, i64 4
  ret ptr %r
}

define i32 @src_mask_keeps_provenance(ptr noundef align 8 %p) {
  %q = getelementptr i8, ptr %p, i64 3
  %m = call ptr @llvm.ptrmask.p0.i64(ptr %q, i64 -8)
  %r = load i32, ptr %m
  ret i32 %r
}
define i32 @tgt_mask_keeps_provenance(ptr noundef align 8 %p) {
  %r = load i32, ptr %p
  ret i32 %r
}

define i8 @src_pointer_in_a_constant() {
  %p = load ptr, ptr @table
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt_pointer_in_a_constant() {
  ret i8 3
}

define ptr @src_alignment_poisons(ptr noundef align 4 %p) {
  %q = getelementptr i8, ptr %p, i64 2
  %r = call align 4 ptr @llvm.ptrmask.p0.i64(ptr %q, i64 -1)
  ret ptr %r
}
define ptr @tgt_alignment_poisons(ptr noundef align 4 %p) {
  ret ptr poison
}
