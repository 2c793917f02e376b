; EXPECT: refuted or unknown or unsupported

target datalayout = "e-p:64:64-i64:64"
@array = global [4 x i32] zeroinitializer
@initialized_outside = externally_initialized constant i32 7

define i32 @src_constant_is_initialized_outside() {
  %r = load i32, ptr @initialized_outside
  ret i32 %r
}
define i32 @tgt_constant_is_initialized_outside() {
  ret i32 7
}

define i1 @src_shown_local_may_be_an_argument(ptr noundef %p) {
  %a = alloca i8
  store ptr %a, ptr @array, align 4
  %r = icmp eq ptr %p, %a
  ret i1 %r
}
define i1 @tgt_shown_local_may_be_an_argument(ptr noundef %p) {
  %a = alloca i8
  store ptr %a, ptr @array, align 4
  ret i1 false
}

define i8 @src_exposed_local_is_written() {
  %a = alloca i8
  store i8 1, ptr %a
  %i = ptrtoint ptr %a to i64
  %q = inttoptr i64 %i to ptr
  store i8 2, ptr %q
  %r = load i8, ptr %a
  ret i8 %r
}
define i8 @tgt_exposed_local_is_written() {
  ret i8 1
}

define i1 @src_volatile_access_shows_a_local(ptr noundef %p) {
  %a = alloca i8
  store volatile i8 0, ptr %a
  %r = icmp eq ptr %p, %a
  ret i1 %r
}
define i1 @tgt_volatile_access_shows_a_local(ptr noundef %p) {
  %a = alloca i8
  store volatile i8 0, ptr %a
  %r = icmp eq ptr %p, %a
  ret i1 false
}
