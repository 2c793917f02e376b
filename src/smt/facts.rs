//! What is known of every value of a term: some of its bits, and its range under each sign.

use super::term::View;
use super::{Op, Term, Terms};
use crate::num::{Bits, Sign};

/// Facts about a term of at most [`Facts::MAX_WIDTH`] bits. Both ranges include their ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Facts {
    pub width: u32,
    pub zeros: u128,
    pub ones: u128,
    pub unsigned: (u128, u128),
    pub signed: (i128, i128),
}

fn mask(width: u32) -> u128 {
    !u128::MAX.unbounded_shl(width)
}

fn bit_length(value: u128) -> u32 {
    128 - value.leading_zeros()
}

fn overlap<T: Ord>(a: (T, T), b: (T, T)) -> (T, T) {
    (a.0.max(b.0), a.1.min(b.1))
}

fn hull<T: Ord>(a: (T, T), b: (T, T)) -> (T, T) {
    (a.0.min(b.0), a.1.max(b.1))
}

impl Facts {
    pub const MAX_WIDTH: u32 = 128;

    pub fn unknown(width: u32) -> Facts {
        let max = (mask(width) >> 1) as i128;
        Facts { width, zeros: 0, ones: 0, unsigned: (0, mask(width)), signed: (!max, max) }
    }

    pub fn constant(width: u32, value: u128) -> Facts {
        let signed = Facts::unknown(width).to_signed(value);
        Facts { width, zeros: !value & mask(width), ones: value, unsigned: (value, value), signed: (signed, signed) }
    }

    pub fn from_bits(width: u32, zeros: u128, ones: u128) -> Facts {
        Facts { zeros: zeros & mask(width), ones: ones & mask(width), ..Facts::unknown(width) }.tightened()
    }

    fn truth(always: bool, never: bool) -> Facts {
        if always || never { Facts::constant(1, always.into()) } else { Facts::unknown(1) }
    }

    fn to_signed(self, value: u128) -> i128 {
        ((value << (128 - self.width)) as i128) >> (128 - self.width)
    }

    pub fn value(&self) -> Option<Bits> {
        (self.unsigned.0 == self.unsigned.1).then(|| Bits::new(self.width, self.unsigned.0))
    }

    /// Whether no value fits, which only assumptions can bring about.
    pub fn is_empty(&self) -> bool {
        self.zeros & self.ones != 0 || self.unsigned.0 > self.unsigned.1 || self.signed.0 > self.signed.1
    }

    pub fn is_nonnegative(&self) -> bool {
        self.signed.0 >= 0
    }

    /// The bits that are not known to be zero.
    pub fn possible(&self) -> u128 {
        !self.zeros & mask(self.width)
    }

    /// The fewest bits that hold every value.
    pub fn needed_width(&self, sign: Sign) -> u32 {
        match sign {
            Sign::Unsigned => bit_length(self.unsigned.1).max(1),
            Sign::Signed => bit_length((!self.signed.0).max(self.signed.1).max(0) as u128) + 1,
        }
    }

    /// The largest absolute value.
    pub fn magnitude(&self) -> u128 {
        self.signed.0.unsigned_abs().max(self.signed.1.unsigned_abs())
    }

    /// Lets the bits and the two ranges inform each other.
    fn tightened(mut self) -> Facts {
        let (all, top) = (mask(self.width), 1 << (self.width - 1));
        self.unsigned = overlap(self.unsigned, (self.ones, self.possible()));
        let lowest = self.ones | top & self.possible();
        let highest = self.possible() & !top | self.ones & top;
        self.signed = overlap(self.signed, (self.to_signed(lowest), self.to_signed(highest)));
        if (self.signed.0 < 0) == (self.signed.1 < 0) {
            self.unsigned = overlap(self.unsigned, (self.signed.0 as u128 & all, self.signed.1 as u128 & all));
        }
        let (low, high) = self.unsigned;
        if (low ^ high) & top == 0 {
            self.signed = overlap(self.signed, (self.to_signed(low), self.to_signed(high)));
        }
        let prefix = all & !mask(bit_length(low ^ high));
        self.ones |= low & prefix;
        self.zeros |= !low & prefix;
        self
    }

    /// What holds if both hold.
    pub fn and(&self, other: &Facts) -> Facts {
        Facts {
            width: self.width,
            zeros: self.zeros | other.zeros,
            ones: self.ones | other.ones,
            unsigned: overlap(self.unsigned, other.unsigned),
            signed: overlap(self.signed, other.signed),
        }
        .tightened()
    }

    /// What holds if either holds.
    pub fn or(&self, other: &Facts) -> Facts {
        Facts {
            width: self.width,
            zeros: self.zeros & other.zeros,
            ones: self.ones & other.ones,
            unsigned: hull(self.unsigned, other.unsigned),
            signed: hull(self.signed, other.signed),
        }
    }

    fn within_unsigned(self, low: u128, high: u128) -> Facts {
        Facts { unsigned: overlap(self.unsigned, (low, high)), ..self }.tightened()
    }

    fn within_signed(self, low: i128, high: i128) -> Facts {
        Facts { signed: overlap(self.signed, (low, high)), ..self }.tightened()
    }

    /// The facts of both sides, given that `a < b` is `holds`.
    pub fn given_less(sign: Sign, a: &Facts, b: &Facts, holds: bool) -> (Facts, Facts) {
        let (low, high) = if holds { (a, b) } else { (b, a) };
        let (low, high) = match sign {
            Sign::Unsigned => (
                low.within_unsigned(0, high.unsigned.1.saturating_sub(holds.into())),
                high.within_unsigned(low.unsigned.0.saturating_add(holds.into()), u128::MAX),
            ),
            Sign::Signed => (
                low.within_signed(i128::MIN, high.signed.1.saturating_sub(holds.into())),
                high.within_signed(low.signed.0.saturating_add(holds.into()), i128::MAX),
            ),
        };
        if holds { (low, high) } else { (high, low) }
    }

    /// The facts, given that the value is not the constant `other`.
    pub fn without(&self, other: &Facts) -> Facts {
        let (unsigned, signed) = (other.unsigned.0, other.signed.0);
        self.within_unsigned(
            self.unsigned.0.saturating_add((self.unsigned.0 == unsigned).into()),
            self.unsigned.1.saturating_sub((self.unsigned.1 == unsigned).into()),
        )
        .within_signed(
            self.signed.0.saturating_add((self.signed.0 == signed).into()),
            self.signed.1.saturating_sub((self.signed.1 == signed).into()),
        )
    }

    /// The facts of a result of `width` bits, from those of its first and last argument. Not for `Ite`.
    pub fn of(op: Op, a: &Facts, b: &Facts, width: u32) -> Facts {
        let any = Facts::unknown(width);
        match op {
            Op::Not => a.not(),
            Op::And => a.bitwise_and(b),
            Op::Or => a.not().bitwise_and(&b.not()).not(),
            Op::Xor => {
                Facts::from_bits(width, a.zeros & b.zeros | a.ones & b.ones, a.zeros & b.ones | a.ones & b.zeros)
            }
            Op::Eq => Facts::truth(false, a.and(b).is_empty()),
            Op::Less(Sign::Unsigned) => Facts::truth(a.unsigned.1 < b.unsigned.0, a.unsigned.0 >= b.unsigned.1),
            Op::Less(Sign::Signed) => Facts::truth(a.signed.1 < b.signed.0, a.signed.0 >= b.signed.1),
            Op::Neg => a.not().sum(&Facts::constant(width, 0), true),
            Op::Add => a.sum(b, false),
            Op::Sub => a.sum(&b.not(), true),
            Op::Mul => a.product(b),
            Op::Div(sign) => a.quotient(b, sign),
            Op::Rem(sign) => a.remainder(b, sign),
            Op::AddOverflows(sign) => Facts::truth(false, a.exact(Op::Add, b, sign).is_some()),
            Op::SubOverflows(sign) => Facts::truth(false, a.exact(Op::Sub, b, sign).is_some()),
            Op::MulOverflows(sign) => Facts::truth(false, a.exact(Op::Mul, b, sign).is_some()),
            Op::Shl => a.shifted_left(b),
            Op::Shr(sign) => a.shifted_right(b, sign),
            Op::Extract { low, .. } => a.slice(low, width),
            Op::Concat => Facts::from_bits(width, a.zeros << b.width | b.zeros, a.ones << b.width | b.ones)
                .within_unsigned(a.unsigned.0 << b.width | b.unsigned.0, a.unsigned.1 << b.width | b.unsigned.1),
            Op::Extend(Sign::Unsigned, _) => Facts { width, signed: any.signed, ..*a }.tightened(),
            Op::Extend(Sign::Signed, _) => Facts { width, unsigned: any.unsigned, ..*a }.tightened(),
            Op::CountOnes => any.within_unsigned(
                a.ones.count_ones().max((a.unsigned.0 > 0).into()).into(),
                a.possible().count_ones().into(),
            ),
            Op::LeadingZeros => any
                .within_unsigned((width - bit_length(a.unsigned.1)).into(), (width - bit_length(a.unsigned.0)).into()),
            Op::TrailingZeros => any.within_unsigned(
                a.zeros.trailing_ones().into(),
                a.ones.trailing_zeros().min(width - u32::from(a.unsigned.0 > 0)).into(),
            ),
            _ => any,
        }
    }

    fn not(&self) -> Facts {
        let all = mask(self.width);
        Facts {
            width: self.width,
            zeros: self.ones,
            ones: self.zeros,
            unsigned: (!self.unsigned.1 & all, !self.unsigned.0 & all),
            signed: (!self.signed.1, !self.signed.0),
        }
    }

    fn bitwise_and(&self, other: &Facts) -> Facts {
        Facts::from_bits(self.width, self.zeros | other.zeros, self.ones & other.ones)
            .within_unsigned(0, self.unsigned.1.min(other.unsigned.1))
    }

    /// The range of a sum, difference or product, if it never overflows.
    fn exact(&self, op: Op, other: &Facts, sign: Sign) -> Option<Facts> {
        macro_rules! corners {
            ($range:ident) => {{
                let ((a, b), (c, d)) = (self.$range, other.$range);
                let values = [(a, c), (a, d), (b, c), (b, d)].map(|(x, y)| match op {
                    Op::Add => x.checked_add(y),
                    Op::Sub => x.checked_sub(y),
                    _ => x.checked_mul(y),
                });
                let range = (values.into_iter().min()??, values.into_iter().max()??);
                let any = Facts::unknown(self.width);
                (overlap(range, any.$range) == range).then_some(Facts { $range: range, ..any })
            }};
        }
        match sign {
            Sign::Unsigned => corners!(unsigned),
            Sign::Signed => corners!(signed),
        }
    }

    fn sum(&self, other: &Facts, carry: bool) -> Facts {
        let add = |a: u128, b: u128| a.wrapping_add(b).wrapping_add(carry.into());
        let (most, least) = (add(self.possible(), other.possible()), add(self.ones, other.ones));
        let known_carries = !(most ^ self.possible() ^ other.possible()) | (least ^ self.ones ^ other.ones);
        let known = (self.zeros | self.ones) & (other.zeros | other.ones) & known_carries;
        let mut facts = Facts::from_bits(self.width, !most & known, least & known);
        // A range stays a range if it is shorter than the ring and both of its ends wrap alike.
        let all = mask(self.width);
        let short = |a: u128, b: u128| a.checked_add(b).is_some_and(|length| length <= all);
        let (a, b) = (self.unsigned, other.unsigned);
        let (low, high) = (add(a.0, b.0) & all, add(a.1, b.1) & all);
        if short(a.1.abs_diff(a.0), b.1.abs_diff(b.0)) && low <= high {
            facts = facts.within_unsigned(low, high);
        }
        let (a, b) = (self.signed, other.signed);
        let (low, high) =
            (self.to_signed(add(a.0 as u128, b.0 as u128)), self.to_signed(add(a.1 as u128, b.1 as u128)));
        if short(a.1.abs_diff(a.0), b.1.abs_diff(b.0)) && low <= high {
            facts = facts.within_signed(low, high);
        }
        facts
    }

    fn product(&self, other: &Facts) -> Facts {
        let known_low = |facts: &Facts| (facts.zeros | facts.ones).trailing_ones();
        let (a_zeros, b_zeros) = (self.zeros.trailing_ones(), other.zeros.trailing_ones());
        let known = mask((known_low(self) + b_zeros).min(known_low(other) + a_zeros));
        let low = (self.ones & mask(known_low(self))).wrapping_mul(other.ones & mask(known_low(other)));
        let ranges = [Sign::Unsigned, Sign::Signed].into_iter().filter_map(|sign| self.exact(Op::Mul, other, sign));
        ranges.fold(Facts::from_bits(self.width, !low & known, low & known), |facts, range| facts.and(&range))
    }

    fn quotient(&self, divisor: &Facts, sign: Sign) -> Facts {
        let any = Facts::unknown(self.width);
        let ((low, high), (least, most)) = (self.signed, divisor.signed);
        match sign {
            Sign::Unsigned if divisor.unsigned.0 > 0 => {
                any.within_unsigned(self.unsigned.0 / divisor.unsigned.1.max(1), self.unsigned.1 / divisor.unsigned.0)
            }
            Sign::Signed if least > 0 && most > 0 => {
                any.within_signed((low / least).min(low / most), (high / least).max(high / most))
            }
            _ => any,
        }
    }

    fn remainder(&self, divisor: &Facts, sign: Sign) -> Facts {
        let facts = Facts::from_bits(self.width, mask((self.zeros & divisor.zeros).trailing_ones()), 0);
        let below = |bound: u128| if divisor.unsigned.0 > 0 { bound.saturating_sub(1) } else { u128::MAX };
        match sign {
            Sign::Unsigned => facts.within_unsigned(0, self.unsigned.1.min(below(divisor.unsigned.1))),
            Sign::Signed => {
                let bound = i128::try_from(below(divisor.magnitude())).map_or((i128::MIN, i128::MAX), |b| (-b, b));
                let (low, high) = overlap(bound, hull(self.signed, (0, 0)));
                facts.within_signed(low, high)
            }
        }
    }

    fn amounts(&self) -> (u32, u32) {
        (self.unsigned.0.min(self.width.into()) as u32, self.unsigned.1.min(self.width.into()) as u32)
    }

    fn shifted_left(&self, amount: &Facts) -> Facts {
        let (least, most) = amount.amounts();
        let facts = Facts::from_bits(self.width, mask(self.zeros.trailing_ones() + least), 0);
        if bit_length(self.unsigned.1) + most > self.width {
            return facts;
        }
        facts.within_unsigned(self.unsigned.0.unbounded_shl(least), self.unsigned.1.unbounded_shl(most))
    }

    fn shifted_right(&self, amount: &Facts, sign: Sign) -> Facts {
        let (any, (least, most)) = (Facts::unknown(self.width), amount.amounts());
        let by = |value: i128| (value.unbounded_shr(least), value.unbounded_shr(most));
        let (low, high) = (by(self.signed.0), by(self.signed.1));
        match sign {
            Sign::Unsigned => {
                any.within_unsigned(self.unsigned.0.unbounded_shr(most), self.unsigned.1.unbounded_shr(least))
            }
            Sign::Signed => any.within_signed(low.0.min(low.1), high.0.max(high.1)),
        }
    }

    fn slice(&self, low: u32, width: u32) -> Facts {
        let mut facts = Facts::from_bits(width, self.zeros >> low, self.ones >> low);
        let (least, most) = (self.unsigned.0 >> low, self.unsigned.1 >> low);
        if (least ^ most) & !mask(width) == 0 {
            facts = facts.within_unsigned(least & mask(width), most & mask(width));
        }
        if self.needed_width(Sign::Signed) <= low + width {
            facts = facts.within_signed(self.signed.0 >> low, self.signed.1 >> low);
        }
        facts
    }
}

impl Terms {
    /// `None` if the result is too wide.
    pub(super) fn result_facts(&self, op: Op, args: &[Term]) -> Option<Facts> {
        let (first, last) = (args[0], args[args.len() - 1]);
        let width = op.result_width(self.width(first), self.width(last));
        match (op, &self.known[first.index()], &self.known[last.index()]) {
            _ if width > Facts::MAX_WIDTH => None,
            (Op::Ite, ..) => Some(self.arm_facts(first, true, args[1])?.or(&self.arm_facts(first, false, last)?)),
            (_, Some(a), Some(b)) if op.float_operand().is_none() => Some(Facts::of(op, a, b, width)),
            _ => Some(Facts::unknown(width)),
        }
    }

    /// The facts of `arm`, where `condition` is `holds`.
    fn arm_facts(&self, condition: Term, holds: bool, arm: Term) -> Option<Facts> {
        match self.view(condition) {
            View::Binary(Op::Less(sign), a, b) if arm == a || arm == b => {
                let sides = Facts::given_less(sign, &self.facts(a)?, &self.facts(b)?, holds);
                Some(if arm == a { sides.0 } else { sides.1 }).filter(|facts| !facts.is_empty()).or(self.facts(arm))
            }
            _ => self.facts(arm),
        }
    }
}
