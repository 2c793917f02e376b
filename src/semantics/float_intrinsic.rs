//! Float intrinsics, one lane at a time.

use super::float::{Direction, FloatContext};
use super::{Choice, Domain, Input, Lane, Machine, Word, digest};
use crate::ir::{FloatOp, Intrinsic};
use crate::num::{Bits, FloatClass, Format, Rounding, Sign};
use crate::smt::Op;

fn rounding(intrinsic: Intrinsic) -> Option<Rounding> {
    use Intrinsic::*;
    Some(match intrinsic {
        Floor => Rounding::Down,
        Ceil => Rounding::Up,
        Trunc => Rounding::TowardZero,
        Rint | NearbyInt | RoundEven | LRint | LLRint => Rounding::NearestEven,
        Round | LRound | LLRound => Rounding::NearestAway,
        _ => return None,
    })
}

impl<D: Domain> Machine<'_, D> {
    /// `None` if this is no lane-wise float intrinsic. The result has `width` bits.
    pub(super) fn float_intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        context: FloatContext,
        width: u32,
        lanes: &[Lane<D>],
    ) -> Option<Lane<D>> {
        use Intrinsic::*;
        let (format, x) = (context.from, lanes[0].bits);
        Some(match intrinsic {
            FAbs => self.with_value_flags(context, Lane::of(x.unary(Op::FAbs(format)), lanes), lanes),
            CopySign => {
                let negative = self.free_zero_sign(context.flags, format, lanes[1]).bits.negative();
                let magnitude = x.unary(Op::FAbs(format));
                let bits = negative.select(magnitude.unary(Op::FNeg(format)), magnitude);
                self.with_value_flags(context, Lane::of(bits, lanes), lanes)
            }
            Sqrt => self.arithmetic(context, lanes, |_, x| x[0].unary(Op::FSqrt(format))),
            Fma => self.arithmetic(context, lanes, |_, x| x[0].ternary(Op::Fma(format), x[1], x[2])),
            FMulAdd => self.arithmetic(context, lanes, |machine, x| {
                let apart = x[0].binary(Op::FMul(format), x[1]).binary(Op::FAdd(format), x[2]);
                machine.choose_for_operands(Choice::Variant, 1).select(apart, x[0].ternary(Op::Fma(format), x[1], x[2]))
            }),
            Floor | Ceil | Trunc | Rint | NearbyInt | Round | RoundEven => {
                let op = Op::FRound(format, rounding(intrinsic)?);
                self.arithmetic(context, lanes, |_, x| x[0].unary(op))
            }
            LRound | LLRound | LRint | LLRint => {
                let whole = x.unary(Op::FRound(format, rounding(intrinsic)?));
                let fits = whole.unary(Op::FitsInt(format, Sign::Signed, width));
                let rounded = whole.unary(Op::FloatToInt(format, Sign::Signed, width));
                Lane::of(fits.select(rounded, self.choose(Choice::Frozen, width)), lanes)
            }
            MinNum | MaxNum | Minimum | Maximum | MinimumNum | MaximumNum => {
                self.arithmetic(context, lanes, |machine, x| machine.extremum(intrinsic, format, x[0], x[1]))
            }
            Canonicalize => {
                let lane =
                    self.arithmetic(context, lanes, |machine, x| machine.flushed(Direction::Output, format, x[0]));
                Lane::new(
                    lane.bits.is_nan(format).select(lane.bits | x.literal(format.quiet_mask()), lane.bits),
                    lane.poison,
                )
            }
            IsFpClass => {
                Lane::of(x.in_class(format, FloatClass::from_bits_truncate(lanes[1].bits.known_u64()? as u16)), lanes)
            }
            FpToSiSat => Lane::of(x.unary(Op::FloatToInt(format, Sign::Signed, width)), lanes),
            FpToUiSat => Lane::of(x.unary(Op::FloatToInt(format, Sign::Unsigned, width)), lanes),
            Ldexp | PowI => {
                let exponent = lanes[1];
                let lane = self.arithmetic(context, &lanes[..1], |machine, x| match intrinsic {
                    Ldexp => x[0].binary(Op::FScale(format), exponent.bits),
                    _ => machine.uninterpreted(intrinsic, format, &[x[0], exponent.bits]),
                });
                Lane { poison: lane.poison | exponent.poison, ..lane }
            }
            Sin | Cos | Tan | ASin | ACos | ATan | ATan2 | SinH | CosH | TanH | Pow | Exp | Exp2 | Exp10 | Log
            | Log2 | Log10 => {
                let lanes: Vec<_> =
                    lanes.iter().map(|&lane| self.free_zero_sign(context.flags, format, lane)).collect();
                let lanes: Vec<_> = lanes.iter().map(|lane| Lane::new(lane.bits, lane.poison)).collect();
                self.arithmetic(context, &lanes, |machine, x| machine.uninterpreted(intrinsic, format, x))
            }
            _ => return None,
        })
    }

    fn extremum(&mut self, intrinsic: Intrinsic, format: Format, x: Word<D>, y: Word<D>) -> Word<D> {
        use Intrinsic::*;
        let zeros_ascend = x.in_class(format, FloatClass::NEG_ZERO) & y.in_class(format, FloatClass::POS_ZERO);
        let ascend = x.binary(Op::FLess(format), y) | zeros_ascend;
        let best =
            if matches!(intrinsic, MinNum | Minimum | MinimumNum) { ascend.select(x, y) } else { ascend.select(y, x) };
        let nan = x.literal(format.nan());
        let (x_nan, y_nan) = (x.is_nan(format), y.is_nan(format));
        let gives_nan = match intrinsic {
            Minimum | Maximum => x_nan | y_nan,
            MinimumNum | MaximumNum => x_nan & y_nan,
            _ => {
                // A signaling NaN gives NaN, unless it is treated as quiet, which any operation may do.
                let signals =
                    x.in_class(format, FloatClass::SIGNALING_NAN) | y.in_class(format, FloatClass::SIGNALING_NAN);
                x_nan & y_nan | signals & self.choose_for_operands(Choice::Variant, 1)
            }
        };
        gives_nan.select(nan, x_nan.select(y, y_nan.select(x, best)))
    }

    /// A function of which little more is known than that it is one.
    fn uninterpreted(&mut self, intrinsic: Intrinsic, format: Format, operands: &[Word<D>]) -> Word<D> {
        use Intrinsic::*;
        let (nan, x) = (operands[0].literal(format.nan()), operands[0]);
        let canonical = |word: Word<D>| word.binary(Op::WithNan(format), nan);
        let mut arguments = operands.to_vec();
        let floats = if intrinsic == PowI { 1 } else { operands.len() };
        arguments[..floats].iter_mut().for_each(|word| *word = canonical(*word));
        let (even, odd) = (matches!(intrinsic, Cos | CosH), matches!(intrinsic, Sin | Tan | ASin | ATan | SinH | TanH));
        if even || odd {
            arguments[0] = arguments[0].unary(Op::FAbs(format));
        }
        let mut result = self.input(Input::Function(digest((intrinsic, format))), &arguments, format.width());
        if odd {
            result = x.negative().select(result.unary(Op::FNeg(format)), result);
        }
        if matches!(intrinsic, Exp | Exp2 | Exp10 | CosH | ACos) {
            result = result.unary(Op::FAbs(format));
        }
        let mut invented = self.truth(true);
        for (condition, exact) in exact_cases(intrinsic, format, operands) {
            result = condition.select(exact, result);
            invented &= !condition;
        }
        self.approximate_if(invented, "a transcendental function has no exact model");
        canonical(result)
    }

    /// The fraction and the exponent of `llvm.frexp`.
    pub(super) fn frexp(&mut self, context: FloatContext, a: Lane<D>, width: u32) -> (Lane<D>, Lane<D>) {
        let (format, fraction_bits) = (context.from, u32::from(context.from.fraction_bits));
        let x = self.flushed(Direction::Input, format, a.bits);
        let biased = x.extract(fraction_bits, format.exponent_bits.into()).resize(Sign::Unsigned, 32);
        let zeros = x.extract(0, fraction_bits).unary(Op::LeadingZeros).resize(Sign::Unsigned, 32);
        let exponent = biased.is(0).select(-zeros, biased) - biased.number(format.max_exponent() - 1);
        let exponent = x.in_class(format, FloatClass::ZERO).select(exponent.number(0), exponent);
        let fraction = self.arithmetic(context, &[a], |_, x| x[0].binary(Op::FScale(format), -exponent));
        let unspecified = x.in_class(format, FloatClass::NAN | FloatClass::INFINITY);
        let exponent = unspecified.select(self.choose(Choice::Frozen, width), exponent.resize(Sign::Signed, width));
        (fraction, Lane::new(exponent, fraction.poison))
    }

    /// Folds from the left, after the start value if there is one. `None` if this is no float reduction.
    pub(super) fn float_reduction(
        &mut self,
        intrinsic: Intrinsic,
        context: FloatContext,
        lanes: &[Lane<D>],
    ) -> Option<Lane<D>> {
        use Intrinsic::*;
        let (format, first) = (context.from, lanes[0]);
        let start = self.excluding_classes(context.flags, format, first, &[first]);
        lanes[1..].iter().try_fold(start, |sum, &lane| match intrinsic {
            ReduceFAdd => Some(self.float_binary(FloatOp::FAdd, context, sum, lane)),
            ReduceFMul => Some(self.float_binary(FloatOp::FMul, context, sum, lane)),
            ReduceFMax => self.float_intrinsic(MaxNum, context, format.width(), &[sum, lane]),
            ReduceFMin => self.float_intrinsic(MinNum, context, format.width(), &[sum, lane]),
            ReduceFMaximum => self.float_intrinsic(Maximum, context, format.width(), &[sum, lane]),
            ReduceFMinimum => self.float_intrinsic(Minimum, context, format.width(), &[sum, lane]),
            _ => None,
        })
    }
}

/// The results that C's Annex F fixes, each with its condition. A later case overrides an earlier one.
fn exact_cases<D: Domain>(intrinsic: Intrinsic, format: Format, operands: &[Word<D>]) -> Vec<(Word<D>, Word<D>)> {
    use Intrinsic::*;
    let (x, y) = (operands[0], operands[operands.len() - 1]);
    let (one, nan, zero) = (x.literal(format.one()), x.literal(format.nan()), x.literal(Bits::zero(format.width())));
    let (x_nan, x_zero) = ((x.is_nan(format), nan), x.in_class(format, FloatClass::ZERO));
    let below_zero = x.binary(Op::FLess(format), zero);
    match intrinsic {
        Sin | Tan => vec![x_nan, (x_zero, x), (x.in_class(format, FloatClass::INFINITY), nan)],
        Cos => vec![x_nan, (x_zero, one), (x.in_class(format, FloatClass::INFINITY), nan)],
        ASin | ATan | SinH | TanH => vec![x_nan, (x_zero, x)],
        CosH | Exp | Exp10 => vec![x_nan, (x_zero, one)],
        Exp2 => {
            let whole = x.unary(Op::FloatToInt(format, Sign::Signed, 32));
            let is_whole = whole.unary(Op::IntToFloat(Sign::Signed, format)).binary(Op::FEq(format), x);
            vec![x_nan, (is_whole, one.binary(Op::FScale(format), whole))]
        }
        Log | Log2 | Log10 => vec![x_nan, (x.equals(one), zero), (below_zero, nan)],
        ATan2 => vec![x_nan, (y.is_nan(format), nan)],
        Pow => vec![
            x_nan,
            (y.is_nan(format), nan),
            (y.equals(one), x),
            (x.equals(one) | y.in_class(format, FloatClass::ZERO), one),
        ],
        PowI => vec![x_nan, (y.is(1), x), (y.is(0), one)],
        _ => vec![x_nan],
    }
}
