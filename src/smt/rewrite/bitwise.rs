//! Rewrites of `Not`, `And`, `Or` and `Xor`.

use super::prelude::*;

pub fn double_not(t: &mut Terms, _: Op, [a, ..]: Operands) -> Option<Term> {
    let Unary(Op::Not, inner) = t.view(a) else { return None };
    Some(inner)
}

/// An operand that is the other, its complement, or changes none of its bits.
pub fn identity(t: &mut Terms, op: Op, [a, b, _]: Operands) -> Option<Term> {
    if t.are_complements(a, b) {
        return Some(t.like(a, if op == Op::And { 0 } else { -1 }));
    }
    if a == b {
        return Some(if op == Op::Xor { t.like(a, 0) } else { a });
    }
    match (op, t.as_const(b)) {
        (Op::Xor, Some(mask)) if mask.is_ones() => return Some(t.not(a)),
        (Op::Xor | Op::Or, Some(mask)) if mask.is_zero() => return Some(a),
        _ => {}
    }
    let (x, y) = (t.facts(a)?, t.facts(b)?);
    (op == Op::And && x.possible() & !y.ones == 0 || op == Op::Or && y.possible() & !x.ones == 0).then_some(a)
}

/// Truth values use `And` and `Not` alone.
pub fn boolean_or(t: &mut Terms, _: Op, [a, b, _]: Operands) -> Option<Term> {
    (t.width(a) == 1).then(|| build!(t, not(and(not(a), not(b)))))
}

/// `(x op y) op x`, and `(x | y) & x` with its dual.
pub fn absorption(t: &mut Terms, op: Op, [a, b, _]: Operands) -> Option<Term> {
    let Binary(inner, x, y) = t.view(a) else { return None };
    let other = [(x, y), (y, x)].into_iter().find(|pair| pair.0 == b)?.1;
    match (op, inner) {
        (Op::Xor, Op::Xor) => Some(other),
        (Op::And, Op::And) | (Op::Or, Op::Or) => Some(a),
        (Op::And, Op::Or) | (Op::Or, Op::And) => Some(b),
        _ => None,
    }
}

pub fn xor_of_not(t: &mut Terms, _: Op, [a, b, _]: Operands) -> Option<Term> {
    let Unary(Op::Not, inner) = t.view(a) else { return None };
    Some(if t.is_const(b) { build!(t, xor(inner, not(b))) } else { build!(t, not(xor(inner, b))) })
}

/// A mask of one run of ones selects a slice.
pub fn mask_as_slice(t: &mut Terms, _: Op, [a, b, _]: Operands) -> Option<Term> {
    let mask = t.value(b)?;
    let (width, low, count) = (mask.width(), mask.trailing_zeros(), mask.count_ones());
    if count == 0 {
        return Some(b);
    }
    (mask.active_bits() == low + count)
        .then(|| build!(t, mul(zext(extract(a, low, count), width), constant((Bits::power_of_two(width, low))))))
}

/// Operands with no bit in common are added.
pub fn disjoint_as_sum(t: &mut Terms, _: Op, [a, b, _]: Operands) -> Option<Term> {
    (t.width(a) > 1 && t.facts(a)?.possible() & t.facts(b)?.possible() == 0).then(|| t.add(a, b))
}

pub fn narrow_bitwise(t: &mut Terms, op: Op, [a, b, _]: Operands) -> Option<Term> {
    let Unary(extend @ Op::Extend(sign, _), x) = t.view(a) else { return None };
    let width = t.width(x);
    let y = if op == Op::And && sign == Unsigned { t.extract(b, 0, width) } else { t.unextended(sign, b, width)? };
    Some(build!(t, unary(extend, binary(op, x, y))))
}
