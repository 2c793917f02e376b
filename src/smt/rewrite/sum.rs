//! Linear sums: all ways to add up the same multiples are the one that was built first, plus a constant on top.

use std::sync::Arc;

use itertools::{EitherOrBoth, Itertools};
use rustc_hash::FxHashMap;

use super::prelude::*;

/// A longer sum counts as one atom of the next.
const MAX_ATOMS: usize = 24;

/// Atoms in order, each with a coefficient other than zero.
type Multiples = Arc<[(Term, Bits)]>;

#[derive(Clone, Default)]
pub struct Sums {
    multiples: FxHashMap<Term, Multiples>,
    terms: FxHashMap<Multiples, Term>,
}

pub struct Sum {
    pub multiples: Vec<(Term, Bits)>,
    pub constant: Bits,
}

impl Sum {
    pub fn of(t: &Terms, term: Term) -> Sum {
        let (term, positive) = t.literal(term);
        let (base, constant) = t.split_offset(term);
        let multiples = base.map_or_else(Vec::new, |base| match t.rewriter.sums.multiples.get(&base) {
            Some(multiples) => multiples.to_vec(),
            None => vec![(base, Bits::one(constant.width()))],
        });
        if positive {
            return Sum { multiples, constant };
        }
        Sum { constant: constant.not(), ..Sum { multiples, constant }.negated() }
    }

    pub fn times(mut self, factor: &Bits) -> Sum {
        self.multiples.retain_mut(|(_, coefficient)| {
            *coefficient = coefficient.mul(factor);
            !coefficient.is_zero()
        });
        Sum { constant: self.constant.mul(factor), ..self }
    }

    pub fn negated(self) -> Sum {
        let minus_one = Bits::ones(self.constant.width());
        self.times(&minus_one)
    }

    pub fn plus(self, other: Sum) -> Sum {
        let merged = self.multiples.into_iter().merge_join_by(other.multiples, |a, b| a.0.cmp(&b.0));
        let added = merged.map(|pair: EitherOrBoth<_>| pair.reduce(|a, b| (a.0, a.1.add(&b.1))));
        Sum {
            multiples: added.filter(|pair| !pair.1.is_zero()).collect(),
            constant: self.constant.add(&other.constant),
        }
    }

    /// A term of this value.
    pub fn build(self, t: &mut Terms) -> Term {
        let base = build_multiples(t, &self.multiples);
        with_constant(t, base, self.constant)
    }
}

/// The term that stands for `multiples`. If there is none yet, `create` makes it.
fn representative(t: &mut Terms, multiples: &[(Term, Bits)], create: impl FnOnce(&mut Terms) -> Term) -> Option<Term> {
    match multiples {
        [] => None,
        [(atom, coefficient)] if coefficient.is_one() => Some(*atom),
        _ if let Some(&known) = t.rewriter.sums.terms.get(multiples) => Some(known),
        _ => {
            let term = create(t);
            if multiples.len() <= MAX_ATOMS {
                let multiples: Multiples = multiples.into();
                t.rewriter.sums.multiples.entry(term).or_insert_with(|| multiples.clone());
                t.rewriter.sums.terms.insert(multiples, term);
            }
            Some(term)
        }
    }
}

fn build_multiples(t: &mut Terms, multiples: &[(Term, Bits)]) -> Option<Term> {
    representative(t, multiples, |t| match multiples {
        [(atom, coefficient)] if coefficient.is_ones() => t.raw(Op::Neg, &[*atom]),
        [(atom, coefficient)] => {
            let coefficient = t.constant(coefficient.clone());
            t.raw(Op::Mul, &[*atom, coefficient])
        }
        _ => {
            let (rest, last) = multiples.split_at(multiples.len() - 1);
            let (op, coefficient) =
                if last[0].1.is_ones() { (Op::Sub, last[0].1.neg()) } else { (Op::Add, last[0].1.clone()) };
            let parts = [rest, &[(last[0].0, coefficient)]].map(|part| build_multiples(t, part).expect("not empty"));
            t.raw(op, &parts)
        }
    })
}

fn with_constant(t: &mut Terms, base: Option<Term>, constant: Bits) -> Term {
    match base {
        None => t.constant(constant),
        Some(base) if constant.is_zero() => base,
        Some(base)
            if constant.is_ones()
                && let Unary(Op::Neg, inner) = t.view(base) =>
        {
            t.not(inner)
        }
        Some(base) => {
            let constant = t.constant(constant);
            t.raw(Op::Add, &[base, constant])
        }
    }
}

pub fn linear(t: &mut Terms, op: Op, [a, b, _]: Operands) -> Option<Term> {
    let factor = if op == Op::Mul { Some(t.value(b)?) } else { None };
    let (x, y) = (Sum::of(t, a), Sum::of(t, b));
    let atoms = x.multiples.iter().merge_by(&y.multiples, |p, q| p.0 <= q.0).dedup_by(|p, q| p.0 == q.0).count();
    let parts = [build_multiples(t, &x.multiples), build_multiples(t, &y.multiples)];
    let sum = match (op, factor) {
        (_, Some(factor)) => x.times(&factor),
        (Op::Neg, _) => x.negated(),
        (Op::Add, _) => x.plus(y),
        _ => x.plus(y.negated()),
    };
    // Without the atoms that cancel, the result does not seem to depend on them.
    if sum.multiples.len() < atoms || atoms <= 1 {
        return Some(sum.build(t));
    }
    let base = representative(t, &sum.multiples, |t| match (op, parts) {
        (Op::Mul, [Some(x), _]) => t.raw(op, &[x, b]),
        (Op::Neg, [Some(x), _]) | (Op::Sub, [None, Some(x)]) => t.raw(Op::Neg, &[x]),
        (_, [Some(x), Some(y)]) => t.raw(op, &[x, y]),
        (_, [x, y]) => x.or(y).expect("there are atoms"),
    });
    Some(with_constant(t, base, sum.constant))
}

/// `(k * x) * y` is `k * (x * y)`.
pub fn factor_coefficient(t: &mut Terms, _: Op, [a, b, _]: Operands) -> Option<Term> {
    match t.view(a) {
        Unary(Op::Neg, x) => Some(build!(t, neg(mul(x, b)))),
        Binary(Op::Mul, x, coefficient) if t.is_const(coefficient) => Some(build!(t, mul(mul(x, b), coefficient))),
        _ => None,
    }
}
