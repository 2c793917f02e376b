//! A bit-vector of some domain, with operators.

use std::ops;

use smallvec::SmallVec;

use super::Domain;
use crate::num::{Bits, FloatClass, Format, Sign};
use crate::smt::Op;

#[derive(Clone, Copy)]
pub struct Word<D: Domain> {
    pub domain: D,
    pub raw: D::Raw,
}

macro_rules! operators {
    ($($name:ident $method:ident $op:ident;)*) => {$(
        impl<D: Domain> ops::$name for Word<D> {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                self.binary(Op::$op, other)
            }
        }
    )*};
}

operators! {
    Add add Add;
    Sub sub Sub;
    Mul mul Mul;
    BitAnd bitand And;
    BitOr bitor Or;
    BitXor bitxor Xor;
    Shl shl Shl;
}

impl<D: Domain> ops::Not for Word<D> {
    type Output = Self;

    fn not(self) -> Self {
        self.unary(Op::Not)
    }
}

impl<D: Domain> ops::Neg for Word<D> {
    type Output = Self;

    fn neg(self) -> Self {
        self.unary(Op::Neg)
    }
}

impl<D: Domain> ops::BitOrAssign for Word<D> {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl<D: Domain> ops::BitAndAssign for Word<D> {
    fn bitand_assign(&mut self, other: Self) {
        *self = *self & other;
    }
}

impl<D: Domain> Word<D> {
    pub fn constant(domain: D, bits: Bits) -> Self {
        Word { domain, raw: domain.constant(bits) }
    }

    /// Another value of the same domain.
    pub fn with(self, raw: D::Raw) -> Self {
        Word { raw, ..self }
    }

    pub fn literal(self, bits: Bits) -> Self {
        Word::constant(self.domain, bits)
    }

    /// A number of this width.
    pub fn number(self, value: impl Into<i128>) -> Self {
        self.literal(Bits::from_i128(self.width(), value.into()))
    }

    pub fn min_value(self, sign: Sign) -> Self {
        self.literal(Bits::min_value(self.width(), sign))
    }

    pub fn max_value(self, sign: Sign) -> Self {
        self.literal(Bits::max_value(self.width(), sign))
    }

    pub fn width(self) -> u32 {
        self.domain.width(self.raw)
    }

    pub fn known(self) -> Option<Bits> {
        self.domain.known(self.raw)
    }

    pub fn known_u64(self) -> Option<u64> {
        self.known()?.to_u64()
    }

    /// Whether this is zero, or false, on every run.
    pub fn never(self) -> bool {
        self.known().is_some_and(|bits| bits.is_zero())
    }

    pub fn always(self) -> bool {
        self.known().is_some_and(|bits| bits.is_one())
    }

    pub fn varies(self) -> bool {
        self.domain.varies(self.raw)
    }

    pub fn raws(words: &[Self]) -> SmallVec<[D::Raw; 4]> {
        words.iter().map(|word| word.raw).collect()
    }

    pub fn unary(self, op: Op) -> Self {
        self.with(self.domain.apply(op, &[self.raw]))
    }

    pub fn binary(self, op: Op, other: Self) -> Self {
        self.with(self.domain.apply(op, &[self.raw, other.raw]))
    }

    pub fn ternary(self, op: Op, second: Self, third: Self) -> Self {
        self.with(self.domain.apply(op, &[self.raw, second.raw, third.raw]))
    }

    pub fn select(self, then: Self, otherwise: Self) -> Self {
        self.ternary(Op::Ite, then, otherwise)
    }

    /// See [`Domain::join`].
    pub fn join(self, other: Self) -> [Self; 2] {
        self.domain.join(self.raw, other.raw).map(|raw| self.with(raw))
    }

    pub fn equals(self, other: Self) -> Self {
        self.binary(Op::Eq, other)
    }

    pub fn differs(self, other: Self) -> Self {
        !self.equals(other)
    }

    pub fn is(self, value: impl Into<i128>) -> Self {
        self.equals(self.number(value))
    }

    pub fn less(self, sign: Sign, other: Self) -> Self {
        self.binary(Op::Less(sign), other)
    }

    pub fn below(self, other: Self) -> Self {
        self.less(Sign::Unsigned, other)
    }

    pub fn at_most(self, other: Self) -> Self {
        !other.below(self)
    }

    pub fn negative(self) -> Self {
        self.extract(self.width() - 1, 1)
    }

    pub fn shr(self, sign: Sign, amount: Self) -> Self {
        self.binary(Op::Shr(sign), amount)
    }

    pub fn extract(self, low: u32, width: u32) -> Self {
        if width == self.width() { self } else { self.unary(Op::Extract { low, width }) }
    }

    pub fn above(self, low: Self) -> Self {
        self.binary(Op::Concat, low)
    }

    /// Truncates, or extends as `sign` says.
    pub fn resize(self, sign: Sign, width: u32) -> Self {
        if width > self.width() { self.unary(Op::Extend(sign, width)) } else { self.extract(0, width) }
    }

    /// Whether the value survives truncation to `width`.
    pub fn fits(self, sign: Sign, width: u32) -> Self {
        self.resize(sign, width).resize(sign, self.width()).equals(self)
    }

    pub fn in_class(self, format: Format, class: FloatClass) -> Self {
        self.unary(Op::FIs(format, class))
    }

    pub fn is_nan(self, format: Format) -> Self {
        self.in_class(format, FloatClass::NAN)
    }
}
