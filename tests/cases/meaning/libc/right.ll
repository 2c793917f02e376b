; EXPECT: proved

target datalayout = "e-p:64:64-i64:64"
@hello = constant [6 x i8] c"hello\00"
@help = constant [5 x i8] c"help\00"
@ll = constant [3 x i8] c"ll\00"
@empty = constant [1 x i8] zeroinitializer
@line = constant [4 x i8] c"%s\0A\00"
@string = constant [3 x i8] c"%s\00"
@character = constant [5 x i8] c"%c%%\00"
declare ptr @malloc(i64)
declare ptr @calloc(i64, i64)
declare ptr @realloc(ptr, i64)
declare void @free(ptr)
declare i32 @memcmp(ptr, ptr, i64)
declare i32 @bcmp(ptr, ptr, i64)
declare ptr @memchr(ptr, i32, i64)
declare i64 @strnlen(ptr, i64)
declare i64 @wcslen(ptr)
declare i32 @strcmp(ptr, ptr)
declare i32 @strncmp(ptr, ptr, i64)
declare ptr @strchr(ptr, i32)
declare ptr @strstr(ptr, ptr)
declare ptr @strpbrk(ptr, ptr)
declare i64 @strspn(ptr, ptr)
declare ptr @strcpy(ptr, ptr)
declare ptr @stpcpy(ptr, ptr)
declare ptr @strncpy(ptr, ptr, i64)
declare ptr @strcat(ptr, ptr)
declare i64 @strtol(ptr, ptr, i32)
declare i32 @printf(ptr, ...)
declare i32 @fprintf(ptr, ptr, ...)
declare i32 @sprintf(ptr, ptr, ...)
declare i32 @puts(ptr)
declare i32 @fputs(ptr, ptr)
declare i32 @putchar(i32)
declare i64 @fwrite(ptr, i64, i64, ptr)
declare ptr @__strcpy_chk(ptr, ptr, i64)
declare ptr @__strcat_chk(ptr, ptr, i64)
declare i32 @__sprintf_chk(ptr, i32, i64, ptr, ...)
declare float @fminf(float, float)
declare float @fmaxf(float, float)
declare double @sqrt(double)
declare double @exp2(double)
declare ptr @strncat(ptr, ptr, i64)
declare i32 @snprintf(ptr, i64, ptr, ...)
declare i32 @fputc(i32, ptr)
declare i32 @__snprintf_chk(ptr, i64, i32, i64, ptr, ...)
declare ptr @__strncat_chk(ptr, ptr, i64, i64)
declare void @any()

define i8 @src_allocation_is_elided(i8 %x) {
  %m = call ptr @malloc(i64 1)
  store i8 %x, ptr %m
  %r = load i8, ptr %m
  call void @free(ptr %m)
  ret i8 %r
}
define i8 @tgt_allocation_is_elided(i8 %x) {
  ret i8 %x
}

define i1 @src_allocation_need_not_fail() {
  %m = call ptr @malloc(i64 1)
  %r = icmp eq ptr %m, null
  ret i1 %r
}
define i1 @tgt_allocation_need_not_fail() {
  ret i1 false
}

define i8 @src_cleared_allocation() {
  %m = call ptr @calloc(i64 3, i64 3)
  %p = getelementptr i8, ptr %m, i64 8
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt_cleared_allocation() {
  ret i8 0
}

define i16 @src_reallocation_keeps_the_bytes(i16 noundef %x) {
  %m = call ptr @malloc(i64 2)
  store i16 %x, ptr %m, align 1
  %n = call ptr @realloc(ptr %m, i64 8)
  %r = load i16, ptr %n, align 1
  ret i16 %r
}
define i16 @tgt_reallocation_keeps_the_bytes(i16 noundef %x) {
  ret i16 %x
}

define i1 @src_wide_string_is_empty(ptr noundef %p) {
  %n = call i64 @wcslen(ptr %p)
  %r = icmp eq i64 %n, 0
  ret i1 %r
}
define i1 @tgt_wide_string_is_empty(ptr noundef %p) {
  %c = load i32, ptr %p, align 1
  %r = icmp eq i32 %c, 0
  ret i1 %r
}

define i32 @src_any_negative_difference() {
  %r = call i32 @strcmp(ptr @hello, ptr @help)
  ret i32 %r
}
define i32 @tgt_any_negative_difference() {
  ret i32 -1
}

define i32 @src_difference_of_either_sign() {
  %r = call i32 @bcmp(ptr @hello, ptr @help, i64 4)
  ret i32 %r
}
define i32 @tgt_difference_of_either_sign() {
  ret i32 1
}

define i32 @src_compared_with_itself(ptr noundef %p) {
  %r = call i32 @strcmp(ptr %p, ptr %p)
  ret i32 %r
}
define i32 @tgt_compared_with_itself(ptr noundef %p) {
  ret i32 0
}

define i64 @src_span_of_nothing(ptr noundef %p) {
  %r = call i64 @strspn(ptr %p, ptr @empty)
  ret i64 %r
}
define i64 @tgt_span_of_nothing(ptr noundef %p) {
  ret i64 0
}

define ptr @src_empty_substring(ptr noundef %p) {
  %r = call ptr @strstr(ptr %p, ptr @empty)
  ret ptr %r
}
define ptr @tgt_empty_substring(ptr noundef %p) {
  ret ptr %p
}

define void @src_padded_copy(ptr noundef %p) {
  %r = call ptr @strncpy(ptr %p, ptr @ll, i64 4)
  ret void
}
define void @tgt_padded_copy(ptr noundef %p) {
  store i32 27756, ptr %p, align 1
  ret void
}

define i8 @src_scan_writes_nothing(ptr noundef %p, ptr noundef %q, i64 noundef %n) {
  %a = load i8, ptr %p
  %1 = call i64 @strnlen(ptr %p, i64 %n)
  %2 = call i32 @strncmp(ptr %p, ptr %q, i64 %n)
  %3 = call i32 @memcmp(ptr %p, ptr %q, i64 %n)
  %4 = call ptr @strchr(ptr %p, i32 1)
  %5 = call ptr @memchr(ptr %p, i32 1, i64 %n)
  %6 = call ptr @strpbrk(ptr %p, ptr %q)
  %b = load i8, ptr %p
  ret i8 %b
}
define i8 @tgt_scan_writes_nothing(ptr noundef %p, ptr noundef %q, i64 noundef %n) {
  %a = load i8, ptr %p
  ret i8 %a
}

define ptr @src_concatenation_returns_its_argument(ptr noundef %p, ptr noundef %q) {
  %r = call ptr @strcat(ptr %p, ptr %q)
  ret ptr %r
}
define ptr @tgt_concatenation_returns_its_argument(ptr noundef %p, ptr noundef %q) {
  %r = call ptr @strcat(ptr %p, ptr %q)
  ret ptr %p
}

define void @src_checked_copy_has_room(ptr noundef %p) {
  %r = call ptr @__strcpy_chk(ptr %p, ptr @ll, i64 3)
  ret void
}
define void @tgt_checked_copy_has_room(ptr noundef %p) {
  %r = call ptr @strcpy(ptr %p, ptr @ll)
  ret void
}

define void @src_checked_without_a_limit(ptr noundef %p, ptr noundef %q) {
  %r = call ptr @__strcat_chk(ptr %p, ptr %q, i64 -1)
  ret void
}
define void @tgt_checked_without_a_limit(ptr noundef %p, ptr noundef %q) {
  %r = call ptr @strcat(ptr %p, ptr %q)
  ret void
}

define void @src_checked_format(ptr noundef %p) {
  %r = call i32 (ptr, i32, i64, ptr, ...) @__sprintf_chk(ptr %p, i32 0, i64 -1, ptr @ll)
  ret void
}
define void @tgt_checked_format(ptr noundef %p) {
  %r = call ptr @strcpy(ptr %p, ptr @ll)
  ret void
}

define void @src_unknown_line(ptr noundef %p) {
  %r = call i32 (ptr, ...) @printf(ptr @line, ptr %p)
  ret void
}
define void @tgt_unknown_line(ptr noundef %p) {
  %r = call i32 @puts(ptr %p)
  ret void
}

define void @src_unknown_text(ptr noundef %f, ptr noundef %p) {
  %r = call i32 (ptr, ptr, ...) @fprintf(ptr %f, ptr @string, ptr %p)
  ret void
}
define void @tgt_unknown_text(ptr noundef %f, ptr noundef %p) {
  %r = call i32 @fputs(ptr %p, ptr %f)
  ret void
}

define void @src_known_text(ptr noundef %f) {
  %r = call i32 @fputs(ptr @ll, ptr %f)
  ret void
}
define void @tgt_known_text(ptr noundef %f) {
  %r = call i64 @fwrite(ptr @ll, i64 2, i64 1, ptr %f)
  ret void
}

define void @src_characters(i32 noundef %c) {
  %r = call i32 (ptr, ...) @printf(ptr @character, i32 %c)
  ret void
}
define void @tgt_characters(i32 noundef %c) {
  %a = call i32 @putchar(i32 %c)
  %b = call i32 @putchar(i32 37)
  ret void
}

define float @src_lesser_of_two_zeros() {
  %r = call float @fminf(float 0.0, float -0.0)
  ret float %r
}
define float @tgt_lesser_of_two_zeros() {
  ret float 0.0
}

define float @src_greater_of_two_zeros() {
  %r = call float @fmaxf(float 0.0, float -0.0)
  ret float %r
}
define float @tgt_greater_of_two_zeros() {
  ret float -0.0
}

define void @src_root_of_nan_is_no_error() {
  %r = call double @sqrt(double 0x7FF8000000000000)
  ret void
}
define void @tgt_root_of_nan_is_no_error() {
  ret void
}

define void @src_root_without_errno(double noundef %x) {
  %r = call double @sqrt(double %x) memory(none)
  ret void
}
define void @tgt_root_without_errno(double noundef %x) {
  ret void
}

define void @src_power_in_range() {
  %r = call double @exp2(double 3.0)
  ret void
}
define void @tgt_power_in_range() {
  ret void
}

define i1 @src_bounded_scan_needs_a_pointer(ptr noundef %p, i64 noundef range(i64 1, 0) %n) {
  %l = call i64 @strnlen(ptr %p, i64 %n)
  %r = icmp eq ptr %p, null
  ret i1 %r
}
define i1 @tgt_bounded_scan_needs_a_pointer(ptr noundef %p, i64 noundef range(i64 1, 0) %n) {
  %l = call i64 @strnlen(ptr %p, i64 %n)
  %r = icmp eq ptr %p, null
  ret i1 false
}

define i8 @src_copies_only_read_their_source(i64 noundef %n) {
  %s = alloca i8
  %d = alloca i64
  store i8 0, ptr %s
  store i8 0, ptr %d
  %1 = call ptr @stpcpy(ptr %d, ptr %s)
  %2 = call ptr @strncat(ptr %d, ptr %s, i64 %n)
  %3 = call ptr @strncpy(ptr %d, ptr %s, i64 %n)
  %r = load i8, ptr %s
  ret i8 %r
}
define i8 @tgt_copies_only_read_their_source(i64 noundef %n) {
  %s = alloca i8
  %d = alloca i64
  store i8 0, ptr %s
  store i8 0, ptr %d
  %1 = call ptr @stpcpy(ptr %d, ptr %s)
  %2 = call ptr @strncat(ptr %d, ptr %s, i64 %n)
  %3 = call ptr @strncpy(ptr %d, ptr %s, i64 %n)
  %r = load i8, ptr %s
  ret i8 0
}

define i8 @src_output_only_reads_its_format(ptr noundef %f, i64 noundef %n) {
  %s = alloca i8
  store i8 0, ptr %s
  %1 = call i32 @puts(ptr %s)
  %2 = call i32 (ptr, ptr, ...) @fprintf(ptr %f, ptr %s)
  %3 = call i32 (ptr, ptr, ...) @sprintf(ptr %f, ptr %s)
  %4 = call i32 (ptr, i64, ptr, ...) @snprintf(ptr %f, i64 %n, ptr %s)
  %5 = call i64 @strtol(ptr %s, ptr null, i32 10)
  call void @any()
  %r = load i8, ptr %s
  ret i8 %r
}
define i8 @tgt_output_only_reads_its_format(ptr noundef %f, i64 noundef %n) {
  %s = alloca i8
  store i8 0, ptr %s
  %1 = call i32 @puts(ptr %s)
  %2 = call i32 (ptr, ptr, ...) @fprintf(ptr %f, ptr %s)
  %3 = call i32 (ptr, ptr, ...) @sprintf(ptr %f, ptr %s)
  %4 = call i32 (ptr, i64, ptr, ...) @snprintf(ptr %f, i64 %n, ptr %s)
  %5 = call i64 @strtol(ptr %s, ptr null, i32 10)
  call void @any()
  %r = load i8, ptr %s
  ret i8 0
}

define void @src_checked_bounded_calls(ptr noundef %p, ptr noundef %q) {
  %1 = call i32 (ptr, i64, i32, i64, ptr, ...) @__snprintf_chk(ptr %p, i64 4, i32 0, i64 4, ptr %q)
  %2 = call ptr @__strncat_chk(ptr %p, ptr %q, i64 2, i64 -1)
  ret void
}
define void @tgt_checked_bounded_calls(ptr noundef %p, ptr noundef %q) {
  %1 = call i32 (ptr, i64, ptr, ...) @snprintf(ptr %p, i64 4, ptr %q)
  %2 = call ptr @strncat(ptr %p, ptr %q, i64 2)
  ret void
}

define void @src_characters_to_a_stream(ptr noundef %f) {
  %r = call i32 @fputs(ptr @ll, ptr %f)
  ret void
}
define void @tgt_characters_to_a_stream(ptr noundef %f) {
  %a = call i32 @fputc(i32 108, ptr %f)
  %b = call i32 @fputc(i32 108, ptr %f)
  ret void
}

define i8 @src_grown_part_is_undef() {
  %m = call ptr @calloc(i64 1, i64 1)
  %n = call ptr @realloc(ptr %m, i64 2)
  %p = getelementptr i8, ptr %n, i64 1
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt_grown_part_is_undef() {
  ret i8 7
}

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"wchar_size", i32 4}
