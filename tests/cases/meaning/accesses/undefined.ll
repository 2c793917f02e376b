; EXPECT: vacuous

target datalayout = "e-p:64:64-i64:64"

define void @src_past_a_counted_alloca() {
  %a = alloca i16, i8 3
  %p = getelementptr i8, ptr %a, i64 6
  store i8 9, ptr %p
  ret void
}
define void @tgt_past_a_counted_alloca() {
  %a = alloca i16, i8 3
  %p = getelementptr i8, ptr %a, i64 6
  store i8 9, ptr %p
  ret void
}

define void @src_count_of_more_than_an_address() {
  %a = alloca i8, i128 18446744073709551616
  ret void
}
define void @tgt_count_of_more_than_an_address() {
  %a = alloca i8, i128 18446744073709551616
  ret void
}

define void @src_size_of_an_alloca_wraps() {
  %a = alloca i32, i64 4611686018427387904
  ret void
}
define void @tgt_size_of_an_alloca_wraps() {
  %a = alloca i32, i64 4611686018427387904
  ret void
}

define void @src_store_before_the_lifetime() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @llvm.lifetime.start.p0(ptr %a)
  ret void
}
define void @tgt_store_before_the_lifetime() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @llvm.lifetime.start.p0(ptr %a)
  ret void
}

define void @src_copy_overlaps_forward(ptr noundef %p) {
  %q = getelementptr i8, ptr %p, i64 3
  call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %p, i64 4, i1 false)
  ret void
}
define void @tgt_copy_overlaps_forward(ptr noundef %p) {
  %q = getelementptr i8, ptr %p, i64 3
  call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %p, i64 4, i1 false)
  ret void
}

define void @src_copy_overlaps_backward(ptr noundef %p) {
  %q = getelementptr i8, ptr %p, i64 3
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false)
  ret void
}
define void @tgt_copy_overlaps_backward(ptr noundef %p) {
  %q = getelementptr i8, ptr %p, i64 3
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false)
  ret void
}

define void @src_count_wider_than_an_address(ptr noundef %p) {
  call void @llvm.memset.p0.i128(ptr %p, i8 0, i128 18446744073709551616, i1 false)
  ret void
}
define void @tgt_count_wider_than_an_address(ptr noundef %p) {
  call void @llvm.memset.p0.i128(ptr %p, i8 0, i128 18446744073709551616, i1 false)
  ret void
}

define void @src_tail_call_copies_to_the_stack(ptr noundef %p) {
  %a = alloca i8
  tail call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %p, i64 1, i1 false)
  ret void
}
define void @tgt_tail_call_copies_to_the_stack(ptr noundef %p) {
  %a = alloca i8
  tail call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %p, i64 1, i1 false)
  ret void
}

define void @src_tail_call_copies_from_the_stack(ptr noundef %p) {
  %a = alloca i8
  tail call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %a, i64 1, i1 false)
  ret void
}
define void @tgt_tail_call_copies_from_the_stack(ptr noundef %p) {
  %a = alloca i8
  tail call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %a, i64 1, i1 false)
  ret void
}

define i8 @src_past_the_copy(ptr byval(i8) %p) {
  %q = getelementptr i8, ptr %p, i64 1
  %r = load i8, ptr %q
  ret i8 %r
}
define i8 @tgt_past_the_copy(ptr byval(i8) %p) {
  %q = getelementptr i8, ptr %p, i64 1
  %r = load i8, ptr %q
  ret i8 %r
}

define void @src_readonly_argument_is_written(ptr noundef readonly %p) {
  store i8 1, ptr %p
  ret void
}
define void @tgt_readonly_argument_is_written(ptr noundef readonly %p) {
  store i8 1, ptr %p
  ret void
}

define i8 @src_writeonly_argument_is_read(ptr noundef writeonly %p) {
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt_writeonly_argument_is_read(ptr noundef writeonly %p) {
  %r = load i8, ptr %p
  ret i8 %r
}

define void @src_arguments_are_not_written(ptr noundef %p) memory(readwrite, argmem: read) {
  store i8 1, ptr %p
  ret void
}
define void @tgt_arguments_are_not_written(ptr noundef %p) memory(readwrite, argmem: read) {
  store i8 1, ptr %p
  ret void
}

define void @src_argument_is_stored(ptr noundef captures(none) %p, ptr noundef %q) {
  store ptr %p, ptr %q
  ret void
}
define void @tgt_argument_is_stored(ptr noundef captures(none) %p, ptr noundef %q) {
  store ptr %p, ptr %q
  ret void
}

define ptr @src_argument_is_returned(ptr noundef captures(none) %p) {
  ret ptr %p
}
define ptr @tgt_argument_is_returned(ptr noundef captures(none) %p) {
  ret ptr %p
}

define void @src_tail_call_copies_within_the_stack() {
  %a = alloca i8
  %b = alloca i8
  tail call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %b, i64 1, i1 false)
  ret void
}
define void @tgt_tail_call_copies_within_the_stack() {
  %a = alloca i8
  %b = alloca i8
  tail call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %b, i64 1, i1 false)
  ret void
}

define void @src_size_both_too_wide_and_wrapping() {
  %a = alloca i32, i128 23058430092136939520
  ret void
}
define void @tgt_size_both_too_wide_and_wrapping() {
  %a = alloca i32, i128 23058430092136939520
  ret void
}
