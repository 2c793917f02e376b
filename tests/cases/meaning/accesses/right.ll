; EXPECT: proved

target datalayout = "e-p:64:64-i64:64"
@bytes = constant [4 x i8] c"\01\02\03\04"
declare void @use(ptr)

define void @src_move_may_overlap(ptr noundef %p, ptr noundef %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false)
  ret void
}
define void @tgt_move_may_overlap(ptr noundef %p, ptr noundef %q) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false)
  ret void
}

define i8 @src_volatile_load_writes_nothing(ptr noundef %p) {
  %a = load i8, ptr %p
  %v = load volatile i8, ptr %p
  %b = load i8, ptr %p
  ret i8 %b
}
define i8 @tgt_volatile_load_writes_nothing(ptr noundef %p) {
  %a = load i8, ptr %p
  %v = load volatile i8, ptr %p
  %b = load i8, ptr %p
  ret i8 %a
}

define ptr @src_loaded_is_not_null(ptr noundef %p) {
  %r = load ptr, ptr %p, !nonnull !1
  ret ptr %r
}
define ptr @tgt_loaded_is_not_null(ptr noundef %p) {
  %r = load ptr, ptr %p
  ret ptr %r
}

define i64 @src_loaded_is_aligned(ptr noundef %p) {
  %q = load ptr, ptr %p, !align !2
  %i = ptrtoint ptr %q to i64
  %r = and i64 %i, 7
  ret i64 %r
}
define i64 @tgt_loaded_is_aligned(ptr noundef %p) {
  ret i64 0
}

define ptr @src_loaded_is_aligned_at_all(ptr noundef %p) {
  %r = load ptr, ptr %p, !align !2
  ret ptr %r
}
define ptr @tgt_loaded_is_aligned_at_all(ptr noundef %p) {
  %r = load ptr, ptr %p
  ret ptr %r
}

define void @src_loaded_is_readable(ptr noundef %p) {
  %q = load ptr, ptr %p, !dereferenceable !2
  ret void
}
define void @tgt_loaded_is_readable(ptr noundef %p) {
  %q = load ptr, ptr %p, !dereferenceable_or_null !2
  ret void
}

define void @src_loaded_may_be_read(ptr noundef %p) {
  %q = load ptr, ptr %p, !dereferenceable !2
  ret void
}
define void @tgt_loaded_may_be_read(ptr noundef %p) {
  %q = load ptr, ptr %p, !dereferenceable !2
  %v = load i64, ptr %q, align 1
  ret void
}

define i8 @src_invariant_load(ptr noundef %p) {
  %a = load i8, ptr %p, !invariant.load !1
  call void @use(ptr %p)
  %b = load i8, ptr %p
  ret i8 %b
}
define i8 @tgt_invariant_load(ptr noundef %p) {
  %a = load i8, ptr %p, !invariant.load !1
  call void @use(ptr %p)
  %b = load i8, ptr %p
  ret i8 %a
}

define i8 @src_invariant_group(ptr noundef %p) {
  store i8 1, ptr %p, !invariant.group !1
  call void @use(ptr %p)
  %b = load i8, ptr %p, !invariant.group !1
  ret i8 %b
}
define i8 @tgt_invariant_group(ptr noundef %p) {
  store i8 1, ptr %p, !invariant.group !1
  call void @use(ptr %p)
  %b = load i8, ptr %p, !invariant.group !1
  ret i8 1
}

define i8 @src_scopes_are_apart(ptr noundef %p, ptr noundef %q) {
  store i8 1, ptr %p, !alias.scope !3
  store i8 2, ptr %q, !noalias !3
  %r = load i8, ptr %p, !alias.scope !3
  ret i8 %r
}
define i8 @tgt_scopes_are_apart(ptr noundef %p, ptr noundef %q) {
  store i8 1, ptr %p, !alias.scope !3
  store i8 2, ptr %q, !noalias !3
  %r = load i8, ptr %p, !alias.scope !3
  ret i8 1
}

define i32 @src_fields_are_apart(ptr noundef %p, ptr noundef %q) {
  store i32 1, ptr %p, !tbaa !14
  store i32 2, ptr %q, !tbaa !15
  %r = load i32, ptr %p, !tbaa !14
  ret i32 %r
}
define i32 @tgt_fields_are_apart(ptr noundef %p, ptr noundef %q) {
  store i32 1, ptr %p, !tbaa !14
  store i32 2, ptr %q, !tbaa !15
  %r = load i32, ptr %p, !tbaa !14
  ret i32 1
}

define ptr @src_assumed_not_null(ptr noundef %p) {
  call void @llvm.assume(i1 true) ["nonnull"(ptr %p)]
  ret ptr %p
}
define ptr @tgt_assumed_not_null(ptr noundef %p) {
  ret ptr %p
}

define void @src_assumed_readable(ptr noundef %p) {
  call void @llvm.assume(i1 true) ["dereferenceable"(ptr %p, i64 4)]
  ret void
}
define void @tgt_assumed_readable(ptr noundef %p) {
  call void @llvm.assume(i1 true) ["dereferenceable"(ptr %p, i64 0)]
  ret void
}

define void @src_assumed_readable_is_read(ptr noundef %p) {
  call void @llvm.assume(i1 true) ["dereferenceable"(ptr %p, i64 4)]
  ret void
}
define void @tgt_assumed_readable_is_read(ptr noundef %p) {
  %v = load i32, ptr %p, align 1
  ret void
}

define void @src_assumed_defined(i8 %x) {
  call void @llvm.assume(i1 true) ["noundef"(i8 %x)]
  ret void
}
define void @tgt_assumed_defined(i8 %x) {
  ret void
}

define i8 @src_assumed_separate(ptr noundef %p, ptr noundef %q) {
  call void @llvm.assume(i1 true) ["separate_storage"(ptr %p, ptr %q)]
  store i8 1, ptr %p
  store i8 2, ptr %q
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt_assumed_separate(ptr noundef %p, ptr noundef %q) {
  call void @llvm.assume(i1 true) ["separate_storage"(ptr %p, ptr %q)]
  store i8 1, ptr %p
  store i8 2, ptr %q
  %r = load i8, ptr %p
  ret i8 1
}

define i8 @src_copy_is_the_callees_own(ptr byval(i8) %p, ptr noundef %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt_copy_is_the_callees_own(ptr byval(i8) %p, ptr noundef %q) {
  store i8 2, ptr %q
  ret i8 1
}

define void @src_result_slot_is_writable(ptr sret(i16) %p) {
  ret void
}
define void @tgt_result_slot_is_writable(ptr sret(i16) %p) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %p, i64 1, i1 false)
  ret void
}

define void @src_writable_argument(ptr writable dereferenceable(1) %p) {
  ret void
}
define void @tgt_writable_argument(ptr writable dereferenceable(1) %p) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %p, i64 1, i1 false)
  ret void
}

define void @src_dead_on_return(ptr noalias noundef dead_on_return %p) {
  store i8 1, ptr %p
  ret void
}
define void @tgt_dead_on_return(ptr noalias noundef dead_on_return %p) {
  ret void
}

define i1 @src_argument_is_seen_not_to_be_captured(ptr noundef %p) {
  %v = load i8, ptr %p
  %r = icmp eq i8 %v, 0
  ret i1 %r
}
define i1 @tgt_argument_is_seen_not_to_be_captured(ptr noundef captures(none) %p) {
  %v = load i8, ptr %p
  %r = icmp eq i8 %v, 0
  ret i1 %r
}

define i1 @src_assumed_not_null_is_used(ptr noundef %p) {
  call void @llvm.assume(i1 true) ["nonnull"(ptr %p)]
  %r = icmp eq ptr %p, null
  ret i1 %r
}
define i1 @tgt_assumed_not_null_is_used(ptr noundef %p) {
  call void @llvm.assume(i1 true) ["nonnull"(ptr %p)]
  %r = icmp eq ptr %p, null
  ret i1 false
}

define void @src_fill_promises_alignment(ptr noundef %p) {
  call void @llvm.memset.p0.i64(ptr align 4 %p, i8 0, i64 4, i1 false)
  ret void
}
define void @tgt_fill_promises_alignment(ptr noundef %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 4, i1 false)
  ret void
}

define <2 x i16> @src_masked_load_promises_alignment(ptr noundef %p) {
  %r = call <2 x i16> @llvm.masked.load.v2i16.p0(ptr align 4 %p, <2 x i1> splat (i1 true), <2 x i16> poison)
  ret <2 x i16> %r
}
define <2 x i16> @tgt_masked_load_promises_alignment(ptr noundef %p) {
  %r = call <2 x i16> @llvm.masked.load.v2i16.p0(ptr align 2 %p, <2 x i1> splat (i1 true), <2 x i16> poison)
  ret <2 x i16> %r
}

define i64 @src_size_of_an_object_is_a_bound() {
  %p = getelementptr i8, ptr @bytes, i64 1
  %r = call i64 @llvm.objectsize.i64.p0(ptr %p, i1 false, i1 false, i1 false)
  ret i64 %r
}
define i64 @tgt_size_of_an_object_is_a_bound() {
  ret i64 -1
}

!1 = !{}
!2 = !{i64 8}
!3 = !{!4}
!4 = distinct !{!4, !5}
!5 = distinct !{!5}
!10 = !{!"root"}
!11 = !{!"char", !10, i64 0}
!12 = !{!"int", !11, i64 0}
!13 = !{!"pair", !12, i64 0, !12, i64 4}
!14 = !{!13, !12, i64 0}
!15 = !{!13, !12, i64 4}
