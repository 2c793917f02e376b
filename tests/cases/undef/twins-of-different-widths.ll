; EXPECT: vacuous
; Choices of different widths lie in computations that look alike.

define <1 x i4> @src(i1 %0, i4 noundef range(i4 -8, 4) %1, <1 x double> noundef nofpclass(nan) %2) "denormal-fp-math"="preserve-sign,preserve-sign" {
  %4 = sext i1 %0 to i4
  %5 = trunc nuw nsw i4 %4 to i1
  %6 = sext i1 %5 to i4
  %7 = trunc nuw nsw i4 %6 to i1
  %8 = sext i1 %7 to i4
  %9 = shl nuw nsw i4 undef, %8
  %10 = shl nuw nsw i4 undef, undef
  %11 = trunc nuw nsw i4 %10 to i1
  %12 = sext i1 %11 to i4
  %13 = trunc nuw nsw i4 %12 to i1
  %14 = sext i1 %13 to i4
  %15 = trunc nuw nsw i4 %14 to i1
  %16 = sext i1 %15 to i4
  %17 = icmp uge i4 %16, %1
  call void @llvm.assume(i1 %17)
  %18 = trunc nuw nsw i4 %9 to i1
  %19 = fmul reassoc nsz <1 x double> <double undef>, <double poison>
  %20 = fcmp fast oeq <1 x double> %2, %19
  %21 = select i1 %18, <1 x i1> <i1 undef>, <1 x i1> %20
  %22 = sext <1 x i1> %21 to <1 x i4>
  ret <1 x i4> %22
}

define <1 x i4> @tgt(i1 %0, i4 noundef range(i4 -8, 4) %1, <1 x double> noundef nofpclass(nan) %2) "denormal-fp-math"="preserve-sign,preserve-sign" {
  %4 = zext i1 %0 to i4
  %5 = trunc nuw nsw i4 %4 to i1
  %6 = sext i1 %5 to i4
  %7 = trunc nuw nsw i4 %6 to i1
  %8 = sext i1 %7 to i4
  %9 = shl nuw nsw i4 undef, %8
  %10 = shl nuw nsw i4 undef, undef
  %11 = trunc nuw nsw i4 %10 to i1
  %12 = sext i1 %11 to i4
  %13 = trunc nuw nsw i4 %12 to i1
  %14 = sext i1 %13 to i4
  %15 = trunc nuw nsw i4 %14 to i1
  %16 = sext i1 %15 to i4
  %17 = icmp uge i4 %16, %1
  call void @llvm.assume(i1 %17)
  %18 = trunc nuw nsw i4 %9 to i1
  %19 = fmul reassoc nsz <1 x double> <double undef>, <double poison>
  %20 = fcmp fast oeq <1 x double> %2, %19
  %21 = select i1 %18, <1 x i1> <i1 undef>, <1 x i1> %20
  %22 = sext <1 x i1> %21 to <1 x i4>
  ret <1 x i4> %22
}

declare void @llvm.assume(i1)
