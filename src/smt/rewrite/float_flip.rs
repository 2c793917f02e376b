//! Floats whose sign is changed on a condition, as by `copysign`, or by a free choice of the sign of zero.
//!
//! Such a flip moves out of arithmetic, which is then shared by all that differ only in their flips.

use super::prelude::*;
use crate::num::{FloatClass, Format, Rounding};

/// The condition and the operand of `condition ? -x : x`.
fn flip(t: &Terms, format: Format, term: Term) -> Option<(Term, Term)> {
    let Ternary(Op::Ite, condition, x, y) = t.view(term) else { return None };
    [(x, y), (y, x)].iter().any(|&(a, b)| t.view(a) == Unary(Op::FNeg(format), b)).then_some((condition, y))
}

/// The format in which `term` may be a flip.
fn flip_format(t: &Terms, term: Term) -> Option<Format> {
    let Ternary(Op::Ite, _, x, y) = t.view(term) else { return None };
    [x, y].into_iter().find_map(|arm| if let Op::FNeg(format) = t.op(arm)? { Some(format) } else { None })
}

/// As [`flip`], where the condition visibly holds only for a zero.
fn zero_flip(t: &mut Terms, format: Format, term: Term) -> Option<(Term, Term)> {
    let (condition, x) = flip(t, format, term)?;
    let otherwise = build!(t, and(condition, not(is_float_zero(format, x))));
    t.is_zero(otherwise).then_some((condition, x))
}

fn flipped(t: &mut Terms, format: Format, condition: Term, x: Term) -> Term {
    build!(t, ite(condition, fneg(format, x), x))
}

fn zero_flipped(t: &mut Terms, format: Format, condition: Term, x: Term) -> Term {
    let condition = build!(t, and(condition, is_float_zero(format, x)));
    flipped(t, format, condition, x)
}

pub fn flip_twice(t: &mut Terms, _: Op, [outer, a, b]: Operands) -> Option<Term> {
    let Ternary(Op::Ite, inner, p, q) = t.view(b) else { return None };
    let format = flip_format(t, b)?;
    let (_, x) = flip(t, format, b).filter(|_| t.view(a) == Ternary(Op::Ite, inner, q, p))?;
    let (either, is_zero) = (t.xor(outer, inner), t.is_float_zero(format, x));
    let otherwise = [outer, inner].map(|condition| build!(t, and(condition, not(is_zero))));
    let only_zeros = otherwise.iter().all(|&case| t.is_zero(case));
    Some(if only_zeros { zero_flipped(t, format, either, x) } else { flipped(t, format, either, x) })
}

pub fn sign_of_flip(t: &mut Terms, op: Op, [a, ..]: Operands) -> Option<Term> {
    let format = op.float_result()?;
    let (condition, x) = flip(t, format, a)?;
    let changed = t.unary(op, x);
    Some(if op == Op::FAbs(format) { changed } else { flipped(t, format, condition, changed) })
}

pub fn class_of_flip(t: &mut Terms, op: Op, [a, ..]: Operands) -> Option<Term> {
    let Op::FIs(format, _) = op else { return None };
    let (condition, x) = flip(t, format, a)?;
    Some(build!(t, ite(condition, unary(op, fneg(format, x)), unary(op, x))))
}

/// The sign of a zero operand bears at most on the sign of a zero result, unless it is a divisor.
pub fn zero_flip_out(t: &mut Terms, op: Op, operands: Operands) -> Option<Term> {
    let from = op.float_operand().filter(|_| t.may_descend())?;
    let count = if let Op::FDiv(_) = op { 1 } else { op.float_operands() };
    let (index, (condition, x)) = (0..count).find_map(|index| Some((index, zero_flip(t, from, operands[index])?)))?;
    let mut args = operands;
    args[index] = x;
    let [a, b, c] = args;
    let matters = match (op, index) {
        (Op::FAdd(_), _) => t.is(from, FloatClass::NEG_ZERO, args[1 - index]),
        (Op::Fma(_), 2) => build!(t, and(or(is_float_zero(from, a), is_float_zero(from, b)), signs_differ(a, b))),
        (Op::Fma(_), _) => t.is(from, FloatClass::NEG_ZERO, c),
        _ => t.truth(!matches!((op, index), (Op::FRem(_), 1))),
    };
    let condition = t.and(condition, matters);
    let result = t.apply(op, &args[..op.arity()]);
    Some(op.float_result().map_or(result, |to| zero_flipped(t, to, condition, result)))
}

pub fn flip_out(t: &mut Terms, op: Op, operands: Operands) -> Option<Term> {
    let (from, to) = (op.float_operand()?, op.float_result().filter(|_| t.may_descend())?);
    let (index, (condition, x)) = (0..op.arity()).find_map(|index| Some((index, flip(t, from, operands[index])?)))?;
    let mut args = operands;
    args[index] = x;
    let result = t.apply(op, &args[..op.arity()]);
    Some(build!(t, canonical(to, (flipped(t, to, condition, result)))))
}

/// Adding a positive zero flips a negative one.
pub fn add_zero(t: &mut Terms, op: Op, [a, b, _]: Operands) -> Option<Term> {
    let format = op.float_result()?;
    let zero = t.value(b).filter(|bits| FloatClass::ZERO.contains(format.classify(bits)))?;
    let condition = build!(t, and(truth((!zero.is_negative())), top_bit(a)));
    Some(build!(t, canonical(format, (zero_flipped(t, format, condition, a)))))
}

pub fn add_opposite(t: &mut Terms, op: Op, [a, b, _]: Operands) -> Option<Term> {
    let format = op.float_result().filter(|&format| t.view(a) == Unary(Op::FNeg(format), b))?;
    Some(build!(t, ite(is(format, (FloatClass::NAN | FloatClass::INFINITY), b), constant((format.nan())), like(b, 0))))
}

/// The earlier operand of a sum is never negated: `-x + y` is `-(x - y)`, but positive if the two cancel.
pub fn sum_sign_out(t: &mut Terms, op: Op, [a, b, _]: Operands) -> Option<Term> {
    let (format, Unary(change, x)) = (op.float_result()?, t.view(a)) else { return None };
    if change != Op::FNeg(format) || t.rank(a) > t.rank(b) || !t.may_descend() {
        return None;
    }
    let (negated, opposed) = (build!(t, fneg(format, binary(op, x, fneg(format, b)))), t.signs_differ(a, b));
    Some(build!(t, canonical(format, (zero_flipped(t, format, opposed, negated)))))
}

pub fn equal_flips(t: &mut Terms, _: Op, [a, b, _]: Operands) -> Option<Term> {
    let format = flip_format(t, a)?;
    let (condition, x) = flip(t, format, a)?;
    let (other, y) = flip(t, format, b).unwrap_or_else(|| (t.truth(false), b));
    let differ = t.xor(condition, other);
    (x == y || t.fneg(format, x) == y).then(|| t.not_if(x == y, differ))
}

/// The remainder by one is the fractional part, which a subtraction gives exactly but for the sign of zero.
pub fn fractional_part(t: &mut Terms, op: Op, [a, b, _]: Operands) -> Option<Term> {
    let Op::FRem(format) = op else { return None };
    (*t.as_const(b)? == format.one()).then(|| {
        let whole = t.unary(Op::FRound(format, Rounding::TowardZero), a);
        let (rest, negative) = (build!(t, binary((Op::FAdd(format)), a, fneg(format, whole))), t.top_bit(a));
        zero_flipped(t, format, negative, rest)
    })
}
