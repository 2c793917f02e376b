; Refuted: the target returns a value that the source cannot.
; Inputs:
;   <8 x i16> %a = <0, 0, 0, 0, 0, 0, 0, 0> (does not matter)
;   <8 x i16> %b = <0, 0, 0, 0, 0, 0, 1, 0>
; @src returns <5, 5, 5, 5, 5, 5, 2, 5>
; @tgt returns <5, 5, 5, 2, 5, 5, 5, 5>
; Tool: --opt 'opt-22 -S -mtriple=thumbv8.1m.main-none-none-eabi -mattr=+mve.fp -bugpoint-enable-legacy-pm -mve-laneinterleave'
; Reproduce: irproof check lanes-narrow-value-permuted-twice.ll

target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "thumbv8.1m.main-none-none-eabi"

define <8 x i16> @src(<8 x i16> %a, <8 x i16> %b) {
  %1 = zext <8 x i16> %a to <8 x i32>
  %2 = icmp ne <8 x i32> %1, <i32 -1, i32 -1, i32 -1, i32 -1, i32 -1, i32 -1, i32 -1, i32 -1>
  %3 = select <8 x i1> %2, <8 x i16> <i16 5, i16 5, i16 5, i16 5, i16 5, i16 5, i16 5, i16 5>, <8 x i16> <i16 1, i16 1, i16 1, i16 1, i16 1, i16 1, i16 1, i16 1>
  %4 = ashr <8 x i16> %3, %b
  %5 = sext <8 x i16> %4 to <8 x i32>
  %6 = sub <8 x i32> %5, %1
  %7 = trunc <8 x i32> %6 to <8 x i16>
  ret <8 x i16> %7
}

define <8 x i16> @tgt(<8 x i16> %a, <8 x i16> %b) "target-features"="+mve.fp" {
  %1 = shufflevector <8 x i16> %a, <8 x i16> poison, <8 x i32> <i32 0, i32 2, i32 4, i32 6, i32 1, i32 3, i32 5, i32 7>
  %2 = zext <8 x i16> %1 to <8 x i32>
  %3 = zext <8 x i16> %a to <8 x i32>
  %4 = icmp ne <8 x i32> %2, <i32 -1, i32 -1, i32 -1, i32 -1, i32 -1, i32 -1, i32 -1, i32 -1>
  %5 = select <8 x i1> %4, <8 x i16> <i16 5, i16 5, i16 5, i16 5, i16 5, i16 5, i16 5, i16 5>, <8 x i16> <i16 1, i16 1, i16 1, i16 1, i16 1, i16 1, i16 1, i16 1>
  %6 = shufflevector <8 x i16> %b, <8 x i16> poison, <8 x i32> <i32 0, i32 2, i32 4, i32 6, i32 1, i32 3, i32 5, i32 7>
  %7 = ashr <8 x i16> %5, %6
  %8 = shufflevector <8 x i16> %7, <8 x i16> poison, <8 x i32> <i32 0, i32 2, i32 4, i32 6, i32 1, i32 3, i32 5, i32 7>
  %9 = sext <8 x i16> %8 to <8 x i32>
  %10 = sext <8 x i16> %7 to <8 x i32>
  %11 = sub <8 x i32> %9, %2
  %12 = trunc <8 x i32> %11 to <8 x i16>
  %13 = shufflevector <8 x i16> %12, <8 x i16> poison, <8 x i32> <i32 0, i32 4, i32 1, i32 5, i32 2, i32 6, i32 3, i32 7>
  ret <8 x i16> %13
}
