; Refuted: the target returns poison where the source does not.
; Inputs:
;   <8 x i32> %a = <0, 0, 0, 0, 0, 0, poison, 0>
;   <8 x i32> %b = <0, 0, 0, 0, 0, 0, 0, 0> (does not matter)
; @src returns <0, 0, 0, 0, 0, 0, poison, 0>
; @tgt returns <0, 0, 0, poison, 0, 0, 0, 0>
; Tool: --opt 'opt-22 -S -mtriple=thumbv8.1m.main-none-none-eabi -mattr=+mve.fp -bugpoint-enable-legacy-pm -mve-laneinterleave'
; Reproduce: irproof check lanes-truncation-feeds-the-group.ll

target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "thumbv8.1m.main-none-none-eabi"

define <8 x i16> @src(<8 x i32> %a, <8 x i32> %b) {
  %1 = trunc <8 x i32> %a to <8 x i16>
  %2 = icmp eq <8 x i16> %1, <i16 32, i16 32, i16 32, i16 32, i16 32, i16 32, i16 32, i16 32>
  %3 = select <8 x i1> %2, <8 x i32> %b, <8 x i32> <i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0>
  %4 = trunc <8 x i32> %3 to <8 x i16>
  ret <8 x i16> %4
}

define <8 x i16> @tgt(<8 x i32> %a, <8 x i32> %b) "target-features"="+mve.fp" {
  %1 = trunc <8 x i32> %a to <8 x i16>
  %2 = shufflevector <8 x i16> %1, <8 x i16> poison, <8 x i32> <i32 0, i32 4, i32 1, i32 5, i32 2, i32 6, i32 3, i32 7>
  %3 = icmp eq <8 x i16> %2, <i16 32, i16 32, i16 32, i16 32, i16 32, i16 32, i16 32, i16 32>
  %4 = shufflevector <8 x i32> %b, <8 x i32> poison, <8 x i32> <i32 0, i32 2, i32 4, i32 6, i32 1, i32 3, i32 5, i32 7>
  %5 = select <8 x i1> %3, <8 x i32> %4, <8 x i32> zeroinitializer
  %6 = trunc <8 x i32> %5 to <8 x i16>
  %7 = shufflevector <8 x i16> %6, <8 x i16> poison, <8 x i32> <i32 0, i32 4, i32 1, i32 5, i32 2, i32 6, i32 3, i32 7>
  ret <8 x i16> %7
}
