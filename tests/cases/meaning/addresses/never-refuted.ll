; EXPECT: proved or unknown or unsupported

target datalayout = "e-p:64:64-i64:64"

define i1 @src_locals_in_some_order() {
  %a = alloca i8
  %b = alloca i8
  %r = icmp ult ptr %a, %b
  ret i1 %r
}
define i1 @tgt_locals_in_some_order() {
  ret i1 true
}

define i8 @src_integer_round_trip(ptr noundef %p) {
  %i = ptrtoint ptr %p to i64
  %q = inttoptr i64 %i to ptr
  %r = load i8, ptr %q
  ret i8 %r
}
define i8 @tgt_integer_round_trip(ptr noundef %p) {
  %r = load i8, ptr %p
  ret i8 %r
}
