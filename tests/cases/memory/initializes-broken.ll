; A byte may be read first, written in a way that does not count, or not be written.
; EXPECT: unknown
; REASON: the target gains initializes

declare void @use(ptr)

define void @src_short(ptr %p, ptr %q, i1 %c, i64 %i) {
  store i16 1, ptr %p
  ret void
}
define void @tgt_short(ptr initializes((0, 4)) %p, ptr %q, i1 %c, i64 %i) {
  store i16 1, ptr %p
  ret void
}

define void @src_gap(ptr %p, ptr %q, i1 %c, i64 %i) {
  store i8 1, ptr %p
  %g = getelementptr i8, ptr %p, i64 2
  store i8 1, ptr %g
  ret void
}
define void @tgt_gap(ptr initializes((0, 3)) %p, ptr %q, i1 %c, i64 %i) {
  store i8 1, ptr %p
  %g = getelementptr i8, ptr %p, i64 2
  store i8 1, ptr %g
  ret void
}

define void @src_one_arm(ptr %p, ptr %q, i1 %c, i64 %i) {
  br i1 %c, label %a, label %b
a:
  store i8 1, ptr %p
  br label %b
b:
  ret void
}
define void @tgt_one_arm(ptr initializes((0, 1)) %p, ptr %q, i1 %c, i64 %i) {
  br i1 %c, label %a, label %b
a:
  store i8 1, ptr %p
  br label %b
b:
  ret void
}

define void @src_read_first(ptr %p, ptr %q, i1 %c, i64 %i) {
  %v = load i16, ptr %p
  store i16 %v, ptr %q
  store i16 1, ptr %p
  ret void
}
define void @tgt_read_first(ptr initializes((1, 2)) %p, ptr %q, i1 %c, i64 %i) {
  %v = load i16, ptr %p
  store i16 %v, ptr %q
  store i16 1, ptr %p
  ret void
}

define void @src_read_anywhere(ptr %p, ptr %q, i1 %c, i64 %i) {
  %g = getelementptr i8, ptr %p, i64 %i
  %v = load i8, ptr %g
  store i8 %v, ptr %p
  ret void
}
define void @tgt_read_anywhere(ptr initializes((0, 1)) %p, ptr %q, i1 %c, i64 %i) {
  %g = getelementptr i8, ptr %p, i64 %i
  %v = load i8, ptr %g
  store i8 %v, ptr %p
  ret void
}

define void @src_written_anywhere(ptr %p, ptr %q, i1 %c, i64 %i) {
  %g = getelementptr i8, ptr %p, i64 %i
  store i8 1, ptr %g
  ret void
}
define void @tgt_written_anywhere(ptr initializes((0, 1)) %p, ptr %q, i1 %c, i64 %i) {
  %g = getelementptr i8, ptr %p, i64 %i
  store i8 1, ptr %g
  ret void
}

define void @src_copied_first(ptr %p, ptr %q, i1 %c, i64 %i) {
  %g = getelementptr i8, ptr %p, i64 1
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %g, i64 2, i1 false)
  ret void
}
define void @tgt_copied_first(ptr initializes((0, 2)) %p, ptr %q, i1 %c, i64 %i) {
  %g = getelementptr i8, ptr %p, i64 1
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %g, i64 2, i1 false)
  ret void
}

define void @src_passed_on(ptr %p, ptr %q, i1 %c, i64 %i) {
  call void @use(ptr %p)
  store i8 1, ptr %p
  ret void
}
define void @tgt_passed_on(ptr initializes((0, 1)) %p, ptr %q, i1 %c, i64 %i) {
  call void @use(ptr %p)
  store i8 1, ptr %p
  ret void
}

define void @src_selected(ptr %p, ptr %q, i1 %c, i64 %i) {
  %s = select i1 %c, ptr %p, ptr %q
  %v = load i8, ptr %s
  store i8 %v, ptr %p
  ret void
}
define void @tgt_selected(ptr initializes((0, 1)) %p, ptr %q, i1 %c, i64 %i) {
  %s = select i1 %c, ptr %p, ptr %q
  %v = load i8, ptr %s
  store i8 %v, ptr %p
  ret void
}

define void @src_stored(ptr %p, ptr %q, i1 %c, i64 %i) {
  store ptr %p, ptr %q
  ret void
}
define void @tgt_stored(ptr initializes((0, 8)) %p, ptr %q, i1 %c, i64 %i) {
  store ptr %p, ptr %q
  ret void
}

define void @src_volatile(ptr %p, ptr %q, i1 %c, i64 %i) {
  store volatile i8 1, ptr %p
  ret void
}
define void @tgt_volatile(ptr initializes((0, 1)) %p, ptr %q, i1 %c, i64 %i) {
  store volatile i8 1, ptr %p
  ret void
}

define void @src_volatile_fill(ptr %p, ptr %q, i1 %c, i64 %i) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 1, i1 true)
  ret void
}
define void @tgt_volatile_fill(ptr initializes((0, 1)) %p, ptr %q, i1 %c, i64 %i) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 1, i1 true)
  ret void
}

define void @src_other_pointer(ptr %p, ptr %q, i1 %c, i64 %i) {
  store i8 1, ptr %q
  ret void
}
define void @tgt_other_pointer(ptr initializes((0, 1)) %p, ptr %q, i1 %c, i64 %i) {
  store i8 1, ptr %q
  ret void
}
