; InstCombine of LLVM 22 gives the `ninf` of the negation to the product, so that zero times infinity becomes poison.
define float @shade(float %light, float %ambient, float %surface, i1 %is_lit) {
  %lit = fadd float %light, %ambient
  %level = select i1 %is_lit, float %lit, float %ambient
  %reflected = fmul float %level, %surface
  %absorbed = fneg ninf float %reflected
  ret float %absorbed
}
