; EXPECT: proved or unknown
; Each target comes from its source by several rewrites, all of them exact or licensed.

; The sign of a constant moves, and then the sum is regrouped.
define float @src_sign_then_sum(float %a, float %b, float %c) {
  %1 = fmul reassoc float %a, 0xC3B9400000000000
  %2 = fmul float %a, 0xC3B9400000000000
  %3 = fmul float %b, %c
  %4 = fsub reassoc nsz arcp float %2, %3
  %5 = fadd reassoc nsz arcp float %1, %4
  ret float %5
}
define float @tgt_sign_then_sum(float %a, float %b, float %c) {
  %1 = fmul reassoc float %a, 0x43B9400000000000
  %2 = fmul float %a, 0xC3B9400000000000
  %3 = fmul float %b, %c
  %4 = fsub reassoc nsz arcp float %2, %1
  %5 = fsub reassoc nsz arcp float %4, %3
  ret float %5
}

; The same below a sum from which a strict operand cancels.
define bfloat @src_sign_then_cancelling(bfloat %a, bfloat %b, bfloat %c) {
  %1 = fmul bfloat 0xRCE24, %a
  %2 = fadd bfloat 0xRE3B0, %c
  %3 = fsub reassoc nsz bfloat %b, %2
  %4 = fadd reassoc nsz bfloat %1, %3
  %5 = fadd reassoc nsz bfloat %4, %2
  ret bfloat %5
}
define bfloat @tgt_sign_then_cancelling(bfloat %a, bfloat %b, bfloat %c) {
  %1 = fmul bfloat %a, 0xR4E24
  %2 = fsub reassoc nsz bfloat %b, %1
  ret bfloat %2
}

; An infinite constant absorbs a finite one, and a strict user sees it.
define half @src_infinite_constant(half %a) {
  %1 = fsub reassoc nsz half 0xH3E00, %a
  %2 = fadd reassoc nsz half %a, 0xH7C00
  %3 = fadd reassoc nsz half %1, %2
  %4 = fsub ninf half %3, %3
  ret half %4
}
define half @tgt_infinite_constant(half %a) {
  %1 = fsub ninf half 0xH7C00, 0xH7C00
  ret half %1
}

; A sum is rewritten, and then one of its new operands.
define half @src_rewritten_twice(half %a) {
  %1 = fmul reassoc nsz half %a, %a
  %2 = fadd reassoc nsz arcp half %1, %a
  %3 = fadd reassoc nsz arcp half %1, %2
  ret half %3
}
define half @tgt_rewritten_twice(half %a) {
  %1 = fmul reassoc nsz half %a, 0xH4000
  %2 = fmul reassoc nsz half %a, %1
  %3 = fadd reassoc nsz arcp half %a, %2
  ret half %3
}

; Two sums are rewritten, and what lies between them is kept.
define float @src_two_rewrites(float %a, float %b, float %c) {
  %1 = fsub reassoc nsz float -8.388608e+06, %b
  %2 = fneg reassoc nsz float %1
  %3 = fadd float %c, %2
  %4 = fsub reassoc nsz afn float %a, %3
  %5 = fneg reassoc nsz float %4
  %6 = fneg reassoc nsz float %5
  %7 = fsub reassoc nsz afn float %6, 0x3E70000000000000
  %8 = fsub reassoc float %7, %a
  ret float %8
}
define float @tgt_two_rewrites(float %a, float %b, float %c) {
  %1 = fadd reassoc nsz float %b, 8.388608e+06
  %2 = fadd float %c, %1
  %3 = fadd reassoc nsz afn float %a, 0xBE70000000000000
  %4 = fsub reassoc nsz afn float %3, %2
  %5 = fsub reassoc float %4, %a
  ret float %5
}

; The quotient is so large that it passes for the whole.
define half @src_dominant_quotient(half %a, half %b) {
  %1 = fsub reassoc contract half 0xHBC00, %a
  %2 = fsub half %a, %1
  %3 = fadd reassoc nsz arcp half %b, 0xH3C00
  %4 = fsub reassoc nsz arcp half %a, %3
  %5 = fdiv reassoc half %4, 0xH0DCA
  %6 = fadd reassoc nsz half %1, %5
  %7 = fsub reassoc nsz half %2, %6
  ret half %7
}
define half @tgt_dominant_quotient(half %a, half %b) {
  %1 = fsub reassoc contract half 0xHBC00, %a
  %2 = fsub half %a, %1
  %3 = fadd reassoc nsz arcp half %a, 0xHBC00
  %4 = fsub reassoc nsz arcp half %3, %b
  %5 = fdiv reassoc half %4, 0xH0DCA
  %6 = fsub reassoc nsz half %2, %1
  %7 = fsub reassoc nsz half %6, %5
  ret half %7
}

; The magnitudes of the constants add up to more than the format holds.
define double @src_huge_constants(double %a) {
  %1 = fsub reassoc nsz double %a, 0x7FE0000000000000
  %2 = fsub reassoc nsz double 0xFFE0000000000000, %1
  %3 = fsub reassoc nsz double 2.000000e+00, %2
  ret double %3
}
define double @tgt_huge_constants(double %a) {
  ret double %a
}

; The sign of a strict product moves, and a folded constant rounds.
define half @src_sign_then_rounding(half %a, half %b) {
  %1 = fmul half 0xHB835, %b
  %2 = fadd reassoc nsz half %1, 0xHFBFF
  %3 = fadd reassoc nsz half %2, %a
  %4 = fsub reassoc nsz half 0xH3C00, %3
  ret half %4
}
define half @tgt_sign_then_rounding(half %a, half %b) {
  %1 = fmul half %b, 0xH3835
  %2 = fsub reassoc nsz half 0xH7BFF, %a
  %3 = fadd reassoc nsz half %2, %1
  ret half %3
}

; The product of the constants is beyond any format.
define double @src_huge_product(double %a, double %b) {
  %1 = fmul reassoc nsz double %a, 0xFFEFFFFFFFFFFFFF
  %2 = fmul reassoc nsz double 0xFFEFFFFFFFFFFFFF, %a
  %3 = fadd reassoc nsz double %b, 0xFFEFFFFFFFFFFFFF
  %4 = fmul reassoc nsz double %2, %3
  %5 = fsub reassoc nsz double %1, %4
  ret double %5
}
define double @tgt_huge_product(double %a, double %b) {
  %1 = fmul reassoc nsz double %a, 0x7FEFFFFFFFFFFFFF
  %2 = fadd reassoc nsz double %b, 0xFFEFFFFFFFFFFFFF
  %3 = fmul reassoc nsz double %1, %2
  ret double %3
}

; The last sum is kept, though a rounded constant moves its operand.
define float @src_rounded_below_a_kept_sum(float %a, float %b) {
  %1 = fsub reassoc nsz float %a, %a
  %2 = fsub reassoc nsz float 0xC1C0000000000000, 4.000000e+00
  %3 = fsub reassoc nsz float %2, %1
  %4 = fadd reassoc nsz afn float %3, %b
  %5 = fadd reassoc nsz afn float %4, %3
  %6 = fadd arcp float 0.000000e+00, %5
  ret float %6
}
define float @tgt_rounded_below_a_kept_sum(float %a, float %b) {
  %1 = fadd reassoc nsz afn float %b, 0xC1D0000000000000
  %2 = fadd arcp float %1, 0.000000e+00
  ret float %2
}

; %3 equals a constant of the target, which was not made from it.
define bfloat @src_operand_matches_by_chance(bfloat %a, bfloat %b) {
  %1 = fsub reassoc bfloat %a, %a
  %2 = fadd reassoc arcp bfloat %1, %1
  %3 = fadd reassoc nsz bfloat %2, 0xR3F80
  %4 = fsub reassoc nsz bfloat %b, %a
  %5 = fsub reassoc nsz bfloat %4, %a
  %6 = fadd reassoc nsz bfloat %3, %5
  %7 = fadd reassoc nsz bfloat %3, %6
  ret bfloat %7
}
define bfloat @tgt_operand_matches_by_chance(bfloat %a, bfloat %b) {
  %1 = fsub reassoc bfloat %a, %a
  %2 = fadd reassoc arcp bfloat %1, %1
  %3 = fsub reassoc nsz bfloat 0xR3F80, %a
  %4 = fadd reassoc nsz bfloat %3, %2
  %5 = fmul reassoc nsz bfloat %4, 0xR4000
  %6 = fadd reassoc nsz bfloat %b, %5
  ret bfloat %6
}

; The product, which lacks `afn`, goes first and by itself.
define float @src_identity_between(float %a, float %b) {
  %1 = fmul float %b, 0x42C0000000000000
  %2 = fadd reassoc nsz afn float 0x42C0000000000000, %1
  %3 = fmul reassoc nsz float %2, 1.000000e+00
  %4 = fsub reassoc nsz afn float %a, %3
  ret float %4
}
define float @tgt_identity_between(float %a, float %b) {
  %1 = fmul float %b, 0x42C0000000000000
  %2 = fadd reassoc nsz afn float %a, 0xC2C0000000000000
  %3 = fsub reassoc nsz afn float %2, %1
  ret float %3
}

; Two huge constants cancel, and take a small one with them.
define bfloat @src_huge_constants_cancel(bfloat %a, bfloat %b, bfloat %c, bfloat %d) {
  %1 = fsub reassoc nsz bfloat %a, 0xR3E00
  %2 = fadd reassoc nsz bfloat %d, %1
  %3 = fsub reassoc nsz bfloat 0xRFF00, %a
  %4 = fadd reassoc nsz bfloat 0xRFF00, %c
  %5 = fsub reassoc nsz bfloat %3, %4
  %6 = fadd reassoc nsz bfloat %5, %b
  %7 = fsub reassoc nsz bfloat %2, %6
  ret bfloat %7
}
define bfloat @tgt_huge_constants_cancel(bfloat %a, bfloat %b, bfloat %c, bfloat %d) {
  %1 = fmul reassoc nsz bfloat %a, 0xR4000
  %2 = fsub reassoc nsz bfloat %1, %b
  %3 = fadd reassoc nsz bfloat %2, %c
  %4 = fadd reassoc nsz bfloat %3, %d
  ret bfloat %4
}
