//! The layout of IEEE 754 binary formats.

use super::{Bits, Sign};

/// A binary interchange format: one sign bit, then the exponent, then the fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Format {
    pub exponent_bits: u8,
    pub fraction_bits: u8,
}

/// The direction in which a float is rounded to a whole number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Rounding {
    NearestEven,
    NearestAway,
    Down,
    Up,
    TowardZero,
}

bitflags::bitflags! {
    /// A set of float classes, numbered as in `llvm.is.fpclass`.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
    pub struct FloatClass: u16 {
        const SIGNALING_NAN = 1 << 0;
        const QUIET_NAN = 1 << 1;
        const NEG_INFINITY = 1 << 2;
        const NEG_NORMAL = 1 << 3;
        const NEG_SUBNORMAL = 1 << 4;
        const NEG_ZERO = 1 << 5;
        const POS_ZERO = 1 << 6;
        const POS_SUBNORMAL = 1 << 7;
        const POS_NORMAL = 1 << 8;
        const POS_INFINITY = 1 << 9;
    }
}

impl FloatClass {
    pub const NAN: Self = Self::SIGNALING_NAN.union(Self::QUIET_NAN);
    pub const INFINITY: Self = Self::NEG_INFINITY.union(Self::POS_INFINITY);
    pub const NORMAL: Self = Self::NEG_NORMAL.union(Self::POS_NORMAL);
    pub const SUBNORMAL: Self = Self::NEG_SUBNORMAL.union(Self::POS_SUBNORMAL);
    pub const ZERO: Self = Self::NEG_ZERO.union(Self::POS_ZERO);
}

impl Format {
    pub const HALF: Format = Format { exponent_bits: 5, fraction_bits: 10 };
    pub const BFLOAT: Format = Format { exponent_bits: 8, fraction_bits: 7 };
    pub const FLOAT: Format = Format { exponent_bits: 8, fraction_bits: 23 };
    pub const DOUBLE: Format = Format { exponent_bits: 11, fraction_bits: 52 };
    pub const QUAD: Format = Format { exponent_bits: 15, fraction_bits: 112 };

    pub fn width(self) -> u32 {
        u32::from(self.exponent_bits) + self.precision()
    }

    /// The bits of the significand, the hidden one included.
    pub fn precision(self) -> u32 {
        u32::from(self.fraction_bits) + 1
    }

    /// The exponent of the largest finite number, which is also the bias.
    pub fn max_exponent(self) -> i32 {
        (1 << (self.exponent_bits - 1)) - 1
    }

    /// The exponent of the smallest normal number.
    pub fn min_exponent(self) -> i32 {
        1 - self.max_exponent()
    }

    /// Whether every number of `other` is one of this format's.
    pub fn holds(self, other: Format) -> bool {
        self.exponent_bits >= other.exponent_bits && self.fraction_bits >= other.fraction_bits
    }

    pub fn sign_mask(self) -> Bits {
        Bits::min_value(self.width(), Sign::Signed)
    }

    /// The fraction bit that is set in a quiet NaN.
    pub fn quiet_mask(self) -> Bits {
        Bits::power_of_two(self.width(), self.precision() - 2)
    }

    pub fn infinity(self) -> Bits {
        Bits::low_mask(self.width(), self.exponent_bits.into()).shl_by(self.fraction_bits.into())
    }

    /// The positive quiet NaN with no payload.
    pub fn nan(self) -> Bits {
        self.infinity().or(&self.quiet_mask())
    }

    pub fn one(self) -> Bits {
        Bits::new(self.width(), self.max_exponent() as u128).shl_by(self.fraction_bits.into())
    }

    pub fn classify(self, bits: &Bits) -> FloatClass {
        let fraction = bits.extract(0, self.fraction_bits.into());
        let exponent = bits.extract(self.fraction_bits.into(), self.exponent_bits.into());
        let signed = |negative, positive| if bits.is_negative() { negative } else { positive };
        match (exponent.is_zero(), exponent.is_ones(), fraction.is_zero()) {
            (true, _, true) => signed(FloatClass::NEG_ZERO, FloatClass::POS_ZERO),
            (true, _, false) => signed(FloatClass::NEG_SUBNORMAL, FloatClass::POS_SUBNORMAL),
            (_, true, true) => signed(FloatClass::NEG_INFINITY, FloatClass::POS_INFINITY),
            (_, true, false) if fraction.is_negative() => FloatClass::QUIET_NAN,
            (_, true, false) => FloatClass::SIGNALING_NAN,
            _ => signed(FloatClass::NEG_NORMAL, FloatClass::POS_NORMAL),
        }
    }
}
