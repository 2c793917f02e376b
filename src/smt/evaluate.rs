//! What each primitive operation computes.

use std::cmp::Ordering;

use super::Op;
use crate::num::{Bits, Sign, float};

impl Op {
    /// The result on constants.
    #[inline]
    pub fn evaluate(self, args: &[&Bits]) -> Bits {
        let (a, b) = (args[0], args[args.len().min(2) - 1]);
        let count = |count: u32| Bits::new(a.width(), count.into());
        match self {
            Op::Not => a.not(),
            Op::And => a.and(b),
            Op::Or => a.or(b),
            Op::Xor => a.xor(b),
            Op::Ite => if a.is_zero() { args[2] } else { b }.clone(),
            Op::Eq => Bits::from_bool(a == b),
            Op::Less(sign) => Bits::from_bool(a.compare(b, sign).is_lt()),
            Op::Neg => a.neg(),
            Op::Add => a.add(b),
            Op::Sub => a.sub(b),
            Op::Mul => a.mul(b),
            Op::Div(Sign::Unsigned) => a.udiv(b),
            Op::Div(Sign::Signed) => a.sdiv(b),
            Op::Rem(Sign::Unsigned) => a.urem(b),
            Op::Rem(Sign::Signed) => a.srem(b),
            Op::AddOverflows(sign) => Bits::from_bool(a.add(b).compare(a, sign).is_lt() != is_below_zero(b, sign)),
            Op::SubOverflows(Sign::Unsigned) => Bits::from_bool(a.ult(b)),
            Op::SubOverflows(Sign::Signed) => Bits::from_bool(a.sub(b).is_negative() != a.slt(b)),
            Op::MulOverflows(sign) => {
                let wide = |bits: &Bits| bits.resize(2 * a.width(), sign);
                Bits::from_bool(wide(a).mul(&wide(b)) != wide(&a.mul(b)))
            }
            Op::Shl => a.shl(b),
            Op::Shr(Sign::Unsigned) => a.lshr(b),
            Op::Shr(Sign::Signed) => a.ashr(b),
            Op::Extract { low, width } => a.extract(low, width),
            Op::Concat => a.concat(b),
            Op::Extend(sign, width) => a.resize(width, sign),
            Op::CountOnes => count(a.count_ones()),
            Op::LeadingZeros => count(a.leading_zeros()),
            Op::TrailingZeros => count(a.trailing_zeros()),
            Op::FNeg(format) => a.xor(&format.sign_mask()),
            Op::FAbs(format) => a.and(&format.sign_mask().not()),
            Op::FAdd(format) => float::add(format, a, b),
            Op::FMul(format) => float::mul(format, a, b),
            Op::FDiv(format) => float::div(format, a, b),
            Op::FRem(format) => float::rem(format, a, b),
            Op::Fma(format) => float::fma(format, a, b, args[2]),
            Op::FSqrt(format) => float::sqrt(format, a),
            Op::FRound(format, rounding) => float::round(format, a, rounding),
            Op::FScale(format) => float::scale(format, a, saturating_i32(b)),
            Op::FEq(format) => Bits::from_bool(float::compare(format, a, b) == Some(Ordering::Equal)),
            Op::FLess(format) => Bits::from_bool(float::compare(format, a, b) == Some(Ordering::Less)),
            Op::FIs(format, classes) => Bits::from_bool(classes.intersects(format.classify(a))),
            Op::FConvert { from, to } => float::convert(from, to, a),
            Op::IntToFloat(sign, format) => float::from_int(format, a, sign),
            Op::FloatToInt(format, sign, width) => match float::to_int(format, a, sign, width) {
                Some(value) => value,
                None if float::is_nan(format, a) => Bits::zero(width),
                None if a.is_negative() => Bits::min_value(width, sign),
                None => Bits::max_value(width, sign),
            },
            Op::FitsInt(format, sign, width) => Bits::from_bool(float::to_int(format, a, sign, width).is_some()),
            Op::WithNan(format) if !float::is_nan(format, a) => a.clone(),
            Op::WithNan(format) if float::is_nan(format, b) => b.clone(),
            Op::WithNan(format) => format.nan(),
        }
    }
}

fn is_below_zero(bits: &Bits, sign: Sign) -> bool {
    sign == Sign::Signed && bits.is_negative()
}

fn saturating_i32(bits: &Bits) -> i32 {
    let beyond = if bits.is_negative() { i32::MIN } else { i32::MAX };
    bits.to_i128().and_then(|value| value.try_into().ok()).unwrap_or(beyond)
}
