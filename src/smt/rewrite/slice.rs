//! Rewrites of shifts, slices, concatenations and extensions.

use super::prelude::*;
use crate::num::Sign;
use crate::smt::Args;

impl Terms {
    /// The term of `width` bits that gives `term` when it is extended, if `term` shows one.
    pub(super) fn unextended(&mut self, sign: Sign, term: Term, width: u32) -> Option<Term> {
        let fits = match (self.as_const(term), self.view(term)) {
            (Some(bits), _) => bits.extract(0, width).resize(bits.width(), sign) == *bits,
            (_, Unary(Op::Extend(other, _), inner)) if other == sign => self.width(inner) <= width,
            (_, Unary(Op::Extend(Unsigned, _), inner)) => self.width(inner) < width,
            _ => false,
        };
        fits.then(|| self.extract(term, 0, width))
    }
}

pub fn shift_by_constant(t: &mut Terms, op: Op, [a, b, _]: Operands) -> Option<Term> {
    let (width, amount) = (t.width(a), t.as_const(b)?.shift_amount());
    Some(match op {
        Op::Shr(Signed) => build!(t, sext(above(a, (amount.min(width - 1))), width)),
        _ if amount == width => t.like(a, 0),
        Op::Shr(Unsigned) => build!(t, zext(above(a, amount), width)),
        _ => build!(t, mul(a, constant((Bits::power_of_two(width, amount))))),
    })
}

pub fn logical_shift(t: &mut Terms, op: Op, [a, b, _]: Operands) -> Option<Term> {
    (op == Op::Shr(Signed) && t.facts(a)?.is_nonnegative()).then(|| t.shr(Unsigned, a, b))
}

pub fn whole(t: &mut Terms, op: Op, [a, ..]: Operands) -> Option<Term> {
    (op.result_width(t.width(a), t.width(a)) == t.width(a)).then_some(a)
}

pub fn slice_of_slice(t: &mut Terms, op: Op, [a, ..]: Operands) -> Option<Term> {
    let (Op::Extract { low, width }, Unary(Op::Extract { low: base, .. }, x)) = (op, t.view(a)) else { return None };
    Some(t.extract(x, base + low, width))
}

/// A slice of a concatenation or an extension is made of slices of its parts.
pub fn slice_of_parts(t: &mut Terms, op: Op, [a, ..]: Operands) -> Option<Term> {
    let Op::Extract { low, width } = op else { return None };
    match t.view(a) {
        Unary(Op::Extend(Unsigned, _), x) if low >= t.width(x) => Some(t.int(width, 0)),
        Unary(Op::Extend(sign, _), x) => {
            let low = low.min(t.width(x) - 1);
            Some(build!(t, resize(sign, extract(x, low, (width.min(t.width(x) - low))), width)))
        }
        Binary(Op::Concat, ..) => {
            let (part, low) = part_holding(t, a, low, width);
            let Binary(Op::Concat, x, y) = t.view(part) else { return Some(t.extract(part, low, width)) };
            let below = t.width(y) - low;
            Some(build!(t, concat(extract(x, 0, (width - below)), above(y, low))))
        }
        _ => None,
    }
}

/// The smallest part of a concatenation that holds a whole slice, and where the slice starts in it.
fn part_holding(t: &Terms, mut part: Term, mut low: u32, width: u32) -> (Term, u32) {
    while let Binary(Op::Concat, x, y) = t.view(part) {
        (part, low) = match t.width(y) {
            cut if low >= cut => (x, low - cut),
            cut if low + width <= cut => (y, low),
            _ => break,
        };
    }
    (part, low)
}

pub fn slice_of_scaled(t: &mut Terms, op: Op, [a, ..]: Operands) -> Option<Term> {
    let (Op::Extract { low, width }, Binary(Op::Mul, x, factor)) = (op, t.view(a)) else { return None };
    let shift = t.as_const(factor)?.exact_log2()?;
    Some(match low.checked_sub(shift) {
        Some(low) => t.extract(x, low, width),
        None => build!(t, mul(extract(x, 0, width), constant((Bits::power_of_two(width, shift - low))))),
    })
}

/// Slices the operands of a complement, of a bitwise operation with a constant, and of a sum that has no carries.
pub fn slice_of_bitwise(t: &mut Terms, op: Op, [a, ..]: Operands) -> Option<Term> {
    let (inner, x, y) = match t.view(a) {
        Unary(Op::Not, x) => return Some(build!(t, not(unary(op, x)))),
        Binary(inner @ (Op::And | Op::Or | Op::Xor), x, y) if t.is_const(y) => (inner, x, y),
        Binary(Op::Add, x, y) if t.facts(x)?.possible() & t.facts(y)?.possible() == 0 => (Op::Or, x, y),
        _ => return None,
    };
    t.may_descend().then(|| build!(t, binary(inner, unary(op, x), unary(op, y))))
}

/// The sign bit of a float whose sign was changed, and the bits below it.
pub fn slice_of_sign_change(t: &mut Terms, op: Op, [a, ..]: Operands) -> Option<Term> {
    let Op::Extract { low, width } = op else { return None };
    let Unary(change @ (Op::FNeg(format) | Op::FAbs(format)), x) = t.view(a) else { return None };
    match change {
        _ if low + width < format.width() => Some(t.unary(op, x)),
        _ if width > 1 => None,
        Op::FNeg(_) => Some(build!(t, not(top_bit(x)))),
        _ => Some(t.truth(false)),
    }
}

/// A conversion keeps the sign of all but NaN.
pub fn sign_of_conversion(t: &mut Terms, op: Op, [a, ..]: Operands) -> Option<Term> {
    let Unary(Op::FConvert { from, to }, x) = t.view(a) else { return None };
    (op == Op::Extract { low: to.width() - 1, width: 1 }).then(|| build!(t, and(top_bit(x), not(is_nan(from, x)))))
}

/// The low bits of a result that come from the low bits of its operands.
pub fn truncate_operands(t: &mut Terms, op: Op, [a, ..]: Operands) -> Option<Term> {
    let (Op::Extract { low: 0, .. }, true) = (op, t.may_descend()) else { return None };
    let inner = t.op(a)?;
    if !matches!(inner, Op::Add | Op::Sub | Op::Neg | Op::Mul | Op::And | Op::Or | Op::Xor | Op::Ite) {
        return None;
    }
    let mut args: Args = t.node(a).args.clone();
    for arg in &mut args[usize::from(inner == Op::Ite)..] {
        *arg = t.unary(op, *arg);
    }
    Some(t.apply(inner, &args))
}

/// Zeros above are an extension, and zeros below a multiplication.
pub fn zero_part(t: &mut Terms, _: Op, [high, low, _]: Operands) -> Option<Term> {
    let width = t.width(high) + t.width(low);
    if t.is_zero(high) {
        return Some(t.zext(low, width));
    }
    t.is_zero(low).then(|| build!(t, mul(zext(high, width), constant((Bits::power_of_two(width, t.width(low)))))))
}

/// Neighbouring slices of one term, of which one may have been rewritten.
fn joined(t: &mut Terms, high: Term, low: Term) -> Option<Term> {
    let (high_width, low_width) = (t.width(high), t.width(low));
    let from_high = match t.view(high) {
        Unary(Op::Extract { low: start, .. }, whole) => start.checked_sub(low_width).map(|start| (whole, start)),
        _ => None,
    };
    let from_low = match t.view(low) {
        Unary(Op::Extract { low: start, .. }, whole) => Some((whole, start)),
        _ => None,
    };
    let (whole, start) = [from_high, from_low].into_iter().flatten().find(|&(whole, start)| {
        start + low_width + high_width <= t.width(whole)
            && t.extract(whole, start, low_width) == low
            && t.extract(whole, start + low_width, high_width) == high
    })?;
    Some(t.extract(whole, start, low_width + high_width))
}

pub fn rejoin(t: &mut Terms, _: Op, [high, low, _]: Operands) -> Option<Term> {
    match (t.view(high), t.view(low)) {
        _ if !t.may_descend() => None,
        _ if let Some(both) = joined(t, high, low) => Some(both),
        (Binary(Op::Concat, x, y), _) if let Some(both) = joined(t, y, low) => Some(t.concat(x, both)),
        (_, Binary(Op::Concat, x, y)) if let Some(both) = joined(t, high, x) => Some(t.concat(both, y)),
        (Unary(Op::Not, x), Unary(Op::Not, y)) => Some(build!(t, not(concat(x, y)))),
        (Unary(Op::Extend(sign, width), x), _) => Some(build!(t, resize(sign, concat(x, low), (width + t.width(low))))),
        _ => None,
    }
}

pub fn join_selects(t: &mut Terms, _: Op, [high, low, _]: Operands) -> Option<Term> {
    let (Ternary(Op::Ite, condition, a, b), Ternary(Op::Ite, other, x, y)) = (t.view(high), t.view(low)) else {
        return None;
    };
    (condition == other && t.may_descend()).then(|| build!(t, ite(condition, concat(a, x), concat(b, y))))
}

pub fn extend_bit(t: &mut Terms, op: Op, [a, ..]: Operands) -> Option<Term> {
    let Op::Extend(sign, width) = op else { return None };
    (t.width(a) == 1).then(|| build!(t, ite(a, int(width, (if sign == Signed { -1 } else { 1 })), int(width, 0))))
}

pub fn extend_twice(t: &mut Terms, op: Op, [a, ..]: Operands) -> Option<Term> {
    let (Op::Extend(outer, width), Unary(Op::Extend(inner, _), x)) = (op, t.view(a)) else { return None };
    (outer == inner || inner == Unsigned && t.width(x) < t.width(a)).then(|| t.resize(inner, x, width))
}

pub fn extend_nonnegative(t: &mut Terms, op: Op, [a, ..]: Operands) -> Option<Term> {
    let Op::Extend(Signed, width) = op else { return None };
    t.facts(a)?.is_nonnegative().then(|| t.zext(a, width))
}

/// Extending a truncation that lost nothing.
pub fn extend_what_fits(t: &mut Terms, op: Op, [a, ..]: Operands) -> Option<Term> {
    let (Op::Extend(sign, width), Unary(Op::Extract { low: 0, .. }, x)) = (op, t.view(a)) else { return None };
    (t.facts(x)?.needed_width(sign) <= t.width(a)).then(|| t.resize(sign, x, width))
}

/// A sum or a multiple that does not overflow is that of the extended operands, which other sums can take in.
pub fn extend_sum(t: &mut Terms, op: Op, [a, ..]: Operands) -> Option<Term> {
    let Op::Extend(sign, _) = op else { return None };
    let (inner, x, y) = match t.view(a) {
        Unary(Op::Neg, y) => (Op::Sub, t.like(y, 0), y),
        Binary(inner, x, y) => (inner, x, y),
        _ => return None,
    };
    let is_linear = matches!(inner, Op::Add | Op::Sub) || inner == Op::Mul && t.is_const(y);
    (is_linear && t.may_descend() && t.is_exact(inner, sign, x, y))
        .then(|| build!(t, binary(inner, unary(op, x), unary(op, y))))
}
