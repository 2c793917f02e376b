; EXPECT: proved

declare noundef i8 @get()

define i8 @src_noundef(ptr %p) {
  %v = load i8, ptr %p, !noundef !0
  %r = mul i8 %v, 2
  ret i8 %r
}
define i8 @tgt_noundef(ptr %p) {
  %v = load i8, ptr %p, !noundef !0
  %r = add i8 %v, %v
  ret i8 %r
}

define i8 @src_declared() {
  %v = call i8 @get()
  %r = mul i8 %v, 2
  ret i8 %r
}
define i8 @tgt_declared() {
  %v = call i8 @get()
  %r = add i8 %v, %v
  ret i8 %r
}

define i8 @src_frozen(ptr %p) {
  %v = load i8, ptr %p
  %r = mul i8 %v, 2
  ret i8 %r
}
define i8 @tgt_frozen(ptr %p) {
  %v = load i8, ptr %p
  %w = freeze i8 %v
  %r = add i8 %w, %w
  ret i8 %r
}

; Any mix of two reads is as good as one.
define i8 @src_harmless(ptr %p, i1 noundef %c) {
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_harmless(ptr %p, i1 noundef %c) {
  %v = load i8, ptr %p
  %r = select i1 %c, i8 %v, i8 %v
  ret i8 %r
}

define noundef i8 @src_result(ptr %p) {
  %v = load i8, ptr %p
  %r = mul i8 %v, 3
  ret i8 %r
}
define noundef i8 @tgt_result(ptr %p) {
  %v = load i8, ptr %p
  %twice = shl i8 %v, 1
  %r = add i8 %twice, %v
  ret i8 %r
}

!0 = !{}
