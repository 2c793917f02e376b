; EXPECT: vacuous

target datalayout = "e-p:64:64-i64:64"

define void @src_call_of_null() {
  call void null()
  ret void
}
define void @tgt_call_of_null() {
  call void null()
  ret void
}
