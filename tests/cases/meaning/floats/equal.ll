; EXPECT: proved
; OPTIONS: --bidirectional

define <7 x float> @src_rounding(float noundef %unused) {
  %a = call float @llvm.floor.f32(float -2.5)
  %b = call float @llvm.ceil.f32(float 2.5)
  %c = call float @llvm.trunc.f32(float -2.75)
  %d = call float @llvm.rint.f32(float 2.5)
  %e = call float @llvm.round.f32(float 2.5)
  %f = call float @llvm.roundeven.f32(float 3.5)
  %g = call float @llvm.sqrt.f32(float 9.0)
  %1 = insertelement <7 x float> poison, float %a, i32 0
  %2 = insertelement <7 x float> %1, float %b, i32 1
  %3 = insertelement <7 x float> %2, float %c, i32 2
  %4 = insertelement <7 x float> %3, float %d, i32 3
  %5 = insertelement <7 x float> %4, float %e, i32 4
  %6 = insertelement <7 x float> %5, float %f, i32 5
  %7 = insertelement <7 x float> %6, float %g, i32 6
  ret <7 x float> %7
}
define <7 x float> @tgt_rounding(float noundef %unused) {
  ret <7 x float> <float -3.0, float 3.0, float -2.0, float 2.0, float 3.0, float 4.0, float 3.0>
}

define i32 @src_round_to_integer() {
  %a = call i32 @llvm.lround.i32.f32(float -2.5)
  %b = call i32 @llvm.lrint.i32.f32(float 6.5)
  %r = mul i32 %a, %b
  ret i32 %r
}
define i32 @tgt_round_to_integer() {
  ret i32 -18
}

define <2 x i8> @src_saturating() {
  %a = call <2 x i8> @llvm.fptosi.sat.v2i8.v2f32(<2 x float> <float -300.0, float 300.0>)
  %b = call <2 x i8> @llvm.fptoui.sat.v2i8.v2f32(<2 x float> <float -300.0, float 200.0>)
  %r = xor <2 x i8> %a, %b
  ret <2 x i8> %r
}
define <2 x i8> @tgt_saturating() {
  ret <2 x i8> <i8 -128, i8 -73>
}

define i1 @src_class_test(half noundef %x) {
  %r = call i1 @llvm.is.fpclass.f16(half %x, i32 3)
  ret i1 %r
}
define i1 @tgt_class_test(half noundef %x) {
  %r = fcmp uno half %x, 0.0
  ret i1 %r
}

define float @src_ldexp(float noundef nofpclass(nan) %x) {
  %r = call float @llvm.ldexp.f32.i32(float %x, i32 3)
  ret float %r
}
define float @tgt_ldexp(float noundef nofpclass(nan) %x) {
  %r = fmul float %x, 8.0
  ret float %r
}

define float @src_ldexp_of_poison() {
  %r = call float @llvm.ldexp.f32.i32(float 1.0, i32 poison)
  ret float %r
}
define float @tgt_ldexp_of_poison() {
  ret float poison
}

define float @src_ldexp_of_two_poisons() {
  %r = call float @llvm.ldexp.f32.i32(float poison, i32 poison)
  ret float %r
}
define float @tgt_ldexp_of_two_poisons() {
  ret float poison
}

define { float, i32 } @src_frexp_of_normal() {
  %r = call { float, i32 } @llvm.frexp.f32.i32(float -12.0)
  ret { float, i32 } %r
}
define { float, i32 } @tgt_frexp_of_normal() {
  ret { float, i32 } { float -0.75, i32 4 }
}

define { half, i32 } @src_frexp_of_subnormal() {
  %r = call { half, i32 } @llvm.frexp.f16.i32(half 0xH0003)
  ret { half, i32 } %r
}
define { half, i32 } @tgt_frexp_of_subnormal() {
  ret { half, i32 } { half 0.75, i32 -22 }
}

define { float, i32 } @src_frexp_of_zero() {
  %r = call { float, i32 } @llvm.frexp.f32.i32(float -0.0)
  ret { float, i32 } %r
}
define { float, i32 } @tgt_frexp_of_zero() {
  ret { float, i32 } { float -0.0, i32 0 }
}

define <4 x half> @src_minimum_of_zeros() {
  %r = call <4 x half> @llvm.minimum.v4f16(<4 x half> <half -0.0, half 0.0, half -0.0, half 2.0>, <4 x half> <half 0.0, half -0.0, half -1.0, half 0.0>)
  ret <4 x half> %r
}
define <4 x half> @tgt_minimum_of_zeros() {
  ret <4 x half> <half -0.0, half -0.0, half -1.0, half 0.0>
}

define <3 x half> @src_maximumnum_passes_over_nan() {
  %r = call <3 x half> @llvm.maximumnum.v3f16(<3 x half> <half 0xH7D00, half 1.0, half -0.0>, <3 x half> <half 2.0, half 0xH7E00, half 0.0>)
  ret <3 x half> %r
}
define <3 x half> @tgt_maximumnum_passes_over_nan() {
  ret <3 x half> <half 2.0, half 1.0, half 0.0>
}

define <2 x half> @src_minnum_passes_over_quiet_nan() {
  %r = call <2 x half> @llvm.minnum.v2f16(<2 x half> <half 0xH7E00, half 1.0>, <2 x half> <half 2.0, half 0xH7E00>)
  ret <2 x half> %r
}
define <2 x half> @tgt_minnum_passes_over_quiet_nan() {
  ret <2 x half> <half 2.0, half 1.0>
}

define i1 @src_maximum_gives_nan(half noundef %x, half noundef %y) {
  %m = call half @llvm.maximum.f16(half %x, half %y)
  %r = fcmp uno half %m, 0.0
  ret i1 %r
}
define i1 @tgt_maximum_gives_nan(half noundef %x, half noundef %y) {
  %r = fcmp uno half %x, %y
  ret i1 %r
}

define <4 x float> @src_reductions() {
  %a = call float @llvm.vector.reduce.fmul.v2f32(float 2.0, <2 x float> <float 3.0, float 4.0>)
  %b = call float @llvm.vector.reduce.fmax.v2f32(<2 x float> <float 3.0, float 4.0>)
  %c = call float @llvm.vector.reduce.fmin.v2f32(<2 x float> <float 3.0, float 4.0>)
  %d = call float @llvm.vector.reduce.fmaximum.v2f32(<2 x float> <float 5.0, float 6.0>)
  %e = call float @llvm.vector.reduce.fminimum.v2f32(<2 x float> <float 5.0, float 9.0>)
  %f = fsub float %d, %e
  %1 = insertelement <4 x float> poison, float %a, i32 0
  %2 = insertelement <4 x float> %1, float %b, i32 1
  %3 = insertelement <4 x float> %2, float %c, i32 2
  %4 = insertelement <4 x float> %3, float %f, i32 3
  ret <4 x float> %4
}
define <4 x float> @tgt_reductions() {
  ret <4 x float> <float 24.0, float 4.0, float 3.0, float 1.0>
}

define half @src_canonical_number(half noundef nofpclass(nan) %x) {
  %r = call half @llvm.canonicalize.f16(half %x)
  ret half %r
}
define half @tgt_canonical_number(half noundef nofpclass(nan) %x) {
  ret half %x
}

define half @src_flushed_input_keeps_its_sign() "denormal-fp-math"="ieee,preserve-sign" {
  %r = fmul half 0xH8001, 1024.0
  ret half %r
}
define half @tgt_flushed_input_keeps_its_sign() "denormal-fp-math"="ieee,preserve-sign" {
  ret half -0.0
}

define half @src_flushed_input_is_positive() "denormal-fp-math"="ieee,positive-zero" {
  %r = fmul half 0xH8001, 1024.0
  ret half %r
}
define half @tgt_flushed_input_is_positive() "denormal-fp-math"="ieee,positive-zero" {
  ret half 0.0
}

define half @src_mode_of_float_alone() "denormal-fp-math-f32"="ieee,preserve-sign" {
  %r = fmul half 0xH0001, 1024.0
  ret half %r
}
define half @tgt_mode_of_float_alone() "denormal-fp-math-f32"="ieee,preserve-sign" {
  ret half 0xH0400
}

define <4 x i1> @src_ordered_or_not(<4 x half> noundef %x, <4 x half> noundef %y) {
  %r = fcmp ueq <4 x half> %x, %y
  ret <4 x i1> %r
}
define <4 x i1> @tgt_ordered_or_not(<4 x half> noundef %x, <4 x half> noundef %y) {
  %u = fcmp uno <4 x half> %x, %y
  %e = fcmp oeq <4 x half> %x, %y
  %r = or <4 x i1> %u, %e
  ret <4 x i1> %r
}

define float @src_sine_of_zero() {
  %r = call float @llvm.sin.f32(float -0.0)
  ret float %r
}
define float @tgt_sine_of_zero() {
  ret float -0.0
}

define float @src_cosine_of_zero() {
  %r = call float @llvm.cos.f32(float -0.0)
  ret float %r
}
define float @tgt_cosine_of_zero() {
  ret float 1.0
}

define float @src_arctangent_of_zero() {
  %r = call float @llvm.atan.f32(float -0.0)
  ret float %r
}
define float @tgt_arctangent_of_zero() {
  ret float -0.0
}

define float @src_exponential_of_zero() {
  %r = call float @llvm.exp.f32(float 0.0)
  ret float %r
}
define float @tgt_exponential_of_zero() {
  ret float 1.0
}

define float @src_power_of_two() {
  %r = call float @llvm.exp2.f32(float 5.0)
  ret float %r
}
define float @tgt_power_of_two() {
  ret float 32.0
}

define float @src_logarithm_of_one() {
  %r = call float @llvm.log.f32(float 1.0)
  ret float %r
}
define float @tgt_logarithm_of_one() {
  ret float 0.0
}

define float @src_zeroth_power(float noundef %x) {
  %r = call float @llvm.pow.f32(float %x, float 0.0)
  ret float %r
}
define float @tgt_zeroth_power(float noundef %x) {
  ret float 1.0
}

define float @src_power_of_one(float noundef %y) {
  %r = call float @llvm.pow.f32(float 1.0, float %y)
  ret float %r
}
define float @tgt_power_of_one(float noundef %y) {
  ret float 1.0
}

define float @src_zeroth_integer_power(float noundef %x) {
  %r = call float @llvm.powi.f32.i32(float %x, i32 0)
  ret float %r
}
define float @tgt_zeroth_integer_power(float noundef %x) {
  ret float 1.0
}

define i1 @src_angle_of_nan(float noundef %x) {
  %a = call float @llvm.atan2.f32(float %x, float 0x7FF8000000000000)
  %r = fcmp uno float %a, 0.0
  ret i1 %r
}
define i1 @tgt_angle_of_nan(float noundef %x) {
  ret i1 true
}
