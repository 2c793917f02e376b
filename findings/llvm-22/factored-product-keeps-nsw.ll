; Refuted: the target returns poison where the source does not.
; Inputs:
;   i8 %a = 0
;   i8 %b = 2
;   i8 %c = 32
; @src returns 0
; @tgt returns poison
; Without `nsw` on %2 in @tgt, the pair is proved.
; First wrong pass: reassociate
; Tool: --opt 'opt-22 -passes=reassociate'
; Reproduce: irproof check factored-product-keeps-nsw.ll

target datalayout = "e-n8:16:32:64"

define i8 @src(i8 %a, i8 %b, i8 %c) {
  %1 = mul i8 %a, 7
  %2 = mul i8 %b, %a
  %3 = mul i8 %2, %b
  %4 = mul nsw i8 %3, %c
  %5 = add i8 %1, %4
  ret i8 %5
}

define i8 @tgt(i8 %a, i8 %b, i8 %c) {
  %1 = mul i8 %b, %b
  %2 = mul nsw i8 %1, %c
  %reass.add = add i8 %2, 7
  %reass.mul = mul i8 %reass.add, %a
  ret i8 %reass.mul
}
