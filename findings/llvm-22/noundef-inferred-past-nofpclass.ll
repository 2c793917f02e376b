; Refuted: the target has undefined behaviour where the source has none.
; Inputs:
;   half %a = 0xH8000
; @src returns poison
; @tgt has undefined behaviour: a noundef value is undef or poison
; First wrong pass: function-attrs
; Tool: --opt 'opt-22 -S -O2'
; Reproduce: irproof check noundef-inferred-past-nofpclass.ll

target datalayout = "e-n32"

define nofpclass(nzero) half @src(half noundef %a) {
  ret half %a
}

define noundef nofpclass(nzero) half @tgt(half noundef returned %a) mustprogress nofree norecurse nosync nounwind willreturn readnone {
  ret half %a
}
