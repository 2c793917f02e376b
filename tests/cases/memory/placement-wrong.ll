; EXPECT: refuted or unknown

declare ptr @guess(ptr)

; The callee saw the address, and may return it.
define i1 @src_escaped() {
  %local = alloca i64
  %p = call ptr @guess(ptr %local)
  %r = icmp eq ptr %p, %local
  ret i1 %r
}
define i1 @tgt_escaped() {
  %local = alloca i64
  %p = call ptr @guess(ptr %local)
  ret i1 false
}

; Wherever the object lies, the two comparisons agree.
define i1 @src_one_of_two(ptr noundef %p) {
  %local = alloca i64
  %a = icmp eq ptr %p, %local
  %b = icmp eq ptr %p, %local
  %r = xor i1 %a, %b
  ret i1 %r
}
define i1 @tgt_one_of_two(ptr noundef %p) {
  %local = alloca i64
  %a = icmp eq ptr %p, %local
  ret i1 %a
}

; Null is an ordinary address outside address space 0.
define i1 @src_null_is_valid(ptr addrspace(1) %p) {
  store i8 0, ptr addrspace(1) %p
  %r = icmp eq ptr addrspace(1) %p, null
  ret i1 %r
}
define i1 @tgt_null_is_valid(ptr addrspace(1) %p) {
  store i8 0, ptr addrspace(1) %p
  ret i1 false
}

define i8 @src_spaces_may_alias(ptr %p, ptr addrspace(1) %q) {
  store i8 1, ptr %p
  store i8 2, ptr addrspace(1) %q
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_spaces_may_alias(ptr %p, ptr addrspace(1) %q) {
  store i8 1, ptr %p
  store i8 2, ptr addrspace(1) %q
  ret i8 1
}

define i1 @src_cast_of_null() {
  %p = addrspacecast ptr null to ptr addrspace(1)
  %r = icmp eq ptr addrspace(1) %p, null
  ret i1 %r
}
define i1 @tgt_cast_of_null() {
  ret i1 true
}
