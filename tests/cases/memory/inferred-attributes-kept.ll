; EXPECT: proved

declare void @use(ptr)
declare i1 @peek(ptr) memory(read)
declare void @tidy(ptr) nofree

define i1 @src_accessed(ptr %p, ptr noundef %q) {
  %g = getelementptr i8, ptr %p, i64 1
  store i8 0, ptr %g
  %r = call i1 @peek(ptr %q)
  ret i1 %r
}
define i1 @tgt_accessed(ptr captures(none) %p, ptr noundef %q) {
  %g = getelementptr i8, ptr %p, i64 1
  store i8 0, ptr %g
  %r = call i1 @peek(ptr %q)
  ret i1 %r
}

define i1 @src_compared(ptr %p, ptr noundef %q) {
  %g = getelementptr i8, ptr %p, i64 1
  %r = icmp ult ptr %g, %q
  ret i1 %r
}
define i1 @tgt_compared(ptr captures(address) %p, ptr noundef %q) {
  %g = getelementptr i8, ptr %p, i64 1
  %r = icmp ult ptr %g, %q
  ret i1 %r
}

define i1 @src_nofree(ptr %p, ptr noundef %q) {
  call void @tidy(ptr %p)
  %r = call i1 @peek(ptr %q)
  ret i1 %r
}
define i1 @tgt_nofree(ptr %p, ptr noundef %q) nofree {
  call void @tidy(ptr %p)
  %r = call i1 @peek(ptr %q)
  ret i1 %r
}
