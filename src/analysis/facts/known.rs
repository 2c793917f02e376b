//! The bits of an integer that are the same in all its values.

use crate::num::{Bits, Sign};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KnownBits {
    pub zero: Bits,
    pub one: Bits,
}

impl KnownBits {
    pub fn unknown(width: u32) -> KnownBits {
        KnownBits { zero: Bits::zero(width), one: Bits::zero(width) }
    }

    pub fn constant(bits: &Bits) -> KnownBits {
        KnownBits { zero: bits.not(), one: bits.clone() }
    }

    /// Zeros at the top and at the bottom, and nothing else.
    pub fn zeros(width: u32, leading: u32, trailing: u32) -> KnownBits {
        let zero = Bits::ones(width).lshr_by(leading).not().or(&Bits::low_mask(width, trailing));
        KnownBits { zero, one: Bits::zero(width) }
    }

    /// The leading bits that every number from `low` to `high` has.
    pub fn between(low: &Bits, high: &Bits) -> KnownBits {
        let shared = Bits::low_mask(low.width(), low.xor(high).active_bits()).not();
        KnownBits::constant(low).within(&shared)
    }

    pub fn width(&self) -> u32 {
        self.zero.width()
    }

    /// The positions that are known.
    pub fn mask(&self) -> Bits {
        self.zero.or(&self.one)
    }

    pub fn admits(&self, bits: &Bits) -> bool {
        bits.and(&self.mask()) == self.one
    }

    pub fn min(&self, sign: Sign) -> Bits {
        self.one.or(&Bits::min_value(self.width(), sign).and(&self.zero.not()))
    }

    pub fn max(&self, sign: Sign) -> Bits {
        self.inverted().min(sign).not()
    }

    pub fn leading_zeros(&self) -> u32 {
        self.zero.leading_ones()
    }

    pub fn trailing_zeros(&self) -> u32 {
        self.zero.trailing_ones()
    }

    /// What is known of a value that is this one or the other.
    pub fn either(&self, other: &KnownBits) -> KnownBits {
        KnownBits { zero: self.zero.and(&other.zero), one: self.one.and(&other.one) }
    }

    /// Both descriptions of one value. They disagree only about poison, and then this one stands.
    pub fn both(&self, other: &KnownBits) -> KnownBits {
        let news = other.within(&self.mask().not());
        KnownBits { zero: self.zero.or(&news.zero), one: self.one.or(&news.one) }
    }

    pub fn inverted(&self) -> KnownBits {
        KnownBits { zero: self.one.clone(), one: self.zero.clone() }
    }

    pub fn and(&self, other: &KnownBits) -> KnownBits {
        KnownBits { zero: self.zero.or(&other.zero), one: self.one.and(&other.one) }
    }

    pub fn or(&self, other: &KnownBits) -> KnownBits {
        self.inverted().and(&other.inverted()).inverted()
    }

    pub fn xor(&self, other: &KnownBits) -> KnownBits {
        KnownBits::constant(&self.one.xor(&other.one)).within(&self.mask().and(&other.mask()))
    }

    /// A carry is known where the least sum and the greatest agree on it.
    pub fn plus(&self, other: &KnownBits) -> KnownBits {
        let (a, b) = (self.max(Sign::Unsigned), other.max(Sign::Unsigned));
        let (least, greatest) = (self.one.add(&other.one), a.add(&b));
        let carries_differ = least.xor(&self.one).xor(&other.one).xor(&greatest.xor(&a).xor(&b));
        KnownBits::constant(&least).within(&self.mask().and(&other.mask()).and(&carries_differ.not()))
    }

    pub fn minus(&self, other: &KnownBits) -> KnownBits {
        self.inverted().plus(other).inverted()
    }

    pub fn times(&self, other: &KnownBits) -> KnownBits {
        let width = self.width();
        let exact = Bits::low_mask(width, self.mask().and(&other.mask()).trailing_ones());
        let leading = (self.leading_zeros() + other.leading_zeros()).saturating_sub(width);
        let zeros = KnownBits::zeros(width, leading, self.trailing_zeros() + other.trailing_zeros());
        KnownBits::constant(&self.one.mul(&other.one)).within(&exact).both(&zeros)
    }

    /// After an operation that only moves bits, copies them and brings in zeros.
    pub fn moved(&self, operation: impl Fn(&Bits) -> Bits) -> KnownBits {
        KnownBits { zero: operation(&self.zero.not()).not(), one: operation(&self.one) }
    }

    fn within(&self, mask: &Bits) -> KnownBits {
        KnownBits { zero: self.zero.and(mask), one: self.one.and(mask) }
    }
}
