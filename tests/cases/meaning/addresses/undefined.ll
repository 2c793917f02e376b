; EXPECT: vacuous

target datalayout = "e-p:64:64-i64:64"
@other = global i32 0
@bytes = constant [4 x i8] c"\01\02\03\04"

define i8 @src_load_past_a_global() {
  %p = getelementptr i8, ptr @other, i64 4
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt_load_past_a_global() {
  %p = getelementptr i8, ptr @other, i64 4
  %r = load i8, ptr %p
  ret i8 %r
}

define void @src_store_to_a_constant() {
  store i8 0, ptr @bytes
  ret void
}
define void @tgt_store_to_a_constant() {
  store i8 0, ptr @bytes
  ret void
}

define i8 @src_null_is_not_readable() {
  %r = load i8, ptr null
  ret i8 %r
}
define i8 @tgt_null_is_not_readable() {
  %r = load i8, ptr null
  ret i8 %r
}
