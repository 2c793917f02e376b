; EXPECT: refuted or unknown or unsupported

target datalayout = "e-p:64:64-i64:64"
@hello = constant [6 x i8] c"hello\00"
@ll = constant [3 x i8] c"ll\00"
@eh = constant [3 x i8] c"eh\00"
@number = constant [6 x i8] c"-123x\00"
@huge = constant [11 x i8] c"4294967297\00"
@line = constant [4 x i8] c"%s\0A\00"
@string = constant [3 x i8] c"%s\00"
declare ptr @memcpy(ptr, ptr, i64)
declare ptr @memset(ptr, i32, i64)
declare i64 @strnlen(ptr, i64)
declare i32 @strcmp(ptr, ptr)
declare ptr @strchr(ptr, i32)
declare ptr @strstr(ptr, ptr)
declare i64 @strspn(ptr, ptr)
declare ptr @strcpy(ptr, ptr)
declare ptr @strcat(ptr, ptr)
declare i32 @atoi(ptr)
declare i64 @strtol(ptr, ptr, i32)
declare i32 @toascii(i32)
declare i32 @printf(ptr, ...)
declare i32 @fprintf(ptr, ptr, ...)
declare i32 @puts(ptr)
declare i32 @fputs(ptr, ptr)
declare i32 @putchar(i32)
declare ptr @__strcpy_chk(ptr, ptr, i64)
declare i32 @__sprintf_chk(ptr, i32, i64, ptr, ...)
declare double @exp2(double)
declare void @any()

define i32 @src_builtin_is_off(i32 noundef %x) {
  %r = call i32 @toascii(i32 %x) nobuiltin
  ret i32 %r
}
define i32 @tgt_builtin_is_off(i32 noundef %x) {
  %r = and i32 %x, 127
  ret i32 %r
}

define i32 @src_builtins_are_off(i32 noundef %x) "no-builtins" {
  %r = call i32 @toascii(i32 %x)
  ret i32 %r
}
define i32 @tgt_builtins_are_off(i32 noundef %x) "no-builtins" {
  %r = and i32 %x, 127
  ret i32 %r
}

define i32 @src_compared_with_another(ptr noundef %p, ptr noundef %q) {
  %r = call i32 @strcmp(ptr %p, ptr %q)
  ret i32 %r
}
define i32 @tgt_compared_with_another(ptr noundef %p, ptr noundef %q) {
  ret i32 0
}

define i64 @src_span_of_something(ptr noundef %p) {
  %r = call i64 @strspn(ptr %p, ptr @ll)
  ret i64 %r
}
define i64 @tgt_span_of_something(ptr noundef %p) {
  ret i64 0
}

define ptr @src_unknown_substring(ptr noundef %p) {
  %r = call ptr @strstr(ptr %p, ptr @ll)
  ret ptr %r
}
define ptr @tgt_unknown_substring(ptr noundef %p) {
  ret ptr %p
}

define i32 @src_decimal_that_does_not_fit() {
  %r = call i32 @atoi(ptr @huge)
  ret i32 %r
}
define i32 @tgt_decimal_that_does_not_fit() {
  ret i32 1
}

define i64 @src_another_base() {
  %r = call i64 @strtol(ptr @number, ptr null, i32 16)
  ret i64 %r
}
define i64 @tgt_another_base() {
  ret i64 -123
}

define i8 @src_concatenation_writes(ptr noundef %p, ptr noundef %q) {
  %a = load i8, ptr %p
  %r = call ptr @strcat(ptr %p, ptr %q)
  %b = load i8, ptr %p
  ret i8 %b
}
define i8 @tgt_concatenation_writes(ptr noundef %p, ptr noundef %q) {
  %a = load i8, ptr %p
  %r = call ptr @strcat(ptr %p, ptr %q)
  %b = load i8, ptr %p
  ret i8 %a
}

define ptr @src_match_is_not_the_argument(ptr noundef %p) {
  %r = call ptr @strchr(ptr %p, i32 1)
  ret ptr %r
}
define ptr @tgt_match_is_not_the_argument(ptr noundef %p) {
  %r = call ptr @strchr(ptr %p, i32 1)
  ret ptr %p
}

define i8 @src_match_is_within_the_argument(i32 noundef %c) {
  %a = alloca i16
  store i16 1, ptr %a
  %q = call ptr @strchr(ptr %a, i32 %c)
  store i8 2, ptr %q
  %r = load i8, ptr %a
  ret i8 %r
}
define i8 @tgt_match_is_within_the_argument(i32 noundef %c) {
  %a = alloca i16
  store i16 1, ptr %a
  %q = call ptr @strchr(ptr %a, i32 %c)
  store i8 2, ptr %q
  %r = load i8, ptr %a
  ret i8 1
}

define i1 @src_empty_scan_needs_no_pointer(ptr noundef %p, i64 noundef %n) {
  %l = call i64 @strnlen(ptr %p, i64 %n)
  %r = icmp eq ptr %p, null
  ret i1 %r
}
define i1 @tgt_empty_scan_needs_no_pointer(ptr noundef %p, i64 noundef %n) {
  %l = call i64 @strnlen(ptr %p, i64 %n)
  %r = icmp eq ptr %p, null
  ret i1 false
}

define void @src_checked_copy_lacks_a_byte(ptr noundef %p) {
  %r = call ptr @__strcpy_chk(ptr %p, ptr @ll, i64 2)
  ret void
}
define void @tgt_checked_copy_lacks_a_byte(ptr noundef %p) {
  %r = call ptr @strcpy(ptr %p, ptr @ll)
  ret void
}

define void @src_checked_format_with_a_flag(ptr noundef %p) {
  %r = call i32 (ptr, i32, i64, ptr, ...) @__sprintf_chk(ptr %p, i32 1, i64 -1, ptr @ll)
  ret void
}
define void @tgt_checked_format_with_a_flag(ptr noundef %p) {
  %r = call ptr @strcpy(ptr %p, ptr @ll)
  ret void
}

define i32 @src_count_of_a_line(ptr noundef %p) {
  %r = call i32 (ptr, ...) @printf(ptr @line, ptr %p)
  ret i32 %r
}
define i32 @tgt_count_of_a_line(ptr noundef %p) {
  %r = call i32 @puts(ptr %p)
  ret i32 %r
}

define i32 @src_count_of_a_text(ptr noundef %f, ptr noundef %p) {
  %r = call i32 (ptr, ptr, ...) @fprintf(ptr %f, ptr @string, ptr %p)
  ret i32 %r
}
define i32 @tgt_count_of_a_text(ptr noundef %f, ptr noundef %p) {
  %r = call i32 @fputs(ptr %p, ptr %f)
  ret i32 %r
}

define void @src_overflow_sets_errno() {
  %r = call double @exp2(double 2000.0)
  ret void
}
define void @tgt_overflow_sets_errno() {
  ret void
}

define void @src_underflow_sets_errno() {
  %r = call double @exp2(double -2000.0)
  ret void
}
define void @tgt_underflow_sets_errno() {
  ret void
}

define i64 @src_offset_in_wider_elements() {
  %p = getelementptr [3 x i16], ptr @hello, i64 0, i64 1
  %r = call i64 @strspn(ptr %p, ptr @eh)
  ret i64 %r
}
define i64 @tgt_offset_in_wider_elements() {
  ret i64 1
}

define i8 @src_end_of_a_number_escapes(ptr noundef %end) {
  %s = alloca i8
  store i8 0, ptr %s
  %n = call i64 @strtol(ptr %s, ptr %end, i32 10)
  call void @any()
  %r = load i8, ptr %s
  ret i8 %r
}
define i8 @tgt_end_of_a_number_escapes(ptr noundef %end) {
  %s = alloca i8
  store i8 0, ptr %s
  %n = call i64 @strtol(ptr %s, ptr %end, i32 10)
  call void @any()
  %r = load i8, ptr %s
  ret i8 0
}

define void @src_characters_differ() {
  %r = call i32 @putchar(i32 65)
  ret void
}
define void @tgt_characters_differ() {
  %r = call i32 @putchar(i32 66)
  ret void
}

define void @src_copy_that_promises_not_to_write(ptr noundef %p, ptr noundef %q) {
  %r = call ptr @memcpy(ptr %p, ptr %q, i64 1)
  ret void
}
define void @tgt_copy_that_promises_not_to_write(ptr noundef %p, ptr noundef %q) {
  %r = call ptr @memcpy(ptr readonly %p, ptr %q, i64 1)
  ret void
}

define void @src_fill_that_promises_not_to_write(ptr noundef %p) {
  %r = call ptr @memset(ptr %p, i32 0, i64 1)
  ret void
}
define void @tgt_fill_that_promises_not_to_write(ptr noundef %p) {
  %r = call ptr @memset(ptr readonly %p, i32 0, i64 1)
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"wchar_size", i32 4}
