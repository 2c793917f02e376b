; EXPECT: refuted

declare i32 @llvm.sdiv.fix.i32(i32, i32, i32)
declare void @use(float)

; A result that nothing uses may still be undefined behaviour.
define i32 @src_dead_division(i32 %a) {
  ret i32 %a
}
define i32 @tgt_dead_division(i32 %a) {
  %q = call i32 @llvm.sdiv.fix.i32(i32 1, i32 %a, i32 0)
  ret i32 %a
}

; Each copy refines the sum, but the source's two uses see one sign of zero.
define void @src_choice_made_twice(float noundef %x, i32 %n) {
  %n0 = mul i32 %n, %n
  %n1 = mul i32 %n0, %n0
  %n2 = mul i32 %n1, %n1
  %n3 = mul i32 %n2, %n2
  %n4 = mul i32 %n3, %n3
  %a = fadd nsz float %x, %x
  call void @use(float %a)
  call void @use(float %a)
  ret void
}
define void @tgt_choice_made_twice(float noundef %x, i32 %n) {
  %a = fadd nsz float %x, %x
  %b = fadd nsz float %x, %x
  call void @use(float %a)
  call void @use(float %b)
  ret void
}
