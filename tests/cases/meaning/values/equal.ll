; EXPECT: proved
; OPTIONS: --bidirectional

define i8 @src_field_after_aggregates({ [2 x i8], { i8, i8 }, i8 } noundef %s, i8 %x) {
  %t = insertvalue { [2 x i8], { i8, i8 }, i8 } %s, i8 %x, 0, 1
  %u = insertvalue { [2 x i8], { i8, i8 }, i8 } %t, i8 %x, 1, 1
  %r = extractvalue { [2 x i8], { i8, i8 }, i8 } %u, 2
  ret i8 %r
}
define i8 @tgt_field_after_aggregates({ [2 x i8], { i8, i8 }, i8 } noundef %s, i8 %x) {
  %r = extractvalue { [2 x i8], { i8, i8 }, i8 } %s, 2
  ret i8 %r
}

define i8 @src_element_of_nested_array() {
  %r = extractvalue [3 x [3 x i8]] [[3 x i8] c"abc", [3 x i8] c"def", [3 x i8] c"ghi"], 2, 1
  ret i8 %r
}
define i8 @tgt_element_of_nested_array() {
  ret i8 104
}

define i8 @src_poison_index_extracts_poison(<2 x i8> %v) {
  %r = extractelement <2 x i8> %v, i8 poison
  ret i8 %r
}
define i8 @tgt_poison_index_extracts_poison(<2 x i8> %v) {
  ret i8 poison
}

define i8 @src_narrow_index(i1 noundef %i) {
  %r = extractelement <4 x i8> <i8 1, i8 2, i8 3, i8 4>, i1 %i
  ret i8 %r
}
define i8 @tgt_narrow_index(i1 noundef %i) {
  %r = select i1 %i, i8 2, i8 1
  ret i8 %r
}

define <2 x i8> @src_shuffle_of_second() {
  %r = shufflevector <3 x i8> <i8 1, i8 2, i8 3>, <3 x i8> <i8 4, i8 5, i8 6>, <2 x i32> <i32 5, i32 3>
  ret <2 x i8> %r
}
define <2 x i8> @tgt_shuffle_of_second() {
  ret <2 x i8> <i8 6, i8 4>
}

define <3 x i8> @src_reverse(<3 x i8> %v) {
  %r = call <3 x i8> @llvm.vector.reverse.v3i8(<3 x i8> %v)
  ret <3 x i8> %r
}
define <3 x i8> @tgt_reverse(<3 x i8> %v) {
  %r = shufflevector <3 x i8> %v, <3 x i8> poison, <3 x i32> <i32 2, i32 1, i32 0>
  ret <3 x i8> %r
}

define i8 @src_expect(i8 %x) {
  call void @llvm.donothing()
  %r = call i8 @llvm.expect.i8(i8 %x, i8 1)
  ret i8 %r
}
define i8 @tgt_expect(i8 %x) {
  ret i8 %x
}

define i8 @src_carryless_product(i8 noundef %x) {
  %r = call i8 @llvm.clmul.i8(i8 %x, i8 5)
  ret i8 %r
}
define i8 @tgt_carryless_product(i8 noundef %x) {
  %s = shl i8 %x, 2
  %r = xor i8 %s, %x
  ret i8 %r
}

define ptr @src_launder(ptr %p) {
  %q = call ptr @llvm.launder.invariant.group.p0(ptr %p)
  %r = call ptr @llvm.strip.invariant.group.p0(ptr %q)
  ret ptr %r
}
define ptr @tgt_launder(ptr %p) {
  ret ptr %p
}

define <2 x i8> @src_one_condition_for_all_lanes(i1 noundef %c, <2 x i8> %a, <2 x i8> %b) {
  %r = select i1 %c, <2 x i8> %a, <2 x i8> %b
  ret <2 x i8> %r
}
define <2 x i8> @tgt_one_condition_for_all_lanes(i1 noundef %c, <2 x i8> %a, <2 x i8> %b) {
  br i1 %c, label %yes, label %no
yes:
  ret <2 x i8> %a
no:
  ret <2 x i8> %b
}

define i8 @src_range_wraps(i8 noundef %x) {
  %r = call range(i8 -3, 4) i8 @llvm.expect.i8(i8 %x, i8 0)
  ret i8 %r
}
define i8 @tgt_range_wraps(i8 noundef %x) {
  %s = add i8 %x, 3
  %in = icmp ult i8 %s, 7
  %r = select i1 %in, i8 %x, i8 poison
  ret i8 %r
}

define i8 @src_returned_argument_may_be_undef(i8 %x) {
  ret i8 %x
}
define i8 @tgt_returned_argument_may_be_undef(i8 returned %x) {
  ret i8 %x
}

define i8 @src_element_after_a_pair_of_pairs() {
  %r = extractvalue [2 x [3 x i8]] [[3 x i8] c"abc", [3 x i8] c"def"], 1, 0
  ret i8 %r
}
define i8 @tgt_element_after_a_pair_of_pairs() {
  ret i8 100
}
