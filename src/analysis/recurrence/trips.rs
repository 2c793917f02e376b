//! How often a loop runs.

use super::{Body, Linear};
use crate::ir::{IntPredicate, Op};
use crate::num::{Bits, Sign};

/// The latch compares a value that moves by a constant with an invariant, and goes on while `low` is short of `high`.
#[derive(Clone, Debug)]
pub struct Trips {
    /// The two sides on the first trip.
    pub low: Linear,
    pub high: Linear,
    /// By how much each trip closes the gap.
    pub stride: Bits,
    /// `ne`, or a less-than predicate.
    pub predicate: IntPredicate,
}

impl Body<'_> {
    /// Of a loop that only its latch leaves.
    pub fn trips(&self) -> Option<Trips> {
        let function = self.function();
        let leaves = |&block| function.successors(block).iter().any(|&next| !self.has_block(next));
        self.blocks().iter().filter(|block| leaves(*block)).eq([&self.latch]).then_some(())?;
        let branch = Some(&self[function.terminator(self.latch)]).filter(|branch| branch.op == Op::Br)?;
        let compare = &self[branch.operands.first()?.inst()?];
        let Op::ICmp(predicate) = compare.op else { return None };
        let (predicate, swapped) = as_less(predicate, branch.blocks[0] != self.header)?;
        let side = |index: usize| self.evolution(&compare.operands[index]).filter(|side| side.assumes.is_empty());
        let (mut low, mut high) = (side(usize::from(swapped))?, side(usize::from(!swapped))?);
        (low.step.is_zero() != high.step.is_zero()).then_some(())?;
        let mut stride = low.step.as_number()?.sub(high.step.as_number()?);
        if stride.is_negative() && predicate == IntPredicate::Ne {
            (low, high, stride) = (high, low, stride.neg());
        }
        (!stride.is_negative()).then_some(Trips { low: low.start, high: high.start, stride, predicate })
    }
}

impl Trips {
    pub fn is_strict(&self) -> bool {
        matches!(self.predicate, IntPredicate::Ult | IntPredicate::Slt)
    }

    /// If not, the moving side may step over the bound and wrap, so that the count is only a least one.
    pub fn is_exact(&self) -> bool {
        self.stride.is_one() && (self.is_strict() || self.predicate == IntPredicate::Ne)
    }

    /// How often the latch branches back, if that is a constant.
    pub fn constant_repeats(&self) -> Option<Bits> {
        let gap = self.high.minus(&self.low).as_number().filter(|_| self.is_exact())?.clone();
        let Some(sign): Option<Sign> = self.predicate.sign() else { return Some(gap) };
        let goes_on = self.low.as_number()?.compare(self.high.as_number()?, sign).is_lt();
        Some(if goes_on { gap } else { Bits::zero(gap.width()) })
    }
}

/// The predicate, or its negation, as `ne` or a less-than, and whether that swaps the operands.
fn as_less(predicate: IntPredicate, negated: bool) -> Option<(IntPredicate, bool)> {
    use IntPredicate::*;
    Some(match (predicate, negated) {
        (Ne, false) | (Eq, true) => (Ne, false),
        (Ne | Eq, _) => return None,
        (Ult | Ule | Slt | Sle, false) => (predicate, false),
        (Ugt, false) | (Ule, true) => (Ult, true),
        (Uge, false) | (Ult, true) => (Ule, true),
        (Sgt, false) | (Sle, true) => (Slt, true),
        (Sge, false) | (Slt, true) => (Sle, true),
        (Ugt, true) => (Ule, false),
        (Uge, true) => (Ult, false),
        (Sgt, true) => (Sle, false),
        (Sge, true) => (Slt, false),
    })
}
