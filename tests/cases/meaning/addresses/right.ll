; EXPECT: proved

target datalayout = "e-p:64:64-i64:64"
@array = global [4 x i32] zeroinitializer
@other = global i32 0
@outside = external global i32
@merged = unnamed_addr constant i32 1
@bytes = constant [4 x i8] c"\01\02\03\04"
declare void @use(ptr)

define ptr @src_unsigned_product_wraps(ptr noundef %p) {
  %r = getelementptr nuw i32, ptr %p, i64 4611686018427387904
  ret ptr %r
}
define ptr @tgt_unsigned_product_wraps(ptr noundef %p) {
  %r = getelementptr i32, ptr %p, i64 4611686018427387904
  ret ptr %r
}

define ptr @src_signed_product_wraps(ptr noundef %p) {
  %r = getelementptr nusw i32, ptr %p, i64 4611686018427387904
  ret ptr %r
}
define ptr @tgt_signed_product_wraps(ptr noundef %p) {
  %r = getelementptr i32, ptr %p, i64 4611686018427387904
  ret ptr %r
}

define ptr @src_wide_index_is_cut(ptr noundef %p) {
  %r = getelementptr nusw i8, ptr %p, i128 18446744073709551616
  ret ptr %r
}
define ptr @tgt_wide_index_is_cut(ptr noundef %p) {
  %r = getelementptr i8, ptr %p, i128 18446744073709551616
  ret ptr %r
}

define ptr @src_offsets_wrap_together() {
  %r = getelementptr nusw [1 x i8], ptr null, i64 9223372036854775807, i64 1
  ret ptr %r
}
define ptr @tgt_offsets_wrap_together() {
  %r = getelementptr [1 x i8], ptr null, i64 9223372036854775807, i64 1
  ret ptr %r
}

define i1 @src_globals_differ() {
  %r = icmp eq ptr @array, @other
  ret i1 %r
}
define i1 @tgt_globals_differ() {
  ret i1 false
}

define i1 @src_unnamed_constant_is_no_variable() {
  %r = icmp eq ptr @merged, @other
  ret i1 %r
}
define i1 @tgt_unnamed_constant_is_no_variable() {
  ret i1 false
}

define void @src_declared_global_is_readable() {
  ret void
}
define void @tgt_declared_global_is_readable() {
  %r = load i32, ptr @outside
  ret void
}

define i8 @src_argument_that_is_a_global(ptr noundef %p) {
  store i8 1, ptr %p
  store i32 0, ptr @other
  %same = icmp eq ptr %p, @other
  %v = load i8, ptr %p
  %r = select i1 %same, i8 %v, i8 0
  ret i8 %r
}
define i8 @tgt_argument_that_is_a_global(ptr noundef %p) {
  store i8 1, ptr %p
  store i32 0, ptr @other
  ret i8 0
}

define i1 @src_accessed_pointer_is_no_local(ptr noundef %p) {
  %a = alloca i8
  call void @use(ptr %a)
  %v = load i8, ptr %p
  %r = icmp eq ptr %a, %p
  ret i1 %r
}
define i1 @tgt_accessed_pointer_is_no_local(ptr noundef %p) {
  %a = alloca i8
  call void @use(ptr %a)
  %v = load i8, ptr %p
  ret i1 false
}

define i1 @src_hidden_local_is_no_argument(ptr noundef %p) {
  %a = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  store i8 0, ptr %a
  %q = getelementptr i8, ptr %a, i64 0
  %r = icmp eq ptr %p, %q
  ret i1 %r
}
define i1 @tgt_hidden_local_is_no_argument(ptr noundef %p) {
  ret i1 false
}

define nonnull ptr @src_result_is_not_null(ptr noundef %p) {
  ret ptr %p
}
define ptr @tgt_result_is_not_null(ptr noundef %p) {
  ret ptr %p
}

define i1 @src_constant_is_no_variable() {
  %r = icmp eq ptr @bytes, @other
  ret i1 %r
}
define i1 @tgt_constant_is_no_variable() {
  ret i1 false
}

define i1 @src_hidden_local_comes_first(ptr noundef %p) {
  %a = alloca i8
  %r = icmp eq ptr %a, %p
  ret i1 %r
}
define i1 @tgt_hidden_local_comes_first(ptr noundef %p) {
  ret i1 false
}

define i1 @src_hidden_locals_differ() {
  %a = alloca i8
  %b = alloca i8
  %e = getelementptr i8, ptr %a, i64 1
  %r = icmp eq ptr %e, %b
  ret i1 %r
}
define i1 @tgt_hidden_locals_differ() {
  ret i1 false
}
