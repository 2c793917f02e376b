//! Merges terms that are the same polynomial modulo a power of two.
//!
//! The unknowns are unsigned values of slices. A term is cut wherever the goal slices it, so that its parts add up to it.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::simplify::replace;
use crate::num::Sign::{Signed, Unsigned};
use crate::num::{Bits, Sign};
use crate::smt::term::View::{Binary, Ternary, Unary};
use crate::smt::{Op, Term, Terms};

/// A term whose polynomial has more monomials, or a higher degree, is an unknown of its own.
const MAX_MONOMIALS: usize = 400;
const MAX_DEGREE: usize = 130;
/// The operations on monomials that one width may take.
const FUEL: usize = 400_000;
const MAX_WIDTHS: usize = 4;

/// Bits `low..high` of a term.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Unknown {
    term: Term,
    low: u32,
    high: u32,
}

type Monomial = SmallVec<[Unknown; 2]>;

/// No coefficient is zero.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Polynomial(BTreeMap<Monomial, Bits>);

impl Polynomial {
    fn constant(value: Bits) -> Polynomial {
        Polynomial::default().with(Monomial::new(), value)
    }

    fn with(mut self, monomial: Monomial, coefficient: Bits) -> Polynomial {
        let sum = self.0.remove(&monomial).map_or(coefficient.clone(), |old| old.add(&coefficient));
        if !sum.is_zero() {
            self.0.insert(monomial, sum);
        }
        self
    }

    /// `self + factor * other`.
    fn plus(self, factor: &Bits, other: &Polynomial) -> Polynomial {
        other.0.iter().fold(self, |sum, (monomial, coefficient)| sum.with(monomial.clone(), coefficient.mul(factor)))
    }

    fn times(&self, other: &Polynomial) -> Polynomial {
        itertools::iproduct!(&self.0, &other.0).fold(Polynomial::default(), |sum, ((x, a), (y, b))| {
            let mut monomial: Monomial = itertools::merge(x, y).copied().collect();
            // One bit is its own square.
            monomial.dedup_by(|p, q| p == q && p.high - p.low == 1);
            sum.with(monomial, a.mul(b))
        })
    }
}

/// The values of terms modulo `2^width`.
struct Ring<'a> {
    terms: &'a mut Terms,
    width: u32,
    cuts: &'a FxHashMap<Term, BTreeSet<u32>>,
    known: FxHashMap<(Term, Sign), Rc<Polynomial>>,
    fuel: usize,
}

impl Ring<'_> {
    /// A term at least as wide as the ring has one value in it, whatever its sign.
    fn key(&self, term: Term, sign: Sign) -> (Term, Sign) {
        (term, if self.terms.width(term) >= self.width { Unsigned } else { sign })
    }

    fn number(&self, value: i128) -> Bits {
        Bits::from_i128(self.width, value)
    }

    fn of(&self, term: Term, sign: Sign) -> Rc<Polynomial> {
        let known = self.known.get(&self.key(term, sign)).cloned();
        known.unwrap_or_else(|| Rc::new(self.slice(term, 0, self.terms.width(term), sign)))
    }

    /// Bits `low..high` as the sum of their pieces.
    fn slice(&self, term: Term, low: u32, high: u32, sign: Sign) -> Polynomial {
        if let Some(bits) = self.terms.as_const(term) {
            return Polynomial::constant(bits.extract(low, high - low).resize(self.width, sign));
        }
        let inner = self.cuts.get(&term).into_iter().flat_map(|cuts| cuts.range(low + 1..high));
        let (mut sum, mut start) = (Polynomial::default(), low);
        for &end in inner.chain([&high]) {
            sum = sum
                .with(smallvec![Unknown { term, low: start, high: end }], Bits::power_of_two(self.width, start - low));
            start = end;
        }
        if sign == Signed {
            let top = smallvec![Unknown { term, low: high - 1, high }];
            sum = sum.with(top, Bits::power_of_two(self.width, high - low).neg());
        }
        sum
    }

    fn learn(&mut self, term: Term, sign: Sign) {
        let is_small = |value: &Polynomial| {
            value.0.len() <= MAX_MONOMIALS && value.0.keys().all(|monomial| monomial.len() <= MAX_DEGREE)
        };
        if let Some(value) = self.expand(term, sign).filter(is_small) {
            self.fuel = self.fuel.saturating_sub(value.0.len());
            self.known.insert(self.key(term, sign), Rc::new(value));
        }
    }

    fn product(&mut self, a: &Polynomial, b: &Polynomial) -> Option<Polynomial> {
        self.fuel = self.fuel.checked_sub(a.0.len() * b.0.len())?;
        Some(a.times(b))
    }

    /// The polynomial of an operation, from those of its arguments.
    fn expand(&mut self, term: Term, sign: Sign) -> Option<Polynomial> {
        let wraps_alike = self.terms.width(term) >= self.width;
        let (one, minus_one) = (self.number(1), self.number(-1));
        let copy = |ring: &Ring, term| Polynomial::clone(&ring.of(term, sign));
        Some(match self.terms.view(term) {
            Unary(Op::Extend(own, _), a) if own == Unsigned || sign == Signed || wraps_alike => {
                Polynomial::clone(&self.of(a, own))
            }
            Unary(Op::Extract { low: 0, .. }, a) if wraps_alike => copy(self, a),
            Unary(Op::Extract { low, width }, a) => self.slice(a, low, low + width, sign),
            Binary(Op::Concat, a, b) => Polynomial::clone(&self.of(b, Unsigned))
                .plus(&Bits::power_of_two(self.width, self.terms.width(b)), &self.of(a, sign)),
            Unary(Op::Not, a) => Polynomial::constant(Bits::ones(self.terms.width(a)).resize(self.width, sign))
                .plus(&minus_one, &self.of(a, sign)),
            Ternary(Op::Ite, condition, a, b) if self.terms.is_const(a) && self.terms.is_const(b) => {
                let difference = copy(self, a).plus(&minus_one, &self.of(b, sign));
                self.product(&difference, &self.of(condition, Unsigned))?.plus(&one, &self.of(b, sign))
            }
            Binary(op @ (Op::Add | Op::Sub | Op::Mul), a, b) if wraps_alike || self.terms.is_exact(op, sign, a, b) => {
                match op {
                    Op::Mul => self.product(&self.of(a, sign), &self.of(b, sign))?,
                    _ => copy(self, a).plus(if op == Op::Add { &one } else { &minus_one }, &self.of(b, sign)),
                }
            }
            _ if !wraps_alike => return None,
            Unary(Op::Neg, a) => Polynomial::default().plus(&minus_one, &self.of(a, sign)),
            Binary(Op::Shl, a, amount) => {
                let one = self.terms.like(a, 1);
                let power = self.terms.raw(Op::Shl, &[one, amount]);
                self.product(&self.of(a, sign), &self.slice(power, 0, self.terms.width(a), Unsigned))?
            }
            Binary(Op::Rem(own), a, b) => {
                let quotient = self.terms.raw(Op::Div(own), &[a, b]);
                copy(self, a).plus(&minus_one, &self.product(&self.of(quotient, sign), &self.of(b, sign))?)
            }
            Binary(op @ (Op::And | Op::Or | Op::Xor), a, b) if self.terms.width(a) > 1 => {
                let both = self.conjunction(a, b);
                let times = match op {
                    Op::And => return Some(both),
                    Op::Or => minus_one,
                    _ => self.number(-2),
                };
                copy(self, a).plus(&one, &self.of(b, sign)).plus(&times, &both)
            }
            _ => return None,
        })
    }

    /// `a & b`, by way of the conjunction of operands that are not complements.
    fn conjunction(&mut self, a: Term, b: Term) -> Polynomial {
        for (a, b) in [(a, b), (b, a)] {
            if let Unary(Op::Not, inner) = self.terms.view(a)
                && self.terms.op(inner) != Some(Op::Not)
            {
                return Polynomial::clone(&self.of(b, Unsigned)).plus(&self.number(-1), &self.conjunction(inner, b));
            }
        }
        let both = self.terms.raw(Op::And, &[a.min(b), a.max(b)]);
        self.slice(both, 0, self.terms.width(a), Unsigned)
    }
}

/// `goal`, with each term replaced by the first of the same polynomial, and each equation decided whose sides
/// differ by a constant. `None` if nothing changes.
pub fn merge(terms: &mut Terms, goal: Term) -> Option<Term> {
    let order = terms.reachable(&[goal]);
    let (mut cuts, mut widths) = (FxHashMap::<Term, BTreeSet<u32>>::default(), BTreeMap::<u32, usize>::new());
    for &term in &order {
        match terms.view(term) {
            Unary(Op::Extract { low, width }, a) => cuts.entry(a).or_default().extend([low, low + width]),
            Binary(Op::Add | Op::Sub | Op::Mul, ..) => *widths.entry(terms.width(term)).or_default() += 1,
            Binary(Op::Eq, a, _) if terms.op(a).is_some() => *widths.entry(terms.width(a)).or_default() += 1,
            _ => {}
        }
    }
    let mut replacements = FxHashMap::default();
    for (&width, _) in itertools::Itertools::k_largest_by_key(widths.iter(), MAX_WIDTHS, |entry| entry.1) {
        let ring = Ring { terms, width, cuts: &cuts, known: FxHashMap::default(), fuel: FUEL };
        find_replacements(ring, &order, &mut replacements);
    }
    (!replacements.is_empty()).then(|| replace(terms, &[goal], &replacements)[0])
}

fn find_replacements(mut ring: Ring, order: &[Term], replacements: &mut FxHashMap<Term, Term>) {
    let (mut first_with, mut first_equation) = (FxHashMap::default(), FxHashMap::default());
    for &term in order {
        if ring.fuel == 0 {
            return;
        }
        ring.learn(term, Unsigned);
        if ring.terms.width(term) < ring.width {
            ring.learn(term, Signed);
        }
        let constant = |value: &Polynomial, width| {
            value
                .0
                .keys()
                .all(SmallVec::is_empty)
                .then(|| value.0.values().next().cloned().unwrap_or(Bits::zero(width)))
        };
        let replacement = match ring.terms.view(term) {
            Binary(Op::Eq, a, b) if ring.terms.width(a) == ring.width => {
                let difference = Polynomial::clone(&ring.of(a, Unsigned)).plus(&ring.number(-1), &ring.of(b, Unsigned));
                let is_negative = difference.0.values().next().is_some_and(Bits::is_negative);
                let difference =
                    Polynomial::default().plus(&ring.number(if is_negative { -1 } else { 1 }), &difference);
                Some(constant(&difference, ring.width).map_or_else(
                    || *first_equation.entry(difference).or_insert(term),
                    |difference| ring.terms.truth(difference.is_zero()),
                ))
            }
            _ if ring.terms.width(term) == ring.width => {
                let value = ring.of(term, Unsigned);
                Some(
                    constant(&value, ring.width)
                        .map_or_else(|| *first_with.entry(value).or_insert(term), |bits| ring.terms.constant(bits)),
                )
            }
            _ => None,
        };
        replacements.extend(replacement.filter(|&other| other != term).map(|other| (term, other)));
    }
}
