; EXPECT: proved
; The solver starts its circuit over while equations of the old one are still waiting.

define half @src(half %x, i16 %bits) {
  %one = fdiv nnan nsz half %x, %x
  %minus = fneg nnan half %one
  %y = bitcast i16 %bits to half
  %r = frem nnan half %y, %minus
  ret half %r
}

define half @tgt(half %x, i16 %bits) {
  %y = bitcast i16 %bits to half
  %r = frem nnan half %y, -1.0
  ret half %r
}
