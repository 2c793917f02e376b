; Refuted: the target returns poison where the source does not.
; Inputs:
;   i128 %a = poison
;   i8 %b = 5
; @src returns -137534733655633067789974298808976226406
; @tgt returns poison
; First wrong pass: indvars
; Tool: --opt 'opt-22 -S -O2'
; Reproduce: irproof check closed-form-reads-unused-step.ll

target datalayout = "e-n8:16:32:64"

define i128 @src(i128 %a, i8 %b) {
  br label %1

1:
  %2 = phi i8 [ 0, %0 ], [ %5, %1 ]
  %3 = phi i128 [ -137534733655633067789974298808976226406, %0 ], [ %4, %1 ]
  %4 = add i128 %3, %a
  %5 = add i8 %2, 5
  %6 = icmp ne i8 %5, %b
  br i1 %6, label %1, label %7

7:
  ret i128 %3
}

define i128 @tgt(i128 %a, i8 %b) mustprogress nofree norecurse nosync nounwind willreturn readnone {
  %.neg = mul i8 %b, -51
  %1 = add i8 %.neg, -1
  %2 = zext i8 %1 to i128
  %3 = mul i128 %a, %2
  %4 = add i128 %3, -137534733655633067789974298808976226406
  ret i128 %4
}
