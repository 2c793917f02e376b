; EXPECT: proved

target datalayout = "e-p1:16:16"

define i1 @src_only_compared(ptr %p) {
  %local = alloca i64
  %r = icmp eq ptr %p, %local
  ret i1 %r
}
define i1 @tgt_only_compared(ptr %p) {
  ret i1 false
}

define i8 @src_narrow_space(ptr addrspace(1) %p) {
  %q = getelementptr inbounds i16, ptr addrspace(1) %p, i16 2
  store i8 7, ptr addrspace(1) %q
  %r = getelementptr i8, ptr addrspace(1) %p, i64 4
  %v = load i8, ptr addrspace(1) %r
  ret i8 %v
}
define i8 @tgt_narrow_space(ptr addrspace(1) %p) {
  %q = getelementptr inbounds i8, ptr addrspace(1) %p, i16 4
  store i8 7, ptr addrspace(1) %q
  ret i8 7
}
