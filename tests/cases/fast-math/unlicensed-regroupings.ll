; EXPECT: refuted

; With x = -1, y = 1 and z = -1 the zeros differ in sign.
define float @src_factor_without_nsz(float noundef %x, float noundef %y, float noundef %z) {
  %a = fmul reassoc float %x, %y
  %b = fmul reassoc float %x, %z
  %r = fadd reassoc float %a, %b
  ret float %r
}
define float @tgt_factor_without_nsz(float noundef %x, float noundef %y, float noundef %z) {
  %a = fadd reassoc float %y, %z
  %r = fmul reassoc float %x, %a
  ret float %r
}

define float @src_inner_lacks_flag(float noundef %x, float noundef %y, float noundef %z) {
  %a = fadd float %x, %y
  %r = fadd reassoc nsz float %a, %z
  ret float %r
}
define float @tgt_inner_lacks_flag(float noundef %x, float noundef %y, float noundef %z) {
  %a = fadd reassoc nsz float %y, %z
  %r = fadd reassoc nsz float %x, %a
  ret float %r
}

define float @src_gains_arcp(float noundef %x, float noundef %y, float noundef %z) {
  %a = fmul reassoc nsz float %x, %y
  %r = fmul arcp reassoc nsz float %a, %z
  ret float %r
}
define float @tgt_gains_arcp(float noundef %x, float noundef %y, float noundef %z) {
  %a = fmul arcp reassoc nsz float %y, %z
  %r = fmul arcp reassoc nsz float %x, %a
  ret float %r
}

define float @src_gains_nnan(float noundef %x, float noundef %y, float noundef %z) {
  %a = fadd reassoc nsz float %x, %y
  %r = fadd reassoc nsz float %a, %z
  ret float %r
}
define float @tgt_gains_nnan(float noundef %x, float noundef %y, float noundef %z) {
  %a = fadd nnan reassoc nsz float %y, %z
  %r = fadd reassoc nsz float %x, %a
  ret float %r
}

define float @src_contract_regroups(float noundef %x, float noundef %y, float noundef %z) {
  %a = fadd contract float %x, %y
  %r = fadd contract float %a, %z
  ret float %r
}
define float @tgt_contract_regroups(float noundef %x, float noundef %y, float noundef %z) {
  %a = fadd contract float %y, %z
  %r = fadd contract float %x, %a
  ret float %r
}

define float @src_wrong_operand(float noundef %x, float noundef %y, float noundef %z) {
  %a = fadd reassoc nsz float %x, %y
  %r = fsub reassoc nsz float %a, %z
  ret float %r
}
define float @tgt_wrong_operand(float noundef %x, float noundef %y, float noundef %z) {
  %a = fsub reassoc nsz float %z, %y
  %r = fadd reassoc nsz float %x, %a
  ret float %r
}

; No order of adding these constants rounds.
define float @src_constants_fold_exactly(float noundef %x) {
  %p = fadd reassoc nsz float %x, 4194304.0
  %q = fadd reassoc nsz float %p, 1.0
  %r = fadd reassoc nsz float %q, -4194304.0
  ret float %r
}
define float @tgt_constants_fold_exactly(float noundef %x) {
  %r = fadd reassoc nsz float %x, 1.125
  ret float %r
}
