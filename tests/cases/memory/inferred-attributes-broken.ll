; EXPECT: unknown or refuted

declare void @use(ptr)
declare i1 @peek(ptr) memory(read)
declare void @tidy(ptr) nofree

define i1 @src_compared(ptr %p, ptr %q) {
  %g = getelementptr i8, ptr %p, i64 1
  %r = icmp ult ptr %g, %q
  ret i1 %r
}
define i1 @tgt_compared(ptr captures(none) %p, ptr %q) {
  %g = getelementptr i8, ptr %p, i64 1
  %r = icmp ult ptr %g, %q
  ret i1 %r
}

define i1 @src_beyond_null(ptr %p, ptr %q) {
  %r = icmp eq ptr %p, %q
  ret i1 %r
}
define i1 @tgt_beyond_null(ptr captures(address_is_null) %p, ptr %q) {
  %r = icmp eq ptr %p, %q
  ret i1 %r
}

define i1 @src_exposed(ptr %p, ptr %q) {
  %g = getelementptr i8, ptr %p, i64 1
  %n = ptrtoint ptr %g to i64
  %r = trunc i64 %n to i1
  ret i1 %r
}
define i1 @tgt_exposed(ptr captures(address) %p, ptr %q) {
  %g = getelementptr i8, ptr %p, i64 1
  %n = ptrtoint ptr %g to i64
  %r = trunc i64 %n to i1
  ret i1 %r
}

define i1 @src_passed(ptr %p, ptr %q) {
  %g = getelementptr i8, ptr %p, i64 1
  call void @use(ptr %g)
  ret i1 0
}
define i1 @tgt_passed(ptr captures(none) %p, ptr %q) {
  %g = getelementptr i8, ptr %p, i64 1
  call void @use(ptr %g)
  ret i1 0
}

define i1 @src_frees(ptr %p, ptr %q) {
  %a = alloca i8
  call void @use(ptr %a)
  ret i1 0
}
define i1 @tgt_frees(ptr %p, ptr %q) nofree {
  %a = alloca i8
  call void @use(ptr %a)
  ret i1 0
}
