//! The primitive operations. They are total and know nothing of poison or undefined behaviour.

use crate::num::{FloatClass, Format, Rounding, Sign};

/// Names an uninterpreted function, or with no arguments a variable. One symbol has one signature.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Symbol(pub u64);

/// Every value is a bit-vector: a truth value has one bit, and a float is its IEEE 754 encoding.
///
/// Float arithmetic rounds to nearest, ties to even, treats all NaN operands alike, and gives
/// [`Format::nan`] for every NaN result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Op {
    Not,
    And,
    Or,
    Xor,
    /// Condition, then, else.
    Ite,
    Eq,
    Less(Sign),
    Neg,
    Add,
    Sub,
    Mul,
    /// Division by zero is as in SMT-LIB.
    Div(Sign),
    Rem(Sign),
    /// Whether the exact result lies outside the operands' width.
    AddOverflows(Sign),
    SubOverflows(Sign),
    MulOverflows(Sign),
    /// An amount of the width or more shifts every bit out.
    Shl,
    Shr(Sign),
    Extract {
        low: u32,
        width: u32,
    },
    /// High part, low part.
    Concat,
    /// To a larger width.
    Extend(Sign, u32),
    CountOnes,
    /// The width, for zero.
    LeadingZeros,
    TrailingZeros,
    /// Flips the sign bit, of a NaN too.
    FNeg(Format),
    /// Clears the sign bit, of a NaN too.
    FAbs(Format),
    FAdd(Format),
    FMul(Format),
    FDiv(Format),
    /// C's `fmod`.
    FRem(Format),
    /// `a * b + c`, rounded once.
    Fma(Format),
    FSqrt(Format),
    FRound(Format, Rounding),
    /// `a * 2^b`, rounded once; `b` is a signed integer of any width.
    FScale(Format),
    /// False if either is NaN; the two zeros are equal.
    FEq(Format),
    FLess(Format),
    FIs(Format, FloatClass),
    FConvert {
        from: Format,
        to: Format,
    },
    IntToFloat(Sign, Format),
    /// Rounds toward zero to an integer of this width, saturating; zero for NaN.
    FloatToInt(Format, Sign, u32),
    /// Whether the float is finite and, rounded toward zero, is an integer of this width.
    FitsInt(Format, Sign, u32),
    /// `a`, unless it is NaN: then `b` if that is NaN too, else [`Format::nan`].
    /// To float arithmetic the result is the same as `a`.
    WithNan(Format),
}

impl Op {
    pub fn arity(self) -> usize {
        match self {
            Op::Ite | Op::Fma(_) => 3,
            Op::Not | Op::Neg | Op::Extract { .. } | Op::Extend(..) => 1,
            Op::CountOnes | Op::LeadingZeros | Op::TrailingZeros => 1,
            Op::FNeg(_) | Op::FAbs(_) | Op::FSqrt(_) | Op::FRound(..) | Op::FIs(..) => 1,
            Op::FConvert { .. } | Op::IntToFloat(..) | Op::FloatToInt(..) | Op::FitsInt(..) => 1,
            _ => 2,
        }
    }

    /// The width of the result, given those of the first and the last argument.
    pub fn result_width(self, first: u32, last: u32) -> u32 {
        match self {
            Op::Eq | Op::Less(_) | Op::AddOverflows(_) | Op::SubOverflows(_) | Op::MulOverflows(_) => 1,
            Op::FEq(_) | Op::FLess(_) | Op::FIs(..) | Op::FitsInt(..) => 1,
            Op::Ite => last,
            Op::Concat => first + last,
            Op::Extract { width, .. } | Op::Extend(_, width) | Op::FloatToInt(_, _, width) => width,
            Op::FConvert { to: format, .. } | Op::IntToFloat(_, format) => format.width(),
            _ => first,
        }
    }

    /// Whether the first two arguments may change places.
    pub fn commutes(self) -> bool {
        matches!(self, Op::And | Op::Or | Op::Xor | Op::Eq | Op::Add | Op::Mul)
            || matches!(self, Op::AddOverflows(_) | Op::MulOverflows(_))
            || matches!(self, Op::FAdd(_) | Op::FMul(_) | Op::Fma(_) | Op::FEq(_))
    }

    /// The format of the first argument, if that is a float.
    pub fn float_operand(self) -> Option<Format> {
        match self {
            Op::FEq(format) | Op::FLess(format) | Op::FIs(format, _) | Op::FConvert { from: format, .. } => {
                Some(format)
            }
            Op::FloatToInt(format, ..) | Op::FitsInt(format, ..) => Some(format),
            Op::IntToFloat(..) => None,
            _ => self.float_result(),
        }
    }

    /// The format of the result, if that is a float.
    pub fn float_result(self) -> Option<Format> {
        match self {
            Op::FNeg(format) | Op::FAbs(format) | Op::WithNan(format) | Op::FSqrt(format) => Some(format),
            Op::FAdd(format) | Op::FMul(format) | Op::FDiv(format) | Op::FRem(format) | Op::Fma(format) => Some(format),
            Op::FRound(format, _) | Op::FScale(format) => Some(format),
            Op::FConvert { to: format, .. } | Op::IntToFloat(_, format) => Some(format),
            _ => None,
        }
    }

    /// How many of the first arguments are read as numbers, with all NaNs alike.
    pub(super) fn float_operands(self) -> usize {
        match self {
            Op::Fma(_) => 3,
            Op::FAdd(_) | Op::FMul(_) | Op::FDiv(_) | Op::FRem(_) | Op::FEq(_) | Op::FLess(_) => 2,
            Op::FIs(_, classes) => {
                usize::from(classes.contains(FloatClass::NAN) || !classes.intersects(FloatClass::NAN))
            }
            Op::FNeg(_) | Op::FAbs(_) => 0,
            _ => usize::from(self.float_operand().is_some()),
        }
    }
}
