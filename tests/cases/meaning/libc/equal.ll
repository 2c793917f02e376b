; EXPECT: proved
; OPTIONS: --bidirectional

target datalayout = "e-p:64:64-i64:64"
@hello = constant [6 x i8] c"hello\00"
@help = constant [5 x i8] c"help\00"
@ll = constant [3 x i8] c"ll\00"
@eh = constant [3 x i8] c"eh\00"
@empty = constant [1 x i8] zeroinitializer
@number = constant [6 x i8] c"-123x\00"
@wide = constant [3 x i32] [i32 65, i32 256, i32 0]
declare ptr @malloc(i64)
declare ptr @calloc(i64, i64)
declare void @free(ptr)
declare ptr @memcpy(ptr, ptr, i64)
declare ptr @memmove(ptr, ptr, i64)
declare ptr @mempcpy(ptr, ptr, i64)
declare ptr @memset(ptr, i32, i64)
declare i32 @memcmp(ptr, ptr, i64)
declare ptr @memchr(ptr, i32, i64)
declare i64 @strlen(ptr)
declare i64 @wcslen(ptr)
declare i32 @strncmp(ptr, ptr, i64)
declare ptr @strchr(ptr, i32)
declare ptr @strrchr(ptr, i32)
declare ptr @strstr(ptr, ptr)
declare ptr @strpbrk(ptr, ptr)
declare i64 @strspn(ptr, ptr)
declare i64 @strcspn(ptr, ptr)
declare ptr @strcpy(ptr, ptr)
declare ptr @stpcpy(ptr, ptr)
declare i32 @atoi(ptr)
declare i64 @strtol(ptr, ptr, i32)
declare i32 @abs(i32)
declare i32 @ffs(i32)
declare i32 @fls(i32)
declare i32 @toascii(i32)
declare i32 @isascii(i32)
declare i32 @isdigit(i32)
declare float @floorf(float)
declare double @fmod(double, double)

define ptr @src_allocation_is_too_large() {
  %m = call ptr @malloc(i64 -1)
  ret ptr %m
}
define ptr @tgt_allocation_is_too_large() {
  ret ptr null
}

define ptr @src_product_is_too_large() {
  %m = call ptr @calloc(i64 4611686018427387905, i64 4)
  ret ptr %m
}
define ptr @tgt_product_is_too_large() {
  ret ptr null
}

define void @src_null_is_freed() {
  call void @free(ptr null)
  ret void
}
define void @tgt_null_is_freed() {
  ret void
}

define ptr @src_copy_function(ptr noundef %p, ptr noundef %q) {
  %r = call ptr @memcpy(ptr %p, ptr %q, i64 2)
  ret ptr %r
}
define ptr @tgt_copy_function(ptr noundef %p, ptr noundef %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 2, i1 false)
  ret ptr %p
}

define ptr @src_move_function(ptr noundef %p, ptr noundef %q) {
  %r = call ptr @memmove(ptr %p, ptr %q, i64 2)
  ret ptr %r
}
define ptr @tgt_move_function(ptr noundef %p, ptr noundef %q) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 2, i1 false)
  ret ptr %p
}

define ptr @src_copy_to_its_end(ptr noundef %p, ptr noundef %q) {
  %r = call ptr @mempcpy(ptr %p, ptr %q, i64 2)
  ret ptr %r
}
define ptr @tgt_copy_to_its_end(ptr noundef %p, ptr noundef %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 2, i1 false)
  %r = getelementptr i8, ptr %p, i64 2
  ret ptr %r
}

define ptr @src_fill_function(ptr noundef %p) {
  %r = call ptr @memset(ptr %p, i32 257, i64 2)
  ret ptr %r
}
define ptr @tgt_fill_function(ptr noundef %p) {
  store i16 257, ptr %p, align 1
  ret ptr %p
}

define i32 @src_absolute(i32 noundef %x) {
  %r = call i32 @abs(i32 %x)
  ret i32 %r
}
define i32 @tgt_absolute(i32 noundef %x) {
  %r = call i32 @llvm.abs.i32(i32 %x, i1 true)
  ret i32 %r
}

define i32 @src_first_and_last_bit() {
  %a = call i32 @ffs(i32 40)
  %b = call i32 @fls(i32 40)
  %c = call i32 @ffs(i32 0)
  %p = mul i32 %a, %b
  %r = add i32 %p, %c
  ret i32 %r
}
define i32 @tgt_first_and_last_bit() {
  ret i32 24
}

define i32 @src_to_ascii(i32 noundef %x) {
  %r = call i32 @toascii(i32 %x)
  ret i32 %r
}
define i32 @tgt_to_ascii(i32 noundef %x) {
  %r = and i32 %x, 127
  ret i32 %r
}

define i32 @src_is_ascii(i32 noundef %x) {
  %r = call i32 @isascii(i32 %x)
  ret i32 %r
}
define i32 @tgt_is_ascii(i32 noundef %x) {
  %c = icmp ult i32 %x, 128
  %r = zext i1 %c to i32
  ret i32 %r
}

define i32 @src_is_digit(i32 noundef %x) {
  %r = call i32 @isdigit(i32 %x)
  ret i32 %r
}
define i32 @tgt_is_digit(i32 noundef %x) {
  %d = sub i32 %x, 48
  %c = icmp ult i32 %d, 10
  %r = zext i1 %c to i32
  ret i32 %r
}

define i64 @src_length_from_an_offset(i64 noundef range(i64 0, 6) %i) {
  %p = getelementptr i8, ptr @hello, i64 %i
  %r = call i64 @strlen(ptr %p)
  ret i64 %r
}
define i64 @tgt_length_from_an_offset(i64 noundef range(i64 0, 6) %i) {
  %r = sub i64 5, %i
  ret i64 %r
}

define i64 @src_length_of_either(i1 noundef %c) {
  %p = select i1 %c, ptr @hello, ptr @ll
  %r = call i64 @strlen(ptr %p)
  ret i64 %r
}
define i64 @tgt_length_of_either(i1 noundef %c) {
  %r = select i1 %c, i64 5, i64 2
  ret i64 %r
}

define i64 @src_wide_length() {
  %r = call i64 @wcslen(ptr @wide)
  ret i64 %r
}
define i64 @tgt_wide_length() {
  ret i64 2
}

define i32 @src_equal_prefix() {
  %r = call i32 @strncmp(ptr @hello, ptr @help, i64 3)
  ret i32 %r
}
define i32 @tgt_equal_prefix() {
  ret i32 0
}

define i32 @src_comparison_ends_at_zero() {
  %p = getelementptr i8, ptr @hello, i64 5
  %r = call i32 @strncmp(ptr %p, ptr @empty, i64 9)
  ret i32 %r
}
define i32 @tgt_comparison_ends_at_zero() {
  ret i32 0
}

define i32 @src_nothing_is_compared(ptr noundef %p, ptr noundef %q) {
  %r = call i32 @memcmp(ptr %p, ptr %q, i64 0)
  ret i32 %r
}
define i32 @tgt_nothing_is_compared(ptr noundef %p, ptr noundef %q) {
  ret i32 0
}

define ptr @src_first_match() {
  %r = call ptr @strchr(ptr @hello, i32 364)
  ret ptr %r
}
define ptr @tgt_first_match() {
  ret ptr getelementptr (i8, ptr @hello, i64 2)
}

define ptr @src_terminator_matches() {
  %r = call ptr @strchr(ptr @hello, i32 0)
  ret ptr %r
}
define ptr @tgt_terminator_matches() {
  ret ptr getelementptr (i8, ptr @hello, i64 5)
}

define ptr @src_no_match() {
  %r = call ptr @strchr(ptr @hello, i32 122)
  ret ptr %r
}
define ptr @tgt_no_match() {
  ret ptr null
}

define ptr @src_match_beyond_the_count() {
  %r = call ptr @memchr(ptr @hello, i32 111, i64 4)
  ret ptr %r
}
define ptr @tgt_match_beyond_the_count() {
  ret ptr null
}

define ptr @src_match_after_a_zero() {
  %r = call ptr @memchr(ptr @wide, i32 1, i64 8)
  ret ptr %r
}
define ptr @tgt_match_after_a_zero() {
  ret ptr getelementptr (i8, ptr @wide, i64 5)
}

define ptr @src_nothing_is_searched(ptr noundef %p) {
  %r = call ptr @memchr(ptr %p, i32 0, i64 0)
  ret ptr %r
}
define ptr @tgt_nothing_is_searched(ptr noundef %p) {
  ret ptr null
}

define ptr @src_last_match() {
  %r = call ptr @strrchr(ptr @hello, i32 108)
  ret ptr %r
}
define ptr @tgt_last_match() {
  ret ptr getelementptr (i8, ptr @hello, i64 3)
}

define ptr @src_substring() {
  %r = call ptr @strstr(ptr @hello, ptr @ll)
  ret ptr %r
}
define ptr @tgt_substring() {
  ret ptr getelementptr (i8, ptr @hello, i64 2)
}

define ptr @src_no_substring() {
  %r = call ptr @strstr(ptr @hello, ptr @eh)
  ret ptr %r
}
define ptr @tgt_no_substring() {
  ret ptr null
}

define ptr @src_first_of_a_set() {
  %r = call ptr @strpbrk(ptr @hello, ptr @eh)
  ret ptr %r
}
define ptr @tgt_first_of_a_set() {
  ret ptr @hello
}

define i64 @src_spans() {
  %a = call i64 @strspn(ptr @hello, ptr @help)
  %b = call i64 @strcspn(ptr @hello, ptr @ll)
  %c = shl i64 %a, 4
  %r = or i64 %c, %b
  ret i64 %r
}
define i64 @tgt_spans() {
  ret i64 66
}

define ptr @src_string_copy(ptr noundef %p) {
  %r = call ptr @strcpy(ptr %p, ptr @ll)
  ret ptr %r
}
define ptr @tgt_string_copy(ptr noundef %p) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr @ll, i64 3, i1 false)
  ret ptr %p
}

define ptr @src_string_copy_to_its_end(ptr noundef %p) {
  %r = call ptr @stpcpy(ptr %p, ptr @ll)
  ret ptr %r
}
define ptr @tgt_string_copy_to_its_end(ptr noundef %p) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr @ll, i64 3, i1 false)
  %r = getelementptr i8, ptr %p, i64 2
  ret ptr %r
}

define i32 @src_decimal() {
  %r = call i32 @atoi(ptr @number)
  ret i32 %r
}
define i32 @tgt_decimal() {
  ret i32 -123
}

define i64 @src_decimal_and_its_end(ptr noundef nonnull %end) {
  %r = call i64 @strtol(ptr @number, ptr %end, i32 10)
  ret i64 %r
}
define i64 @tgt_decimal_and_its_end(ptr noundef nonnull %end) {
  store ptr getelementptr (i8, ptr @number, i64 4), ptr %end, align 1
  ret i64 -123
}

define float @src_floor_function(float noundef %x) {
  %r = call float @floorf(float %x)
  ret float %r
}
define float @tgt_floor_function(float noundef %x) {
  %r = call float @llvm.floor.f32(float %x)
  ret float %r
}

define double @src_remainder_function() {
  %r = call double @fmod(double 7.5, double 2.0)
  ret double %r
}
define double @tgt_remainder_function() {
  ret double 1.5
}

define i64 @src_constant_offsets_into_a_string() {
  %p = getelementptr [6 x i8], ptr getelementptr (i8, ptr @hello, i64 1), i64 0, i64 1
  %r = call i64 @strspn(ptr %p, ptr @ll)
  ret i64 %r
}
define i64 @tgt_constant_offsets_into_a_string() {
  ret i64 2
}

define ptr @src_character_is_poison() {
  %r = call ptr @strchr(ptr @empty, i32 poison)
  ret ptr %r
}
define ptr @tgt_character_is_poison() {
  ret ptr poison
}

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"wchar_size", i32 4}
