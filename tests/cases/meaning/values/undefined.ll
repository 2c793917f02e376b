; EXPECT: vacuous

define i8 @src_returned_result_is_poison(i8 noundef returned %x) {
  ret i8 poison
}
define i8 @tgt_returned_result_is_poison(i8 noundef returned %x) {
  ret i8 poison
}

define void @src_noreturn_returns() noreturn {
  ret void
}
define void @tgt_noreturn_returns() noreturn {
  ret void
}
