; EXPECT: vacuous

target datalayout = "e-p:64:64-i64:64"
@hello = constant [6 x i8] c"hello\00"
@ll = constant [3 x i8] c"ll\00"
@global = global i8 0
declare ptr @malloc(i64)
declare ptr @realloc(ptr, i64)
declare void @free(ptr)
declare i32 @memcmp(ptr, ptr, i64)
declare i64 @strlen(ptr)
declare i32 @strcmp(ptr, ptr)
declare ptr @strcpy(ptr, ptr)
@unended = constant [2 x i8] c"ab"

define void @src_reallocation_frees() {
  %m = call ptr @malloc(i64 2)
  %n = call ptr @realloc(ptr %m, i64 8)
  store i8 0, ptr %n
  store i8 0, ptr %m
  ret void
}
define void @tgt_reallocation_frees() {
  %m = call ptr @malloc(i64 2)
  %n = call ptr @realloc(ptr %m, i64 8)
  store i8 0, ptr %n
  store i8 0, ptr %m
  ret void
}

define void @src_freed_twice(ptr noundef nonnull %p) {
  call void @free(ptr %p)
  call void @free(ptr %p)
  ret void
}
define void @tgt_freed_twice(ptr noundef nonnull %p) {
  call void @free(ptr %p)
  call void @free(ptr %p)
  ret void
}

define void @src_global_is_freed() {
  call void @free(ptr @global)
  ret void
}
define void @tgt_global_is_freed() {
  call void @free(ptr @global)
  ret void
}

define void @src_middle_is_freed() {
  %m = call ptr @malloc(i64 2)
  %p = getelementptr i8, ptr %m, i64 1
  call void @free(ptr %p)
  ret void
}
define void @tgt_middle_is_freed() {
  %m = call ptr @malloc(i64 2)
  %p = getelementptr i8, ptr %m, i64 1
  call void @free(ptr %p)
  ret void
}

define i8 @src_used_after_freeing(ptr noundef %p) {
  call void @free(ptr %p)
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt_used_after_freeing(ptr noundef %p) {
  call void @free(ptr %p)
  %r = load i8, ptr %p
  ret i8 %r
}

define void @src_nofree_function_frees(ptr noundef nonnull %p) nofree {
  call void @free(ptr %p)
  ret void
}
define void @tgt_nofree_function_frees(ptr noundef nonnull %p) nofree {
  call void @free(ptr %p)
  ret void
}

define i32 @src_comparison_reads_every_byte() {
  %r = call i32 @memcmp(ptr @hello, ptr @ll, i64 4)
  ret i32 %r
}
define i32 @tgt_comparison_reads_every_byte() {
  %r = call i32 @memcmp(ptr @hello, ptr @ll, i64 4)
  ret i32 %r
}

define i64 @src_string_has_no_end() {
  %r = call i64 @strlen(ptr @unended)
  ret i64 %r
}
define i64 @tgt_string_has_no_end() {
  %r = call i64 @strlen(ptr @unended)
  ret i64 %r
}

define void @src_copied_string_has_no_end(ptr noundef %p) {
  %r = call ptr @strcpy(ptr %p, ptr @unended)
  ret void
}
define void @tgt_copied_string_has_no_end(ptr noundef %p) {
  %r = call ptr @strcpy(ptr %p, ptr @unended)
  ret void
}

define i32 @src_compared_strings_have_no_end() {
  %r = call i32 @strcmp(ptr @unended, ptr @unended)
  ret i32 %r
}
define i32 @tgt_compared_strings_have_no_end() {
  %r = call i32 @strcmp(ptr @unended, ptr @unended)
  ret i32 %r
}

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"wchar_size", i32 4}
