; EXPECT: refuted

target datalayout = "e-p:64:64-i64:64"
@global = global i8 0
declare void @any()
declare void @use(ptr)
declare ptr @pass(ptr)
declare float @real(float)
declare i8 @peek(ptr) nounwind willreturn memory(argmem: read)
declare i8 @look() nounwind willreturn memory(read)
declare i8 @pure(i8) nounwind willreturn memory(none)
declare void @stop() noreturn
declare i32 @personality(...)
define internal i8 @double(i8 %x) {
  %r = shl i8 %x, 1
  ret i8 %r
}

define i8 @src_body_gives_another(i8 noundef %x) {
  %r = call i8 @double(i8 %x)
  ret i8 %r
}
define i8 @tgt_body_gives_another(i8 noundef %x) {
  ret i8 %x
}

define void @src_copy_is_what_is_passed() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @use(ptr byval(i8) %a)
  ret void
}
define void @tgt_copy_is_what_is_passed() {
  %a = alloca i8
  store i8 2, ptr %a
  call void @use(ptr byval(i8) %a)
  ret void
}

define i8 @src_callee_writes_its_argument() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @use(ptr %a)
  %r = load i8, ptr %a
  ret i8 %r
}
define i8 @tgt_callee_writes_its_argument() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @use(ptr %a)
  %r = load i8, ptr %a
  ret i8 1
}

define i8 @src_callee_keeps_its_argument() {
  %a = alloca i8
  call void @use(ptr %a)
  store i8 1, ptr %a
  call void @any()
  %r = load i8, ptr %a
  ret i8 %r
}
define i8 @tgt_callee_keeps_its_argument() {
  %a = alloca i8
  call void @use(ptr %a)
  store i8 1, ptr %a
  call void @any()
  %r = load i8, ptr %a
  ret i8 1
}

define i8 @src_callee_returns_its_argument() {
  %a = alloca i8
  %q = call ptr @pass(ptr captures(ret: address, provenance) %a)
  store i8 1, ptr %a
  store i8 2, ptr %q
  %r = load i8, ptr %a
  ret i8 %r
}
define i8 @tgt_callee_returns_its_argument() {
  %a = alloca i8
  %q = call ptr @pass(ptr captures(ret: address, provenance) %a)
  store i8 1, ptr %a
  store i8 2, ptr %q
  %r = load i8, ptr %a
  ret i8 1
}

define i8 @src_stored_address_escapes(ptr noundef %p) {
  %a = alloca i8
  store ptr %a, ptr %p
  store i8 1, ptr %a
  call void @any()
  %r = load i8, ptr %a
  ret i8 %r
}
define i8 @tgt_stored_address_escapes(ptr noundef %p) {
  %a = alloca i8
  store ptr %a, ptr %p
  store i8 1, ptr %a
  call void @any()
  %r = load i8, ptr %a
  ret i8 1
}

define void @src_call_becomes_a_tail_call() {
  %a = alloca i8
  call void @use(ptr %a)
  ret void
}
define void @tgt_call_becomes_a_tail_call() {
  %a = alloca i8
  tail call void @use(ptr %a)
  ret void
}

define i8 @src_callee_writes_a_global() {
  store i8 1, ptr @global
  call void @any()
  %r = load i8, ptr @global
  ret i8 %r
}
define i8 @tgt_callee_writes_a_global() {
  store i8 1, ptr @global
  call void @any()
  %r = load i8, ptr @global
  ret i8 1
}

define i8 @src_either_call_may_write(ptr noundef %p) {
  store i8 1, ptr %p
  call void @any()
  %a = load i8, ptr %p
  call void @any()
  %b = load i8, ptr %p
  ret i8 %b
}
define i8 @tgt_either_call_may_write(ptr noundef %p) {
  store i8 1, ptr %p
  call void @any()
  %a = load i8, ptr %p
  call void @any()
  %b = load i8, ptr %p
  ret i8 %a
}

define void @src_callee_may_free(ptr noundef %p) {
  %a = load i8, ptr %p
  call void @any()
  ret void
}
define void @tgt_callee_may_free(ptr noundef %p) {
  %a = load i8, ptr %p
  call void @any()
  %b = load i8, ptr %p
  ret void
}

define i8 @src_reader_sees_a_store(ptr noundef %p) {
  %a = call i8 @peek(ptr %p)
  store i8 1, ptr %p
  %b = call i8 @peek(ptr %p)
  ret i8 %b
}
define i8 @tgt_reader_sees_a_store(ptr noundef %p) {
  %a = call i8 @peek(ptr %p)
  store i8 1, ptr %p
  %b = call i8 @peek(ptr %p)
  ret i8 %a
}

define i8 @src_reader_sees_hidden_state() {
  %a = call i8 @look()
  call void @any() memory(inaccessiblemem: readwrite)
  %b = call i8 @look()
  ret i8 %b
}
define i8 @tgt_reader_sees_hidden_state() {
  %a = call i8 @look()
  call void @any() memory(inaccessiblemem: readwrite)
  %b = call i8 @look()
  ret i8 %a
}

define i8 @src_argument_becomes_poison() {
  %r = call i8 @pure(i8 0)
  ret i8 %r
}
define i8 @tgt_argument_becomes_poison() {
  %r = call i8 @pure(i8 poison)
  ret i8 %r
}

define i8 @src_indirect_callees_differ(ptr noundef %f, ptr noundef %g) {
  %a = call i8 %f() nounwind willreturn memory(none)
  %b = call i8 %g() nounwind willreturn memory(none)
  ret i8 %a
}
define i8 @tgt_indirect_callees_differ(ptr noundef %f, ptr noundef %g) {
  %a = call i8 %f() nounwind willreturn memory(none)
  %b = call i8 %g() nounwind willreturn memory(none)
  ret i8 %b
}

define void @src_reader_may_not_return() {
  call void @any() nounwind memory(read)
  ret void
}
define void @tgt_reader_may_not_return() {
  ret void
}

define void @src_reader_may_unwind() {
  call void @any() willreturn memory(read)
  ret void
}
define void @tgt_reader_may_unwind() {
  ret void
}

define void @src_promise_not_to_unwind_backward() {
  call void @any()
  ret void
}
define void @tgt_promise_not_to_unwind_backward() {
  call void @any() nounwind
  ret void
}

define void @src_promise_to_return_backward() {
  call void @any()
  ret void
}
define void @tgt_promise_to_return_backward() {
  call void @any() willreturn
  ret void
}

define void @src_promise_not_to_synchronize_backward() {
  call void @any()
  ret void
}
define void @tgt_promise_not_to_synchronize_backward() {
  call void @any() nosync
  ret void
}

define void @src_promise_not_to_free_backward() {
  call void @any()
  ret void
}
define void @tgt_promise_not_to_free_backward() {
  call void @any() nofree
  ret void
}

define void @src_caller_may_free_its_own() nofree {
  %a = alloca i8
  call void @use(ptr %a)
  call void @any()
  ret void
}
define void @tgt_caller_may_free_its_own() nofree {
  %a = alloca i8
  call void @use(ptr %a)
  call void @any() nofree
  ret void
}

define void @src_caller_only_reads_backward() {
  call void @any()
  ret void
}
define void @tgt_caller_only_reads_backward() memory(read) {
  call void @any()
  ret void
}

define void @src_caller_keeps_from_hidden_state_backward() {
  call void @any()
  ret void
}
define void @tgt_caller_keeps_from_hidden_state_backward() memory(readwrite, inaccessiblemem: none) {
  call void @any()
  ret void
}

define void @src_caller_promises_for_its_callee_backward(ptr noundef %p) {
  call void @use(ptr %p)
  ret void
}
define void @tgt_caller_promises_for_its_callee_backward(ptr noundef readonly %p) {
  call void @use(ptr %p)
  ret void
}

define void @src_trap_is_kept() {
  call void @llvm.trap()
  ret void
}
define void @tgt_trap_is_kept() {
  ret void
}

define i8 @src_side_effect_returns() {
  call void @llvm.sideeffect()
  ret i8 1
}
define i8 @tgt_side_effect_returns() {
  call void @llvm.sideeffect()
  ret i8 2
}

define float @src_result_is_no_nan_backward(float noundef %x) {
  %r = call float @real(float %x)
  ret float %r
}
define float @tgt_result_is_no_nan_backward(float noundef %x) {
  %r = call nnan float @real(float %x)
  ret float %r
}

define void @src_swallowed() personality ptr @personality {
  invoke void @any() to label %done unwind label %pad
done:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  ret void
}
define void @tgt_swallowed() personality ptr @personality {
  call void @any()
  ret void
}

define i8 @src_invoke_in_a_nounwind_caller() nounwind personality ptr @personality {
  invoke void @any() to label %done unwind label %pad
done:
  ret i8 0
pad:
  %e = landingpad { ptr, i32 } cleanup
  ret i8 1
}
define i8 @tgt_invoke_in_a_nounwind_caller() nounwind personality ptr @personality {
  invoke void @any() to label %done unwind label %pad
done:
  ret i8 0
pad:
  %e = landingpad { ptr, i32 } cleanup
  ret i8 2
}

define i8 @src_result_promises_nothing_on_unwinding() personality ptr @personality {
  invoke void @stop() to label %done unwind label %pad
done:
  ret i8 0
pad:
  %e = landingpad { ptr, i32 } cleanup
  ret i8 1
}
define i8 @tgt_result_promises_nothing_on_unwinding() personality ptr @personality {
  invoke void @stop() to label %done unwind label %pad
done:
  ret i8 0
pad:
  %e = landingpad { ptr, i32 } cleanup
  ret i8 2
}

define void @src_store_is_seen_on_unwinding(ptr noalias noundef %p) {
  store i8 1, ptr %p
  call void @any() willreturn memory(none)
  store i8 2, ptr %p
  ret void
}
define void @tgt_store_is_seen_on_unwinding(ptr noalias noundef %p) {
  call void @any() willreturn memory(none)
  store i8 2, ptr %p
  ret void
}

define i8 @src_reader_is_shown_less() {
  %a = alloca i8
  store i8 7, ptr %a
  %r = call i8 @peek(ptr %a)
  ret i8 %r
}
define i8 @tgt_reader_is_shown_less() {
  %a = alloca i8
  %r = call i8 @peek(ptr %a)
  ret i8 %r
}

define void @src_speculated_without_leave() {
  ret void
}
define void @tgt_speculated_without_leave() {
  %r = call i8 @pure(i8 1)
  ret void
}

define void @src_call_gains_a_promise_about_errno() {
  call void @any()
  ret void
}
define void @tgt_call_gains_a_promise_about_errno() {
  call void @any() memory(readwrite, errnomem: none)
  ret void
}

define i8 @src_caller_of_a_reader_gains_nosync() {
  %r = call i8 @look()
  ret i8 %r
}
define i8 @tgt_caller_of_a_reader_gains_nosync() nosync {
  %r = call i8 @look()
  ret i8 %r
}

define i8 @src_caller_of_a_convergent_callee_gains_nosync() convergent {
  %r = call i8 @pure(i8 1) convergent
  ret i8 %r
}
define i8 @tgt_caller_of_a_convergent_callee_gains_nosync() convergent nosync {
  %r = call i8 @pure(i8 1) convergent
  ret i8 %r
}
