//! Integer instructions.

use super::{Domain, Lane, Machine, Word};
use crate::ir::{BinaryOp, Flags, IntPredicate};
use crate::num::Sign::{self, Signed, Unsigned};
use crate::smt::Op;

/// The ways in which the flags promise not to wrap, each with its keyword.
pub(super) fn wrap_promises(flags: Flags) -> impl Iterator<Item = (Sign, &'static str)> {
    let all = [(Flags::NUW, Unsigned, "nuw"), (Flags::NSW, Signed, "nsw")];
    all.into_iter().filter(move |(flag, ..)| flags.contains(*flag)).map(|(_, sign, keyword)| (sign, keyword))
}

pub(super) fn compare<D: Domain>(predicate: IntPredicate, a: Word<D>, b: Word<D>) -> Word<D> {
    use IntPredicate::*;
    let sign = predicate.sign().unwrap_or(Unsigned);
    match predicate {
        Eq => a.equals(b),
        Ne => a.differs(b),
        Ult | Slt => a.less(sign, b),
        Ugt | Sgt => b.less(sign, a),
        Uge | Sge => !a.less(sign, b),
        Ule | Sle => !b.less(sign, a),
    }
}

impl<D: Domain> Machine<'_, D> {
    pub(super) fn binary(&mut self, op: BinaryOp, flags: Flags, a: Lane<D>, b: Lane<D>) -> Lane<D> {
        let (x, y) = (a.bits, b.bits);
        match op {
            BinaryOp::Add => self.wrapping(Op::Add, Op::AddOverflows, flags, a, b),
            BinaryOp::Sub => self.wrapping(Op::Sub, Op::SubOverflows, flags, a, b),
            BinaryOp::Mul => self.wrapping(Op::Mul, Op::MulOverflows, flags, a, b),
            BinaryOp::UDiv => self.divide(Op::Div, Unsigned, flags, a, b),
            BinaryOp::SDiv => self.divide(Op::Div, Signed, flags, a, b),
            BinaryOp::URem => self.divide(Op::Rem, Unsigned, flags, a, b),
            BinaryOp::SRem => self.divide(Op::Rem, Signed, flags, a, b),
            BinaryOp::Shl => {
                let shifted = self.shifted(x << y, a, b);
                wrap_promises(flags).fold(shifted, |lane, (sign, keyword)| {
                    self.poison_if(lane, lane.bits.shr(sign, y).differs(x), keyword)
                })
            }
            BinaryOp::LShr => self.shift_right(Unsigned, flags, a, b),
            BinaryOp::AShr => self.shift_right(Signed, flags, a, b),
            BinaryOp::And => Lane::of(x & y, &[a, b]),
            BinaryOp::Xor => Lane::of(x ^ y, &[a, b]),
            BinaryOp::Or if flags.contains(Flags::DISJOINT) => {
                self.poison_if(Lane::of(x | y, &[a, b]), !(x & y).is(0), "disjoint")
            }
            BinaryOp::Or => Lane::of(x | y, &[a, b]),
        }
    }

    fn wrapping(&self, op: Op, overflows: fn(Sign) -> Op, flags: Flags, a: Lane<D>, b: Lane<D>) -> Lane<D> {
        wrap_promises(flags).fold(Lane::of(a.bits.binary(op, b.bits), &[a, b]), |lane, (sign, keyword)| {
            self.poison_if(lane, a.bits.binary(overflows(sign), b.bits), keyword)
        })
    }

    fn divide(&mut self, op: fn(Sign) -> Op, sign: Sign, flags: Flags, a: Lane<D>, b: Lane<D>) -> Lane<D> {
        let (x, y) = (a.bits, b.bits);
        self.require_divisor(b);
        if sign == Signed {
            let least = a.poison | x.equals(x.min_value(Signed));
            self.undefined_if(least & y.is(-1), "signed division overflows");
        }
        let lane = Lane::new(x.binary(op(sign), y), a.poison);
        if flags.contains(Flags::EXACT) {
            self.poison_if(lane, !x.binary(Op::Rem(sign), y).is(0), "exact")
        } else {
            lane
        }
    }

    pub(super) fn require_divisor(&mut self, divisor: Lane<D>) {
        self.undefined_if(divisor.poison, "division by poison");
        self.undefined_if(divisor.bits.is(0), "division by zero");
    }

    /// The result of a shift, poison if the amount is too large.
    pub(super) fn shifted(&self, bits: Word<D>, value: Lane<D>, amount: Lane<D>) -> Lane<D> {
        let too_far = bits.number(bits.width() - 1).below(amount.bits);
        self.poison_if(Lane::of(bits, &[value, amount]), too_far, "a shift by the width or more")
    }

    fn shift_right(&self, sign: Sign, flags: Flags, a: Lane<D>, b: Lane<D>) -> Lane<D> {
        let lane = self.shifted(a.bits.shr(sign, b.bits), a, b);
        if flags.contains(Flags::EXACT) {
            self.poison_if(lane, (lane.bits << b.bits).differs(a.bits), "exact")
        } else {
            lane
        }
    }

    pub(super) fn icmp(&self, predicate: IntPredicate, flags: Flags, a: Lane<D>, b: Lane<D>) -> Lane<D> {
        let lane = Lane::of(compare(predicate, a.bits, b.bits), &[a, b]);
        if flags.contains(Flags::SAMESIGN) {
            return self.poison_if(lane, a.bits.negative() ^ b.bits.negative(), "samesign");
        }
        lane
    }

    pub(super) fn truncate(&self, flags: Flags, a: Lane<D>, width: u32) -> Lane<D> {
        wrap_promises(flags).fold(Lane::of(a.bits.extract(0, width), &[a]), |lane, (sign, keyword)| {
            self.poison_if(lane, !a.bits.fits(sign, width), keyword)
        })
    }

    /// The operand of a `zext` or `uitofp`, poison if it breaks `nneg`.
    pub(super) fn non_negative(&self, flags: Flags, a: Lane<D>) -> Lane<D> {
        if flags.contains(Flags::NNEG) { self.poison_if(a, a.bits.negative(), "nneg") } else { a }
    }
}
