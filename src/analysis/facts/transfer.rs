//! From facts about operands to facts about a result.

use super::{Facts, Interval, KnownBits, bounds};
use crate::ir::{BinaryOp, Flags, Intrinsic};
use crate::num::{Bits, Sign};

impl Facts {
    /// Of the numbers from `low` up to `high`, which may wrap around.
    pub fn between(low: &Bits, high: &Bits) -> Facts {
        let end = |bits, sign| bounds(&KnownBits::constant(bits), sign);
        let range = |sign| {
            let ordered = low.compare(high, sign).is_le();
            Some(end(low, sign)?.union(end(high, sign)?)).filter(|_| ordered)
        };
        Facts::new(KnownBits::unknown(low.width()), 1, range)
    }

    pub fn binary(op: BinaryOp, flags: Flags, a: &Facts, b: &Facts) -> Facts {
        let width = a.width();
        let shared_sign_bits = a.sign_bits.min(b.sign_bits);
        let bitwise = |known| Facts::new(known, shared_sign_bits, |_| None);
        let arithmetic = |known, sign_bits: u32| {
            let range = |sign| {
                let exact = Facts::exact_range(op, sign, a, b)?;
                let promised = flags.contains(if sign == Sign::Signed { Flags::NSW } else { Flags::NUW });
                let all = Interval::of_type(width, sign)?;
                exact.intersection(all).filter(|_| promised || all.covers(exact))
            };
            Facts::new(known, sign_bits.max(1), range)
        };
        match op {
            BinaryOp::And => bitwise(a.known.and(&b.known)),
            BinaryOp::Or => bitwise(a.known.or(&b.known)),
            BinaryOp::Xor => bitwise(a.known.xor(&b.known)),
            BinaryOp::Add => arithmetic(a.known.plus(&b.known), shared_sign_bits - 1),
            BinaryOp::Sub => arithmetic(a.known.minus(&b.known), shared_sign_bits - 1),
            BinaryOp::Mul => arithmetic(a.known.times(&b.known), (a.sign_bits + b.sign_bits).saturating_sub(width + 1)),
            BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr => a.shifted(op, b),
            BinaryOp::UDiv => {
                let divisor = b.min(Sign::Unsigned).max(Bits::one(width));
                Facts::at_most(&a.max(Sign::Unsigned).udiv(&divisor))
            }
            BinaryOp::URem => Facts::at_most(&a.max(Sign::Unsigned).min(b.max(Sign::Unsigned).sub(&Bits::one(width)))),
            BinaryOp::SDiv => Facts::new(KnownBits::unknown(width), (a.sign_bits - 1).max(1), |_| None),
            BinaryOp::SRem => {
                let known = KnownBits::zeros(width, a.known.leading_zeros(), 0);
                Facts::new(known, a.sign_bits.max(b.sign_bits), |_| None)
            }
        }
    }

    /// The range of a sum, difference or product before it wraps.
    pub fn exact_range(op: BinaryOp, sign: Sign, a: &Facts, b: &Facts) -> Option<Interval> {
        let (a, b) = (a.range(sign)?, b.range(sign)?);
        match op {
            BinaryOp::Add => a.plus(b),
            BinaryOp::Sub => a.minus(b),
            BinaryOp::Mul => a.times(b),
            _ => None,
        }
    }

    /// After a truncation, or an extension as `sign` says.
    pub fn resized(&self, width: u32, sign: Sign) -> Facts {
        let known = self.known.moved(|bits| bits.resize(width, sign));
        let narrows = width < self.width();
        let sign_bits =
            if narrows || sign == Sign::Signed { (self.sign_bits + width).saturating_sub(self.width()) } else { 1 };
        let range = |read_as| {
            let range = self.range(if narrows { read_as } else { sign })?;
            Interval::of_type(width, read_as)?.covers(range).then_some(range)
        };
        Facts::new(known, sign_bits.max(1), range)
    }

    /// `None` for an intrinsic of which nothing is known. Only integer operands are asked for.
    pub fn intrinsic(intrinsic: Intrinsic, width: u32, operand: impl Fn(usize) -> Facts) -> Option<Facts> {
        let chosen = |sign, choose: fn(i128, i128) -> i128| {
            let (a, b) = (operand(0), operand(1));
            let either = a.either(&b);
            let bounds = a.range(sign).zip(b.range(sign));
            let range = bounds.map(|(a, b)| Interval { low: choose(a.low, b.low), high: choose(a.high, b.high) });
            Facts::new(either.known, either.sign_bits, |read_as| range.filter(|_| read_as == sign))
        };
        Some(match intrinsic {
            Intrinsic::UMin => chosen(Sign::Unsigned, i128::min),
            Intrinsic::UMax => chosen(Sign::Unsigned, i128::max),
            Intrinsic::SMin => chosen(Sign::Signed, i128::min),
            Intrinsic::SMax => chosen(Sign::Signed, i128::max),
            Intrinsic::CtPop | Intrinsic::Ctlz | Intrinsic::Cttz => Facts::at_most(&Bits::new(width, width.into())),
            Intrinsic::Abs => {
                let a = operand(0);
                Facts::at_most(&a.min(Sign::Signed).abs().max(a.max(Sign::Signed).abs()))
            }
            _ => return None,
        })
    }

    fn at_most(limit: &Bits) -> Facts {
        let known = KnownBits::zeros(limit.width(), limit.leading_zeros(), 0);
        let range = bounds(&KnownBits::constant(limit), Sign::Unsigned).map(|end| end.union(Interval::point(0)));
        Facts::new(known, 1, |sign| range.filter(|_| sign == Sign::Unsigned))
    }

    fn shifted(&self, op: BinaryOp, amount: &Facts) -> Facts {
        let width = self.width();
        let [least, most] =
            [amount.min(Sign::Unsigned), amount.max(Sign::Unsigned)].map(|by| by.shift_amount().min(width - 1));
        let (leading, trailing) = (self.known.leading_zeros(), self.known.trailing_zeros());
        let (shift, zeros, sign_bits): (fn(&Bits, u32) -> Bits, _, _) = match op {
            BinaryOp::Shl => {
                (Bits::shl_by, (leading.saturating_sub(most), trailing + least), self.sign_bits.saturating_sub(most))
            }
            BinaryOp::LShr => (Bits::lshr_by, (leading + least, trailing.saturating_sub(most)), 1),
            _ => (Bits::ashr_by, (leading, trailing.saturating_sub(most)), self.sign_bits + least),
        };
        let known = if least == most {
            self.known.moved(|bits| shift(bits, least))
        } else {
            KnownBits::zeros(width, zeros.0, zeros.1)
        };
        Facts::new(known, sign_bits.clamp(1, width), |_| None)
    }
}
