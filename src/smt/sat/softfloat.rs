//! Float operations in terms of integer ones.

use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Bits, FloatClass, Format, Integer, Rounding, Sign, float};
use crate::smt::build::build;
use crate::smt::classes::{NEGATIVE, POSITIVE};
use crate::smt::{Op, Term, Terms};

/// A finite number whose significand's top bit, set or not, has the weight `2^exponent`.
#[derive(Clone, Copy)]
struct Number {
    negative: Term,
    /// Signed.
    exponent: Term,
    significand: Term,
}

/// A term without `op` that equals `op` on `args`. It may test the classes of the arguments.
pub fn define(t: &mut Terms, op: Op, args: &[Term]) -> Term {
    let (a, b) = (args[0], args[args.len().min(2) - 1]);
    match op {
        Op::FNeg(_) => build!(t, concat(not(top_bit(a)), magnitude(a))),
        Op::FAbs(format) => build!(t, zext(magnitude(a), (format.width()))),
        Op::FIs(format, classes) => is_in(t, format, classes, a),
        Op::WithNan(format) => {
            build!(t, ite(is_nan(format, a), ite(is_nan(format, b), b, constant((format.nan()))), a))
        }
        Op::FEq(format) | Op::FLess(format) => {
            let (unordered, zeros) =
                (t.gives_nan(op, args), build!(t, and(is_float_zero(format, a), is_float_zero(format, b))));
            let holds = if op == Op::FEq(format) {
                build!(t, or(zeros, equal(a, b)))
            } else {
                build!(t, and(not(zeros), (precedes(t, a, b))))
            };
            build!(t, and(not(unordered), holds))
        }
        Op::FitsInt(format, sign, width) => fits(t, format, sign, width, a),
        Op::FloatToInt(format, sign, width) => to_integer(t, format, sign, width, a),
        Op::IntToFloat(sign, format) => from_integer(t, format, sign, a),
        _ => {
            let format = op.float_result().expect("the operation is on floats");
            let number = arithmetic(t, op, format, args);
            build!(t, ite(gives_nan(op, args), constant((format.nan())), number))
        }
    }
}

/// The result where it is not NaN.
fn arithmetic(t: &mut Terms, op: Op, format: Format, args: &[Term]) -> Term {
    let from = op.float_operand().expect("the operands are floats");
    let (a, b) = (args[0], args[op.float_operands().min(2) - 1]);
    let [infinite_a, infinite_b] = [a, b].map(|x| t.is_infinite(from, x));
    let exponent_width = exponent_width(from).max(exponent_width(format));
    let [x, y] = [a, b].map(|x| unpack(t, from, exponent_width, x));
    let infinity = |t: &mut Terms, negative| build!(t, concat(negative, magnitude(constant((format.infinity())))));
    let product_sign = t.signs_differ(a, b);
    match op {
        Op::FAdd(_) => {
            let swap = build!(t, ult(magnitude(a), magnitude(b)));
            let (large, small) = (t.ite(swap, b, a), t.ite(swap, a, b));
            let [x, y] = [large, small].map(|x| unpack(t, format, exponent_width, x));
            let sum = add_ordered(t, x, y);
            build!(t, ite(or(infinite_a, infinite_b), large, (round(t, format, sum))))
        }
        Op::FMul(_) => {
            let product = multiply(t, x, y);
            build!(t, ite(or(infinite_a, infinite_b), (infinity(t, product_sign)), (round(t, format, product))))
        }
        Op::FDiv(_) => {
            let quotient = divide(t, x, y);
            let finite =
                build!(t, ite(infinite_b, concat(product_sign, like(magnitude(a), 0)), (round(t, format, quotient))));
            build!(t, ite(or(infinite_a, is_float_zero(format, b)), (infinity(t, product_sign)), finite))
        }
        Op::Fma(_) => {
            let (c, product) = (args[2], multiply(t, x, y));
            let z = unpack(t, format, exponent_width, c);
            let sum = add(t, product, z);
            let finite = build!(t, ite(is_infinite(format, c), c, (round(t, format, sum))));
            build!(t, ite(or(infinite_a, infinite_b), (infinity(t, product_sign)), finite))
        }
        Op::FRem(_) => {
            let rest = remainder(t, format, x, y);
            build!(t, ite(ult(magnitude(a), magnitude(b)), a, (round(t, format, rest))))
        }
        Op::FRound(_, rounding) => round_to_whole(t, format, rounding, a, x),
        _ => {
            let finite = match op {
                Op::FSqrt(_) => square_root(t, x),
                Op::FScale(_) => scaled(t, x, args[1]),
                _ => x,
            };
            build!(t, ite(infinite_a, (infinity(t, x.negative)), (round(t, format, finite))))
        }
    }
}

fn is_in(t: &mut Terms, format: Format, classes: FloatClass, a: Term) -> Term {
    let fraction = t.extract(a, 0, format.fraction_bits.into());
    let field = t.extract(a, format.fraction_bits.into(), format.exponent_bits.into());
    let (lowest, highest, whole) = (t.equals(field, 0), t.equals(field, -1), t.equals(fraction, 0));
    let (negative, quiet) = (t.top_bit(a), t.top_bit(fraction));
    let mut either = |test: Term, first: FloatClass, second: FloatClass| {
        build!(t, ite(test, truth((classes.contains(first))), truth((classes.contains(second)))))
    };
    let [zero, subnormal, normal, infinite] =
        [FloatClass::ZERO, FloatClass::SUBNORMAL, FloatClass::NORMAL, FloatClass::INFINITY]
            .map(|pair| either(negative, pair & NEGATIVE, pair & POSITIVE));
    let nan = either(quiet, FloatClass::QUIET_NAN, FloatClass::SIGNALING_NAN);
    build!(t, ite(highest, ite(whole, infinite, nan), ite(lowest, ite(whole, zero, subnormal), normal)))
}

/// Whether `a` comes before `b`, where the negative zero comes before the positive.
fn precedes(t: &mut Terms, a: Term, b: Term) -> Term {
    let (x, y, negative) = (t.magnitude(a), t.magnitude(b), t.top_bit(a));
    build!(t, ite(signs_differ(a, b), negative, ite(negative, ult(y, x), ult(x, y))))
}

/// Holds every exponent that arises: four times the span from the least subnormal to the largest number.
fn exponent_width(format: Format) -> u32 {
    (2 * format.max_exponent() as u32 + format.precision()).ilog2() + 4
}

fn unpack(t: &mut Terms, format: Format, exponent_width: u32, a: Term) -> Number {
    let field = t.extract(a, format.fraction_bits.into(), format.exponent_bits.into());
    let normal = t.nonzero(field);
    let biased = build!(t, zext(ite(normal, field, like(field, 1)), exponent_width));
    Number {
        negative: t.top_bit(a),
        exponent: t.offset(biased, (-format.max_exponent()).into()),
        significand: build!(t, concat(normal, extract(a, 0, (format.fraction_bits.into())))),
    }
}

fn append_zeros(t: &mut Terms, a: Term, count: u32) -> Term {
    if count == 0 { a } else { build!(t, concat(a, int(count, 0))) }
}

/// Shifts the first set bit to the top.
fn normalize(t: &mut Terms, number: Number) -> Number {
    let (mut significand, width) = (number.significand, t.width(number.significand));
    let mut count = t.truth(false);
    for stage in (0..width.next_power_of_two().ilog2()).rev() {
        let kept = width - (1 << stage);
        let empty = build!(t, equals(above(significand, kept), 0));
        let low = t.extract(significand, 0, kept);
        significand = build!(t, ite(empty, (append_zeros(t, low, 1 << stage)), significand));
        count = t.concat(count, empty);
    }
    let exponent = build!(t, sub((number.exponent), zext(count, (t.width(number.exponent)))));
    Number { exponent, significand, ..number }
}

/// Shifts right by an unsigned amount, and sets the lowest bit if any set bit is lost.
fn shift_sticky(t: &mut Terms, a: Term, amount: Term) -> Term {
    let width = t.width(a);
    let amount = as_amount(t, amount, width);
    let lost = build!(t, nonzero(and(a, not(shl(like(a, (-1)), amount)))));
    build!(t, or(shr(Unsigned, a, amount), zext(lost, width)))
}

/// An unsigned number as a shift amount for `width` bits.
fn as_amount(t: &mut Terms, amount: Term, width: u32) -> Term {
    if t.width(amount) <= width {
        return t.zext(amount, width);
    }
    build!(t, ite(equals(above(amount, width), 0), extract(amount, 0, width), int(width, (-1))))
}

/// The nearest float. The significand's lowest bit may stand for any lost ones.
fn round(t: &mut Terms, format: Format, number: Number) -> Term {
    let precision = format.precision();
    let is_zero = t.equals(number.significand, 0);
    let Number { negative, exponent, significand } = normalize(t, number);
    let significand = append_zeros(t, significand, (precision + 2).saturating_sub(t.width(significand)));
    let extra = t.width(significand) - precision - 1;
    let short = build!(t, concat(above(significand, extra), nonzero(extract(significand, 0, extra))));
    let least = t.like(exponent, format.min_exponent().into());
    let subnormal = t.slt(exponent, least);
    let aligned = build!(t, ite(subnormal, sub(least, exponent), like(least, 0)));
    let aligned = shift_sticky(t, short, aligned);
    let [sticky, half, odd] = [0, 1, 2].map(|index| t.extract(aligned, index, 1));
    let biased = build!(t, ite(subnormal, like(least, 0), offset(exponent, (format.max_exponent().into()))));
    let truncated =
        build!(t, concat(extract(biased, 0, (format.exponent_bits.into())), extract(aligned, 2, (precision - 1))));
    let rounded = build!(t, add(truncated, zext(and(half, or(sticky, odd)), (format.width() - 1))));
    let overflows = build!(t, slt(like(exponent, (format.max_exponent().into())), exponent));
    let infinity = build!(t, magnitude(constant((format.infinity()))));
    build!(t, concat(negative, ite(is_zero, like(rounded, 0), ite(overflows, infinity, rounded))))
}

/// The sum of two numbers of one precision, of which `large` has neither the smaller magnitude nor exponent.
fn add_ordered(t: &mut Terms, large: Number, small: Number) -> Number {
    let width = t.width(large.significand) + 4;
    let [x, y] = [large, small].map(|number| build!(t, zext((append_zeros(t, number.significand, 3)), width)));
    let distance = t.sub(large.exponent, small.exponent);
    let y = shift_sticky(t, y, distance);
    let subtracts = t.xor(large.negative, small.negative);
    let significand = build!(t, ite(subtracts, sub(x, y), add(x, y)));
    let negative = build!(t, and((large.negative), or((small.negative), nonzero(significand))));
    Number { negative, exponent: t.offset(large.exponent, 1), significand }
}

/// The sum of any two numbers, of which the second is not the more precise.
fn add(t: &mut Terms, a: Number, b: Number) -> Number {
    let significand = append_zeros(t, b.significand, t.width(a.significand) - t.width(b.significand));
    let (a, b) = (normalize(t, a), normalize(t, Number { significand, ..b }));
    let smaller = build!(
        t,
        ite(equal((a.exponent), (b.exponent)), ult((a.significand), (b.significand)), slt((a.exponent), (b.exponent)))
    );
    let swap = build!(t, and(nonzero((b.significand)), or(equals((a.significand), 0), smaller)));
    let [large, small] = [(b, a), (a, b)].map(|(x, y)| Number {
        negative: t.ite(swap, x.negative, y.negative),
        exponent: t.ite(swap, x.exponent, y.exponent),
        significand: t.ite(swap, x.significand, y.significand),
    });
    add_ordered(t, large, small)
}

fn multiply(t: &mut Terms, a: Number, b: Number) -> Number {
    let width = 2 * t.width(a.significand);
    Number {
        negative: t.xor(a.negative, b.negative),
        exponent: build!(t, offset(add((a.exponent), (b.exponent)), 1)),
        significand: build!(t, mul(zext((a.significand), width), zext((b.significand), width))),
    }
}

fn divide(t: &mut Terms, a: Number, b: Number) -> Number {
    let (a, b, precision) = (normalize(t, a), normalize(t, b), t.width(a.significand));
    let dividend = append_zeros(t, a.significand, precision + 1);
    let divisor = build!(t, zext((with_top_bit(t, b.significand)), (2 * precision + 1)));
    let quotient = build!(t, extract(div(Unsigned, dividend, divisor), 0, (precision + 2)));
    Number {
        negative: t.xor(a.negative, b.negative),
        exponent: t.sub(a.exponent, b.exponent),
        significand: build!(t, concat(quotient, nonzero(rem(Unsigned, dividend, divisor)))),
    }
}

/// A normalized significand that is visibly not zero, which keeps a divider by it narrow.
fn with_top_bit(t: &mut Terms, significand: Term) -> Term {
    build!(t, concat(truth(true), magnitude(significand)))
}

/// For `|a| >= |b|`: `a`'s significand times a power of two, found by squaring, modulo `b`'s.
fn remainder(t: &mut Terms, format: Format, a: Number, b: Number) -> Number {
    let (a, b, precision) = (normalize(t, a), normalize(t, b), format.precision());
    let (wide, distance) = (2 * precision + 1, t.sub(a.exponent, b.exponent));
    if t.as_const(b.significand).is_some_and(|bits| bits.count_ones() == 1) {
        let shifted = build!(t, shl((a.significand), (as_amount(t, distance, precision))));
        return Number { negative: a.negative, significand: build!(t, zext(magnitude(shifted), precision)), ..b };
    }
    let modulus = build!(t, zext((with_top_bit(t, b.significand)), wide));
    let mut power = t.int(wide, 1);
    for index in (0..exponent_width(format) - 3).rev() {
        let square = t.mul(power, power);
        power = build!(t, rem(Unsigned, ite(extract(distance, index, 1), add(square, square), square), modulus));
    }
    let rest = build!(t, rem(Unsigned, mul(zext((a.significand), wide), power), modulus));
    Number { negative: a.negative, exponent: b.exponent, significand: t.extract(rest, 0, precision) }
}

/// Finds one bit of the root for each two of the radicand.
fn square_root(t: &mut Terms, a: Number) -> Number {
    let (a, precision) = (normalize(t, a), t.width(a.significand));
    let doubled = append_zeros(t, a.significand, precision + 2);
    let radicand = build!(t, ite(extract((a.exponent), 0, 1), doubled, shr(Unsigned, doubled, like(doubled, 1))));
    let (mut root, mut rest) = (t.truth(false), t.int(2, 0));
    for pair in (0..=precision).rev() {
        let partial = build!(t, concat(rest, extract(radicand, (2 * pair), 2)));
        let trial = build!(t, zext(concat(root, int(2, 1)), (t.width(partial))));
        let fits = t.ule(trial, partial);
        rest = build!(t, magnitude(ite(fits, sub(partial, trial), partial)));
        root = t.concat(root, fits);
    }
    let significand = build!(t, concat(magnitude(root), nonzero(rest)));
    Number { negative: a.negative, exponent: build!(t, shr(Signed, (a.exponent), like((a.exponent), 1))), significand }
}

fn scaled(t: &mut Terms, a: Number, by: Term) -> Number {
    let width = t.width(a.exponent);
    let by = t.sext(by, t.width(by).max(width));
    let (low, high) = (t.like(by, -1 << (width - 2)), t.like(by, 1 << (width - 2)));
    let clamped = build!(t, ite(slt(by, low), low, ite(slt(high, by), high, by)));
    Number { exponent: build!(t, add((a.exponent), extract(clamped, 0, width))), ..a }
}

/// Works on the encoding, where a carry out of the fraction moves on to the next exponent.
fn round_to_whole(t: &mut Terms, format: Format, rounding: Rounding, a: Term, number: Number) -> Term {
    let (negative, magnitude) = (number.negative, t.magnitude(a));
    let [one, half] = [1.0, 0.5].map(|value| build!(t, magnitude(constant((float::from_f64(format, value))))));
    let below_one = t.ult(magnitude, one);
    let fraction = t.constant(Bits::low_mask(format.width() - 1, format.fraction_bits.into()));
    let mask = build!(t, shr(Unsigned, fraction, (as_amount(t, number.exponent, format.width() - 1))));
    let unit = t.offset(mask, 1);
    let lost = build!(t, ite(below_one, magnitude, and(magnitude, mask)));
    let tie = build!(t, ite(below_one, half, xor(mask, shr(Unsigned, mask, like(mask, 1)))));
    let odd = build!(t, and(not(below_one), nonzero(and(zext((number.significand), (format.width() - 1)), unit))));
    let away = match rounding {
        Rounding::NearestEven => build!(t, ite(odd, ule(tie, lost), ult(tie, lost))),
        Rounding::NearestAway => t.ule(tie, lost),
        Rounding::Down => negative,
        Rounding::Up => t.not(negative),
        Rounding::TowardZero => t.truth(false),
    };
    let down = t.xor(magnitude, lost);
    let whole = build!(t, ite(and(away, nonzero(lost)), ite(below_one, one, add(down, unit)), down));
    t.concat(negative, whole)
}

/// The magnitude of the largest float below `bound`.
fn last_below(t: &mut Terms, format: Format, bound: Integer) -> Term {
    let nearest = float::from_rational(format, &(&bound).into());
    let reaches = float::to_integer(format, &nearest).is_none_or(|value| value >= bound);
    build!(t, magnitude(constant((nearest.sub(&Bits::new(format.width(), reaches.into()))))))
}

fn fits(t: &mut Terms, format: Format, sign: Sign, width: u32, a: Term) -> Term {
    let [negative, positive] = [Bits::min_value(width, sign), Bits::max_value(width, sign)]
        .map(|end| last_below(t, format, end.unsigned() + 1));
    build!(t, ule(magnitude(a), ite(top_bit(a), negative, positive)))
}

fn to_integer(t: &mut Terms, format: Format, sign: Sign, width: u32, a: Term) -> Term {
    let number = unpack(t, format, exponent_width(format), a);
    let wide = width + format.precision();
    let shifted = build!(t, shl(zext((number.significand), wide), (as_amount(t, number.exponent, wide))));
    let magnitude =
        build!(t, ite(top_bit((number.exponent)), int(width, 0), extract(shifted, (format.precision() - 1), width)));
    let [min, max] = [Bits::min_value(width, sign), Bits::max_value(width, sign)].map(|end| t.constant(end));
    let saturated = build!(t, ite(is_nan(format, a), int(width, 0), ite((number.negative), min, max)));
    build!(t, ite((fits(t, format, sign, width, a)), neg_if((number.negative), magnitude), saturated))
}

fn from_integer(t: &mut Terms, format: Format, sign: Sign, a: Term) -> Term {
    let negative = if sign == Signed { t.top_bit(a) } else { t.truth(false) };
    let exponent = t.int(exponent_width(format).max(t.width(a).ilog2() + 3), (t.width(a) - 1).into());
    let significand = t.neg_if(negative, a);
    round(t, format, Number { negative, exponent, significand })
}
