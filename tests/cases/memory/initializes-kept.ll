; Every path writes the bytes before it reads them.
; EXPECT: proved

declare void @use(ptr)

define void @src_store(ptr %p, ptr %q, i1 %c, i64 %i) {
  store i32 1, ptr %p
  call void @use(ptr %p)
  ret void
}
define void @tgt_store(ptr initializes((0, 4)) %p, ptr %q, i1 %c, i64 %i) {
  store i32 1, ptr %p
  call void @use(ptr %p)
  ret void
}

define void @src_pieces(ptr %p, ptr %q, i1 %c, i64 %i) {
  %g = getelementptr i8, ptr %p, i64 -2
  store i16 1, ptr %g, align 1
  %v = load i8, ptr %p
  %h = getelementptr i8, ptr %g, i64 3
  call void @llvm.memset.p0.i64(ptr %h, i8 %v, i64 2, i1 false)
  ret void
}
define void @tgt_pieces(ptr initializes((-2, 0), (1, 3)) %p, ptr %q, i1 %c, i64 %i) {
  %g = getelementptr i8, ptr %p, i64 -2
  store i16 1, ptr %g, align 1
  %v = load i8, ptr %p
  %h = getelementptr i8, ptr %g, i64 3
  call void @llvm.memset.p0.i64(ptr %h, i8 %v, i64 2, i1 false)
  ret void
}

define void @src_arms(ptr %p, ptr %q, i1 %c, i64 %i) {
  call void @use(ptr %q)
  br i1 %c, label %a, label %b
a:
  store i16 1, ptr %p
  ret void
b:
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false)
  ret void
}
define void @tgt_arms(ptr initializes((0, 2)) %p, ptr %q, i1 %c, i64 %i) {
  call void @use(ptr %q)
  br i1 %c, label %a, label %b
a:
  store i16 1, ptr %p
  ret void
b:
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false)
  ret void
}
