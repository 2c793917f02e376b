; Refuted: the target returns poison where the source does not.
; Inputs:
;   <8 x i32> %a = <0, 0, 0, 0, 0, 0, 0, 0> (does not matter)
;   <8 x i32> %b = <0, 0, 0, 0, 0, 0, 0, 0> (does not matter)
; @src returns <poison, 0, 0, 0, poison, poison, 0, poison>
; @tgt returns <poison, poison, 0, poison, 0, 0, 0, poison>
; Tool: --opt 'opt-22 -S -mtriple=thumbv8.1m.main-none-none-eabi -mattr=+mve.fp -bugpoint-enable-legacy-pm -mve-laneinterleave'
; Reproduce: irproof check lanes-broadcast-with-poison-lanes.ll

target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "thumbv8.1m.main-none-none-eabi"

define <8 x i16> @src(<8 x i32> %a, <8 x i32> %b) {
  %1 = shufflevector <8 x i32> %b, <8 x i32> poison, <8 x i32> <i32 poison, i32 0, i32 0, i32 0, i32 poison, i32 poison, i32 0, i32 poison>
  %2 = add <8 x i32> %1, %a
  %3 = trunc <8 x i32> %2 to <8 x i16>
  ret <8 x i16> %3
}

define <8 x i16> @tgt(<8 x i32> %a, <8 x i32> %b) "target-features"="+mve.fp" {
  %1 = shufflevector <8 x i32> %b, <8 x i32> poison, <8 x i32> <i32 poison, i32 0, i32 0, i32 0, i32 poison, i32 poison, i32 0, i32 poison>
  %2 = shufflevector <8 x i32> %a, <8 x i32> poison, <8 x i32> <i32 0, i32 2, i32 4, i32 6, i32 1, i32 3, i32 5, i32 7>
  %3 = add <8 x i32> %1, %2
  %4 = trunc <8 x i32> %3 to <8 x i16>
  %5 = shufflevector <8 x i16> %4, <8 x i16> poison, <8 x i32> <i32 0, i32 4, i32 1, i32 5, i32 2, i32 6, i32 3, i32 7>
  ret <8 x i16> %5
}
