; EXPECT: proved modulo reassoc
; OPTIONS: --disable-undef-input

; A regrouped operand of an operation that has another rewrite flag.
define half @src_below_other_flag(half %a, half %b) {
  %1 = fadd reassoc nsz half %a, 0xH4000
  %2 = fadd reassoc nsz half %1, %a
  %3 = fneg reassoc nsz half %2
  %4 = fsub arcp half %b, %3
  ret half %4
}
define half @tgt_below_other_flag(half %a, half %b) {
  %1 = fmul reassoc nsz half %a, 0xH4000
  %2 = fsub reassoc nsz half 0xHC000, %1
  %3 = fsub arcp half %b, %2
  ret half %3
}

; The user of a regrouped product is rewritten exactly.
define half @src_user_rewritten_exactly(half %a, half %b, half %c) {
  %1 = fmul reassoc nsz half 0xHC000, %b
  %2 = fmul reassoc nsz half %1, %a
  %3 = fneg reassoc nsz half %c
  %4 = fneg reassoc nsz half %3
  %5 = fmul arcp half %2, %4
  ret half %5
}
define half @tgt_user_rewritten_exactly(half %a, half %b, half %c) {
  %1 = fmul reassoc nsz half %a, 0xHC000
  %2 = fmul reassoc nsz half %1, %b
  %3 = fmul arcp half %2, %c
  ret half %3
}

; What cancels has fewer flags than the sum around it.
define bfloat @src_stricter_part_cancels(bfloat %a, bfloat %b) {
  %1 = fadd reassoc bfloat %b, %b
  %2 = fsub reassoc nsz afn bfloat %a, %1
  %3 = fadd reassoc nsz afn bfloat %2, 0xRD480
  %4 = fadd reassoc nsz afn bfloat %3, %1
  ret bfloat %4
}
define bfloat @tgt_stricter_part_cancels(bfloat %a, bfloat %b) {
  %1 = fadd reassoc nsz afn bfloat %a, 0xRD480
  ret bfloat %1
}

; What cancels has fewer flags still, of three sets.
define half @src_three_sets_of_flags(half %a) {
  %1 = fadd reassoc half %a, %a
  %2 = fadd reassoc nsz contract half %a, %1
  %3 = fadd reassoc nsz contract half %2, %a
  %4 = fsub reassoc nsz arcp contract half %1, %3
  ret half %4
}
define half @tgt_three_sets_of_flags(half %a) {
  %1 = fmul reassoc nsz contract half %a, 0xHC000
  ret half %1
}

; Folding the constants loses the smallest.
define float @src_constant_is_absorbed(float %a) {
  %1 = fsub reassoc nsz float %a, -3.000000e+00
  %2 = fadd reassoc nsz float %1, 0x4400000000000000
  %3 = fsub reassoc nsz float %2, 0x4400000000000000
  ret float %3
}
define float @tgt_constant_is_absorbed(float %a) {
  ret float %a
}

; Two operands differ only in their flags.
define half @src_operands_alike_but_for_flags(half %a, half %b) {
  %1 = fsub half 0xH4000, %a
  %2 = fneg half %1
  %3 = fsub afn half 0xH4000, %a
  %4 = fadd reassoc nsz half %2, %3
  %5 = fadd half %2, %3
  %6 = fadd reassoc nsz half %4, %5
  %7 = fadd reassoc nsz half %6, %b
  ret half %7
}
define half @tgt_operands_alike_but_for_flags(half %a, half %b) {
  %1 = fsub half 0xH4000, %a
  %2 = fneg half %1
  %3 = fsub afn half 0xH4000, %a
  %4 = fadd half %3, %2
  %5 = fadd reassoc nsz half %b, %3
  %6 = fadd reassoc nsz half %5, %2
  %7 = fadd reassoc nsz half %6, %4
  ret half %7
}

; A difference that is NaN cancels, and `ninf` then meets the infinity.
define bfloat @src_kept_ninf(bfloat noundef %x, bfloat noundef %y) {
  %zero = fmul reassoc nsz bfloat %x, -0.0
  %nothing = fsub reassoc nsz bfloat %zero, %zero
  %same = fsub reassoc nsz arcp bfloat %y, %nothing
  %r = fadd reassoc ninf nsz bfloat %same, %x
  ret bfloat %r
}
define bfloat @tgt_kept_ninf(bfloat noundef %x, bfloat noundef %y) {
  %r = fadd reassoc ninf nsz bfloat %y, %x
  ret bfloat %r
}

; Constants may be folded in any order: 9 absorbs the denormal before it cancels.
define double @src_constants_in_another_order(double %a, double %b) {
  %p = fadd reassoc nsz double %a, 4.940656e-324
  %q = fadd reassoc nsz double %b, 9.0
  %r = fadd reassoc nsz double %q, -9.0
  %s = fadd reassoc nsz double %r, %p
  ret double %s
}
define double @tgt_constants_in_another_order(double %a, double %b) {
  %s = fadd reassoc nsz double %a, %b
  ret double %s
}
