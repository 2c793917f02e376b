; EXPECT: proved
; OPTIONS: --bidirectional

target datalayout = "e-p:64:64-i64:64"
@bytes = constant [4 x i8] c"\01\02\03\04"

define i16 @src_fields_in_memory() {
  %a = alloca [16 x i8], align 8
  store { i8, [3 x i16], i32 } { i8 1, [3 x i16] [i16 2, i16 3, i16 4], i32 5 }, ptr %a
  %p = getelementptr i8, ptr %a, i64 6
  %r = load i16, ptr %p
  ret i16 %r
}
define i16 @tgt_fields_in_memory() {
  ret i16 4
}

define i8 @src_nested_fields_in_memory() {
  %a = alloca [8 x i8]
  store { i8, { i8, { i8, i8 } } } { i8 1, { i8, { i8, i8 } } { i8 2, { i8, i8 } { i8 3, i8 4 } } }, ptr %a, align 1
  %p = getelementptr i8, ptr %a, i64 3
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt_nested_fields_in_memory() {
  ret i8 4
}

define i8 @src_padding_is_undef() {
  %a = alloca i32
  store i32 0, ptr %a
  store { i8, i16 } { i8 1, i16 2 }, ptr %a
  %p = getelementptr i8, ptr %a, i64 1
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt_padding_is_undef() {
  ret i8 undef
}

define i11 @src_odd_width_comes_back(i11 noundef %x) {
  %a = alloca i16
  store i11 %x, ptr %a
  %r = load i11, ptr %a
  ret i11 %r
}
define i11 @tgt_odd_width_comes_back(i11 noundef %x) {
  ret i11 %x
}

define <3 x i3> @src_odd_vector_comes_back(<3 x i3> noundef %x) {
  %a = alloca i16
  store <3 x i3> %x, ptr %a
  %r = load <3 x i3>, ptr %a
  ret <3 x i3> %r
}
define <3 x i3> @tgt_odd_vector_comes_back(<3 x i3> noundef %x) {
  ret <3 x i3> %x
}

define ptr @src_pointers_come_back(ptr noundef %p, ptr noundef %q) {
  %a = alloca <2 x ptr>
  %u = insertelement <2 x ptr> poison, ptr %p, i32 0
  %v = insertelement <2 x ptr> %u, ptr %q, i32 1
  store <2 x ptr> %v, ptr %a
  %w = load <2 x ptr>, ptr %a
  %r = extractelement <2 x ptr> %w, i32 1
  ret ptr %r
}
define ptr @tgt_pointers_come_back(ptr noundef %p, ptr noundef %q) {
  ret ptr %q
}

define ptr @src_second_pointer_of_a_vector(<2 x ptr> noundef %v) {
  %a = alloca <2 x ptr>
  store <2 x ptr> %v, ptr %a
  %b = getelementptr ptr, ptr %a, i64 1
  %r = load ptr, ptr %b
  ret ptr %r
}
define ptr @tgt_second_pointer_of_a_vector(<2 x ptr> noundef %v) {
  %r = extractelement <2 x ptr> %v, i32 1
  ret ptr %r
}

define i8 @src_counted_alloca() {
  %a = alloca i16, i8 3
  %p = getelementptr i8, ptr %a, i64 5
  store i8 9, ptr %p
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt_counted_alloca() {
  ret i8 9
}

define i8 @src_load_after_the_lifetime() {
  %a = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  store i8 1, ptr %a
  call void @llvm.lifetime.end.p0(ptr %a)
  %r = load i8, ptr %a
  ret i8 %r
}
define i8 @tgt_load_after_the_lifetime() {
  ret i8 poison
}

define i16 @src_lifetime_starts_afresh() {
  %a = alloca i16
  call void @llvm.lifetime.start.p0(ptr %a)
  store i16 1, ptr %a
  call void @llvm.lifetime.start.p0(ptr %a)
  %r = load i16, ptr %a
  ret i16 %r
}
define i16 @tgt_lifetime_starts_afresh() {
  ret i16 undef
}

define i8 @src_lifetime_ends_on_one_path(i1 noundef %c) {
  %a = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  store i8 1, ptr %a
  br i1 %c, label %end, label %join
end:
  call void @llvm.lifetime.end.p0(ptr %a)
  br label %join
join:
  %r = load i8, ptr %a
  ret i8 %r
}
define i8 @tgt_lifetime_ends_on_one_path(i1 noundef %c) {
  %r = select i1 %c, i8 poison, i8 1
  ret i8 %r
}

define i8 @src_copy_of_a_dead_object() {
  %a = alloca i8
  %b = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  store i8 1, ptr %a
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %a, i64 1, i1 false)
  %r = load i8, ptr %b
  ret i8 %r
}
define i8 @tgt_copy_of_a_dead_object() {
  ret i8 poison
}

define i8 @src_copy_at_a_distance(i64 noundef range(i64 0, 3) %i) {
  %a = alloca [8 x i8]
  %to = getelementptr i8, ptr %a, i64 2
  %from = getelementptr i8, ptr @bytes, i64 1
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 3, i1 false)
  %p = getelementptr i8, ptr %to, i64 %i
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt_copy_at_a_distance(i64 noundef range(i64 0, 3) %i) {
  %t = trunc i64 %i to i8
  %r = add i8 %t, 2
  ret i8 %r
}

define void @src_nothing_is_copied(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 0, i1 false)
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 0, i1 false)
  ret void
}
define void @tgt_nothing_is_copied(ptr %p, ptr %q) {
  ret void
}

define void @src_copy_onto_itself(ptr noundef %p) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %p, i64 4, i1 false)
  ret void
}
define void @tgt_copy_onto_itself(ptr noundef %p) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %p, i64 4, i1 false)
  ret void
}

define void @src_copy_to_its_end(ptr noundef %p) {
  %q = getelementptr i8, ptr %p, i64 4
  call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %p, i64 4, i1 false)
  ret void
}
define void @tgt_copy_to_its_end(ptr noundef %p) {
  %q = getelementptr i8, ptr %p, i64 4
  call void @llvm.memmove.p0.p0.i64(ptr %q, ptr %p, i64 4, i1 false)
  ret void
}

define void @src_tail_call_copies_elsewhere(ptr noundef %p, ptr noundef %q) {
  tail call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 1, i1 false)
  ret void
}
define void @tgt_tail_call_copies_elsewhere(ptr noundef %p, ptr noundef %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 1, i1 false)
  ret void
}

define <4 x i16> @src_masked_load(ptr noundef align 8 %p, <4 x i16> %rest) {
  %r = call <4 x i16> @llvm.masked.load.v4i16.p0(ptr align 8 %p, <4 x i1> <i1 false, i1 false, i1 false, i1 true>, <4 x i16> %rest)
  ret <4 x i16> %r
}
define <4 x i16> @tgt_masked_load(ptr noundef align 8 %p, <4 x i16> %rest) {
  %q = getelementptr i16, ptr %p, i64 3
  %x = load i16, ptr %q
  %r = insertelement <4 x i16> %rest, i16 %x, i32 3
  ret <4 x i16> %r
}

define void @src_masked_store(ptr noundef %p, <2 x i16> noundef %v, i1 noundef %c) {
  %m = insertelement <2 x i1> zeroinitializer, i1 %c, i32 1
  call void @llvm.masked.store.v2i16.p0(<2 x i16> %v, ptr align 2 %p, <2 x i1> %m)
  ret void
}
define void @tgt_masked_store(ptr noundef %p, <2 x i16> noundef %v, i1 noundef %c) {
  br i1 %c, label %on, label %off
on:
  %x = extractelement <2 x i16> %v, i32 1
  %q = getelementptr i16, ptr %p, i64 1
  store i16 %x, ptr %q
  ret void
off:
  ret void
}

define i8 @src_two_ranges(ptr noundef %p) {
  %r = load i8, ptr %p, !range !0
  ret i8 %r
}
define i8 @tgt_two_ranges(ptr noundef %p) {
  %x = load i8, ptr %p
  %a = sub i8 %x, 1
  %b = sub i8 %x, 7
  %m = call i8 @llvm.umin.i8(i8 %a, i8 %b)
  %in = icmp ult i8 %m, 2
  %r = select i1 %in, i8 %x, i8 poison
  ret i8 %r
}

define void @src_assumed_offset_from_alignment(ptr noundef %p) {
  call void @llvm.assume(i1 true) ["align"(ptr %p, i64 8, i64 3)]
  ret void
}
define void @tgt_assumed_offset_from_alignment(ptr noundef %p) {
  %i = ptrtoint ptr %p to i64
  %low = and i64 %i, 7
  %holds = icmp eq i64 %low, 3
  call void @llvm.assume(i1 %holds)
  ret void
}

define void @src_assumed_alignment(ptr noundef %p) {
  call void @llvm.assume(i1 true) ["align"(ptr %p, i64 4), "cold"()]
  ret void
}
define void @tgt_assumed_alignment(ptr noundef %p) {
  %i = ptrtoint ptr %p to i64
  %low = and i64 %i, 3
  %holds = icmp eq i64 %low, 0
  call void @llvm.assume(i1 %holds)
  ret void
}

define void @src_only_the_other_is_readonly(ptr noundef readonly %p, ptr noundef %q) {
  store i8 1, ptr %q
  ret void
}
define void @tgt_only_the_other_is_readonly(ptr noundef %p, ptr noundef %q) {
  store i8 1, ptr %q
  ret void
}

define void @src_only_arguments_are_written(ptr noundef %p) memory(argmem: write) {
  %a = alloca i8
  store i8 1, ptr %a
  store i8 1, ptr %p
  ret void
}
define void @tgt_only_arguments_are_written(ptr noundef %p) {
  %a = alloca i8
  store i8 1, ptr %a
  store i8 1, ptr %p
  ret void
}

define void @src_copy_may_be_written(ptr byval(i8) %p) memory(none) {
  store i8 1, ptr %p
  ret void
}
define void @tgt_copy_may_be_written(ptr byval(i8) %p) {
  store i8 1, ptr %p
  ret void
}

define ptr @src_argument_may_be_returned(ptr noundef captures(ret: address, provenance) %p) {
  %a = alloca ptr
  store ptr %p, ptr %a
  ret ptr %p
}
define ptr @tgt_argument_may_be_returned(ptr noundef %p) {
  %a = alloca ptr
  store ptr %p, ptr %a
  ret ptr %p
}

define i8 @src_array_of_padded_elements() {
  %a = alloca [8 x i8], align 4
  store [2 x i24] [i24 1, i24 2], ptr %a
  %p = getelementptr i8, ptr %a, i64 4
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt_array_of_padded_elements() {
  ret i8 2
}

!0 = !{i8 1, i8 3, i8 7, i8 9}
