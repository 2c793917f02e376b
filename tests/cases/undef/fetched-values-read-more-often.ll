; Memory and the result of a call may hold undef, and two reads of it need not agree.
; EXPECT: unknown
; REASON: reads a loaded value or a call's result more often

declare i8 @get()

define i8 @src_load(ptr %p) {
  %v = load i8, ptr %p
  %r = mul i8 %v, 2
  ret i8 %r
}
define i8 @tgt_load(ptr %p) {
  %v = load i8, ptr %p
  %r = add i8 %v, %v
  ret i8 %r
}

define void @src_call(ptr %p) {
  %v = call i8 @get()
  %w = xor i8 %v, 5
  %r = shl i8 %w, 1
  store i8 %r, ptr %p
  ret void
}
define void @tgt_call(ptr %p) {
  %v = call i8 @get()
  %w = xor i8 %v, 5
  %r = add i8 %w, %w
  store i8 %r, ptr %p
  ret void
}

define <2 x i32> @src_remainder(ptr %p) {
  %local = alloca <2 x i32>
  %v = load <2 x i32>, ptr %p
  store <2 x i32> %v, ptr %local
  %w = load <2 x i32>, ptr %local
  %r = urem <2 x i32> %w, splat (i32 8)
  ret <2 x i32> %r
}
define <2 x i32> @tgt_remainder(ptr %p) {
  %v = load <2 x i32>, ptr %p
  %whole = and <2 x i32> %v, splat (i32 -8)
  %r = sub <2 x i32> %v, %whole
  ret <2 x i32> %r
}

define float @src_regrouped(ptr %p, float noundef %a, float noundef %b) {
  %v = load float, ptr %p
  %sum = fadd reassoc nsz float %a, %b
  %r = fmul reassoc nsz float %v, %sum
  ret float %r
}
define float @tgt_regrouped(ptr %p, float noundef %a, float noundef %b) {
  %v = load float, ptr %p
  %va = fmul reassoc nsz float %v, %a
  %vb = fmul reassoc nsz float %v, %b
  %r = fadd reassoc nsz float %va, %vb
  ret float %r
}

define void @src_loop(ptr noundef %p, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i8, ptr %p, i64 %i
  %v = load i8, ptr %at
  %r = shl i8 %v, 1
  store i8 %r, ptr %at
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
define void @tgt_loop(ptr noundef %p, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i8, ptr %p, i64 %i
  %v = load i8, ptr %at
  %r = add i8 %v, %v
  store i8 %r, ptr %at
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
