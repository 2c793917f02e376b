; EXPECT: refuted

define i32 @src_too_large_to_round_backward() {
  ret i32 7
}
define i32 @tgt_too_large_to_round_backward() {
  %r = call i32 @llvm.lround.i32.f64(double 1.0e20)
  ret i32 %r
}

define { half, i32 } @src_frexp_of_infinity_backward() {
  ret { half, i32 } { half 0xH7C00, i32 5 }
}
define { half, i32 } @tgt_frexp_of_infinity_backward() {
  %r = call { half, i32 } @llvm.frexp.f16.i32(half 0xH7C00)
  ret { half, i32 } %r
}

define <2 x half> @src_maxnum_of_signaling_nan_backward() {
  ret <2 x half> <half 0xH7E00, half 0xH7E00>
}
define <2 x half> @tgt_maxnum_of_signaling_nan_backward() {
  %r = call <2 x half> @llvm.maxnum.v2f16(<2 x half> <half 0xH7D00, half 1.0>, <2 x half> <half 2.0, half 0xH7D00>)
  ret <2 x half> %r
}

define half @src_payload_is_quieted_backward() {
  ret half 0xHFF05
}
define half @tgt_payload_is_quieted_backward() {
  %r = fadd half 0xH7D05, 1.0
  ret half %r
}

define half @src_quiet_payload_never_signals() {
  %r = fadd half 0xH7F05, 1.0
  ret half %r
}
define half @tgt_quiet_payload_never_signals() {
  ret half 0xH7D05
}

define half @src_payload_is_not_invented() {
  %r = fadd half 0xH7F05, 1.0
  ret half %r
}
define half @tgt_payload_is_not_invented() {
  ret half 0xH7F06
}

define half @src_payload_is_not_taken_from_a_number() {
  %r = fadd half 0xH7E00, 0xH3F06
  ret half %r
}
define half @tgt_payload_is_not_taken_from_a_number() {
  ret half 0xH7F06
}

define float @src_extension_invents_no_payload() {
  %r = fpext half 0xH7F05 to float
  ret float %r
}
define float @tgt_extension_invents_no_payload() {
  ret float 0x7FFC140020000000
}

define half @src_canonical_nan_is_quiet() {
  %r = call half @llvm.canonicalize.f16(half 0xH7D05)
  ret half %r
}
define half @tgt_canonical_nan_is_quiet() {
  ret half 0xH7D05
}

define half @src_divisor_of_either_sign_backward() {
  ret half 0xHFC00
}
define half @tgt_divisor_of_either_sign_backward() {
  %r = fdiv nsz half 1.0, 0.0
  ret half %r
}

define half @src_output_may_be_flushed_backward() "denormal-fp-math"="preserve-sign,ieee" {
  ret half -0.0
}
define half @tgt_output_may_be_flushed_backward() "denormal-fp-math"="preserve-sign,ieee" {
  %r = fmul half 0xH8400, 0.5
  ret half %r
}

define half @src_dynamic_mode_may_flush() "denormal-fp-math"="ieee,dynamic" {
  %r = fmul half 0xH0001, 1024.0
  ret half %r
}
define half @tgt_dynamic_mode_may_flush() "denormal-fp-math"="ieee,dynamic" {
  ret half 0xH0400
}

define half @src_dynamic_mode_may_not_flush() "denormal-fp-math"="ieee,dynamic" {
  %r = fmul half 0xH0001, 1024.0
  ret half %r
}
define half @tgt_dynamic_mode_may_not_flush() "denormal-fp-math"="ieee,dynamic" {
  ret half 0.0
}

define i1 @src_modes_of_input_and_output_are_two() "denormal-fp-math"="dynamic,dynamic" {
  %in = fcmp oeq half 0xH0001, 0.0
  %p = call half @llvm.canonicalize.f16(half 0xH8001)
  %bits = bitcast half %p to i16
  %kept = icmp eq i16 %bits, -32767
  %r = or i1 %in, %kept
  ret i1 %r
}
define i1 @tgt_modes_of_input_and_output_are_two() "denormal-fp-math"="dynamic,dynamic" {
  ret i1 true
}

define i1 @src_dynamic_flush_may_drop_the_sign() "denormal-fp-math"="ieee,dynamic" {
  %p = fmul half 0xH8001, 1024.0
  %bits = bitcast half %p to i16
  %r = icmp slt i16 %bits, 0
  ret i1 %r
}
define i1 @tgt_dynamic_flush_may_drop_the_sign() "denormal-fp-math"="ieee,dynamic" {
  ret i1 true
}

define float @src_exact_case_of_a_function_is_known() {
  %r = call float @llvm.cos.f32(float 0.0)
  ret float %r
}
define float @tgt_exact_case_of_a_function_is_known() {
  ret float 2.0
}
