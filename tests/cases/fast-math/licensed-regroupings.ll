; EXPECT: proved modulo reassoc

declare float @llvm.vector.reduce.fadd.v4f32(float, <4 x float>)

; The folded constant is the nearest float to the product.
define float @src_rounded_constant(float noundef %x, float noundef %y, float noundef %z) {
  %a = fmul reassoc float %x, 0x3FB99999A0000000
  %r = fmul reassoc float %a, 3.0
  ret float %r
}
define float @tgt_rounded_constant(float noundef %x, float noundef %y, float noundef %z) {
  %r = fmul reassoc float %x, 0x3FD3333340000000
  ret float %r
}

; A sum is -0 only if every addend is, in any order.
define float @src_sum_without_nsz(float noundef %x, float noundef %y, float noundef %z) {
  %a = fadd reassoc float %x, %y
  %r = fadd reassoc float %a, %z
  ret float %r
}
define float @tgt_sum_without_nsz(float noundef %x, float noundef %y, float noundef %z) {
  %a = fadd reassoc float %y, %z
  %r = fadd reassoc float %x, %a
  ret float %r
}

define float @src_scaled_addend(float noundef %x, float noundef %y, float noundef %z) {
  %a = fadd reassoc float %x, %y
  %b = fadd reassoc float %a, %y
  %r = fadd reassoc float %b, %y
  ret float %r
}
define float @tgt_scaled_addend(float noundef %x, float noundef %y, float noundef %z) {
  %a = fmul reassoc float %y, 3.0
  %r = fadd reassoc float %x, %a
  ret float %r
}

; The product without reassoc stays, and the target makes one that looks like it.
define float @src_strict_leaf(float noundef %x, float noundef %y, float noundef %z) {
  %s = fmul contract float %x, %y
  %a = fmul reassoc nsz float %s, %y
  %r = fmul reassoc nsz float %a, %x
  ret float %r
}
define float @tgt_strict_leaf(float noundef %x, float noundef %y, float noundef %z) {
  %s = fmul contract float %x, %y
  %a = fmul reassoc nsz float %x, %y
  %r = fmul reassoc nsz float %a, %s
  ret float %r
}

; The division keeps its own flags; only its operand is rewritten.
define float @src_kept_division(float noundef %x, float noundef %y, float noundef %z) {
  %o = fsub reassoc nsz float %x, %x
  %a = fadd reassoc nsz float %o, %y
  %b = fsub reassoc nsz float %x, %a
  %c = fadd reassoc nsz float %b, 1.0
  %r = fdiv arcp reassoc nsz float %c, %z
  ret float %r
}
define float @tgt_kept_division(float noundef %x, float noundef %y, float noundef %z) {
  %o = fsub reassoc nsz float %x, %x
  %c = fadd reassoc nsz float %x, 1.0
  %a = fsub reassoc nsz float %c, %y
  %b = fsub reassoc nsz float %a, %o
  %r = fdiv arcp reassoc nsz float %b, %z
  ret float %r
}

define float @src_cancelled_divisor(float noundef %x, float noundef %y, float noundef %z) {
  %a = fmul nnan reassoc nsz float %x, %y
  %r = fdiv nnan reassoc nsz float %a, %y
  ret float %r
}
define float @tgt_cancelled_divisor(float noundef %x, float noundef %y, float noundef %z) {
  %r = fmul float %x, 1.0
  ret float %r
}

define float @src_reduction(<4 x float> noundef %v) {
  %e0 = extractelement <4 x float> %v, i32 0
  %e1 = extractelement <4 x float> %v, i32 1
  %e2 = extractelement <4 x float> %v, i32 2
  %e3 = extractelement <4 x float> %v, i32 3
  %a = fadd reassoc nsz float %e0, %e2
  %b = fadd reassoc nsz float %e1, %e3
  %r = fadd reassoc nsz float %a, %b
  ret float %r
}
define float @tgt_reduction(<4 x float> noundef %v) {
  %r = call reassoc nsz float @llvm.vector.reduce.fadd.v4f32(float -0.0, <4 x float> %v)
  ret float %r
}

; A part of the expression equals %y, but only through an instruction that has no flag.
define float @src_part_matches_by_chance(float %x, float %y) {
  %s = fsub float %x, %y
  %a = fsub reassoc nsz float %x, %s
  %r = fadd reassoc nsz float %a, 1.0
  ret float %r
}
define float @tgt_part_matches_by_chance(float %x, float %y) {
  %s = fsub float %x, %y
  %a = fadd reassoc nsz float %x, 1.0
  %r = fsub reassoc nsz float %a, %s
  ret float %r
}

define float @src_leaf_has_other_flags(float %x, float %y) {
  %s = fadd reassoc afn float %x, %y
  %a = fsub reassoc nsz float %s, %x
  %b = fadd reassoc nsz float %x, %a
  %c = fmul reassoc nsz float %b, 3.0
  %r = fmul reassoc nsz float %x, %c
  ret float %r
}
define float @tgt_leaf_has_other_flags(float %x, float %y) {
  %s = fadd reassoc afn float %x, %y
  %a = fmul reassoc nsz float %x, 3.0
  %r = fmul reassoc nsz float %a, %s
  ret float %r
}
