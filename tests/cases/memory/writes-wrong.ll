; EXPECT: refuted

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @use(i32)
declare void @fill(ptr writeonly)

!0 = !{}

define void @src_one_byte_short(ptr %p) {
  store i32 0, ptr %p, align 1
  %q = getelementptr i8, ptr %p, i64 4
  call void @llvm.memset.p0.i64(ptr %q, i8 0, i64 11, i1 false)
  ret void
}
define void @tgt_one_byte_short(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 14, i1 false)
  ret void
}

define void @src_last_of_many(ptr %p) {
  store i32 0, ptr %p, align 1
  %q = getelementptr i8, ptr %p, i64 4
  call void @llvm.memset.p0.i64(ptr %q, i8 0, i64 996, i1 false)
  ret void
}
define void @tgt_last_of_many(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 999, i1 false)
  ret void
}

define i32 @src_not_invariant(ptr %p) {
  %a = load i32, ptr %p
  call void @use(i32 %a)
  %b = load i32, ptr %p
  ret i32 %b
}
define i32 @tgt_not_invariant(ptr %p) {
  %a = load i32, ptr %p
  call void @use(i32 %a)
  ret i32 %a
}

define ptr @src_may_go_back(ptr %p, i64 %n) {
  %q = getelementptr inbounds i32, ptr %p, i64 %n
  ret ptr %q
}
define ptr @tgt_may_go_back(ptr %p, i64 %n) {
  %q = getelementptr inbounds nuw i32, ptr %p, i64 %n
  ret ptr %q
}

define i32 @src_callee_need_not_write() {
  %p = alloca i32
  store i32 5, ptr %p
  call void @fill(ptr %p)
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt_callee_need_not_write() {
  %p = alloca i32
  call void @fill(ptr %p)
  %v = load i32, ptr %p
  ret i32 %v
}

define i8 @src_padding_is_the_targets(ptr %p) {
  store <3 x i2> <i2 1, i2 2, i2 3>, ptr %p
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_padding_is_the_targets(ptr %p) {
  store i8 57, ptr %p
  ret i8 57
}
