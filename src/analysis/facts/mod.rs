//! Known bits, sign bits and ranges of integers.
//!
//! A fact is true of every lane that is not poison, for every choice of undef. It follows from the value's
//! definition alone, never from a branch or an assumption, so it holds wherever the value is used.

mod interval;
mod known;
#[cfg(test)]
mod tests;
mod transfer;

use std::cmp::{max_by, min_by};

pub use interval::Interval;
pub use known::KnownBits;

use crate::ir::{Attr, Attrs, CastOp, Constant, ConstantKind, Function, Inst, Op, Value};
use crate::num::{Bits, Sign};

/// How many definitions deep a query looks. The limit makes each query cost a constant and need no cache.
const DEPTH: u32 = 6;
/// A phi with more inputs is not looked into.
const PHI_INPUTS: usize = 16;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Facts {
    pub known: KnownBits,
    /// How many leading bits are equal: at least one.
    pub sign_bits: u32,
    /// Indexed by [`Sign`]. `None` where the bounds would not fit an [`Interval`].
    ranges: [Option<Interval>; 2],
}

impl Facts {
    /// Of an integer, or of every lane of a vector of integers. `None` for any other type.
    pub fn of(function: &Function, value: &Value) -> Option<Facts> {
        function.type_of(value).int_width().map(|_| derive(function, value, DEPTH))
    }

    pub fn unknown(width: u32) -> Facts {
        Facts::new(KnownBits::unknown(width), 1, |_| None)
    }

    pub fn constant(bits: &Bits) -> Facts {
        Facts::new(KnownBits::constant(bits), 1, |_| None)
    }

    /// Lets each of three descriptions of one value sharpen the others.
    pub fn new(mut known: KnownBits, mut sign_bits: u32, range: impl Fn(Sign) -> Option<Interval>) -> Facts {
        let width = known.width();
        let mut ranges = [Sign::Unsigned, Sign::Signed].map(|sign| sharper(bounds(&known, sign), range(sign)));
        let [unsigned, signed] = &mut ranges;
        *signed = sharper(*signed, Interval::of_type(width + 1 - sign_bits, Sign::Signed));
        if signed.is_some_and(|range| range.low >= 0) || known.zero.is_negative() {
            *signed = sharper(*signed, *unsigned);
            *unsigned = *signed;
        }
        for range in ranges.iter().flatten() {
            let (low, high) = (Bits::from_i128(width, range.low), Bits::from_i128(width, range.high));
            known = known.both(&KnownBits::between(&low, &high));
        }
        if let Some(range) = ranges[Sign::Signed as usize] {
            sign_bits = sign_bits.max(width + 1 - range.signed_width());
        }
        sign_bits = sign_bits.max(known.leading_zeros()).max(known.one.leading_ones());
        Facts { known, sign_bits, ranges }
    }

    pub fn width(&self) -> u32 {
        self.known.width()
    }

    pub fn range(&self, sign: Sign) -> Option<Interval> {
        self.ranges[sign as usize]
    }

    pub fn min(&self, sign: Sign) -> Bits {
        let from_bits = || max_by(self.known.min(sign), self.limit(Bits::min_value, sign), |a, b| a.compare(b, sign));
        self.range(sign).map_or_else(from_bits, |range| Bits::from_i128(self.width(), range.low))
    }

    pub fn max(&self, sign: Sign) -> Bits {
        let from_bits = || min_by(self.known.max(sign), self.limit(Bits::max_value, sign), |a, b| a.compare(b, sign));
        self.range(sign).map_or_else(from_bits, |range| Bits::from_i128(self.width(), range.high))
    }

    /// An extreme of the type, as far as the sign bits allow it.
    fn limit(&self, extreme: fn(u32, Sign) -> Bits, sign: Sign) -> Bits {
        extreme(self.width(), sign).ashr_by(self.sign_bits - 1)
    }

    pub fn is_non_negative(&self) -> bool {
        self.known.zero.is_negative()
    }

    /// False if the value is never `bits`.
    pub fn admits(&self, bits: &Bits) -> bool {
        let within = |sign| self.min(sign).compare(bits, sign).is_le() && self.max(sign).compare(bits, sign).is_ge();
        let sign_bits = bits.leading_zeros().max(bits.leading_ones());
        self.known.admits(bits) && sign_bits >= self.sign_bits && within(Sign::Unsigned) && within(Sign::Signed)
    }

    /// What is known of a value that is this one or the other.
    pub fn either(&self, other: &Facts) -> Facts {
        let range = |sign| Some(self.range(sign)?.union(other.range(sign)?));
        Facts::new(self.known.either(&other.known), self.sign_bits.min(other.sign_bits), range)
    }
}

fn bounds(known: &KnownBits, sign: Sign) -> Option<Interval> {
    let read = |bits: Bits| match sign {
        Sign::Unsigned => bits.to_u128()?.try_into().ok(),
        Sign::Signed => bits.to_i128(),
    };
    Some(Interval { low: read(known.min(sign))?, high: read(known.max(sign))? })
}

/// Two ranges of one value are disjoint only if it is poison, and then either will do.
fn sharper(range: Option<Interval>, other: Option<Interval>) -> Option<Interval> {
    range.zip(other).and_then(|(a, b)| a.intersection(b)).or(range).or(other)
}

fn derive(function: &Function, value: &Value, depth: u32) -> Facts {
    let width = function.type_of(value).int_width().expect("only integers are followed");
    let facts = match value {
        Value::Const(constant) => of_constant(constant),
        Value::Param(index) => of_attributes(&function.attrs.params[*index as usize]),
        Value::Inst(id) if depth > 0 => of_instruction(function, &function[*id], width, depth - 1),
        Value::Inst(_) => None,
    };
    facts.unwrap_or_else(|| Facts::unknown(width))
}

fn of_constant(constant: &Constant) -> Option<Facts> {
    if let Some(bits) = constant.uniform_bits() {
        return Some(Facts::constant(&bits));
    }
    let ConstantKind::Aggregate(lanes) = constant.kind() else { return None };
    let lanes = lanes.iter().filter(|lane| *lane.kind() != ConstantKind::Poison);
    lanes.map(of_constant).reduce(|a, b| Some(a?.either(&b?)))?
}

fn of_attributes(attrs: &Attrs) -> Option<Facts> {
    attrs.iter().find_map(|attr| match attr {
        Attr::Range(low, end) if low != end => Some(Facts::between(low, &end.sub(&Bits::one(end.width())))),
        _ => None,
    })
}

fn of_instruction(function: &Function, inst: &Inst, width: u32, depth: u32) -> Option<Facts> {
    let operand = |index: usize| derive(function, &inst.operands[index], depth);
    Some(match &inst.op {
        Op::Binary(op) => Facts::binary(*op, inst.flags, &operand(0), &operand(1)),
        Op::Cast(CastOp::Trunc | CastOp::ZExt) => operand(0).resized(width, Sign::Unsigned),
        Op::Cast(CastOp::SExt) => operand(0).resized(width, Sign::Signed),
        Op::Select => operand(1).either(&operand(2)),
        Op::ExtractElement => operand(0),
        Op::InsertElement | Op::Shuffle(_) => operand(0).either(&operand(1)),
        Op::Phi if inst.operands.len() <= PHI_INPUTS => {
            let depth = if inst.operands.len() > 2 { depth / 2 } else { depth };
            inst.operands.iter().map(|input| derive(function, input, depth)).reduce(|a, b| a.either(&b))?
        }
        Op::Call(call) => {
            let modelled = inst.op.intrinsic().and_then(|intrinsic| Facts::intrinsic(intrinsic, width, operand));
            modelled.or_else(|| of_attributes(&call.attrs.result))?
        }
        _ => return None,
    })
}
