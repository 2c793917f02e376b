//! Bit-vectors of any width, in a machine word up to 128 bits.

use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use rug::Integer;

use super::Sign;

/// An integer modulo `2^width`. Every operation is total, with SMT-LIB's result where LLVM has none.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Bits(Repr);

#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Repr {
    Word(u32, u128),
    Wide(u32, Arc<Integer>),
}

macro_rules! wrapping {
    ($($name:ident: |$a:ident, $b:ident| $word:expr, $wide:expr;)*) => {$(
        #[inline]
        pub fn $name(&self, other: &Bits) -> Bits {
            debug_assert_eq!(self.width(), other.width());
            match (&self.0, &other.0) {
                (&Repr::Word(width, $a), &Repr::Word(_, $b)) => Bits::new(width, $word),
                _ => {
                    let ($a, $b) = (self.unsigned(), other.unsigned());
                    Bits::from_integer(self.width(), $wide)
                }
            }
        }
    )*};
}

impl Bits {
    /// The low `width` bits of `value`.
    #[inline]
    pub fn new(width: u32, value: u128) -> Bits {
        debug_assert!(width > 0);
        if width <= 128 {
            Bits(Repr::Word(width, value & (u128::MAX >> (128 - width))))
        } else {
            Bits(Repr::Wide(width, Arc::new(value.into())))
        }
    }

    pub fn from_i128(width: u32, value: i128) -> Bits {
        if width <= 128 { Bits::new(width, value as u128) } else { Bits::from_integer(width, value.into()) }
    }

    /// `value` modulo `2^width`.
    pub fn from_integer(width: u32, value: Integer) -> Bits {
        if width <= 128 {
            Bits::new(width, value.to_u128_wrapping())
        } else {
            Bits(Repr::Wide(width, Arc::new(value.keep_bits(width))))
        }
    }

    pub fn from_bool(value: bool) -> Bits {
        Bits::new(1, value.into())
    }

    pub fn zero(width: u32) -> Bits {
        Bits::new(width, 0)
    }

    pub fn one(width: u32) -> Bits {
        Bits::new(width, 1)
    }

    pub fn ones(width: u32) -> Bits {
        Bits::from_i128(width, -1)
    }

    pub fn power_of_two(width: u32, exponent: u32) -> Bits {
        Bits::one(width).shl_by(exponent)
    }

    /// The lowest `count` bits set.
    pub fn low_mask(width: u32, count: u32) -> Bits {
        Bits::ones(width).shl_by(count).not()
    }

    pub fn min_value(width: u32, sign: Sign) -> Bits {
        match sign {
            Sign::Unsigned => Bits::zero(width),
            Sign::Signed => Bits::power_of_two(width, width - 1),
        }
    }

    pub fn max_value(width: u32, sign: Sign) -> Bits {
        Bits::min_value(width, sign).not()
    }

    #[inline]
    pub fn width(&self) -> u32 {
        let (Repr::Word(width, _) | Repr::Wide(width, _)) = self.0;
        width
    }

    pub fn unsigned(&self) -> Integer {
        match &self.0 {
            Repr::Word(_, value) => (*value).into(),
            Repr::Wide(_, value) => (**value).clone(),
        }
    }

    pub fn signed(&self) -> Integer {
        self.unsigned().keep_signed_bits(self.width())
    }

    pub fn to_integer(&self, sign: Sign) -> Integer {
        match sign {
            Sign::Unsigned => self.unsigned(),
            Sign::Signed => self.signed(),
        }
    }

    /// The unsigned value, if it fits.
    #[inline]
    pub fn to_u128(&self) -> Option<u128> {
        match &self.0 {
            Repr::Word(_, value) => Some(*value),
            Repr::Wide(_, value) => value.to_u128(),
        }
    }

    /// The unsigned value, if it fits.
    pub fn to_u64(&self) -> Option<u64> {
        self.to_u128()?.try_into().ok()
    }

    /// The signed value, if it fits.
    #[inline]
    pub fn to_i128(&self) -> Option<i128> {
        match self.0 {
            Repr::Word(width, value) => Some(((value << (128 - width)) as i128) >> (128 - width)),
            Repr::Wide(..) => self.signed().to_i128(),
        }
    }

    /// The signed value, if it fits.
    pub fn to_i64(&self) -> Option<i64> {
        self.to_i128()?.try_into().ok()
    }

    /// The unsigned value as a shift amount: at most the width.
    pub fn shift_amount(&self) -> u32 {
        self.to_u128().map_or(self.width(), |amount| amount.min(self.width().into()) as u32)
    }

    #[inline]
    pub fn is_zero(&self) -> bool {
        self.to_u128() == Some(0)
    }

    #[inline]
    pub fn is_one(&self) -> bool {
        self.to_u128() == Some(1)
    }

    pub fn is_ones(&self) -> bool {
        self.to_i128() == Some(-1)
    }

    pub fn is_negative(&self) -> bool {
        self.bit(self.width() - 1)
    }

    pub fn is_signed_min(&self) -> bool {
        self.trailing_zeros() == self.width() - 1
    }

    /// The exponent, if this is a power of two.
    pub fn exact_log2(&self) -> Option<u32> {
        (self.count_ones() == 1).then(|| self.trailing_zeros())
    }

    #[inline]
    pub fn bit(&self, index: u32) -> bool {
        match &self.0 {
            Repr::Word(_, value) => index < 128 && value >> index & 1 == 1,
            Repr::Wide(_, value) => value.get_bit(index),
        }
    }

    pub fn count_ones(&self) -> u32 {
        match &self.0 {
            Repr::Word(_, value) => value.count_ones(),
            Repr::Wide(_, value) => value.count_ones().expect("the value is not negative"),
        }
    }

    /// The bits that the unsigned value needs: none for zero.
    pub fn active_bits(&self) -> u32 {
        match &self.0 {
            Repr::Word(_, value) => 128 - value.leading_zeros(),
            Repr::Wide(_, value) => value.significant_bits(),
        }
    }

    pub fn leading_zeros(&self) -> u32 {
        self.width() - self.active_bits()
    }

    pub fn leading_ones(&self) -> u32 {
        self.not().leading_zeros()
    }

    pub fn trailing_zeros(&self) -> u32 {
        match &self.0 {
            Repr::Word(width, value) => value.trailing_zeros().min(*width),
            Repr::Wide(width, value) => value.find_one(0).unwrap_or(*width),
        }
    }

    pub fn trailing_ones(&self) -> u32 {
        self.not().trailing_zeros()
    }

    wrapping! {
        add: |a, b| a.wrapping_add(b), a + b;
        sub: |a, b| a.wrapping_sub(b), a - b;
        mul: |a, b| a.wrapping_mul(b), a * b;
        and: |a, b| a & b, a & b;
        or: |a, b| a | b, a | b;
        xor: |a, b| a ^ b, a ^ b;
        udiv: |a, b| a.checked_div(b).unwrap_or(u128::MAX), if b == 0 { (-1).into() } else { a / b };
        urem: |a, b| a.checked_rem(b).unwrap_or(a), if b == 0 { a } else { a % b };
    }

    #[inline]
    pub fn not(&self) -> Bits {
        match &self.0 {
            Repr::Word(width, value) => Bits::new(*width, !value),
            Repr::Wide(width, _) => Bits::from_integer(*width, !self.unsigned()),
        }
    }

    pub fn neg(&self) -> Bits {
        Bits::zero(self.width()).sub(self)
    }

    pub fn abs(&self) -> Bits {
        self.negated_if(self.is_negative())
    }

    fn negated_if(&self, negate: bool) -> Bits {
        if negate { self.neg() } else { self.clone() }
    }

    /// The number that gives one when multiplied by this, which only an odd number has.
    pub fn inverse(&self) -> Option<Bits> {
        // An odd number is its own inverse modulo 8, and each step of Newton's method doubles the bits that are right.
        let (two, steps) = (Bits::new(self.width(), 2), self.width().ilog2());
        self.bit(0).then(|| (0..steps).fold(self.clone(), |inverse, _| inverse.mul(&two.sub(&self.mul(&inverse)))))
    }

    pub fn sdiv(&self, other: &Bits) -> Bits {
        self.abs().udiv(&other.abs()).negated_if(self.is_negative() != other.is_negative())
    }

    pub fn srem(&self, other: &Bits) -> Bits {
        self.abs().urem(&other.abs()).negated_if(self.is_negative())
    }

    #[inline]
    pub fn shl_by(&self, amount: u32) -> Bits {
        match &self.0 {
            Repr::Word(width, value) => Bits::new(*width, value.unbounded_shl(amount)),
            Repr::Wide(width, _) => Bits::from_integer(*width, self.unsigned() << amount.min(*width)),
        }
    }

    #[inline]
    pub fn lshr_by(&self, amount: u32) -> Bits {
        match &self.0 {
            Repr::Word(width, value) => Bits::new(*width, value.unbounded_shr(amount)),
            Repr::Wide(width, _) => Bits::from_integer(*width, self.unsigned() >> amount),
        }
    }

    pub fn ashr_by(&self, amount: u32) -> Bits {
        if self.is_negative() { self.not().lshr_by(amount).not() } else { self.lshr_by(amount) }
    }

    pub fn shl(&self, amount: &Bits) -> Bits {
        self.shl_by(amount.shift_amount())
    }

    pub fn lshr(&self, amount: &Bits) -> Bits {
        self.lshr_by(amount.shift_amount())
    }

    pub fn ashr(&self, amount: &Bits) -> Bits {
        self.ashr_by(amount.shift_amount())
    }

    #[inline]
    pub fn compare(&self, other: &Bits, sign: Sign) -> Ordering {
        let by_sign = match sign {
            Sign::Unsigned => Ordering::Equal,
            Sign::Signed => other.is_negative().cmp(&self.is_negative()),
        };
        by_sign.then_with(|| self.cmp(other))
    }

    pub fn ult(&self, other: &Bits) -> bool {
        self.compare(other, Sign::Unsigned).is_lt()
    }

    pub fn slt(&self, other: &Bits) -> bool {
        self.compare(other, Sign::Signed).is_lt()
    }

    /// Truncates, or extends as `sign` says.
    #[inline]
    pub fn resize(&self, width: u32, sign: Sign) -> Bits {
        match (&self.0, sign) {
            (Repr::Word(_, value), Sign::Unsigned) => Bits::new(width, *value),
            (Repr::Word(..), Sign::Signed) => Bits::from_i128(width, self.to_i128().expect("a word fits")),
            (Repr::Wide(..), _) => Bits::from_integer(width, self.to_integer(sign)),
        }
    }

    /// The `width` bits from bit `low` up.
    #[inline]
    pub fn extract(&self, low: u32, width: u32) -> Bits {
        self.lshr_by(low).resize(width, Sign::Unsigned)
    }

    /// `self` above `low`.
    pub fn concat(&self, low: &Bits) -> Bits {
        let width = self.width() + low.width();
        self.resize(width, Sign::Unsigned).shl_by(low.width()).or(&low.resize(width, Sign::Unsigned))
    }
}

/// As LLVM writes an integer: signed decimal, or `true` and `false` for one bit.
impl fmt::Display for Bits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.to_i128() {
            Some(value) if self.width() == 1 => write!(f, "{}", value != 0),
            Some(value) => write!(f, "{value}"),
            None => write!(f, "{}", self.signed()),
        }
    }
}

impl fmt::Debug for Bits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "i{} {:#x}", self.width(), self.unsigned())
    }
}
