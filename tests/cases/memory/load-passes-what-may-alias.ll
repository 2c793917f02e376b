; EXPECT: refuted

define i32 @src_same_type(ptr %p, ptr %q) {
  %a = load i32, ptr %p, !tbaa !5
  store i32 0, ptr %q, !tbaa !5
  %b = load i32, ptr %p, !tbaa !5
  ret i32 %b
}
define i32 @tgt_same_type(ptr %p, ptr %q) {
  %a = load i32, ptr %p, !tbaa !5
  store i32 0, ptr %q, !tbaa !5
  ret i32 %a
}

define i32 @src_char(ptr %p, ptr %q) {
  %a = load i32, ptr %p, !tbaa !5
  store i32 0, ptr %q, !tbaa !4
  %b = load i32, ptr %p, !tbaa !5
  ret i32 %b
}
define i32 @tgt_char(ptr %p, ptr %q) {
  %a = load i32, ptr %p, !tbaa !5
  store i32 0, ptr %q, !tbaa !4
  ret i32 %a
}

define i32 @src_untagged(ptr %p, ptr %q) {
  %a = load i32, ptr %p, !tbaa !5
  store i32 0, ptr %q
  %b = load i32, ptr %p, !tbaa !5
  ret i32 %b
}
define i32 @tgt_untagged(ptr %p, ptr %q) {
  %a = load i32, ptr %p, !tbaa !5
  store i32 0, ptr %q
  ret i32 %a
}

!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!1, !1, i64 0}
!5 = !{!2, !2, i64 0}
!6 = !{!3, !3, i64 0}
