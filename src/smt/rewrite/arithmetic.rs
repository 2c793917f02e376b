//! Rewrites of products, quotients and remainders.

use super::prelude::*;
use crate::num::{Integer, Sign};

pub fn one_bit_arithmetic(t: &mut Terms, op: Op, [a, b, _]: Operands) -> Option<Term> {
    (t.width(a) == 1).then(|| match op {
        Op::Neg => a,
        Op::Mul => t.and(a, b),
        _ => t.xor(a, b),
    })
}

/// `x / y * y` is `x - x % y`, also for a multiple of a constant `y`.
pub fn quotient_times_divisor(t: &mut Terms, _: Op, [a, b, _]: Operands) -> Option<Term> {
    let Binary(Op::Div(sign), x, y) = t.view(a) else { return None };
    let times = match (t.as_const(b), t.as_const(y)) {
        _ if b == y => Bits::one(t.width(a)),
        (Some(factor), Some(divisor)) if factor.srem(divisor).is_zero() => factor.sdiv(divisor),
        _ => return None,
    };
    Some(build!(t, mul(sub(x, rem(sign, x, y)), constant(times))))
}

/// A product is as wide as its values need.
pub fn narrow_product(t: &mut Terms, op: Op, [a, b, _]: Operands) -> Option<Term> {
    let facts = t.result_facts(op, &[a, b])?;
    let sign = if facts.is_nonnegative() { Unsigned } else { Signed };
    let (narrow, width) = (facts.needed_width(sign), facts.width);
    (narrow < width).then(|| build!(t, resize(sign, mul(extract(a, 0, narrow), extract(b, 0, narrow)), width)))
}

pub fn shifted_factor(t: &mut Terms, _: Op, [a, b, _]: Operands) -> Option<Term> {
    let Binary(Op::Shl, x, amount) = t.view(a) else { return None };
    t.may_descend().then(|| build!(t, shl(mul(x, b), amount)))
}

/// The sign of a division, and whether it yields the remainder.
fn division(op: Op) -> (Sign, bool) {
    (if matches!(op, Op::Div(Signed) | Op::Rem(Signed)) { Signed } else { Unsigned }, matches!(op, Op::Rem(_)))
}

/// `result`, unless the divisor is zero.
fn unless_by_zero(t: &mut Terms, op: Op, a: Term, b: Term, result: Term) -> Term {
    let by_zero = divided_by_zero(t, op, a);
    build!(t, ite(equals(b, 0), by_zero, result))
}

fn divided_by_zero(t: &mut Terms, op: Op, a: Term) -> Term {
    match division(op) {
        (_, true) => a,
        (Unsigned, _) => t.like(a, -1),
        (Signed, _) => build!(t, ite(top_bit(a), like(a, 1), like(a, (-1)))),
    }
}

/// By zero, by one, of zero, and of a number by itself or its negation.
pub fn trivial_division(t: &mut Terms, op: Op, [a, b, _]: Operands) -> Option<Term> {
    let remainder = division(op).1;
    let result = match t.value(b) {
        Some(divisor) if divisor.is_zero() => return Some(divided_by_zero(t, op, a)),
        Some(divisor) if divisor.is_one() && !remainder => a,
        Some(divisor) if divisor.is_one() => t.like(a, 0),
        _ if t.is_zero(a) => a,
        _ if a == b => t.like(a, (!remainder).into()),
        _ if op == Op::Rem(Signed) && t.neg(a) == b => t.like(a, 0),
        _ => return None,
    };
    Some(unless_by_zero(t, op, a, b, result))
}

pub fn unsigned_division(t: &mut Terms, op: Op, [a, b, _]: Operands) -> Option<Term> {
    let (Signed, remainder) = division(op) else { return None };
    (t.facts(a)?.is_nonnegative() && t.facts(b)?.is_nonnegative())
        .then(|| if remainder { t.rem(Unsigned, a, b) } else { t.div(Unsigned, a, b) })
}

pub fn divide_by_power_of_two(t: &mut Terms, op: Op, [a, b, _]: Operands) -> Option<Term> {
    let (sign, remainder) = division(op);
    let log = |t: &Terms, term| t.as_const(term)?.exact_log2().map(i128::from);
    let narrow = if let Unary(Op::Extend(Unsigned, _), inner) = t.view(b) { inner } else { b };
    let exponent = match t.view(narrow) {
        _ if let Some(log) = log(t, b) => t.like(a, log),
        Binary(Op::Shl, power, amount)
            if sign == Unsigned
                && let Some(log) = log(t, power) =>
        {
            build!(t, zext(offset(amount, log), (t.width(a))))
        }
        _ => return None,
    };
    let low_bits = t.offset(b, -1);
    let result = match (sign, remainder) {
        (Unsigned, true) => return Some(t.and(a, low_bits)),
        (Unsigned, false) => t.shr(Unsigned, a, exponent),
        (Signed, _) if t.as_const(b)?.is_negative() => return None,
        (Signed, _) => {
            let inexact = build!(t, and(top_bit(a), nonzero(and(a, low_bits))));
            if remainder {
                build!(t, or(and(a, low_bits), ite(inexact, not(low_bits), like(a, 0))))
            } else {
                build!(t, add(shr(Signed, a, exponent), ite(inexact, like(a, 1), like(a, 0))))
            }
        }
    };
    Some(unless_by_zero(t, op, a, b, result))
}

pub fn negative_divisor(t: &mut Terms, op: Op, [a, b, _]: Operands) -> Option<Term> {
    let (Signed, remainder) = division(op) else { return None };
    let divisor = t.value(b).filter(Bits::is_negative)?;
    Some(match (divisor.is_signed_min(), remainder) {
        (true, true) => build!(t, ite(equal(a, b), like(a, 0), a)),
        (true, false) => build!(t, ite(equal(a, b), like(a, 1), like(a, 0))),
        (false, true) => build!(t, rem(Signed, a, neg(b))),
        (false, false) => build!(t, neg(div(Signed, a, neg(b)))),
    })
}

/// Rounding toward zero is alike on both sides of zero.
pub fn negated_dividend(t: &mut Terms, op: Op, [a, b, _]: Operands) -> Option<Term> {
    let ((Signed, _), Unary(Op::Neg, x)) = (division(op), t.view(a)) else { return None };
    let least = Bits::min_value(t.width(x), Signed).to_i128()?;
    (t.facts(x)?.signed.0 > least).then(|| {
        let result = build!(t, neg(binary(op, x, b)));
        unless_by_zero(t, op, a, b, result)
    })
}

/// A quotient that is zero or one comes from a comparison.
pub fn short_quotient(t: &mut Terms, op: Op, [a, b, _]: Operands) -> Option<Term> {
    let (Unsigned, remainder) = division(op) else { return None };
    if t.facts(a)?.unsigned.1 / 2 >= t.facts(b)?.unsigned.0 {
        return None;
    }
    let below = t.ult(a, b);
    Some(if remainder { build!(t, ite(below, a, sub(a, b))) } else { build!(t, ite(below, like(a, 0), like(a, 1))) })
}

/// `x * y / z` is `x * (y / z)` if the product is exact and `z` divides `y`.
pub fn cancel_factor(t: &mut Terms, op: Op, [a, b, _]: Operands) -> Option<Term> {
    let (sign, remainder) = division(op);
    let Binary(Op::Mul, x, y) = t.view(a) else { return None };
    if !t.is_exact(Op::Mul, sign, x, y) {
        return None;
    }
    let (x, y) = [(x, y), (y, x)].into_iter().find(|&(_, y)| {
        let is_left = build!(t, nonzero(rem(sign, y, b)));
        y == b || t.is_zero(is_left)
    })?;
    let times = if y == b { t.like(a, 1) } else { t.div(sign, y, b) };
    let result = if remainder { t.like(a, 0) } else { t.mul(x, times) };
    Some(unless_by_zero(t, op, a, b, result))
}

fn is_nonzero(t: &Terms, term: Term) -> bool {
    t.facts(term).is_some_and(|facts| facts.unsigned.0 > 0)
}

/// Whether the signed quotient is the one that does not fit.
fn quotient_overflows(t: &mut Terms, sign: Sign, a: Term, b: Term) -> Term {
    let least = t.constant(Bits::min_value(t.width(a), Signed));
    build!(t, and(truth((sign == Signed)), and(equal(a, least), equals(b, (-1)))))
}

/// `x / y / z` is `x / (y * z)` if the product is exact, and `x % y % y` is `x % y`.
pub fn divide_twice(t: &mut Terms, op: Op, [a, b, _]: Operands) -> Option<Term> {
    let Binary(inner, x, y) = t.view(a) else { return None };
    let (sign, remainder) = division(op);
    if inner != op || remainder {
        return (inner == op && y == b).then_some(a);
    }
    if sign == Signed && !(is_nonzero(t, y) && is_nonzero(t, b))
        || t.as_const(x).is_some_and(Bits::is_ones)
        || !t.is_exact(Op::Mul, sign, y, b)
    {
        return None;
    }
    // The inner quotient where it is not the true one.
    let (is_off, inner) = match sign {
        Unsigned => (t.equals(y, 0), t.like(a, -1)),
        Signed => (quotient_overflows(t, sign, x, y), t.constant(Bits::min_value(t.width(a), Signed))),
    };
    Some(build!(t, ite(is_off, div(sign, inner, b), div(sign, x, mul(y, b)))))
}

/// `x / y * y` is no further from zero than `x`, and `x / y * z` no further than `x * z`.
pub fn product_of_quotient(t: &mut Terms, op: Op, [a, z, _]: Operands) -> Option<Term> {
    let (Op::MulOverflows(sign), Binary(inner, x, y)) = (op, t.view(a)) else { return None };
    if inner != Op::Div(sign) {
        return None;
    }
    if y == z {
        return Some(quotient_overflows(t, sign, x, y));
    }
    (is_nonzero(t, y) && t.is_exact(Op::Mul, sign, x, z)).then(|| {
        let (product, wraps) = (t.mul(x, z), quotient_overflows(t, sign, x, y));
        build!(t, and((quotient_overflows(t, sign, product, y)), not(wraps)))
    })
}

/// `x * y / y == x` tests for overflow.
pub fn division_undoes_product(t: &mut Terms, _: Op, [a, x, _]: Operands) -> Option<Term> {
    let Binary(op @ Op::Div(sign), product, y) = t.view(a) else { return None };
    if t.is_const(product) || t.mul(x, y) != product {
        return None;
    }
    let mut undone = build!(t, not(binary((Op::MulOverflows(sign)), x, y)));
    if sign == Signed {
        undone = build!(t, or(undone, equals(y, (-1))));
    }
    let zero = t.like(a, 0);
    Some(build!(t, ite(equals(y, 0), equal((divided_by_zero(t, op, zero)), x), undone)))
}

/// `-1 / x < y` tests for overflow.
pub fn quotient_of_maximum(t: &mut Terms, op: Op, [a, y, _]: Operands) -> Option<Term> {
    let Binary(Op::Div(Unsigned), maximum, x) = t.view(a) else { return None };
    (op == Op::Less(Unsigned) && t.as_const(maximum)?.is_ones()).then(|| t.binary(Op::MulOverflows(Unsigned), x, y))
}

/// A bound on a quotient by a constant is one on the dividend.
pub fn compare_quotient(t: &mut Terms, op: Op, [a, b, _]: Operands) -> Option<Term> {
    let Binary(Op::Div(sign), x, y) = t.view(a) else { return None };
    let (divisor, bound) = (t.as_const(y)?.to_integer(sign), t.as_const(b)?.to_integer(sign));
    if divisor <= 0 || op != Op::Eq && op != Op::Less(sign) {
        return None;
    }
    let mut below = |bound: Integer| {
        // The least dividend whose quotient, rounded toward zero, reaches the bound.
        let least = if bound > 0 { bound * &divisor } else { (bound - 1) * &divisor + 1 };
        let width = t.width(x);
        match Bits::from_integer(width, least.clone()) {
            bits if bits.to_integer(sign) == least => build!(t, less(sign, x, constant(bits))),
            _ => t.truth(least > 0),
        }
    };
    let (under, within) = (below(bound.clone()), below(bound + 1));
    Some(if op == Op::Eq { build!(t, and(not(under), within)) } else { under })
}

/// A bound on the quotient of a constant is one on the divisor.
pub fn compare_reciprocal(t: &mut Terms, op: Op, [a, b, _]: Operands) -> Option<Term> {
    let (Op::Eq | Op::Less(Unsigned), Binary(Op::Div(Unsigned), dividend, x)) = (op, t.view(a)) else { return None };
    let (dividend, bound) = (t.value(dividend)?, t.value(b)?);
    let mut below = |bound: &Bits| build!(t, ult(constant((dividend.udiv(bound))), x));
    let (under, within) = (below(&bound), below(&bound.add(&Bits::one(bound.width()))));
    Some(match op {
        Op::Eq if bound.is_ones() => t.not(under),
        Op::Eq => build!(t, and(not(under), within)),
        _ => under,
    })
}

/// Multiplying by the inverse of an odd `d` takes the multiples of `d`, and only those, to their quotients.
pub fn divisibility_test(t: &mut Terms, op: Op, [a, b, _]: Operands) -> Option<Term> {
    let (Op::Less(Unsigned), Binary(Op::Mul, x, factor)) = (op, t.view(a)) else { return None };
    let (divisor, width) = (t.as_const(factor)?.inverse()?, t.width(x));
    let quotients = Bits::ones(width).udiv(&divisor).add(&Bits::one(width));
    // A large divisor is more likely the inverse of a small factor.
    let is_small = !divisor.is_one() && 2 * divisor.active_bits() <= width;
    (is_small && *t.as_const(b)? == quotients).then(|| build!(t, equals(rem(Unsigned, x, constant(divisor)), 0)))
}

/// Where the remainder vanishes, a quotient is a shift and a product with the inverse of the divisor's odd part.
pub fn quotient_by_inverse(t: &mut Terms, _: Op, [a, y, _]: Operands) -> Option<Term> {
    // The normal form of an equation may have moved the product's sign to the quotient.
    let (quotient, is_negated) = if let Unary(Op::Neg, inner) = t.view(a) { (inner, true) } else { (a, false) };
    let (Binary(Op::Div(sign), x, d), Binary(Op::Mul, ..)) = (t.view(quotient), t.view(y)) else { return None };
    let divisor = t.value(d).filter(|divisor| divisor.to_integer(sign) > 0)?;
    let (odd, zeros) = (divisor.lshr_by(divisor.trailing_zeros()), t.like(x, divisor.trailing_zeros().into()));
    let factor = if is_negated { odd.neg() } else { odd };
    let is_inverse = build!(t, mul(y, constant(factor))) == t.shr(sign, x, zeros);
    is_inverse.then(|| build!(t, equals(shr(sign, rem(sign, x, d), zeros), 0)))
}

/// A division is as wide as its operands need.
pub fn narrow_division(t: &mut Terms, op: Op, [a, b, _]: Operands) -> Option<Term> {
    let (sign, remainder) = division(op);
    // The least number divided by -1 needs one more bit.
    let spare = u32::from(sign == Signed && !remainder && !t.is_const(b));
    let narrow = (t.facts(a)?.needed_width(sign) + spare).max(t.facts(b)?.needed_width(sign));
    let width = t.width(a);
    if narrow >= width || t.as_const(b).is_some_and(Bits::is_ones) {
        return None;
    }
    let result = build!(t, resize(sign, binary(op, extract(a, 0, narrow), extract(b, 0, narrow)), width));
    Some(if remainder { result } else { unless_by_zero(t, op, a, b, result) })
}
