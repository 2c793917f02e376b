; EXPECT: proved

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @use(i32)
declare void @fill(ptr writeonly)

!0 = !{}

define void @src_short(ptr %p) {
  store i32 0, ptr %p, align 1
  %q = getelementptr i8, ptr %p, i64 4
  call void @llvm.memset.p0.i64(ptr %q, i8 0, i64 11, i1 false)
  ret void
}
define void @tgt_short(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 15, i1 false)
  ret void
}

define void @src_long(ptr %p) {
  store i32 0, ptr %p, align 1
  %q = getelementptr i8, ptr %p, i64 4
  call void @llvm.memset.p0.i64(ptr %q, i8 0, i64 996, i1 false)
  ret void
}
define void @tgt_long(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 1000, i1 false)
  ret void
}

define void @src_each_undef_byte_is_its_own(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 undef, i64 2, i1 false)
  ret void
}
define void @tgt_each_undef_byte_is_its_own(ptr %p) {
  store i16 513, ptr %p, align 1
  ret void
}

define i32 @src_invariant(ptr %p) {
  %a = load i32, ptr %p, !invariant.load !0
  call void @use(i32 %a)
  %b = load i32, ptr %p
  ret i32 %b
}
define i32 @tgt_invariant(ptr %p) {
  %a = load i32, ptr %p, !invariant.load !0
  call void @use(i32 %a)
  ret i32 %a
}

define ptr @src_forward_only(ptr %p, i32 %i) {
  %n = zext i32 %i to i64
  %q = getelementptr inbounds i32, ptr %p, i64 %n
  ret ptr %q
}
define ptr @tgt_forward_only(ptr %p, i32 %i) {
  %n = zext i32 %i to i64
  %q = getelementptr inbounds nuw i32, ptr %p, i64 %n
  ret ptr %q
}
