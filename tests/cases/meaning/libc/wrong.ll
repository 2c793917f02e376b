; EXPECT: refuted

target datalayout = "e-p:64:64-i64:64"
@hello = constant [6 x i8] c"hello\00"
@help = constant [5 x i8] c"help\00"
declare ptr @malloc(i64)
declare ptr @calloc(i64, i64)
declare ptr @realloc(ptr, i64)
declare void @free(ptr)
declare i32 @memcmp(ptr, ptr, i64)
declare i32 @bcmp(ptr, ptr, i64)
declare i32 @strcmp(ptr, ptr)
declare float @fminf(float, float)
declare float @fmaxf(float, float)

define i1 @src_allocation_need_not_succeed() {
  ret i1 false
}
define i1 @tgt_allocation_need_not_succeed() {
  %m = call ptr @malloc(i64 1)
  %r = icmp eq ptr %m, null
  ret i1 %r
}

define i8 @src_cleared_is_not_undef() {
  %m = call ptr @calloc(i64 3, i64 3)
  %p = getelementptr i8, ptr %m, i64 8
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt_cleared_is_not_undef() {
  ret i8 1
}

define ptr @src_returned_block_is_seen() {
  %m = call ptr @malloc(i64 1)
  store i8 1, ptr %m
  ret ptr %m
}
define ptr @tgt_returned_block_is_seen() {
  %m = call ptr @malloc(i64 1)
  store i8 2, ptr %m
  ret ptr %m
}

define i8 @src_reallocation_keeps_the_last_byte() {
  %m = call ptr @calloc(i64 2, i64 1)
  %n = call ptr @realloc(ptr %m, i64 8)
  %p = getelementptr i8, ptr %n, i64 1
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt_reallocation_keeps_the_last_byte() {
  ret i8 1
}

define i8 @src_failed_reallocation_keeps_the_block() {
  %m = call ptr @calloc(i64 1, i64 1)
  %n = call ptr @realloc(ptr %m, i64 -1)
  %r = load i8, ptr %m
  ret i8 %r
}
define i8 @tgt_failed_reallocation_keeps_the_block() {
  ret i8 1
}

define i8 @src_nofree_function_frees_its_own() nofree {
  %m = call ptr @malloc(i64 1)
  store i8 0, ptr %m
  call void @free(ptr %m)
  ret i8 1
}
define i8 @tgt_nofree_function_frees_its_own() nofree {
  %m = call ptr @malloc(i64 1)
  store i8 0, ptr %m
  call void @free(ptr %m)
  ret i8 2
}

define void @src_freeing_is_added(ptr noundef %p) {
  ret void
}
define void @tgt_freeing_is_added(ptr noundef %p) {
  call void @free(ptr %p)
  ret void
}

define i32 @src_any_negative_difference_backward() {
  ret i32 -1
}
define i32 @tgt_any_negative_difference_backward() {
  %r = call i32 @strcmp(ptr @hello, ptr @help)
  ret i32 %r
}

define i32 @src_sign_of_the_difference() {
  %r = call i32 @memcmp(ptr @hello, ptr @help, i64 4)
  ret i32 %r
}
define i32 @tgt_sign_of_the_difference() {
  ret i32 1
}

define i32 @src_difference_is_not_zero() {
  %r = call i32 @bcmp(ptr @hello, ptr @help, i64 4)
  ret i32 %r
}
define i32 @tgt_difference_is_not_zero() {
  ret i32 0
}

define i32 @src_comparison_passes_zeros(ptr noundef %p, ptr noundef %q) {
  store i16 256, ptr %p, align 1
  store i16 0, ptr %q, align 1
  %r = call i32 @memcmp(ptr %p, ptr %q, i64 2)
  ret i32 %r
}
define i32 @tgt_comparison_passes_zeros(ptr noundef %p, ptr noundef %q) {
  store i16 256, ptr %p, align 1
  store i16 0, ptr %q, align 1
  %r = call i32 @memcmp(ptr %p, ptr %q, i64 2)
  ret i32 0
}

define float @src_lesser_of_two_zeros_backward() {
  ret float 0.0
}
define float @tgt_lesser_of_two_zeros_backward() {
  %r = call float @fminf(float 0.0, float -0.0)
  ret float %r
}

define float @src_greater_of_two_zeros_backward() {
  ret float -0.0
}
define float @tgt_greater_of_two_zeros_backward() {
  %r = call float @fmaxf(float 0.0, float -0.0)
  ret float %r
}

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"wchar_size", i32 4}
