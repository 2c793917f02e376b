; EXPECT: refuted or unknown

@hi = constant [3 x i8] c"hi\00"
@line = constant [4 x i8] c"hi\0A\00"
@number = constant [5 x i8] c"-12x\00"
@percent_c = constant [3 x i8] c"%c\00"

declare double @sin(double)
declare double @sqrt(double)
declare double @llvm.sqrt.f64(double)
declare i32 @printf(ptr, ...)
declare i32 @sprintf(ptr, ptr, ...)
declare i32 @puts(ptr)
declare i32 @atoi(ptr)
declare i64 @strlen(ptr)
declare ptr @strrchr(ptr, i32)
declare ptr @memcpy(ptr, ptr, i64)
declare ptr @__memcpy_chk(ptr, ptr, i64, i64)

define double @src_even_sine(double noundef %x) {
  %n = fneg double %x
  %r = call double @sin(double %n)
  ret double %r
}
define double @tgt_even_sine(double noundef %x) {
  %r = call double @sin(double %x)
  ret double %r
}

define double @src_errno_dropped(double noundef %x) {
  %r = call double @sqrt(double %x)
  ret double %r
}
define double @tgt_errno_dropped(double noundef %x) {
  %r = call double @llvm.sqrt.f64(double %x)
  ret double %r
}

define void @src_extra_newline() {
  call i32 (ptr, ...) @printf(ptr @hi)
  ret void
}
define void @tgt_extra_newline() {
  call i32 @puts(ptr @hi)
  ret void
}

define i32 @src_result_is_used() {
  %r = call i32 (ptr, ...) @printf(ptr @line)
  ret i32 %r
}
define i32 @tgt_result_is_used() {
  %r = call i32 @puts(ptr @hi)
  ret i32 %r
}

define i32 @src_no_terminator(ptr %p) {
  %n = call i32 (ptr, ptr, ...) @sprintf(ptr %p, ptr @percent_c, i32 104)
  ret i32 %n
}
define i32 @tgt_no_terminator(ptr %p) {
  store i8 104, ptr %p
  ret i32 1
}

define i1 @src_length_one(ptr %p) {
  %n = call i64 @strlen(ptr %p)
  %r = icmp eq i64 %n, 1
  ret i1 %r
}
define i1 @tgt_length_one(ptr %p) {
  %b = load i8, ptr %p
  %r = icmp eq i8 %b, 0
  ret i1 %r
}

define void @src_check_fails(ptr %p, ptr %q) {
  call ptr @__memcpy_chk(ptr %p, ptr %q, i64 8, i64 7)
  ret void
}
define void @tgt_check_fails(ptr %p, ptr %q) {
  call ptr @memcpy(ptr %p, ptr %q, i64 8)
  ret void
}

define i64 @src_two_bytes_readable(ptr %p) {
  %n = call i64 @strlen(ptr %p)
  ret i64 %n
}
define i64 @tgt_two_bytes_readable(ptr %p) {
  %n = call i64 @strlen(ptr dereferenceable(2) %p)
  ret i64 %n
}
