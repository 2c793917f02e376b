//! Which float classes a term can fall in, and terms that test them.

use super::build::build;
use super::term::View;
use super::{Op, Term, Terms};
use crate::num::{FloatClass, Format, Sign};

pub(super) const NEGATIVE: FloatClass = FloatClass::from_bits_truncate(0x3c);
pub(super) const POSITIVE: FloatClass = FloatClass::from_bits_truncate(0x3c0);
const FINITE: FloatClass = FloatClass::NAN.union(FloatClass::INFINITY).complement();

/// The classes of the negated values.
pub(super) fn mirrored(classes: FloatClass) -> FloatClass {
    let numbers = (classes - FloatClass::NAN).bits().reverse_bits() >> 4;
    classes & FloatClass::NAN | FloatClass::from_bits_truncate(numbers)
}

fn either_sign(classes: FloatClass) -> FloatClass {
    classes | mirrored(classes)
}

fn when(condition: bool, classes: FloatClass) -> FloatClass {
    if condition { classes } else { FloatClass::empty() }
}

/// Every number that has the sign of a number of `classes`.
fn signs(classes: FloatClass) -> FloatClass {
    when(classes.intersects(NEGATIVE), NEGATIVE) | when(classes.intersects(POSITIVE), POSITIVE)
}

fn product_signs(a: FloatClass, b: FloatClass) -> FloatClass {
    when(a.intersects(POSITIVE), signs(b)) | when(a.intersects(NEGATIVE), mirrored(signs(b)))
}

fn nan_if(condition: bool) -> FloatClass {
    when(condition, FloatClass::QUIET_NAN)
}

fn sum(a: FloatClass, b: FloatClass) -> FloatClass {
    let opposite_infinities = (a & mirrored(b)).intersects(FloatClass::INFINITY);
    let numbers = signs(a | b) - when(!(a & b).contains(FloatClass::NEG_ZERO), FloatClass::NEG_ZERO);
    numbers | nan_if(opposite_infinities)
}

fn product(a: FloatClass, b: FloatClass) -> FloatClass {
    let invalid = |a: FloatClass, b: FloatClass| a.intersects(FloatClass::ZERO) && b.intersects(FloatClass::INFINITY);
    product_signs(a, b) | nan_if(invalid(a, b) || invalid(b, a))
}

impl Terms {
    pub(super) fn classes(&self, format: Format, term: Term) -> FloatClass {
        let known = |term| match (self.as_const(term), self.known_classes.get(&term)) {
            (Some(bits), _) => format.classify(bits),
            (_, Some(&(known, classes))) if known == format => classes,
            _ => FloatClass::all(),
        };
        let by_sign = match self.facts(term).map(|facts| facts.signed) {
            Some((0.., _)) => !NEGATIVE,
            Some((_, ..0)) => !POSITIVE,
            _ => FloatClass::all(),
        };
        match self.view(term) {
            View::Ternary(Op::Ite, _, a, b) => by_sign & known(term) & (known(a) | known(b)),
            _ => by_sign & known(term),
        }
    }

    /// The format and the classes of a result, if it is a float.
    pub(super) fn result_classes(&self, op: Op, args: &[Term]) -> Option<(Format, FloatClass)> {
        let format = match op {
            Op::Ite => args[1..].iter().find_map(|arm| self.known_classes.get(arm))?.0,
            Op::IntToFloat(sign, format) => return Some((format, self.integer_classes(sign, format, args[0]))),
            _ => op.float_result()?,
        };
        let of = |index: usize| self.classes(op.float_operand().unwrap_or(format), args[index]);
        let classes = match op {
            Op::Ite => of(1) | of(2),
            Op::FNeg(_) => mirrored(of(0)),
            Op::FAbs(_) => either_sign(of(0)) - NEGATIVE,
            Op::WithNan(_) => {
                let nans = of(1) & FloatClass::NAN | FloatClass::QUIET_NAN;
                (of(0) - FloatClass::NAN) | when(of(0).intersects(FloatClass::NAN), nans)
            }
            _ => {
                let nan_operand = (0..op.float_operands()).any(|index| of(index).intersects(FloatClass::NAN));
                arithmetic(op, args, of) | nan_if(nan_operand)
            }
        };
        Some((format, classes))
    }

    fn integer_classes(&self, sign: Sign, format: Format, integer: Term) -> FloatClass {
        let facts = self.facts(integer);
        let bits = facts.map_or(self.width(integer), |facts| facts.needed_width(sign));
        let negative = sign == Sign::Signed && !facts.is_some_and(|facts| facts.is_nonnegative());
        let positive =
            FloatClass::POS_NORMAL | when(i64::from(bits) > i64::from(format.max_exponent()), FloatClass::POS_INFINITY);
        let zero = when(facts.is_none_or(|facts| facts.unsigned.0 == 0), FloatClass::POS_ZERO);
        positive | zero | when(negative, mirrored(positive))
    }
}

/// The classes that arithmetic gives on operands other than NaN.
fn arithmetic(op: Op, args: &[Term], of: impl Fn(usize) -> FloatClass) -> FloatClass {
    let a = of(0) - FloatClass::NAN;
    match op {
        Op::FAdd(_) => sum(a, of(1)),
        Op::FMul(_) if args[0] == args[1] => POSITIVE,
        Op::FMul(_) => product(a, of(1)),
        Op::Fma(_) => {
            let product = product(a, of(1));
            sum(product, of(2)) | product
        }
        Op::FDiv(_) => {
            let both = either_sign(a) & of(1);
            product_signs(a, of(1)) | nan_if(both.intersects(FloatClass::ZERO | FloatClass::INFINITY))
        }
        Op::FRem(_) => {
            signs(a) & FINITE | nan_if(a.intersects(FloatClass::INFINITY) || of(1).intersects(FloatClass::ZERO))
        }
        Op::FSqrt(_) => {
            let kept = a & (FloatClass::ZERO | FloatClass::POS_INFINITY);
            let invalid = a.intersects(NEGATIVE - FloatClass::NEG_ZERO);
            kept | FloatClass::POS_NORMAL | FloatClass::POS_SUBNORMAL | nan_if(invalid)
        }
        Op::FRound(format, _) if format.max_exponent() >= i32::from(format.fraction_bits) => {
            a & FloatClass::INFINITY | signs(a) & (FloatClass::NORMAL | FloatClass::ZERO)
        }
        Op::FConvert { from, to } if to.holds(from) => a | signs(a & FloatClass::SUBNORMAL) & FloatClass::NORMAL,
        _ => signs(a),
    }
}

impl Terms {
    /// A float without its sign bit, which orders as the absolute values do.
    pub(super) fn magnitude(&mut self, a: Term) -> Term {
        self.extract(a, 0, self.width(a) - 1)
    }

    pub(super) fn is_float_zero(&mut self, format: Format, a: Term) -> Term {
        self.is(format, FloatClass::ZERO, a)
    }

    pub(super) fn is_infinite(&mut self, format: Format, a: Term) -> Term {
        self.is(format, FloatClass::INFINITY, a)
    }

    /// The sign bit of a product or a quotient.
    pub(super) fn signs_differ(&mut self, a: Term, b: Term) -> Term {
        build!(self, xor(top_bit(a), top_bit(b)))
    }

    /// When arithmetic gives NaN.
    pub(super) fn gives_nan(&mut self, op: Op, args: &[Term]) -> Term {
        let format = op.float_operand().expect("the operands are floats");
        let floats = &args[..op.float_operands()];
        let (a, b) = (floats[0], floats[floats.len().min(2) - 1]);
        let [zero_a, zero_b] = [a, b].map(|x| self.is_float_zero(format, x));
        let [infinite_a, infinite_b] = [a, b].map(|x| self.is_infinite(format, x));
        let invalid = match op {
            Op::FAdd(_) => build!(self, and(and(infinite_a, infinite_b), signs_differ(a, b))),
            Op::FMul(_) => build!(self, or(and(zero_a, infinite_b), and(infinite_a, zero_b))),
            Op::FDiv(_) => build!(self, or(and(zero_a, zero_b), and(infinite_a, infinite_b))),
            Op::FRem(_) => self.or(infinite_a, zero_b),
            Op::FSqrt(_) => self.is(format, NEGATIVE - FloatClass::NEG_ZERO, a),
            Op::Fma(_) => {
                let (c, product) = (args[2], self.gives_nan(Op::FMul(format), args));
                let opposed = build!(self, and(is_infinite(format, c), xor(signs_differ(a, b), top_bit(c))));
                build!(self, or(product, and(or(infinite_a, infinite_b), opposed)))
            }
            _ => self.truth(false),
        };
        floats.iter().fold(invalid, |nan, &x| build!(self, or(nan, is_nan(format, x))))
    }
}
