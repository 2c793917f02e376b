//! Rewrites of comparisons and overflow tests.

use super::prelude::*;
use super::sum::Sum;
use crate::num::{Integer, Sign};

pub fn reflexive(t: &mut Terms, op: Op, [a, b, _]: Operands) -> Option<Term> {
    (a == b).then(|| t.truth(op == Op::Eq))
}

pub fn one_bit_comparison(t: &mut Terms, op: Op, [a, b, _]: Operands) -> Option<Term> {
    (t.width(a) == 1).then(|| match op {
        Op::Less(Unsigned) => build!(t, and(not(a), b)),
        Op::Less(Signed) => build!(t, and(a, not(b))),
        _ => build!(t, not(xor(a, b))),
    })
}

/// Cancels what both sides have, and solves for a lone atom.
pub fn equal_sums(t: &mut Terms, op: Op, [a, b, _]: Operands) -> Option<Term> {
    let is_sum = |term| matches!(t.op(term), Some(Op::Add | Op::Sub | Op::Neg | Op::Mul | Op::Not));
    if !is_sum(a) && !is_sum(b) {
        return None;
    }
    let (x, y) = (Sum::of(t, a), Sum::of(t, b));
    let atoms = x.multiples.len() + y.multiples.len();
    let mut difference = x.plus(y.negated());
    match &difference.multiples[..] {
        [] => return Some(t.truth(difference.constant.is_zero())),
        [(atom, coefficient)] => return solve_for(t, *atom, coefficient, &difference.constant.neg(), a),
        multiples if multiples.len() == atoms && atoms > 2 => return None,
        [(_, first), ..] if first.is_negative() => difference = difference.negated(),
        _ => {}
    }
    let (mut right, mut left): (Vec<_>, Vec<_>) =
        difference.multiples.into_iter().partition(|pair| pair.1.is_negative());
    if right.is_empty() {
        right.extend(left.pop());
    }
    let left = Sum { multiples: left, constant: Bits::zero(t.width(a)) }.build(t);
    let right = Sum { multiples: right, constant: difference.constant }.negated().build(t);
    if [left, right] == [a, b] || [right, left] == [a, b] {
        return None;
    }
    let are_atoms = [left, right].iter().all(|&side| Sum::of(t, side).multiples.iter().any(|pair| pair.0 == side));
    Some(if are_atoms { t.equal(left, right) } else { t.raw(op, &[left, right]) })
}

/// `coefficient * atom == value`, unless that is what `original == value` says already.
fn solve_for(t: &mut Terms, atom: Term, coefficient: &Bits, value: &Bits, original: Term) -> Option<Term> {
    let twos = coefficient.trailing_zeros();
    if value.trailing_zeros() < twos {
        return Some(t.truth(false));
    }
    if coefficient.count_ones() == 1 && twos == 0 && atom == original || t.is_const(original) {
        return None;
    }
    let width = value.width() - twos;
    let solution = value.extract(twos, width).mul(&coefficient.extract(twos, width).inverse()?);
    Some(build!(t, equal(extract(atom, 0, width), constant(solution))))
}

/// Undoes on both sides an operation that loses nothing.
pub fn equal_inverses(t: &mut Terms, _: Op, [a, b, _]: Operands) -> Option<Term> {
    match (t.view(a), t.view(b)) {
        (Binary(Op::Xor, x, y), _) if t.is_zero(b) => Some(t.equal(x, y)),
        (Binary(Op::Xor, x, y), _) if t.is_const(y) && t.is_const(b) => Some(build!(t, equal(x, xor(y, b)))),
        (Binary(Op::Xor, x, y), _) if x == b || y == b => Some(build!(t, equals(xor(a, b), 0))),
        (Unary(op @ Op::FNeg(_), x), Unary(other, y)) if other == op => Some(t.equal(x, y)),
        _ => None,
    }
}

pub fn compare_extensions(t: &mut Terms, op: Op, [a, b, _]: Operands) -> Option<Term> {
    let (sign, width) = [a, b].into_iter().rev().fold(None, |widest, side| match t.view(side) {
        Unary(Op::Extend(sign, _), inner) if widest.is_none_or(|(_, width)| t.width(inner) >= width) => {
            Some((sign, t.width(inner)))
        }
        _ => widest,
    })?;
    let (x, y) = (t.unextended(sign, a, width)?, t.unextended(sign, b, width)?);
    Some(t.binary(if sign == Unsigned && op != Op::Eq { Op::Less(Unsigned) } else { op }, x, y))
}

pub fn equal_parts(t: &mut Terms, _: Op, [a, b, _]: Operands) -> Option<Term> {
    let Binary(Op::Concat, high, low) = t.view(a) else { return None };
    let cut = t.width(low);
    let splits = t.is_const(b) || matches!(t.view(b), Binary(Op::Concat, _, other) if t.width(other) == cut);
    (splits && t.may_descend()).then(|| build!(t, and(equal(high, above(b, cut)), equal(low, extract(b, 0, cut)))))
}

/// Compares the arms of a select, if that decides one of them.
pub fn equal_select(t: &mut Terms, _: Op, [a, b, _]: Operands) -> Option<Term> {
    let Ternary(Op::Ite, condition, x, y) = t.view(a) else { return None };
    let (p, q) = match t.view(b) {
        Ternary(Op::Ite, other, p, q) if other == condition => (p, q),
        _ => (b, b),
    };
    let decided = |x, y| x == y || t.is_const(x) && t.is_const(y);
    ((decided(x, p) || decided(y, q)) && t.may_descend()).then(|| build!(t, ite(condition, equal(x, p), equal(y, q))))
}

/// Tests for no set bit and for one, without counting.
pub fn compare_count(t: &mut Terms, op: Op, [a, b, _]: Operands) -> Option<Term> {
    let Unary(count, x) = t.view(a) else { return None };
    let bound = t.as_const(b)?.to_u64()?;
    let at_most_one = |t: &mut Terms| build!(t, equals(and(x, offset(x, (-1))), 0));
    match (op, count, bound) {
        (Op::Eq, Op::CountOnes, 0) => Some(t.equals(x, 0)),
        (Op::Eq, Op::CountOnes, 1) => Some(build!(t, and(nonzero(x), (at_most_one(t))))),
        (Op::Less(Unsigned), Op::CountOnes, 2) => Some(at_most_one(t)),
        (Op::Eq, Op::LeadingZeros | Op::TrailingZeros, _) if bound == u64::from(t.width(x)) => Some(t.equals(x, 0)),
        _ => None,
    }
}

pub fn less_same_sign(t: &mut Terms, op: Op, [a, b, _]: Operands) -> Option<Term> {
    let (x, y) = (t.facts(a)?.signed, t.facts(b)?.signed);
    (op == Op::Less(Signed) && (x.0 >= 0 && y.0 >= 0 || x.1 < 0 && y.1 < 0)).then(|| t.ult(a, b))
}

pub fn constant_on_the_right(t: &mut Terms, op: Op, [a, b, _]: Operands) -> Option<Term> {
    let Op::Less(sign) = op else { return None };
    if t.value(a)? == Bits::max_value(t.width(a), sign) {
        return Some(t.truth(false));
    }
    Some(build!(t, not(less(sign, b, offset(a, 1)))))
}

/// A bound that parts one value from the others, or tests the top bit.
pub fn less_at_the_edge(t: &mut Terms, op: Op, [a, b, _]: Operands) -> Option<Term> {
    let Op::Less(sign) = op else { return None };
    let bound = t.value(b)?;
    let distance = bound.sub(&Bits::min_value(bound.width(), sign));
    match distance {
        _ if distance.is_one() => Some(build!(t, equal(a, offset(b, (-1))))),
        _ if distance.is_ones() => Some(build!(t, not(equal(a, b)))),
        _ if distance.is_signed_min() => Some(build!(t, not_if((sign == Unsigned), top_bit(a)))),
        _ => None,
    }
}

/// `a < a + d` says only that the sum does not wrap.
pub fn less_offsets(t: &mut Terms, op: Op, [a, b, _]: Operands) -> Option<Term> {
    let Op::Less(sign) = op else { return None };
    let ((x, i), (y, j)) = (t.split_offset(a), t.split_offset(b));
    let least = Bits::min_value(i.width(), sign);
    // The side with the smaller offset is the one that other bounds are likely to speak of.
    match x? == y? {
        true if i.abs() <= j.abs() => Some(build!(t, less(sign, a, constant((least.sub(&j.sub(&i))))))),
        true => Some(build!(t, not(less(sign, b, constant((least.sub(&i.sub(&j)))))))),
        false => None,
    }
}

/// `x + y < x` is the carry.
pub fn less_is_carry(t: &mut Terms, op: Op, [a, b, _]: Operands) -> Option<Term> {
    let Binary(Op::Add, x, y) = t.view(a) else { return None };
    (op == Op::Less(Unsigned) && (x == b || y == b)).then(|| t.add_overflows(Unsigned, x, y))
}

pub fn less_complements(t: &mut Terms, op: Op, [a, b, _]: Operands) -> Option<Term> {
    let Unary(Op::Not, x) = t.view(a) else { return None };
    (t.is_const(b) || t.op(b) == Some(Op::Not)).then(|| build!(t, binary(op, not(b), x)))
}

pub fn borrow_is_less(t: &mut Terms, op: Op, [a, b, _]: Operands) -> Option<Term> {
    (op == Op::SubOverflows(Unsigned)).then(|| t.ult(a, b))
}

/// With a constant operand, the other overflows outside a range.
pub fn overflow_as_range(t: &mut Terms, op: Op, [a, b, _]: Operands) -> Option<Term> {
    let (Op::AddOverflows(sign) | Op::SubOverflows(sign) | Op::MulOverflows(sign)) = op else { return None };
    let reversed = matches!(op, Op::SubOverflows(_)) && t.is_const(a);
    let (a, b) = if reversed { (b, a) } else { (a, b) };
    let (width, k) = (t.width(a), t.as_const(b)?.to_integer(sign));
    let (min, max) = (Bits::min_value(width, sign).to_integer(sign), Bits::max_value(width, sign).to_integer(sign));
    let (low, high): (Integer, Integer) = match op {
        Op::AddOverflows(_) => ((&min - &k).into(), (&max - &k).into()),
        _ if reversed => ((&k - &max).into(), (&k - &min).into()),
        Op::SubOverflows(_) => ((&min + &k).into(), (&max + &k).into()),
        _ if k == 0 => return Some(t.truth(false)),
        _ if k > 0 => ((&min / &k).into(), (&max / &k).into()),
        _ => ((&max / &k).into(), (&min / &k).into()),
    };
    Some(outside(t, sign, a, Bits::from_integer(width, low.max(min)), Bits::from_integer(width, high.min(max))))
}

fn outside(t: &mut Terms, sign: Sign, a: Term, low: Bits, high: Bits) -> Term {
    build!(t, or(less(sign, a, constant(low)), less(sign, constant(high), a)))
}
