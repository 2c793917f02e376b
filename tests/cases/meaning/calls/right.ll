; EXPECT: proved

target datalayout = "e-p:64:64-i64:64"
@global = global i8 0
declare void @any()
declare void @use(ptr)
declare ptr @pass(ptr)
declare i8 @number(i8)
declare float @real(float)
declare i8 @peek(ptr) nounwind willreturn memory(argmem: read)
declare i8 @pure(i8) nounwind willreturn memory(none)
declare i8 @safe(i8) nounwind willreturn speculatable memory(none)
declare void @progresses() nounwind mustprogress memory(read)
declare void @stop() noreturn
define internal i8 @double(i8 %x) {
  %r = shl i8 %x, 1
  ret i8 %r
}
declare void @pair(ptr, ptr)

define i8 @src_body_is_followed(i8 noundef %x) {
  %a = call i8 @double(i8 %x)
  %r = call i8 @double(i8 %a)
  ret i8 %r
}
define i8 @tgt_body_is_followed(i8 noundef %x) {
  %r = shl i8 %x, 2
  ret i8 %r
}

define i8 @src_copy_leaves_the_original() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @use(ptr byval(i8) %a)
  %r = load i8, ptr %a
  ret i8 %r
}
define i8 @tgt_copy_leaves_the_original() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @use(ptr byval(i8) %a)
  %r = load i8, ptr %a
  ret i8 1
}

define i8 @src_callee_only_reads_its_argument() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @use(ptr readonly captures(none) %a)
  %r = load i8, ptr %a
  ret i8 %r
}
define i8 @tgt_callee_only_reads_its_argument() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @use(ptr readonly captures(none) %a)
  %r = load i8, ptr %a
  ret i8 1
}

define i8 @src_callee_does_not_keep_it() {
  %a = alloca i8
  call void @use(ptr captures(none) %a)
  store i8 1, ptr %a
  call void @any()
  %r = load i8, ptr %a
  ret i8 %r
}
define i8 @tgt_callee_does_not_keep_it() {
  %a = alloca i8
  call void @use(ptr captures(none) %a)
  store i8 1, ptr %a
  call void @any()
  %r = load i8, ptr %a
  ret i8 1
}

define i8 @src_callee_does_not_return_it() {
  %a = alloca i8
  %q = call ptr @pass(ptr captures(none) %a)
  store i8 1, ptr %a
  store i8 2, ptr %q
  %r = load i8, ptr %a
  ret i8 %r
}
define i8 @tgt_callee_does_not_return_it() {
  %a = alloca i8
  %q = call ptr @pass(ptr captures(none) %a)
  store i8 1, ptr %a
  store i8 2, ptr %q
  %r = load i8, ptr %a
  ret i8 1
}

define i8 @src_copied_block_stays_private() {
  %a = alloca i8
  %c = alloca i8
  store i8 1, ptr %a
  call void @llvm.memcpy.p0.p0.i64(ptr %c, ptr %a, i64 1, i1 false)
  call void @use(ptr %c)
  %r = load i8, ptr %a
  ret i8 %r
}
define i8 @tgt_copied_block_stays_private() {
  %a = alloca i8
  %c = alloca i8
  store i8 1, ptr %a
  call void @llvm.memcpy.p0.p0.i64(ptr %c, ptr %a, i64 1, i1 false)
  call void @use(ptr %c)
  %r = load i8, ptr %a
  ret i8 1
}

define i8 @src_other_holder_stays_private() {
  %a = alloca i8
  %b = alloca ptr
  %c = alloca ptr
  store ptr %a, ptr %b
  store i8 1, ptr %a
  call void @use(ptr %c)
  %r = load i8, ptr %a
  ret i8 %r
}
define i8 @tgt_other_holder_stays_private() {
  %a = alloca i8
  %b = alloca ptr
  %c = alloca ptr
  store ptr %a, ptr %b
  store i8 1, ptr %a
  call void @use(ptr %c)
  %r = load i8, ptr %a
  ret i8 1
}

define i8 @src_tail_call_leaves_the_stack() {
  %a = alloca i8
  call void @use(ptr %a)
  store i8 1, ptr %a
  tail call void @any()
  %r = load i8, ptr %a
  ret i8 %r
}
define i8 @tgt_tail_call_leaves_the_stack() {
  %a = alloca i8
  call void @use(ptr %a)
  store i8 1, ptr %a
  tail call void @any()
  %r = load i8, ptr %a
  ret i8 1
}

define i8 @src_callee_only_writes_its_argument() {
  %a = alloca i8
  store i8 1, ptr @global
  call void @use(ptr %a) memory(argmem: readwrite)
  %r = load i8, ptr @global
  ret i8 %r
}
define i8 @tgt_callee_only_writes_its_argument() {
  %a = alloca i8
  store i8 1, ptr @global
  call void @use(ptr %a) memory(argmem: readwrite)
  %r = load i8, ptr @global
  ret i8 1
}

define i8 @src_callee_only_writes_hidden_state() {
  store i8 1, ptr @global
  call void @any() memory(inaccessiblemem: readwrite)
  %r = load i8, ptr @global
  ret i8 %r
}
define i8 @tgt_callee_only_writes_hidden_state() {
  store i8 1, ptr @global
  call void @any() memory(inaccessiblemem: readwrite)
  %r = load i8, ptr @global
  ret i8 1
}

define void @src_callee_does_not_free(ptr noundef %p) {
  %a = load i8, ptr %p
  call void @any() nofree
  ret void
}
define void @tgt_callee_does_not_free(ptr noundef %p) {
  %a = load i8, ptr %p
  call void @any() nofree
  %b = load i8, ptr %p
  ret void
}

define void @src_reader_does_not_free(ptr noundef %p) {
  %a = load i8, ptr %p
  call void @any() memory(read)
  ret void
}
define void @tgt_reader_does_not_free(ptr noundef %p) {
  %a = load i8, ptr %p
  call void @any() memory(read)
  %b = load i8, ptr %p
  ret void
}

define void @src_global_is_not_freed() {
  call void @any()
  ret void
}
define void @tgt_global_is_not_freed() {
  call void @any()
  %b = load i8, ptr @global
  ret void
}

define i8 @src_reader_is_asked_once(ptr noundef %p) {
  %a = call i8 @peek(ptr %p)
  %b = call i8 @peek(ptr %p)
  ret i8 %b
}
define i8 @tgt_reader_is_asked_once(ptr noundef %p) {
  %a = call i8 @peek(ptr %p)
  %b = call i8 @peek(ptr %p)
  ret i8 %a
}

define i8 @src_pure_call_sees_no_store(i8 noundef %x) {
  %a = call i8 @pure(i8 %x)
  store i8 1, ptr @global
  %b = call i8 @pure(i8 %x)
  ret i8 %b
}
define i8 @tgt_pure_call_sees_no_store(i8 noundef %x) {
  %a = call i8 @pure(i8 %x)
  store i8 1, ptr @global
  %b = call i8 @pure(i8 %x)
  ret i8 %a
}

define i8 @src_poison_argument_is_refined() {
  %r = call i8 @pure(i8 poison)
  ret i8 %r
}
define i8 @tgt_poison_argument_is_refined() {
  %r = call i8 @pure(i8 3)
  ret i8 %r
}

define void @src_speculated() {
  ret void
}
define void @tgt_speculated() {
  %r = call i8 @safe(i8 1)
  ret void
}

define void @src_progress_means_return() {
  call void @progresses()
  ret void
}
define void @tgt_progress_means_return() {
  ret void
}

define void @src_promise_not_to_unwind() {
  call void @any() nounwind
  ret void
}
define void @tgt_promise_not_to_unwind() {
  call void @any()
  ret void
}

define void @src_promise_to_return() {
  call void @any() willreturn
  ret void
}
define void @tgt_promise_to_return() {
  call void @any()
  ret void
}

define void @src_promise_not_to_synchronize() {
  call void @any() nosync
  ret void
}
define void @tgt_promise_not_to_synchronize() {
  call void @any()
  ret void
}

define void @src_promise_not_to_free() {
  call void @any() nofree
  ret void
}
define void @tgt_promise_not_to_free() {
  call void @any()
  ret void
}

define void @src_caller_only_reads() memory(read) {
  call void @any()
  ret void
}
define void @tgt_caller_only_reads() {
  call void @any()
  ret void
}

define void @src_caller_keeps_from_hidden_state() memory(readwrite, inaccessiblemem: none) {
  call void @any()
  ret void
}
define void @tgt_caller_keeps_from_hidden_state() {
  call void @any()
  ret void
}

define i8 @src_caller_leaves_globals() memory(read, inaccessiblemem: readwrite) {
  %a = load i8, ptr @global
  call void @any()
  %b = load i8, ptr @global
  ret i8 %b
}
define i8 @tgt_caller_leaves_globals() memory(read, inaccessiblemem: readwrite) {
  %a = load i8, ptr @global
  call void @any()
  %b = load i8, ptr @global
  ret i8 %a
}

define void @src_caller_promises_for_its_callee(ptr noundef readonly %p) {
  call void @use(ptr %p)
  ret void
}
define void @tgt_caller_promises_for_its_callee(ptr noundef %p) {
  call void @use(ptr %p)
  ret void
}

define i8 @src_nothing_follows_noreturn() {
  call void @stop()
  ret i8 1
}
define i8 @tgt_nothing_follows_noreturn() {
  call void @stop()
  unreachable
}

define i8 @src_nothing_follows_a_trap() {
  call void @llvm.trap()
  ret i8 1
}
define i8 @tgt_nothing_follows_a_trap() {
  call void @llvm.trap()
  unreachable
}

define i8 @src_returned_argument(i8 noundef %x) {
  %r = call i8 @number(i8 returned %x)
  ret i8 %r
}
define i8 @tgt_returned_argument(i8 noundef %x) {
  %r = call i8 @number(i8 returned %x)
  ret i8 %x
}

define float @src_result_is_no_nan(float noundef %x) {
  %r = call nnan float @real(float %x)
  ret float %r
}
define float @tgt_result_is_no_nan(float noundef %x) {
  %r = call float @real(float %x)
  ret float %r
}

define void @src_store_is_dead_on_unwinding(ptr noalias noundef dead_on_unwind %p) {
  store i8 1, ptr %p
  call void @any() willreturn memory(none)
  store i8 2, ptr %p
  ret void
}
define void @tgt_store_is_dead_on_unwinding(ptr noalias noundef dead_on_unwind %p) {
  call void @any() willreturn memory(none)
  store i8 2, ptr %p
  ret void
}

define i8 @src_callee_fills_a_fresh_object(i8 noundef %x) {
  %a = alloca i8
  call void @use(ptr %a) memory(argmem: readwrite)
  %r = add i8 %x, %x
  ret i8 %r
}
define i8 @tgt_callee_fills_a_fresh_object(i8 noundef %x) {
  %a = alloca i8
  call void @use(ptr %a) memory(argmem: readwrite)
  %r = shl i8 %x, 1
  ret i8 %r
}

define i8 @src_callees_fill_fresh_objects(i8 noundef %x) {
  %a = alloca i32
  %b = alloca i32
  store { i8, i16 } zeroinitializer, ptr %b
  call void @use(ptr %a) memory(argmem: readwrite)
  call void @use(ptr %b) memory(argmem: readwrite)
  call void @use(ptr %a) memory(argmem: readwrite)
  %r = add i8 %x, %x
  ret i8 %r
}
define i8 @tgt_callees_fill_fresh_objects(i8 noundef %x) {
  %a = alloca i32
  %b = alloca i32
  store { i8, i16 } zeroinitializer, ptr %b
  call void @use(ptr %a) memory(argmem: readwrite)
  call void @use(ptr %b) memory(argmem: readwrite)
  call void @use(ptr %a) memory(argmem: readwrite)
  %r = shl i8 %x, 1
  ret i8 %r
}

define i8 @src_reader_is_shown_more() {
  %a = alloca i8
  %r = call i8 @peek(ptr %a)
  ret i8 %r
}
define i8 @tgt_reader_is_shown_more() {
  %a = alloca i8
  store i8 7, ptr %a
  %r = call i8 @peek(ptr %a)
  ret i8 %r
}

define void @src_caller_gains_what_its_callee_promises() {
  call void @any() memory(inaccessiblemem: readwrite)
  call void @llvm.sideeffect()
  ret void
}
define void @tgt_caller_gains_what_its_callee_promises() memory(inaccessiblemem: readwrite) {
  call void @any() memory(inaccessiblemem: readwrite)
  call void @llvm.sideeffect()
  ret void
}

define i8 @src_caller_of_a_pure_callee_gains_nosync() {
  %r = call i8 @pure(i8 1)
  ret i8 %r
}
define i8 @tgt_caller_of_a_pure_callee_gains_nosync() nosync {
  %r = call i8 @pure(i8 1)
  ret i8 %r
}

define void @src_argument_outlasts_a_callee(ptr noundef nofree dereferenceable(1) %p) nofree nosync {
  call void @any()
  ret void
}
define void @tgt_argument_outlasts_a_callee(ptr noundef nofree dereferenceable(1) %p) nofree nosync {
  call void @any()
  %v = load i8, ptr %p
  ret void
}

define void @src_unnamed_objects_change_places() {
  %1 = alloca i8
  %2 = alloca i16
  call void @use(ptr %1)
  call void @pair(ptr null, ptr %2)
  ret void
}
define void @tgt_unnamed_objects_change_places() {
  %1 = alloca i16
  %2 = alloca i8
  call void @use(ptr %2)
  call void @pair(ptr null, ptr %1)
  ret void
}

define i8 @src_holder_is_filled_on_another_path(i1 noundef %c) {
  %a = alloca i8
  %b = alloca ptr
  store i8 1, ptr %a
  br i1 %c, label %fill, label %join
fill:
  store ptr %a, ptr %b
  br label %join
join:
  call void @use(ptr %b)
  %v = load i8, ptr %a
  %r = select i1 %c, i8 1, i8 %v
  ret i8 %r
}
define i8 @tgt_holder_is_filled_on_another_path(i1 noundef %c) {
  %a = alloca i8
  %b = alloca ptr
  store i8 1, ptr %a
  br i1 %c, label %fill, label %join
fill:
  store ptr %a, ptr %b
  br label %join
join:
  call void @use(ptr %b)
  %v = load i8, ptr %a
  %r = select i1 %c, i8 1, i8 %v
  ret i8 1
}
