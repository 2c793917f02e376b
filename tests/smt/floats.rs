//! Concrete floats, against `rustc_apfloat`.

use fastrand::Rng;
use irproof::num::{Bits, Format, Rational, Rounding, Sign, float};
use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single};
use rustc_apfloat::{Float, FloatConvert, Round, Status};

use crate::random::{ROUNDINGS, edge_or_random, effort};

fn theirs<F: Float>(bits: &Bits) -> F {
    F::from_bits(bits.to_u128().unwrap())
}

fn ours<F: Float>(format: Format, value: F) -> Bits {
    if value.is_nan() { format.nan() } else { Bits::new(format.width(), value.to_bits()) }
}

/// Edge exponents and edge fractions, often near one, so that sums cancel and ties occur.
fn sample(rng: &mut Rng, format: Format) -> Bits {
    let near_one = Bits::from_i128(format.exponent_bits.into(), i128::from(format.max_exponent()) + rng.i128(-12..12));
    let exponent = if rng.bool() { near_one } else { edge_or_random(rng, format.exponent_bits.into()) };
    Bits::from_bool(rng.bool()).concat(&exponent).concat(&edge_or_random(rng, format.fraction_bits.into()))
}

fn check_unary<F>(format: Format, a: &Bits)
where
    F: Float
        + FloatConvert<Half>
        + FloatConvert<BFloat>
        + FloatConvert<Single>
        + FloatConvert<Double>
        + FloatConvert<Quad>,
{
    let x: F = theirs(a);
    for rounding in ROUNDINGS {
        let round = match rounding {
            Rounding::NearestEven => Round::NearestTiesToEven,
            Rounding::NearestAway => Round::NearestTiesToAway,
            Rounding::Down => Round::TowardNegative,
            Rounding::Up => Round::TowardPositive,
            Rounding::TowardZero => Round::TowardZero,
        };
        assert_eq!(float::round(format, a, rounding), ours(format, x.round_to_integral(round).value), "{a:?}");
    }
    macro_rules! convert {
        ($($to:ident $type:ty),*) => {$(
            let expected = ours::<$type>(Format::$to, x.convert(&mut false).value);
            assert_eq!(float::convert(format, Format::$to, a), expected, "{a:?}");
        )*};
    }
    convert!(HALF Half, BFLOAT BFloat, FLOAT Single, DOUBLE Double, QUAD Quad);
    for width in [8, 64] {
        let (signed, unsigned) = (x.to_i128(width as usize), x.to_u128(width as usize));
        let valid = |status: Status, value| (!status.contains(Status::INVALID_OP)).then(|| Bits::new(width, value));
        assert_eq!(float::to_int(format, a, Sign::Signed, width), valid(signed.status, signed.value as u128), "{a:?}");
        assert_eq!(float::to_int(format, a, Sign::Unsigned, width), valid(unsigned.status, unsigned.value), "{a:?}");
    }
    check_square_root(format, a);
}

/// `rustc_apfloat` has no square root: the exact one must lie between the midpoints around ours.
fn check_square_root(format: Format, a: &Bits) {
    let root = float::sqrt(format, a);
    let Some(value) = float::to_rational(format, a).filter(|value| *value > 0) else {
        let keeps = !a.is_negative() && !float::is_nan(format, a) || *a == format.sign_mask();
        return assert_eq!(root, if keeps { a.clone() } else { format.nan() });
    };
    assert_eq!(float::from_rational(format, &value), *a);
    let exact = |step| float::to_rational(format, &root.add(&Bits::from_i128(format.width(), step))).unwrap();
    let midpoint_squared = |step| ((exact(0) + exact(step)) / Rational::from(2)).square();
    assert!(midpoint_squared(-1) < value && value < midpoint_squared(1), "{a:?}");
}

fn check_arithmetic<F: Float>(format: Format, rng: &mut Rng) {
    let [a, b, c] = &[(); 3].map(|()| sample(rng, format));
    let [x, y, z] = [a, b, c].map(theirs::<F>);
    let (by, integer) = (rng.i32(-2..=2) * format.max_exponent() / 2 + rng.i32(-9..9), edge_or_random(rng, 128));
    let results = [
        (float::add(format, a, b), (x + y).value),
        (float::sub(format, a, b), (x - y).value),
        (float::mul(format, a, b), (x * y).value),
        (float::div(format, a, b), (x / y).value),
        (float::rem(format, a, b), x.c_fmod(y).value),
        (float::fma(format, a, b, c), x.mul_add(y, z).value),
        (float::scale(format, a, by), x.scalbn(by)),
        (float::from_int(format, &integer, Sign::Signed), F::from_i128(integer.to_i128().unwrap()).value),
        (float::from_int(format, &integer, Sign::Unsigned), F::from_u128(integer.to_u128().unwrap()).value),
    ];
    for (index, (found, expected)) in results.into_iter().enumerate() {
        assert_eq!(found, ours(format, expected), "operation {index} on {a:?}, {b:?}, {c:?}, {by}, {integer:?}");
    }
    assert_eq!(float::compare(format, a, b), x.partial_cmp(&y));
}

#[test]
fn unary_operations_agree_on_every_16_bit_float() {
    for encoding in 0..1 << 16 {
        check_unary::<Half>(Format::HALF, &Bits::new(16, encoding));
        check_unary::<BFloat>(Format::BFLOAT, &Bits::new(16, encoding));
    }
}

#[test]
fn all_operations_agree_on_edge_and_random_inputs() {
    let rng = &mut Rng::with_seed(1);
    for round in 0..effort(10_000) {
        check_arithmetic::<Half>(Format::HALF, rng);
        check_arithmetic::<BFloat>(Format::BFLOAT, rng);
        check_arithmetic::<Single>(Format::FLOAT, rng);
        check_arithmetic::<Double>(Format::DOUBLE, rng);
        check_unary::<Single>(Format::FLOAT, &sample(rng, Format::FLOAT));
        check_unary::<Double>(Format::DOUBLE, &sample(rng, Format::DOUBLE));
        if round % 5 == 0 {
            check_arithmetic::<Quad>(Format::QUAD, rng);
            check_unary::<Quad>(Format::QUAD, &sample(rng, Format::QUAD));
        }
    }
}
