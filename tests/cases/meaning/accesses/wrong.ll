; EXPECT: refuted

target datalayout = "e-p:64:64-i64:64"

define ptr @src_stored_pointer_is_another(ptr noundef %p, ptr noundef %q) {
  %a = alloca ptr
  store ptr %p, ptr %a
  %r = load ptr, ptr %a
  ret ptr %r
}
define ptr @tgt_stored_pointer_is_another(ptr noundef %p, ptr noundef %q) {
  %a = alloca ptr
  store ptr %q, ptr %a
  %r = load ptr, ptr %a
  ret ptr %r
}

define void @src_move_may_overlap_backward(ptr noundef %p, ptr noundef %q) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false)
  ret void
}
define void @tgt_move_may_overlap_backward(ptr noundef %p, ptr noundef %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false)
  ret void
}

define ptr @src_loaded_is_not_null_backward(ptr noundef %p) {
  %r = load ptr, ptr %p
  ret ptr %r
}
define ptr @tgt_loaded_is_not_null_backward(ptr noundef %p) {
  %r = load ptr, ptr %p, !nonnull !1
  ret ptr %r
}

define ptr @src_loaded_is_aligned_at_all_backward(ptr noundef %p) {
  %r = load ptr, ptr %p
  ret ptr %r
}
define ptr @tgt_loaded_is_aligned_at_all_backward(ptr noundef %p) {
  %r = load ptr, ptr %p, !align !2
  ret ptr %r
}

define void @src_loaded_is_readable_backward(ptr noundef %p) {
  %q = load ptr, ptr %p, !dereferenceable_or_null !2
  ret void
}
define void @tgt_loaded_is_readable_backward(ptr noundef %p) {
  %q = load ptr, ptr %p, !dereferenceable !2
  ret void
}

define i8 @src_scope_is_another(ptr noundef %p, ptr noundef %q) {
  store i8 1, ptr %p, !alias.scope !3
  store i8 2, ptr %q, !noalias !6
  %r = load i8, ptr %p, !alias.scope !3
  ret i8 %r
}
define i8 @tgt_scope_is_another(ptr noundef %p, ptr noundef %q) {
  store i8 1, ptr %p, !alias.scope !3
  store i8 2, ptr %q, !noalias !6
  %r = load i8, ptr %p, !alias.scope !3
  ret i8 1
}

define i32 @src_field_may_be_any_int(ptr noundef %p, ptr noundef %q) {
  store i32 1, ptr %p, !tbaa !15
  store i32 2, ptr %q, !tbaa !16
  %r = load i32, ptr %p, !tbaa !15
  ret i32 %r
}
define i32 @tgt_field_may_be_any_int(ptr noundef %p, ptr noundef %q) {
  store i32 1, ptr %p, !tbaa !15
  store i32 2, ptr %q, !tbaa !16
  %r = load i32, ptr %p, !tbaa !15
  ret i32 1
}

define void @src_claims_of_neighbours(ptr noundef %p) {
  %q = getelementptr i8, ptr %p, i64 4
  store i32 1, ptr %p, !tbaa !14
  store i32 2, ptr %q, !tbaa !15
  ret void
}
define void @tgt_claims_of_neighbours(ptr noundef %p) {
  %q = getelementptr i8, ptr %p, i64 4
  store i32 1, ptr %p, !tbaa !14
  store i32 3, ptr %q, !tbaa !15
  ret void
}

define void @src_claims_on_another_path(ptr noundef %p, i1 noundef %c) {
  br i1 %c, label %a, label %b
a:
  store i32 1, ptr %p, !tbaa !14
  ret void
b:
  store i32 2, ptr %p, !tbaa !15
  ret void
}
define void @tgt_claims_on_another_path(ptr noundef %p, i1 noundef %c) {
  br i1 %c, label %a, label %b
a:
  store i32 1, ptr %p, !tbaa !14
  ret void
b:
  store i32 3, ptr %p, !tbaa !15
  ret void
}

define void @src_target_gains_claims(ptr noundef %p) {
  %q = getelementptr i8, ptr %p, i64 3
  store i32 1, ptr %p, align 1
  store i32 2, ptr %q, align 1
  ret void
}
define void @tgt_target_gains_claims(ptr noundef %p) {
  %q = getelementptr i8, ptr %p, i64 3
  store i32 1, ptr %p, align 1, !tbaa !14
  store i32 2, ptr %q, align 1, !tbaa !15
  ret void
}

define void @src_target_gains_claims_backward(ptr noundef %p) {
  %q = getelementptr i8, ptr %p, i64 3
  store i32 1, ptr %q, align 1
  store i32 2, ptr %p, align 1
  ret void
}
define void @tgt_target_gains_claims_backward(ptr noundef %p) {
  %q = getelementptr i8, ptr %p, i64 3
  store i32 1, ptr %q, align 1, !tbaa !14
  store i32 2, ptr %p, align 1, !tbaa !15
  ret void
}

define ptr @src_assumed_not_null_backward(ptr noundef %p) {
  ret ptr %p
}
define ptr @tgt_assumed_not_null_backward(ptr noundef %p) {
  call void @llvm.assume(i1 true) ["nonnull"(ptr %p)]
  ret ptr %p
}

define void @src_assumed_readable_backward(ptr noundef %p) {
  call void @llvm.assume(i1 true) ["dereferenceable"(ptr %p, i64 0)]
  ret void
}
define void @tgt_assumed_readable_backward(ptr noundef %p) {
  call void @llvm.assume(i1 true) ["dereferenceable"(ptr %p, i64 4)]
  ret void
}

define void @src_assumed_defined_backward(i8 %x) {
  ret void
}
define void @tgt_assumed_defined_backward(i8 %x) {
  call void @llvm.assume(i1 true) ["noundef"(i8 %x)]
  ret void
}

define void @src_readable_is_not_writable(ptr dereferenceable(1) %p) {
  ret void
}
define void @tgt_readable_is_not_writable(ptr dereferenceable(1) %p) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %p, i64 1, i1 false)
  ret void
}

define void @src_alive_on_return(ptr noalias noundef dead_on_unwind %p) {
  store i8 1, ptr %p
  ret void
}
define void @tgt_alive_on_return(ptr noalias noundef dead_on_unwind %p) {
  ret void
}

define void @src_memory_beyond_arguments(ptr noundef %p) {
  %q = load ptr, ptr %p
  store i8 1, ptr %q
  ret void
}
define void @tgt_memory_beyond_arguments(ptr noundef %p) memory(argmem: readwrite) {
  %q = load ptr, ptr %p
  store i8 1, ptr %q
  ret void
}

define void @src_fill_promises_alignment_backward(ptr noundef %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 4, i1 false)
  ret void
}
define void @tgt_fill_promises_alignment_backward(ptr noundef %p) {
  call void @llvm.memset.p0.i64(ptr align 4 %p, i8 0, i64 4, i1 false)
  ret void
}

define <2 x i16> @src_masked_load_promises_alignment_backward(ptr noundef %p) {
  %r = call <2 x i16> @llvm.masked.load.v2i16.p0(ptr align 2 %p, <2 x i1> splat (i1 true), <2 x i16> poison)
  ret <2 x i16> %r
}
define <2 x i16> @tgt_masked_load_promises_alignment_backward(ptr noundef %p) {
  %r = call <2 x i16> @llvm.masked.load.v2i16.p0(ptr align 4 %p, <2 x i1> splat (i1 true), <2 x i16> poison)
  ret <2 x i16> %r
}

define void @src_result_slot_is_no_copy(ptr sret(i8) %p) {
  store i8 1, ptr %p
  ret void
}
define void @tgt_result_slot_is_no_copy(ptr sret(i8) %p) {
  store i8 2, ptr %p
  ret void
}

define i8 @src_argument_through_memory_is_still_one(ptr noundef %p, ptr noundef %q) memory(argmem: readwrite) {
  %s = load ptr, ptr %q
  store i8 1, ptr %s
  ret i8 1
}
define i8 @tgt_argument_through_memory_is_still_one(ptr noundef %p, ptr noundef %q) memory(argmem: readwrite) {
  %s = load ptr, ptr %q
  store i8 1, ptr %s
  ret i8 2
}

!1 = !{}
!2 = !{i64 8}
!3 = !{!4}
!4 = distinct !{!4, !5}
!5 = distinct !{!5}
!6 = !{!7}
!7 = distinct !{!7, !8}
!8 = distinct !{!8}
!10 = !{!"root"}
!11 = !{!"char", !10, i64 0}
!12 = !{!"int", !11, i64 0}
!13 = !{!"pair", !12, i64 0, !12, i64 4}
!14 = !{!13, !12, i64 0}
!15 = !{!13, !12, i64 4}
!16 = !{!12, !12, i64 0}
