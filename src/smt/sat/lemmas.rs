//! Cheap truths about costly operations, which often make their circuits unnecessary.
//!
//! Each speaks of a `result` that the rewriter cannot see through, or it would fold the lemma away.

use smallvec::{SmallVec, smallvec};

use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Bits, FloatClass, Format, Rounding, Sign};
use crate::smt::build::build;
use crate::smt::{Kind, Op, Term, Terms};

/// What the rewriter knows of `term`, and may have used.
pub fn known_facts(t: &mut Terms, term: Term, result: Term) -> Vec<Term> {
    let mut lemmas = Vec::new();
    if let Some(format) = t.op(term).and_then(Op::float_result) {
        lemmas.push(t.is(format, t.classes(format, term), result));
    }
    if let Some(facts) = t.facts(term) {
        let (unsigned, signed) = (facts.unsigned, facts.signed);
        let [known, ones, least, most, lowest, highest] =
            [facts.zeros | facts.ones, facts.ones, unsigned.0, unsigned.1, signed.0 as u128, signed.1 as u128]
                .map(|value| t.constant(Bits::new(facts.width, value)));
        lemmas.push(build!(t, equal(and(result, known), ones)));
        lemmas.push(build!(t, and(ule(least, result), ule(result, most))));
        lemmas.push(build!(t, not(or(slt(result, lowest), slt(highest, result)))));
    }
    lemmas
}

/// Truths about one operation, the cheapest first.
pub fn of(t: &mut Terms, op: Op, args: &[Term], result: Term) -> Vec<Term> {
    let (a, b) = (args[0], args[args.len().min(2) - 1]);
    match op {
        Op::Mul => [(a, b), (b, a)].into_iter().flat_map(|(a, b)| product(t, a, b, result)).collect(),
        Op::MulOverflows(sign) => overflow(t, sign, a, b, result),
        Op::Div(_) => quotient(t, a, b, result),
        Op::Rem(_) => remainder(t, a, b, result),
        _ if let (Some(_), Some(format)) = (op.float_operand(), op.float_result()) => {
            let nan = t.gives_nan(op, args);
            let numbers = float_number(t, op, format, args, result);
            let mut lemmas: Vec<Term> = numbers.into_iter().map(|lemma| t.or(nan, lemma)).collect();
            lemmas.push(build!(t, ite(nan, equal(result, constant((format.nan()))), not(is_nan(format, result)))));
            lemmas
        }
        _ => Vec::new(),
    }
}

fn has_one_bit(t: &mut Terms, a: Term) -> Term {
    build!(t, equals(unary((Op::CountOnes), a), 1))
}

/// Ones up to the lowest set bit, that included.
fn through_lowest(t: &mut Terms, a: Term) -> Term {
    build!(t, xor(a, offset(a, (-1))))
}

fn product(t: &mut Terms, a: Term, b: Term, result: Term) -> Vec<Term> {
    let odd = t.extract(b, 0, 1);
    let (low_a, low_result) = (through_lowest(t, a), through_lowest(t, result));
    vec![
        build!(t, implies(equals(b, 0), equals(result, 0))),
        build!(t, implies(equals(b, 1), equal(result, a))),
        build!(t, implies(equals(b, (-1)), equal(result, neg(a)))),
        build!(t, equal(and(result, low_a), ite(odd, and(a, low_a), like(a, 0)))),
        build!(t, implies(odd, equal(low_a, low_result))),
        build!(t, implies((has_one_bit(t, b)), equal(result, shl(a, unary((Op::TrailingZeros), b))))),
    ]
}

fn overflow(t: &mut Terms, sign: Sign, a: Term, b: Term, overflows: Term) -> Vec<Term> {
    let product = t.mul(a, b);
    let [x, y, z] = [a, b, product].map(|value| if sign == Signed { t.abs(value) } else { value });
    let nonzero = build!(t, and(nonzero(a), nonzero(b)));
    let exact = build!(t, and(not(overflows), nonzero));
    let zeros = build!(t, add(unary((Op::LeadingZeros), x), unary((Op::LeadingZeros), y)));
    let width = i128::from(t.width(a));
    let mut lemmas = vec![
        build!(t, implies(or(not(nonzero), or(equals(a, 1), equals(b, 1))), not(overflows))),
        build!(t, implies(exact, and(ule(x, z), ule(y, z)))),
        build!(t, implies(ult(zeros, like(a, (width - 1))), overflows)),
        build!(t, implies(overflows, ult(zeros, like(a, (width + i128::from(sign == Signed)))))),
    ];
    if sign == Signed {
        lemmas.push(build!(t, implies(exact, equal(top_bit(product), signs_differ(a, b)))));
    }
    lemmas
}

fn quotient(t: &mut Terms, a: Term, b: Term, result: Term) -> Vec<Term> {
    vec![
        build!(t, ite(equals(b, 0), equals(result, (-1)), ule(result, a))),
        build!(t, equal(ult(a, b), equals(result, 0))),
        build!(t, implies(equals(b, 1), equal(result, a))),
        build!(t, implies(and(equal(a, b), nonzero(b)), equals(result, 1))),
        build!(t, implies(ult(like(b, 1), b), ule(result, shr(Unsigned, a, like(a, 1))))),
        build!(t, implies((has_one_bit(t, b)), equal(result, shr(Unsigned, a, unary((Op::TrailingZeros), b))))),
    ]
}

fn remainder(t: &mut Terms, a: Term, b: Term, result: Term) -> Vec<Term> {
    vec![
        build!(t, ite(or(equals(b, 0), ult(a, b)), equal(result, a), ult(result, b))),
        build!(t, implies(ule(b, a), ule(result, sub(a, b)))),
        build!(t, equals(and(xor(result, a), and(offset(b, (-1)), not(b))), 0)),
    ]
}

/// Truths about a float result that is not NaN.
fn float_number(t: &mut Terms, op: Op, format: Format, args: &[Term], result: Term) -> Vec<Term> {
    let (a, b) = (args[0], args[op.float_operands().min(2) - 1]);
    let [x, y, r] = [a, b, result].map(|float| t.magnitude(float));
    let [one, infinity] = [format.one(), format.infinity()].map(|value| build!(t, magnitude(constant(value))));
    let product_sign = build!(t, equal(top_bit(result), signs_differ(a, b)));
    let keeps_sign = build!(t, not(signs_differ(result, a)));
    match op {
        Op::FAdd(_) => float_sum(t, format, a, b, result),
        Op::FMul(_) => {
            let mut lemmas = vec![product_sign, exponent_bounds(t, op, format, [a, b, result])];
            for (x, y) in [(x, y), (y, x)] {
                lemmas.push(build!(t, implies(or(equals(x, 0), equal(x, infinity)), equal(r, x))));
                lemmas.push(build!(t, and(implies(ule(one, y), ule(x, r)), implies(ule(y, one), ule(r, x)))));
            }
            lemmas
        }
        Op::FDiv(_) => vec![
            product_sign,
            exponent_bounds(t, op, format, [a, b, result]),
            build!(t, implies(or(equals(x, 0), equal(y, infinity)), equals(r, 0))),
            build!(t, implies(or(equal(x, infinity), equals(y, 0)), equal(r, infinity))),
            build!(t, and(implies(ule(one, y), ule(r, x)), implies(ule(y, one), ule(x, r)))),
            build!(t, and(implies(ule(x, y), ule(r, one)), implies(ule(y, x), ule(one, r)))),
        ],
        Op::FRem(_) => vec![
            keeps_sign,
            build!(t, ite(ult(x, y), equal(r, x), ult(r, y))),
            build!(t, implies(equal(x, y), equals(r, 0))),
        ],
        Op::FSqrt(_) => vec![
            keeps_sign,
            build!(t, and(equal(equals(x, 0), equals(r, 0)), equal(equal(x, infinity), equal(r, infinity)))),
            build!(t, ite(ult(x, one), and(ule(x, r), ule(r, one)), and(ule(one, r), ule(r, x)))),
        ],
        Op::Fma(_) => {
            let c = args[2];
            let vanishes = build!(t, and(or(equals(x, 0), equals(y, 0)), nonzero(magnitude(c))));
            vec![
                build!(t, implies(or(vanishes, is_infinite(format, c)), equal(result, c))),
                build!(t, implies(or(equal(x, infinity), equal(y, infinity)), and(equal(r, infinity), product_sign))),
                build!(t, implies(equal(signs_differ(a, b), top_bit(c)), and(product_sign, ule(magnitude(c), r)))),
            ]
        }
        _ => {
            let from = op.float_operand().expect("the operand is a float");
            let infinite = build!(t, implies(is_infinite(from, a), equal(r, infinity)));
            vec![keeps_sign, infinite, build!(t, implies(equals(x, 0), equals(r, 0)))]
        }
    }
}

/// With room for sums and differences.
fn exponent_field(t: &mut Terms, format: Format, float: Term) -> Term {
    let width = u32::from(format.exponent_bits);
    build!(t, zext(extract(float, (format.fraction_bits.into()), width), (width + 3)))
}

/// The exponent of a product or a quotient of normal numbers is within one of the sum or the difference of theirs.
fn exponent_bounds(t: &mut Terms, op: Op, format: Format, floats: [Term; 3]) -> Term {
    let ([x, y, r], bias) = (floats.map(|float| exponent_field(t, format, float)), i128::from(format.max_exponent()));
    let least = match op {
        Op::FMul(_) => build!(t, offset(add(x, y), (-bias))),
        _ => build!(t, offset(sub(x, y), (bias - 1))),
    };
    let normal =
        build!(t, and(is(format, (FloatClass::NORMAL), (floats[0])), is(format, (FloatClass::NORMAL), (floats[1]))));
    let too_low = build!(t, and(slt(r, least), not(is_infinite(format, (floats[2])))));
    let too_high = build!(t, and(slt(offset(least, 1), r), slt(like(r, 1), r)));
    build!(t, implies(normal, not(or(too_low, too_high))))
}

fn float_sum(t: &mut Terms, format: Format, a: Term, b: Term, result: Term) -> Vec<Term> {
    let opposed = t.signs_differ(a, b);
    let cancels = build!(t, and(opposed, equal(magnitude(a), magnitude(b))));
    let [p, q, r] = [a, b, result].map(|float| exponent_field(t, format, float));
    let mut lemmas =
        vec![build!(t, implies(cancels, equals(result, 0))), build!(t, or(ule(r, offset(p, 1)), ule(r, offset(q, 1))))];
    for (a, b) in [(a, b), (b, a)] {
        let [x, y, r] = [a, b, result].map(|float| t.magnitude(float));
        let dominates = build!(t, and(not(cancels), ule(y, x)));
        let bounded = build!(t, ite(opposed, and(ule(r, x), nonzero(r)), ule(x, r)));
        let absorbs = build!(t, or(is(format, (FloatClass::INFINITY), a), and(not(cancels), equals(y, 0))));
        lemmas.push(build!(t, implies(absorbs, equal(result, a))));
        lemmas.push(build!(t, implies(dominates, and(not(signs_differ(result, a)), bounded))));
    }
    lemmas
}

/// A term as a function of keys: two of one family whose keys are equal have equal values.
#[derive(Clone)]
pub struct Application {
    /// What is applied, to how wide a first key, and which of its views this is.
    pub family: (Kind, u32, u8),
    pub keys: SmallVec<[Term; 4]>,
    pub value: Term,
}

/// That equal keys give equal values.
pub fn congruence(t: &mut Terms, (keys, value): (&[Term], Term), (other_keys, other): (&[Term], Term)) -> Term {
    let equalities: Vec<Term> = keys.iter().zip(other_keys).map(|(&a, &b)| t.equal(a, b)).collect();
    build!(t, implies(all(equalities), equal(value, other)))
}

/// The ways to see `term` as a function, the plainest first. Products are also seen at each of `product_widths`.
pub fn applications(t: &mut Terms, term: Term, result: Term, product_widths: &[u32]) -> Vec<Application> {
    let (kind, args) = (t.node(term).kind.clone(), t.node(term).args.clone());
    let mut views = vec![(0, args.clone(), result)];
    match kind {
        Kind::Op(Op::Mul) => {
            let value = build!(t, neg_if(signs_differ((args[0]), (args[1])), result));
            views.push((1, args.iter().map(|&arg| t.abs(arg)).collect(), value));
            let own = t.width(term);
            for &width in product_widths.iter().filter(|&&width| width < own) {
                views.push((
                    0,
                    args.iter().map(|&arg| t.extract(arg, 0, width)).collect(),
                    t.extract(result, 0, width),
                ));
            }
        }
        Kind::Op(op @ (Op::FAdd(_) | Op::Fma(_))) => {
            let mut keys: SmallVec<[Term; 4]> = args.iter().map(|&arg| t.magnitude(arg)).collect();
            let product_sign = t.signs_differ(args[0], args[1]);
            if let Op::Fma(_) = op {
                views.push((2, smallvec![keys[0], keys[1], product_sign, args[2]], result));
            }
            keys.push(args[2..].iter().fold(product_sign, |sign, &arg| build!(t, xor(sign, top_bit(arg)))));
            views.push((1, keys, t.magnitude(result)));
        }
        Kind::Op(Op::FRound(_, Rounding::Up | Rounding::Down) | Op::FScale(_) | Op::FSqrt(_)) => {}
        Kind::Op(op) if op.float_operand().is_some() && op.float_result().is_some() => {
            views.push((1, args.iter().map(|&arg| t.magnitude(arg)).collect(), t.magnitude(result)));
        }
        _ => {}
    }
    let application = |(view, keys, value): (u8, SmallVec<[Term; 4]>, Term)| Application {
        family: (kind.clone(), t.width(keys[0]), view),
        keys,
        value,
    };
    views.into_iter().map(application).collect()
}
