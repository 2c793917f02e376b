; EXPECT: proved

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

define double @src_odd_sine(double noundef %x) {
  %n = fneg double %x
  %r = call double @sin(double %n)
  ret double %r
}
define double @tgt_odd_sine(double noundef %x) {
  %s = call double @sin(double %x)
  %r = fneg double %s
  ret double %r
}

; No error is possible, so errno stays.
define double @src_root_of_positive(i8 noundef %n) {
  %x = uitofp i8 %n to double
  %r = call double @sqrt(double %x)
  ret double %r
}
define double @tgt_root_of_positive(i8 noundef %n) {
  %x = uitofp i8 %n to double
  %r = call double @llvm.sqrt.f64(double %x)
  ret double %r
}

define void @src_printf_to_puts() {
  call i32 (ptr, ...) @printf(ptr @line)
  ret void
}
define void @tgt_printf_to_puts() {
  call i32 @puts(ptr @hi)
  ret void
}

define i32 @src_sprintf(ptr %p) {
  %n = call i32 (ptr, ptr, ...) @sprintf(ptr %p, ptr @percent_c, i32 104)
  ret i32 %n
}
define i32 @tgt_sprintf(ptr %p) {
  store i16 104, ptr %p, align 1
  ret i32 1
}

define i1 @src_empty_string(ptr %p) {
  %n = call i64 @strlen(ptr %p)
  %r = icmp eq i64 %n, 0
  ret i1 %r
}
define i1 @tgt_empty_string(ptr %p) {
  %b = load i8, ptr %p
  %r = icmp eq i8 %b, 0
  ret i1 %r
}

define ptr @src_last_match() {
  %r = call ptr @strrchr(ptr @line, i32 105)
  ret ptr %r
}
define ptr @tgt_last_match() {
  ret ptr getelementptr (i8, ptr @line, i64 1)
}

define i32 @src_atoi() {
  %r = call i32 @atoi(ptr @number)
  ret i32 %r
}
define i32 @tgt_atoi() {
  ret i32 -12
}

define void @src_fortified(ptr %p, ptr %q) {
  call ptr @__memcpy_chk(ptr %p, ptr %q, i64 8, i64 8)
  ret void
}
define void @tgt_fortified(ptr %p, ptr %q) {
  call ptr @memcpy(ptr %p, ptr %q, i64 8)
  ret void
}

define i64 @src_string_is_not_null(ptr %p) {
  %n = call i64 @strlen(ptr %p)
  ret i64 %n
}
define i64 @tgt_string_is_not_null(ptr %p) {
  %n = call i64 @strlen(ptr noundef nonnull dereferenceable(1) %p)
  ret i64 %n
}
