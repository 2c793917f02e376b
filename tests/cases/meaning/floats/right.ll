; EXPECT: proved

define i32 @src_too_large_to_round() {
  %r = call i32 @llvm.lround.i32.f64(double 1.0e20)
  ret i32 %r
}
define i32 @tgt_too_large_to_round() {
  ret i32 7
}

define { half, i32 } @src_frexp_of_infinity() {
  %r = call { half, i32 } @llvm.frexp.f16.i32(half 0xH7C00)
  ret { half, i32 } %r
}
define { half, i32 } @tgt_frexp_of_infinity() {
  ret { half, i32 } { half 0xH7C00, i32 5 }
}

define <2 x half> @src_maxnum_of_signaling_nan() {
  %r = call <2 x half> @llvm.maxnum.v2f16(<2 x half> <half 0xH7D00, half 1.0>, <2 x half> <half 2.0, half 0xH7D00>)
  ret <2 x half> %r
}
define <2 x half> @tgt_maxnum_of_signaling_nan() {
  ret <2 x half> <half 0xH7E00, half 0xH7E00>
}

define half @src_two_nans_give_the_preferred() {
  %r = call half @llvm.minimumnum.f16(half 0xH7E01, half 0xH7E02)
  ret half %r
}
define half @tgt_two_nans_give_the_preferred() {
  ret half 0xH7E00
}

define half @src_two_quiet_nans_give_the_preferred() {
  %r = call half @llvm.minnum.f16(half 0xH7E01, half 0xH7E02)
  ret half %r
}
define half @tgt_two_quiet_nans_give_the_preferred() {
  ret half 0xH7E00
}

define half @src_payload_is_quieted() {
  %r = fadd half 0xH7D05, 1.0
  ret half %r
}
define half @tgt_payload_is_quieted() {
  ret half 0xHFF05
}

define half @src_payload_stays_signaling() {
  %r = fadd half 0xH7D05, 1.0
  ret half %r
}
define half @tgt_payload_stays_signaling() {
  ret half 0xH7D05
}

define float @src_payload_is_extended() {
  %r = fpext half 0xH7F05 to float
  ret float %r
}
define float @tgt_payload_is_extended() {
  ret float 0x7FFC140000000000
}

define i1 @src_lost_payload_leaves_a_nan() {
  ret i1 true
}
define i1 @tgt_lost_payload_leaves_a_nan() {
  %n = fptrunc float 0x7FF0000020000000 to half
  %r = fcmp uno half %n, 0.0
  ret i1 %r
}

define half @src_canonical_quiet_nan() {
  %r = call half @llvm.canonicalize.f16(half 0xH7F05)
  ret half %r
}
define half @tgt_canonical_quiet_nan() {
  ret half 0xH7F05
}

define half @src_divisor_of_either_sign() {
  %r = fdiv nsz half 1.0, 0.0
  ret half %r
}
define half @tgt_divisor_of_either_sign() {
  ret half 0xHFC00
}

define half @src_output_may_be_flushed() "denormal-fp-math"="preserve-sign,ieee" {
  %r = fmul half 0xH8400, 0.5
  ret half %r
}
define half @tgt_output_may_be_flushed() "denormal-fp-math"="preserve-sign,ieee" {
  ret half -0.0
}
