//! Floats that hold small integers exactly: their arithmetic is that of the integers.

use super::prelude::*;
use crate::num::{FloatClass, Format, Rounding, Sign, float};
use crate::smt::classes::{NEGATIVE, POSITIVE};

/// How far below selects and sign changes an integer is looked for.
const SEARCH_DEPTH: u32 = 5;

/// A float as a signed integer and a sign bit. They agree, but a zero may have either sign.
#[derive(Clone, Copy)]
struct Whole {
    value: Term,
    negative: Term,
}

impl Terms {
    /// Whether `term` converts an integer that `format` holds exactly.
    pub(super) fn is_exact_integer(&self, format: Format, term: Term) -> bool {
        let Unary(Op::IntToFloat(Signed, own), x) = self.view(term) else { return false };
        let holds = |format: Format, magnitude: u128| {
            magnitude <= 1 << format.precision() && magnitude.max(1).ilog2() as i32 <= format.max_exponent()
        };
        self.facts(x).is_some_and(|facts| holds(own, facts.magnitude()) && holds(format, facts.magnitude()))
    }
}

fn whole(t: &mut Terms, format: Format, term: Term, depth: u32) -> Option<Whole> {
    if let Some(bits) = t.value(term) {
        let value = float::to_int(format, &bits, Signed, format.precision() + 2)?;
        let is_whole = float::round(format, &bits, Rounding::TowardZero) == bits;
        return is_whole.then(|| Whole { value: t.constant(value), negative: t.truth(bits.is_negative()) });
    }
    let depth = depth.checked_sub(1)?;
    match t.view(term) {
        Unary(Op::IntToFloat(_, own), value) if own == format && t.is_exact_integer(format, term) => {
            Some(Whole { value, negative: t.top_bit(value) })
        }
        Unary(change @ (Op::FNeg(own) | Op::FAbs(own)), x) if own == format => {
            let x = whole(t, format, x, depth)?;
            let wide = t.sext(x.value, t.width(x.value) + 1);
            Some(match change {
                Op::FNeg(_) => Whole { value: t.neg(wide), negative: t.not(x.negative) },
                _ => Whole { value: t.abs(wide), negative: t.truth(false) },
            })
        }
        Ternary(Op::Ite, condition, x, y) => {
            let (x, y) = (whole(t, format, x, depth)?, whole(t, format, y, depth)?);
            let (p, q) = aligned(t, x.value, y.value, 0);
            let value = if t.is_zero(p) && implies_zero(t, condition, y.value) { q } else { t.ite(condition, p, q) };
            Some(Whole { value, negative: t.ite(condition, x.negative, y.negative) })
        }
        _ => None,
    }
}

fn implies_zero(t: &mut Terms, condition: Term, value: Term) -> bool {
    let counterexample = build!(t, and(condition, nonzero(value)));
    t.is_zero(counterexample)
}

fn operands(t: &mut Terms, op: Op, a: Term, b: Term) -> Option<(Whole, Whole)> {
    let format = op.float_operand()?;
    // The constant is looked at last, as reading it builds terms.
    let (first, second) = if t.is_const(a) { (b, a) } else { (a, b) };
    let (x, y) = (whole(t, format, first, SEARCH_DEPTH)?, whole(t, format, second, SEARCH_DEPTH)?);
    Some(if first == a { (x, y) } else { (y, x) })
}

fn needed_width(t: &Terms, value: Term) -> u32 {
    t.facts(value).map_or(t.width(value), |facts| facts.needed_width(Signed))
}

/// Both at one width, with `spare` bits more than either needs.
fn aligned(t: &mut Terms, a: Term, b: Term, spare: u32) -> (Term, Term) {
    let width = needed_width(t, a).max(needed_width(t, b)) + spare;
    (t.sext(a, width), t.sext(b, width))
}

/// The float nearest to `value`, with the sign `negative` if it is zero.
fn to_float(t: &mut Terms, format: Format, value: Term, negative: Term) -> Term {
    let value = t.sext(value, needed_width(t, value));
    let rounded = t.unary(Op::IntToFloat(Signed, format), value);
    build!(t, ite(and(equals(value, 0), negative), constant((format.sign_mask())), rounded))
}

/// Every conversion is from a signed integer that is as wide as its values need.
pub fn shortest_integer(t: &mut Terms, op: Op, [a, ..]: Operands) -> Option<Term> {
    let Op::IntToFloat(sign, format) = op else { return None };
    let value = if sign == Unsigned { t.zext(a, t.width(a) + 1) } else { a };
    let value = t.sext(value, needed_width(t, value));
    (value != a || sign == Unsigned).then(|| t.unary(Op::IntToFloat(Signed, format), value))
}

pub fn integer_sum(t: &mut Terms, op: Op, [a, b, _]: Operands) -> Option<Term> {
    let (x, y) = operands(t, op, a, b)?;
    let (p, q) = aligned(t, x.value, y.value, 1);
    let format = op.float_result()?;
    let (sum, negative) =
        (t.add(p, q), build!(t, and(is(format, (FloatClass::NEG_ZERO), a), is(format, (FloatClass::NEG_ZERO), b))));
    Some(to_float(t, format, sum, negative))
}

pub fn integer_product(t: &mut Terms, op: Op, [a, b, _]: Operands) -> Option<Term> {
    let Op::FMul(format) = op else { return None };
    let (x, y) = operands(t, op, a, b)?;
    let width = needed_width(t, x.value) + needed_width(t, y.value);
    let product = build!(t, mul(sext((x.value), width), sext((y.value), width)));
    let negative = match t.as_const(b) {
        Some(factor) if !factor.is_negative() && !factor.is_zero() => t.is(format, FloatClass::NEG_ZERO, a),
        _ => t.xor(x.negative, y.negative),
    };
    Some(to_float(t, format, product, negative))
}

pub fn compare_integers(t: &mut Terms, op: Op, [a, b, _]: Operands) -> Option<Term> {
    let (x, y) = operands(t, op, a, b)?;
    let (p, q) = aligned(t, x.value, y.value, 0);
    Some(if let Op::FEq(_) = op { t.equal(p, q) } else { t.slt(p, q) })
}

/// The class of a conversion that cannot overflow.
pub fn integer_class(t: &mut Terms, op: Op, [a, ..]: Operands) -> Option<Term> {
    let (Op::FIs(format, classes), Unary(inner, x)) = (op, t.view(a)) else { return None };
    if inner != Op::IntToFloat(Signed, format) || t.classes(format, a).intersects(FloatClass::INFINITY) {
        return None;
    }
    let [negative, zero, positive] =
        [FloatClass::NORMAL & NEGATIVE, FloatClass::POS_ZERO, FloatClass::NORMAL & POSITIVE]
            .map(|class| t.truth(classes.contains(class)));
    Some(build!(t, ite(equals(x, 0), zero, ite(top_bit(x), negative, positive))))
}

pub fn convert_integer(t: &mut Terms, op: Op, [a, ..]: Operands) -> Option<Term> {
    let Op::FConvert { from, to } = op else { return None };
    let x = whole(t, from, a, SEARCH_DEPTH)?;
    let negative = t.is(from, FloatClass::NEG_ZERO, a);
    Some(to_float(t, to, x.value, negative))
}

pub fn already_whole(t: &mut Terms, op: Op, [a, ..]: Operands) -> Option<Term> {
    let format = op.float_result()?;
    let rounded = matches!(t.op(a), Some(Op::FRound(own, _) | Op::IntToFloat(_, own)) if own == format);
    (rounded || whole(t, format, a, SEARCH_DEPTH).is_some()).then_some(a)
}

/// Back to an integer.
pub fn round_trip(t: &mut Terms, op: Op, [a, ..]: Operands) -> Option<Term> {
    let (Op::FloatToInt(format, sign, width) | Op::FitsInt(format, sign, width)) = op else { return None };
    let x = whole(t, format, a, SEARCH_DEPTH)?.value;
    let wide = t.width(x).max(width + 1);
    let bound = |t: &mut Terms, bound: fn(u32, Sign) -> Bits| t.constant(bound(width, sign).resize(wide, sign));
    let (x, min, max) = (t.sext(x, wide), bound(t, Bits::min_value), bound(t, Bits::max_value));
    let (under, over) = (t.slt(x, min), t.slt(max, x));
    Some(match op {
        Op::FitsInt(..) => build!(t, not(or(under, over))),
        _ => build!(t, extract(ite(under, min, ite(over, max, x)), 0, width)),
    })
}

pub fn truncate_twice(t: &mut Terms, op: Op, [a, ..]: Operands) -> Option<Term> {
    let Unary(inner, x) = t.view(a) else { return None };
    (inner == Op::FRound(op.float_operand()?, Rounding::TowardZero)).then(|| t.unary(op, x))
}
