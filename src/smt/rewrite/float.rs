//! Rewrites of float operations. Arithmetic gives one NaN, so a result that is moved out of it is made canonical.

use super::prelude::*;
use crate::num::{FloatClass, Format, Rounding, float};
use crate::smt::classes::{NEGATIVE, POSITIVE, mirrored};

/// How far below selects and sign changes a payload or an extension is looked for.
const SELECT_DEPTH: u32 = 6;

/// A term that differs from `term` at most in which NaN it is.
fn number(t: &mut Terms, format: Format, term: Term, depth: u32) -> Term {
    let is_nan = |t: &Terms, arm| FloatClass::NAN.contains(t.classes(format, arm));
    match t.view(term) {
        Binary(Op::WithNan(other), x, _) if other == format => x,
        _ if depth == 0 => term,
        Unary(Op::FNeg(other) | Op::FAbs(other), x) if other == format => {
            let x = number(t, format, x, depth - 1);
            t.rebuild(term, &[x])
        }
        Ternary(Op::Ite, test, x, y) if t.view(test) == Unary(Op::FIs(format, FloatClass::NAN), y) && is_nan(t, x) => y,
        Ternary(Op::Ite, condition, x, y) => {
            let args = [condition, number(t, format, x, depth - 1), number(t, format, y, depth - 1)];
            t.rebuild(term, &args)
        }
        _ => term,
    }
}

pub fn ignore_payloads(t: &mut Terms, op: Op, operands: Operands) -> Option<Term> {
    let (format, mut args) = (op.float_operand()?, operands);
    for arg in &mut args[..op.float_operands()] {
        *arg = number(t, format, *arg, SELECT_DEPTH);
    }
    (args != operands).then(|| t.apply(op, &args[..op.arity()]))
}

/// The operation of `term`, if its only NaN is the canonical one.
fn arithmetic(t: &Terms, format: Format, term: Term) -> Option<Op> {
    t.op(term)
        .filter(|op| op.float_result() == Some(format) && !matches!(op, Op::FNeg(_) | Op::FAbs(_) | Op::WithNan(_)))
}

pub fn payload_unused(t: &mut Terms, op: Op, [a, b, _]: Operands) -> Option<Term> {
    let format = op.float_result()?;
    let canonical = !t.classes(format, b).intersects(FloatClass::NAN) || t.as_const(b) == Some(&format.nan());
    if a == b || canonical && arithmetic(t, format, a).is_some() {
        return Some(a);
    }
    let nan = t.is_nan(format, a);
    t.is_zero(nan).then_some(a)
}

pub fn nan_operand(t: &mut Terms, op: Op, operands: Operands) -> Option<Term> {
    let format = op.float_operand()?;
    operands[..op.float_operands()].iter().find(|&&arg| FloatClass::NAN.contains(t.classes(format, arg)))?;
    Some(t.constant(if op.float_result().is_some() { format.nan() } else { Bits::zero(1) }))
}

pub fn repeated_sign_change(t: &mut Terms, op: Op, [a, ..]: Operands) -> Option<Term> {
    let format = op.float_result()?;
    match (op, t.view(a)) {
        (Op::FNeg(_), Unary(inner, x)) if inner == op => Some(x),
        (Op::FAbs(_), Unary(Op::FNeg(other) | Op::FAbs(other), x)) if other == format => Some(t.fabs(format, x)),
        (Op::FAbs(_), _) if POSITIVE.contains(t.classes(format, a)) => Some(a),
        _ => None,
    }
}

/// The exponent of a constant that is a positive power of two.
fn power_of_two(t: &Terms, format: Format, term: Term) -> Option<i32> {
    let bits = t.as_const(term).filter(|bits| !bits.is_negative())?;
    float::bit_span(format, bits).filter(|(high, low)| high == low).map(|span| span.0)
}

/// `x + x` is `2x`, and `2^k x + x` is `(2^k + 1) x`: the first product is exact, or both overflow.
pub fn add_multiple(t: &mut Terms, op: Op, [a, b, _]: Operands) -> Option<Term> {
    let format = op.float_result()?;
    let exponent = match t.view(a) {
        _ if a == b => 0,
        Binary(Op::FMul(other), x, factor) if other == format && x == b => power_of_two(t, format, factor)?,
        _ => return None,
    };
    let factor = float::add(format, &float::scale(format, &format.one(), exponent), &format.one());
    (0..=format.fraction_bits.into()).contains(&exponent).then(|| build!(t, fmul(format, b, constant(factor))))
}

/// The operand of a negation, or the magnitude of a negative constant.
fn negated(t: &mut Terms, format: Format, term: Term) -> Option<Term> {
    match t.view(term) {
        Unary(Op::FNeg(other), x) if other == format => Some(x),
        _ => t.as_const(term)?.is_negative().then(|| t.fneg(format, term)),
    }
}

pub fn sign_out(t: &mut Terms, op: Op, [a, b, _]: Operands) -> Option<Term> {
    let (from, to) = (op.float_operand()?, op.float_result()?);
    let positive = match op {
        Op::FSqrt(_) => return None,
        Op::FRem(_) if let Some(y) = negated(t, from, b) => return Some(t.binary(op, a, y)),
        Op::FDiv(_) if let Some(y) = negated(t, from, b) => t.binary(op, a, y),
        _ => {
            let x = negated(t, from, a)?;
            let op = match op {
                Op::FRound(_, Rounding::Down) => Op::FRound(to, Rounding::Up),
                Op::FRound(_, Rounding::Up) => Op::FRound(to, Rounding::Down),
                _ => op,
            };
            t.apply(op, &[x, b][..op.arity()])
        }
    };
    Some(build!(t, canonical(to, fneg(to, positive))))
}

/// A product, quotient or conversion of magnitudes is the magnitude of the result.
pub fn magnitudes_out(t: &mut Terms, op: Op, [a, b, _]: Operands) -> Option<Term> {
    let (from, to) = (op.float_operand()?, op.float_result()?);
    let inner = |term| match t.view(term) {
        Unary(Op::FAbs(other), x) if other == from => Some(x),
        _ => t.as_const(term).is_some_and(|bits| !bits.is_negative()).then_some(term),
    };
    let (x, y) = (inner(a)?, inner(b)?);
    let signed = t.apply(op, &[x, y][..op.arity()]);
    Some(if x == y && matches!(op, Op::FMul(_) | Op::FDiv(_)) { signed } else { t.fabs(to, signed) })
}

/// Division by a power of two, and scaling by a constant, multiply by a power of two that the format has.
pub fn scale_as_product(t: &mut Terms, op: Op, [a, b, _]: Operands) -> Option<Term> {
    let (format, exponent) = match op {
        Op::FDiv(format) => (format, -power_of_two(t, format, b)?),
        Op::FScale(format) => (format, t.as_const(b)?.to_i64()?.try_into().ok()?),
        _ => return None,
    };
    let factor = t.constant(float::scale(format, &format.one(), exponent));
    (power_of_two(t, format, factor) == Some(exponent)).then(|| t.fmul(format, a, factor))
}

pub fn times_one(t: &mut Terms, op: Op, [a, b, _]: Operands) -> Option<Term> {
    let format = op.float_result()?;
    (*t.as_const(b)? == format.one()).then(|| t.canonical(format, a))
}

/// `2^k x * c` is `x * (2^k c)` for `k >= 0`: the first product is exact unless it overflows, and then so does the
/// second if `c` is not below one.
pub fn scale_twice(t: &mut Terms, op: Op, [a, b, _]: Operands) -> Option<Term> {
    let (Op::FMul(format), Binary(inner, x, first)) = (op, t.view(a)) else { return None };
    let exponent = power_of_two(t, format, first).filter(|&exponent| inner == op && exponent >= 0)?;
    let (second, _) = float::bit_span(format, t.as_const(b)?)?;
    let factor = float::scale(format, t.as_const(b)?, exponent);
    let is_finite = !t.classes(format, a).intersects(FloatClass::INFINITY);
    ((second >= 0 || is_finite) && second + exponent <= format.max_exponent())
        .then(|| build!(t, fmul(format, x, constant(factor))))
}

/// With a factor of one, or an addend of negative zero, only one operation is left.
pub fn fma_in_one_step(t: &mut Terms, op: Op, [a, b, c]: Operands) -> Option<Term> {
    let format = op.float_result()?;
    if t.as_const(c) == Some(&format.sign_mask()) {
        return Some(t.fmul(format, a, b));
    }
    let factor = t.as_const(b)?.and(&format.sign_mask().not());
    (factor == format.one() || factor.is_zero()).then(|| build!(t, binary((Op::FAdd(format)), fmul(format, a, b), c)))
}

/// Only the later of the two factors is ever negated.
pub fn fma_signs(t: &mut Terms, op: Op, [a, b, c]: Operands) -> Option<Term> {
    let format = op.float_result()?;
    let x = negated(t, format, a)?;
    let y = negated(t, format, b).unwrap_or(b);
    if y == b && t.rank(x) >= t.rank(y) {
        return None;
    }
    let y = t.fneg(format, b);
    Some(t.apply(op, &[x, y, c]))
}

/// The format from which `term` was extended without loss.
fn source_format(t: &Terms, wide: Format, term: Term) -> Option<Format> {
    let Op::FConvert { from, to } = t.op(term)? else { return None };
    (to == wide && from != to && to.holds(from)).then_some(from)
}

/// The same number in a narrow format, if `term` shows that it is one.
fn narrowed(t: &mut Terms, wide: Format, narrow: Format, term: Term) -> Option<Term> {
    narrowed_within(t, wide, narrow, term, SELECT_DEPTH)
}

fn narrowed_within(t: &mut Terms, wide: Format, narrow: Format, term: Term, depth: u32) -> Option<Term> {
    let below = |t: &mut Terms, x| narrowed_within(t, wide, narrow, x, depth.checked_sub(1)?);
    if let Some(bits) = t.as_const(term) {
        let short = float::convert(wide, narrow, bits);
        return (float::convert(narrow, wide, &short) == *bits).then(|| t.constant(short));
    }
    match t.view(term) {
        Unary(Op::FNeg(format), x) if format == wide => below(t, x).map(|x| t.fneg(narrow, x)),
        Unary(Op::FAbs(format), x) if format == wide => below(t, x).map(|x| t.fabs(narrow, x)),
        Ternary(Op::Ite, condition, x, y) => {
            let (x, y) = (below(t, x)?, below(t, y)?);
            Some(t.ite(condition, x, y))
        }
        Unary(Op::IntToFloat(..), _) => t.is_exact_integer(narrow, term).then(|| t.convert(wide, narrow, term)),
        _ => narrow.holds(source_format(t, wide, term)?).then(|| t.convert(wide, narrow, term)),
    }
}

pub fn convert_once(t: &mut Terms, op: Op, [a, ..]: Operands) -> Option<Term> {
    let Op::FConvert { from, to } = op else { return None };
    if from == to {
        return Some(t.canonical(to, a));
    }
    Some(t.convert(source_format(t, from, a)?, to, t.node(a).args[0]))
}

/// An operation that never rounds is done before its operands are extended.
pub fn exact_when_narrow(t: &mut Terms, op: Op, [a, b, _]: Operands) -> Option<Term> {
    let wide = op.float_operand()?;
    let source = |term| match t.view(term) {
        Unary(Op::FNeg(_) | Op::FAbs(_), x) => source_format(t, wide, x),
        _ => source_format(t, wide, term),
    };
    let narrow = [a, b].into_iter().filter_map(source).max_by_key(|format| format.width())?;
    let short = match op {
        Op::FEq(_) => Op::FEq(narrow),
        Op::FLess(_) => Op::FLess(narrow),
        Op::FRem(_) => Op::FRem(narrow),
        Op::FRound(_, rounding) if narrow.max_exponent() >= i32::from(narrow.fraction_bits) => {
            Op::FRound(narrow, rounding)
        }
        Op::FloatToInt(_, sign, width) => Op::FloatToInt(narrow, sign, width),
        Op::FitsInt(_, sign, width) => Op::FitsInt(narrow, sign, width),
        _ => return None,
    };
    let args = [narrowed(t, wide, narrow, a)?, narrowed(t, wide, narrow, b)?];
    let result = t.apply(short, &args[..op.arity()]);
    Some(if op.float_result().is_some() { t.convert(narrow, wide, result) } else { result })
}

/// One operation on narrow numbers may be rounded to a format of over twice the precision first, if that format also
/// reaches far enough below the narrow one's subnormal numbers.
pub fn harmless_double_rounding(t: &mut Terms, op: Op, [a, ..]: Operands) -> Option<Term> {
    let Op::FConvert { from: wide, to: narrow } = op else { return None };
    let least = |format: Format| format.min_exponent() - i32::from(format.fraction_bits);
    let precise = wide.holds(narrow) && wide.precision() >= 2 * narrow.precision() + 2;
    let deep = least(narrow) - least(wide) >= 2 * narrow.precision() as i32;
    let short = match t.op(a).filter(|inner| precise && inner.float_result() == Some(wide))? {
        Op::FAdd(_) => Op::FAdd(narrow),
        Op::FMul(_) if deep => Op::FMul(narrow),
        Op::FDiv(_) if deep => Op::FDiv(narrow),
        Op::FSqrt(_) if deep => Op::FSqrt(narrow),
        _ => return None,
    };
    let args =
        t.node(a).args.clone().into_iter().map(|arg| narrowed(t, wide, narrow, arg)).collect::<Option<Vec<_>>>()?;
    Some(t.apply(short, &args))
}

pub fn compare_with_itself(t: &mut Terms, op: Op, [a, b, _]: Operands) -> Option<Term> {
    (a == b).then(|| if let Op::FEq(format) = op { build!(t, not(is_nan(format, a))) } else { t.truth(false) })
}

/// Comparing with a zero or an infinity tests the class.
pub fn comparison_as_class(t: &mut Terms, op: Op, [a, b, _]: Operands) -> Option<Term> {
    let format = op.float_operand()?;
    let (x, bound) = if t.is_const(a) { (b, a) } else { (a, b) };
    let equal = match format.classify(t.as_const(bound)?) {
        class if FloatClass::ZERO.contains(class) => FloatClass::ZERO,
        class if FloatClass::INFINITY.contains(class) => class,
        _ => return None,
    };
    // The classes of numbers are numbered in rising order.
    let below = FloatClass::from_bits_truncate((1 << equal.bits().trailing_zeros()) - 1) - FloatClass::NAN;
    let classes = match op {
        Op::FEq(_) => equal,
        _ if x == a => below,
        _ => (NEGATIVE | POSITIVE) - below - equal,
    };
    Some(t.is(format, classes, x))
}

pub fn compare_negations(t: &mut Terms, op: Op, [a, b, _]: Operands) -> Option<Term> {
    let format = op.float_operand()?;
    let is_negation = |term| t.op(term) == Some(Op::FNeg(format));
    [a, b]
        .iter()
        .all(|&side| is_negation(side) || t.is_const(side))
        .then(|| build!(t, binary(op, fneg(format, b), fneg(format, a))))
}

pub fn known_class(t: &mut Terms, op: Op, [a, ..]: Operands) -> Option<Term> {
    let Op::FIs(format, classes) = op else { return None };
    let possible = t.classes(format, a);
    (classes.contains(possible) || !classes.intersects(possible)).then(|| t.truth(classes.contains(possible)))
}

/// A test and its negation share a term.
pub fn complement_classes(t: &mut Terms, op: Op, [a, ..]: Operands) -> Option<Term> {
    let Op::FIs(format, classes) = op else { return None };
    classes.contains(FloatClass::POS_NORMAL).then(|| build!(t, not(is(format, (!classes), a))))
}

pub fn class_of_sign_change(t: &mut Terms, op: Op, [a, ..]: Operands) -> Option<Term> {
    let (Op::FIs(format, classes), Unary(change, x)) = (op, t.view(a)) else { return None };
    let positive = classes - NEGATIVE;
    match change {
        Op::FNeg(other) if other == format => Some(t.is(format, mirrored(classes), x)),
        Op::FAbs(other) if other == format => Some(t.is(format, positive | mirrored(positive), x)),
        _ => None,
    }
}

/// Extension keeps the class, but for which numbers are subnormal and which NaNs signal.
pub fn class_of_extension(t: &mut Terms, op: Op, [a, ..]: Operands) -> Option<Term> {
    let Op::FIs(format, classes) = op else { return None };
    let narrow = source_format(t, format, a)?;
    let finite = FloatClass::NORMAL | FloatClass::SUBNORMAL;
    let mut groups = [FloatClass::NAN, finite & NEGATIVE, finite & POSITIVE].into_iter();
    groups
        .all(|group| classes.contains(group) || !classes.intersects(group))
        .then(|| t.is(narrow, classes, t.node(a).args[0]))
}

/// Whether arithmetic gives NaN depends only on the classes of its operands.
pub fn nan_from_operands(t: &mut Terms, op: Op, [a, ..]: Operands) -> Option<Term> {
    let Op::FIs(format, FloatClass::NAN) = op else { return None };
    let inner = arithmetic(t, format, a).filter(|inner| inner.float_operand().is_some() && t.may_descend())?;
    Some(t.gives_nan(inner, &t.node(a).args.clone()))
}

/// One number with two payloads differs only in those.
pub fn equal_payloads(t: &mut Terms, _: Op, [a, b, _]: Operands) -> Option<Term> {
    let Binary(op @ Op::WithNan(format), x, first) = t.view(a) else { return None };
    let nan = t.constant(format.nan());
    let second = match t.view(b) {
        _ if t.is_const(x) => return None,
        Binary(other, y, second) if other == op && y == x => t.binary(op, nan, second),
        _ if b == x && arithmetic(t, format, x).is_some() => nan,
        _ if b == x => x,
        _ => return None,
    };
    Some(build!(t, implies(is_nan(format, x), equal(binary(op, nan, first), second))))
}
