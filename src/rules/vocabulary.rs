//! The functions and predicates of the language, each named as in the text.

use std::ops::RangeInclusive;

use strum::EnumString;

use super::Kind;
use crate::ir::BinaryOp;

/// A function of constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumString)]
#[strum(ascii_case_insensitive)]
pub enum Function {
    Neg,
    Not,
    #[strum(serialize = "abs", serialize = "fabs")]
    Abs,
    #[strum(serialize = "max", serialize = "smax")]
    Max,
    #[strum(serialize = "min", serialize = "smin")]
    Min,
    UMax,
    UMin,
    LowBits,
    HighBits,
    Log2,
    #[strum(serialize = "countLeadingZeros", serialize = "ctlz")]
    CountLeadingZeros,
    #[strum(serialize = "countTrailingZeros", serialize = "cttz")]
    CountTrailingZeros,
    #[strum(serialize = "countPopulation", serialize = "ctpop")]
    CountPopulation,
    ActiveBits,
    ZExt,
    SExt,
    Trunc,
    ZExtOrTrunc,
    SExtOrTrunc,
    FpExt,
    FpTrunc,
    SiToFp,
    UiToFp,
    FpToSi,
    FpToUi,
    Element,
    Deinterleave,
    Interleave,
}

/// A number that a type has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumString)]
#[strum(ascii_case_insensitive)]
pub enum Measure {
    Width,
    Lanes,
    Precision,
    MaxExponent,
    MinExponent,
}

/// What an analysis says of a register: a bound on its values, unless it is poison. Exact on a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumString)]
#[strum(ascii_case_insensitive)]
pub enum Estimate {
    #[strum(serialize = "computeKnownZeroBits")]
    KnownZeros,
    #[strum(serialize = "computeKnownOneBits")]
    KnownOnes,
    #[strum(serialize = "ComputeNumSignBits")]
    SignBits,
    UnsignedMin,
    UnsignedMax,
    SignedMin,
    SignedMax,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumString)]
#[strum(ascii_case_insensitive)]
pub enum Predicate {
    HasOneUse,
    IsPowerOf2,
    IsPowerOf2OrZero,
    #[strum(serialize = "isSignBit", serialize = "isSignMask")]
    IsSignBit,
    IsMask,
    IsShiftedMask,
    MaskedValueIsZero,
    WillNotOverflowSignedAdd,
    WillNotOverflowUnsignedAdd,
    WillNotOverflowSignedSub,
    WillNotOverflowUnsignedSub,
    WillNotOverflowSignedMul,
    WillNotOverflowUnsignedMul,
    WillNotOverflowSignedShl,
    WillNotOverflowUnsignedShl,
    IsNegative,
    IsFinite,
    IsNormal,
    IsNotNaN,
    CannotBeNegativeZero,
    IsInteger,
    IsExactIn,
    Holds,
    IsPermutation,
    AreInverse,
}

impl Function {
    /// Whether a second argument may name the type of the result.
    pub fn is_cast(self) -> bool {
        use Function::*;
        matches!(
            self,
            ZExt | SExt | Trunc | ZExtOrTrunc | SExtOrTrunc | FpExt | FpTrunc | SiToFp | UiToFp | FpToSi | FpToUi
        )
    }

    /// Whether the result is a number of bits, which takes its type from where it stands.
    pub fn is_count(self) -> bool {
        use Function::*;
        matches!(self, Log2 | CountLeadingZeros | CountTrailingZeros | CountPopulation | ActiveBits)
    }

    fn arity(self) -> RangeInclusive<usize> {
        match self {
            Self::Max | Self::Min | Self::UMax | Self::UMin | Self::Element => 2..=2,
            _ if self.is_cast() => 1..=2,
            _ => 1..=1,
        }
    }
}

impl Predicate {
    fn arity(self) -> usize {
        use Predicate::*;
        match self {
            HasOneUse | IsPowerOf2 | IsPowerOf2OrZero | IsSignBit | IsMask | IsShiftedMask | IsNegative | IsFinite
            | IsNormal | IsNotNaN | CannotBeNegativeZero | IsInteger | IsPermutation => 1,
            _ => 2,
        }
    }
}

/// What a name before parentheses means, and how many arguments it takes.
pub fn lookup(name: &str) -> Option<(Kind, RangeInclusive<usize>)> {
    let function = || name.parse().ok().map(|function: Function| (Kind::Function(function), function.arity()));
    let operator = || name.parse().ok().map(|op: BinaryOp| (Kind::Operator(op), 2..=2));
    let measure = || name.parse().ok().map(|measure| (Kind::Measure(measure), 1..=1));
    let estimate = || name.parse().ok().map(|estimate| (Kind::Estimate(estimate), 1..=1));
    let predicate = || name.parse().ok().map(|test: Predicate| (Kind::Predicate(test), test.arity()..=test.arity()));
    function().or_else(operator).or_else(measure).or_else(estimate).or_else(predicate)
}
