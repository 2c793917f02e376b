; EXPECT: refuted or unknown or unsupported

target datalayout = "e-p:64:64-i64:64"
@global = global i8 0
declare void @any()
declare void @use(ptr)
declare i8 @number(i8)
declare i32 @personality(...)
define weak i8 @replaceable(i8 %x) {
  ret i8 1
}
define internal void @set(ptr byval(i8) %p) {
  store i8 2, ptr %p
  ret void
}
define internal i8 @endless(i8 %x) {
  %r = call i8 @endless(i8 %x)
  ret i8 %r
}
declare ptr @malloc(i64)
declare void @variadic(i8, ...)

define i8 @src_body_may_be_replaced() {
  %r = call i8 @replaceable(i8 0)
  ret i8 %r
}
define i8 @tgt_body_may_be_replaced() {
  ret i8 1
}

define i8 @src_body_writes_a_copy() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @set(ptr byval(i8) %a)
  %r = load i8, ptr %a
  ret i8 %r
}
define i8 @tgt_body_writes_a_copy() {
  ret i8 2
}

define i8 @src_body_never_returns() {
  %r = call i8 @endless(i8 0)
  ret i8 %r
}
define i8 @tgt_body_never_returns() {
  ret i8 0
}

define i8 @src_callee_follows_pointers() {
  %a = alloca i8
  %b = alloca ptr
  %c = alloca ptr
  store ptr %a, ptr %b
  store ptr %b, ptr %c
  store i8 1, ptr %a
  call void @use(ptr %c)
  %r = load i8, ptr %a
  ret i8 %r
}
define i8 @tgt_callee_follows_pointers() {
  %a = alloca i8
  %b = alloca ptr
  %c = alloca ptr
  store ptr %a, ptr %b
  store ptr %b, ptr %c
  store i8 1, ptr %a
  call void @use(ptr %c)
  %r = load i8, ptr %a
  ret i8 1
}

define i8 @src_callee_follows_copied_pointers() {
  %a = alloca i8
  %b = alloca ptr
  %c = alloca ptr
  store ptr %a, ptr %b
  call void @llvm.memcpy.p0.p0.i64(ptr %c, ptr %b, i64 8, i1 false)
  store i8 1, ptr %a
  call void @use(ptr %c)
  %r = load i8, ptr %a
  ret i8 %r
}
define i8 @tgt_callee_follows_copied_pointers() {
  %a = alloca i8
  %b = alloca ptr
  %c = alloca ptr
  store ptr %a, ptr %b
  call void @llvm.memcpy.p0.p0.i64(ptr %c, ptr %b, i64 8, i1 false)
  store i8 1, ptr %a
  call void @use(ptr %c)
  %r = load i8, ptr %a
  ret i8 1
}

define i8 @src_callee_follows_a_cycle() {
  %a = alloca i8
  %b = alloca [2 x ptr]
  %c = getelementptr ptr, ptr %b, i64 1
  store ptr %b, ptr %b
  store ptr %a, ptr %c
  store i8 1, ptr %a
  call void @use(ptr %b)
  %r = load i8, ptr %a
  ret i8 %r
}
define i8 @tgt_callee_follows_a_cycle() {
  %a = alloca i8
  %b = alloca [2 x ptr]
  %c = getelementptr ptr, ptr %b, i64 1
  store ptr %b, ptr %b
  store ptr %a, ptr %c
  store i8 1, ptr %a
  call void @use(ptr %b)
  %r = load i8, ptr %a
  ret i8 1
}

define i8 @src_stored_in_what_escaped() {
  %a = alloca i8
  %b = alloca ptr
  call void @use(ptr %b)
  store ptr %a, ptr %b
  store i8 1, ptr %a
  call void @any()
  %r = load i8, ptr %a
  ret i8 %r
}
define i8 @tgt_stored_in_what_escaped() {
  %a = alloca i8
  %b = alloca ptr
  call void @use(ptr %b)
  store ptr %a, ptr %b
  store i8 1, ptr %a
  call void @any()
  %r = load i8, ptr %a
  ret i8 1
}

define i8 @src_bundle_overrides_the_attributes() {
  store i8 1, ptr @global
  call void @any() memory(inaccessiblemem: readwrite) ["unknown"()]
  %r = load i8, ptr @global
  ret i8 %r
}
define i8 @tgt_bundle_overrides_the_attributes() {
  store i8 1, ptr @global
  call void @any() memory(inaccessiblemem: readwrite) ["unknown"()]
  %r = load i8, ptr @global
  ret i8 1
}

define void @src_call_of_what_may_be_valid(ptr noundef %f) {
  call void %f()
  ret void
}
define void @tgt_call_of_what_may_be_valid(ptr noundef %f) {
  unreachable
}

define void @src_caught_by_a_clause() personality ptr @personality {
  invoke void @any() to label %done unwind label %pad
done:
  ret void
pad:
  %e = landingpad { ptr, i32 } catch ptr @global
  ret void
}
define void @tgt_caught_by_a_clause() personality ptr @personality {
  invoke void @any() to label %done unwind label %pad
done:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  ret void
}

define void @src_local_is_seen_through_an_argument(ptr noalias noundef %p) {
  %m = call ptr @malloc(i64 1)
  store i8 1, ptr %m
  store ptr %m, ptr %p
  ret void
}
define void @tgt_local_is_seen_through_an_argument(ptr noalias noundef %p) {
  %m = call ptr @malloc(i64 1)
  store i8 2, ptr %m
  store ptr %m, ptr %p
  ret void
}

define ptr @src_allocating_caller_gains_memory_none() {
  %m = call ptr @malloc(i64 1)
  ret ptr %m
}
define ptr @tgt_allocating_caller_gains_memory_none() memory(none) {
  %m = call ptr @malloc(i64 1)
  ret ptr %m
}

define i8 @src_atomic_caller_gains_nosync(ptr noundef %p) {
  %r = load atomic i8, ptr %p acquire, align 1
  ret i8 %r
}
define i8 @tgt_atomic_caller_gains_nosync(ptr noundef %p) nosync {
  %r = load atomic i8, ptr %p acquire, align 1
  ret i8 %r
}

define void @src_volatile_caller_gains_argument_memory(ptr noundef %p) {
  store volatile i8 1, ptr %p
  ret void
}
define void @tgt_volatile_caller_gains_argument_memory(ptr noundef %p) memory(argmem: readwrite) {
  store volatile i8 1, ptr %p
  ret void
}

define void @src_fixed_and_variadic_arguments_differ() {
  call void (i8, ...) @variadic(i8 1, i8 2)
  ret void
}
define void @tgt_fixed_and_variadic_arguments_differ() {
  call void (i8, i8, ...) @variadic(i8 1, i8 2)
  ret void
}

define i8 @src_body_of_a_declaration_is_unknown() {
  %r = call i8 @number(i8 1)
  ret i8 %r
}
define i8 @tgt_body_of_a_declaration_is_unknown() {
  %r = call i8 @number(i8 1)
  ret i8 1
}
