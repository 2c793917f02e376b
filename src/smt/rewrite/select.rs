//! Rewrites of `Ite`, and of operations on it.

use super::prelude::*;

pub fn decided(t: &mut Terms, _: Op, [condition, a, b]: Operands) -> Option<Term> {
    if a == b { Some(a) } else { t.as_const(condition).map(|holds| if holds.is_one() { a } else { b }) }
}

pub fn negated_condition(t: &mut Terms, _: Op, [condition, a, b]: Operands) -> Option<Term> {
    let Unary(Op::Not, inner) = t.view(condition) else { return None };
    Some(t.ite(inner, b, a))
}

/// A choice of truth values of which the condition tells one, or that are each other's negation.
pub fn boolean_select(t: &mut Terms, _: Op, [condition, a, b]: Operands) -> Option<Term> {
    if t.width(a) != 1 {
        return None;
    }
    let known = |arm: Term, holds: bool| {
        let (atom, positive) = t.literal(arm);
        if atom == condition { Some(positive == holds) } else { t.as_const(arm).map(Bits::is_one) }
    };
    Some(match (known(a, true), known(b, false)) {
        (Some(true), _) => t.or(condition, b),
        (Some(false), _) => build!(t, and(not(condition), b)),
        (_, Some(true)) => t.implies(condition, a),
        (_, Some(false)) => t.and(condition, a),
        _ if t.are_complements(a, b) => t.xor(condition, b),
        _ => return None,
    })
}

pub fn repeated_condition(t: &mut Terms, _: Op, [condition, a, b]: Operands) -> Option<Term> {
    match (t.view(a), t.view(b)) {
        (Ternary(Op::Ite, inner, x, _), _) if inner == condition => Some(t.ite(condition, x, b)),
        (_, Ternary(Op::Ite, inner, _, y)) if inner == condition => Some(t.ite(condition, a, y)),
        _ => None,
    }
}

/// Two selects with an arm in common are one.
pub fn shared_arm(t: &mut Terms, _: Op, [condition, a, b]: Operands) -> Option<Term> {
    [(a, b, false), (b, a, true)].into_iter().find_map(|(nested, shared, negate)| {
        let Ternary(Op::Ite, inner, x, y) = t.view(nested) else { return None };
        // Merging would hide a minimum or maximum.
        let compares_arm =
            |side| t.node(side).args.iter().any(|&arg| !t.is_const(arg) && [x, y, nested].contains(&arg));
        if x != shared && y != shared || compares_arm(inner) || compares_arm(condition) {
            return None;
        }
        let rare = if x == shared { y } else { x };
        Some(build!(t, ite(and(not_if(negate, condition), not_if((x == shared), inner)), rare, shared)))
    })
}

/// `a == b ? a : b` is `b`.
pub fn equal_arms(t: &mut Terms, _: Op, [condition, a, b]: Operands) -> Option<Term> {
    [Binary(Op::Eq, a, b), Binary(Op::Eq, b, a)].contains(&t.view(condition)).then_some(b)
}

/// An operation on a choice of constants is a choice of results, if those are simpler.
pub fn constant_arms(t: &mut Terms, op: Op, [a, b, _]: Operands) -> Option<Term> {
    let arms = |term| match t.view(term) {
        Ternary(Op::Ite, condition, x, y) if t.is_const(x) && t.is_const(y) => Some((condition, x, y)),
        _ => None,
    };
    let (condition, x, y) = arms(a).or_else(|| arms(b))?;
    let side = |term| match t.view(term) {
        Ternary(Op::Ite, inner, x, y) if inner == condition => (x, y),
        _ => (term, term),
    };
    let (first, second) = (side(a), side(b));
    let is_test = op.result_width(t.width(a), t.width(b)) == 1;
    let folds =
        [first.0, first.1, second.0, second.1].iter().all(|&arm| t.is_const(arm) || is_test && arms(arm).is_some());
    let costly = matches!(op, Op::Mul | Op::Div(_) | Op::Rem(_) | Op::MulOverflows(_) | Op::Shl | Op::Shr(_))
        || matches!(op, Op::FAdd(_) | Op::FMul(_) | Op::FDiv(_) | Op::FRem(_));
    let is_mask = |arm| t.as_const(arm).is_some_and(|bits| bits.is_zero() || bits.is_ones());
    let masks = matches!(op, Op::And | Op::Or) && is_mask(x) && is_mask(y);
    if !(folds || costly || masks) || !t.may_descend() {
        return None;
    }
    let arity = op.arity();
    let (then, otherwise) = (t.apply(op, &[first.0, second.0][..arity]), t.apply(op, &[first.1, second.1][..arity]));
    Some(t.ite(condition, then, otherwise))
}
