//! Correctly rounded IEEE 754 arithmetic on encodings, for formats of up to 128 bits.
//!
//! Rounding is to nearest, ties to even. Every NaN result is [`Format::nan`].

use std::cmp::Ordering;

use rug::float::{Round, Special};
use rug::ops::AssignRound;
use rug::{Float, Integer, Rational};

use super::{Bits, Format, Rounding, Sign};

/// Enough bits that rounding first to odd, and then to any format, is the same as rounding once.
const WORKING_PRECISION: u32 = 120;

/// The size of a float, without its sign.
#[derive(Clone, Copy)]
enum Magnitude {
    Nan,
    Infinite,
    /// `significand * 2^exponent`.
    Finite(u128, i64),
}

use Magnitude::{Finite, Infinite, Nan};

fn encoding(bits: &Bits) -> u128 {
    bits.to_u128().expect("a float has at most 128 bits")
}

/// The exponent of the smallest subnormal number.
fn least_exponent(format: Format) -> i64 {
    i64::from(format.min_exponent()) - i64::from(format.fraction_bits)
}

fn decode(format: Format, bits: &Bits) -> Magnitude {
    let hidden = 1u128 << format.fraction_bits;
    let top = (1 << format.exponent_bits) - 1;
    match ((encoding(bits) >> format.fraction_bits) as i64 & top, encoding(bits) & (hidden - 1)) {
        (field, 0) if field == top => Infinite,
        (field, _) if field == top => Nan,
        (0, fraction) => Finite(fraction, least_exponent(format)),
        (field, fraction) => Finite(fraction | hidden, least_exponent(format) + field - 1),
    }
}

fn encode(format: Format, negative: bool, magnitude: Magnitude) -> Bits {
    let infinity = ((1u128 << format.exponent_bits) - 1) << format.fraction_bits;
    let unsigned = match magnitude {
        Nan => return format.nan(),
        Infinite => infinity,
        Finite(0, _) => 0,
        Finite(significand, exponent) => {
            let leading = exponent + i64::from(significand.ilog2());
            let last = (leading - i64::from(format.fraction_bits)).max(least_exponent(format));
            if leading > i64::from(format.max_exponent()) {
                infinity
            } else {
                // The hidden bit, and a carry out of the rounding, each add one to the exponent field.
                let field = ((last - least_exponent(format)) as u128) << format.fraction_bits;
                field + shift_rounding(significand, last - exponent, Rounding::NearestEven, negative)
            }
        }
    };
    Bits::new(format.width(), u128::from(negative) << (format.width() - 1) | unsigned)
}

/// `value / 2^amount`, rounded as the magnitude of a number of the given sign.
fn shift_rounding(value: u128, amount: i64, rounding: Rounding, negative: bool) -> u128 {
    if amount <= 0 {
        return value << -amount;
    }
    let amount = amount.min(127);
    let (kept, lost, half) = (value >> amount, value & ((1 << amount) - 1), 1 << (amount - 1));
    let up = match rounding {
        Rounding::NearestEven => lost > half || lost == half && kept & 1 == 1,
        Rounding::NearestAway => lost >= half,
        Rounding::Down => negative && lost != 0,
        Rounding::Up => !negative && lost != 0,
        Rounding::TowardZero => false,
    };
    kept + u128::from(up)
}

fn to_mpfr(format: Format, bits: &Bits) -> Float {
    let magnitude = match decode(format, bits) {
        Nan => Float::with_val(WORKING_PRECISION, Special::Nan),
        Infinite => Float::with_val(WORKING_PRECISION, Special::Infinity),
        Finite(significand, exponent) => Float::with_val(WORKING_PRECISION, significand) << exponent as i32,
    };
    if bits.is_negative() { -magnitude } else { magnitude }
}

/// Rounds the exact value of an MPFR expression.
fn from_mpfr<T>(format: Format, exact: T) -> Bits
where
    Float: AssignRound<T, Round = Round, Ordering = Ordering>,
{
    let (value, error) = Float::with_val_round(WORKING_PRECISION, exact, Round::Zero);
    let magnitude = match value.to_integer_exp() {
        Some((significand, exponent)) => {
            Finite(significand.abs().to_u128_wrapping() | u128::from(error.is_ne()), exponent.into())
        }
        None if value.is_nan() => Nan,
        None => Infinite,
    };
    encode(format, value.is_sign_negative(), magnitude)
}

/// Whether one basic operation done in `f64`, then rounded to `format`, is correctly rounded.
fn is_native(format: Format) -> bool {
    format == Format::DOUBLE || Format::FLOAT.holds(format)
}

/// The nearest `f64`.
pub fn to_f64(format: Format, bits: &Bits) -> f64 {
    match format {
        Format::DOUBLE => f64::from_bits(encoding(bits) as u64),
        Format::FLOAT => f32::from_bits(encoding(bits) as u32).into(),
        _ => to_f64(Format::DOUBLE, &convert(format, Format::DOUBLE, bits)),
    }
}

/// The nearest float.
pub fn from_f64(format: Format, value: f64) -> Bits {
    match format {
        _ if value.is_nan() => format.nan(),
        Format::DOUBLE => Bits::new(64, value.to_bits().into()),
        Format::FLOAT => Bits::new(32, (value as f32).to_bits().into()),
        _ => convert(Format::DOUBLE, format, &from_f64(Format::DOUBLE, value)),
    }
}

macro_rules! binary {
    ($($(#[$doc:meta])* $name:ident: $operator:tt;)*) => {$(
        $(#[$doc])*
        pub fn $name(format: Format, a: &Bits, b: &Bits) -> Bits {
            if is_native(format) {
                from_f64(format, to_f64(format, a) $operator to_f64(format, b))
            } else {
                from_mpfr(format, &to_mpfr(format, a) $operator &to_mpfr(format, b))
            }
        }
    )*};
}

binary! {
    add: +;
    sub: -;
    mul: *;
    div: /;
    /// C's `fmod`.
    rem: %;
}

/// `a * b + c`, rounded once.
pub fn fma(format: Format, a: &Bits, b: &Bits, c: &Bits) -> Bits {
    if format == Format::DOUBLE {
        return from_f64(format, to_f64(format, a).mul_add(to_f64(format, b), to_f64(format, c)));
    }
    from_mpfr(format, to_mpfr(format, a).mul_add_ref(&to_mpfr(format, b), &to_mpfr(format, c)))
}

pub fn sqrt(format: Format, a: &Bits) -> Bits {
    if is_native(format) {
        from_f64(format, to_f64(format, a).sqrt())
    } else {
        from_mpfr(format, to_mpfr(format, a).sqrt_ref())
    }
}

/// Rounds to a whole number, keeping the sign.
pub fn round(format: Format, a: &Bits, rounding: Rounding) -> Bits {
    let magnitude = match decode(format, a) {
        Finite(significand, exponent) if exponent < 0 => {
            Finite(shift_rounding(significand, -exponent, rounding, a.is_negative()), 0)
        }
        whole => whole,
    };
    encode(format, a.is_negative(), magnitude)
}

/// `a * 2^by`, rounded once.
pub fn scale(format: Format, a: &Bits, by: i32) -> Bits {
    let magnitude = match decode(format, a) {
        Finite(significand, exponent) => Finite(significand, exponent + i64::from(by)),
        special => special,
    };
    encode(format, a.is_negative(), magnitude)
}

pub fn convert(from: Format, to: Format, a: &Bits) -> Bits {
    encode(to, a.is_negative(), decode(from, a))
}

pub fn is_nan(format: Format, a: &Bits) -> bool {
    matches!(decode(format, a), Nan)
}

/// `None` if either is NaN. The two zeros are equal.
pub fn compare(format: Format, a: &Bits, b: &Bits) -> Option<Ordering> {
    let rank = |bits: &Bits| {
        let magnitude = (encoding(bits) & !(1 << (format.width() - 1))) as i128;
        if bits.is_negative() { -magnitude } else { magnitude }
    };
    (!is_nan(format, a) && !is_nan(format, b)).then(|| rank(a).cmp(&rank(b)))
}

/// The exponents of the highest and the lowest set bit of a finite number other than zero.
pub fn bit_span(format: Format, a: &Bits) -> Option<(i32, i32)> {
    let Finite(significand @ 1.., exponent) = decode(format, a) else { return None };
    Some((exponent as i32 + significand.ilog2() as i32, exponent as i32 + significand.trailing_zeros() as i32))
}

/// The float nearest to a bit-vector's value.
pub fn from_int(format: Format, a: &Bits, sign: Sign) -> Bits {
    let negative = sign == Sign::Signed && a.is_negative();
    let magnitude = if negative { a.neg() } else { a.clone() };
    let lost = magnitude.active_bits().saturating_sub(WORKING_PRECISION);
    let inexact = magnitude.trailing_zeros() < lost;
    encode(format, negative, Finite(encoding(&magnitude.lshr_by(lost)) | u128::from(inexact), lost.into()))
}

/// The value rounded toward zero, if it is finite.
pub fn to_integer(format: Format, a: &Bits) -> Option<Integer> {
    let Finite(significand, exponent) = decode(format, a) else { return None };
    let magnitude = Integer::from(significand) << exponent as i32;
    Some(if a.is_negative() { -magnitude } else { magnitude })
}

/// The value rounded toward zero, if that is an integer of this width.
pub fn to_int(format: Format, a: &Bits, sign: Sign, width: u32) -> Option<Bits> {
    let value = to_integer(format, a)?;
    let fits = match sign {
        Sign::Unsigned => value >= 0 && value.significant_bits() <= width,
        Sign::Signed => value.signed_bits() <= width,
    };
    fits.then(|| Bits::from_integer(width, value))
}

/// The nearest float. Zero is positive.
pub fn from_rational(format: Format, value: &Rational) -> Bits {
    from_mpfr(format, value)
}

/// The exact value, if it is finite.
pub fn to_rational(format: Format, a: &Bits) -> Option<Rational> {
    to_mpfr(format, a).to_rational()
}
