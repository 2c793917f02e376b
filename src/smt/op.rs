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
