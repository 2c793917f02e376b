//! Comparisons of addresses, as tests of one shared difference against constants.
//!
//! The accesses through a pointer compare it, plus various offsets, with the same few words. With an adder for each,
//! a SAT solver must find out bit by bit how they relate. Tests of one difference mostly propagate.

use rustc_hash::FxHashSet;

use crate::num::Bits;
use crate::num::Sign::Unsigned;
use crate::smt::build::build;
use crate::smt::term::View::{Binary, Unary};
use crate::smt::{Op, Term, Terms};

pub struct Distances {
    /// The pairs of terms that are equated at some distance other than zero.
    apart: FxHashSet<(Term, Term)>,
    /// The comparisons that have circuits of their own.
    ordered: FxHashSet<(Op, Term, Term)>,
}

impl Distances {
    pub fn new(terms: &Terms, all: &[Term]) -> Distances {
        let distances = all.iter().filter_map(|&term| distance(terms, term));
        let apart = distances.filter(|(_, distance)| !distance.is_zero()).map(|(pair, _)| pair).collect();
        Distances { apart, ordered: FxHashSet::default() }
    }

    /// A term that equals `comparison`, and shares more with other comparisons.
    pub fn define(&mut self, t: &mut Terms, comparison: Term) -> Option<Term> {
        match t.view(comparison) {
            Binary(Op::Less(Unsigned), a, b) if let Some(tests) = less(t, a, b) => Some(tests),
            Binary(op @ Op::Less(_), a, b) if a != b && self.ordered.contains(&(op, b, a)) => {
                let (greater, equal) = (t.raw(op, &[b, a]), t.raw(Op::Eq, &[a.min(b), a.max(b)]));
                Some(build!(t, not(or(greater, equal))))
            }
            Binary(op @ Op::Less(_), a, b) => {
                self.ordered.insert((op, a, b));
                None
            }
            Unary(Op::Extract { low, width: 1 }, sum) if low > 0 && low + 1 == t.width(sum) => sign_of_sum(t, sum),
            _ => {
                let (pair, distance) = distance(t, comparison)?;
                self.apart.extend((!distance.is_zero()).then_some(pair));
                self.apart.contains(&pair).then(|| {
                    let sides = [t.raw(Op::Sub, &[pair.0, pair.1]), t.constant(distance)];
                    t.raw(Op::Eq, &sides)
                })
            }
        }
    }
}

/// An equation of two terms, neither constant, as the later less the earlier being a constant.
fn distance(terms: &Terms, equation: Term) -> Option<((Term, Term), Bits)> {
    let Binary(Op::Eq, a, b) = terms.view(equation) else { return None };
    let ((x, i), (y, j)) = (terms.split_offset(a), terms.split_offset(b));
    Some(if x? > y? { ((x?, y?), j.sub(&i)) } else { ((y?, x?), i.sub(&j)) })
}

fn less(t: &mut Terms, a: Term, b: Term) -> Option<Term> {
    let ((x, i), (y, j)) = (t.split_offset(a), t.split_offset(b));
    match (x?, y) {
        (x, None) if !i.is_zero() => {
            let (start, end) = (i.neg(), j.sub(&i));
            let [before, within] = [&start, &end].map(|bound| below(t, x, bound));
            Some(if end.ult(&start) { t.implies(before, within) } else { build!(t, and(not(before), within)) })
        }
        // `x + i < y` needs both `x <= y` and `i < y - x`, but only one of them if the sum wraps.
        (x, Some(y)) if !i.is_zero() && j.is_zero() => {
            let (gap, offset) = (t.raw(Op::Sub, &[y, x]), t.constant(i.clone()));
            let (stays, is_past) = (below(t, x, &i.neg()), compare(t, y, x));
            let votes = [t.not(stays), t.not(is_past), compare(t, offset, gap)];
            Some(majority(t, votes))
        }
        (x, Some(y)) if i.is_zero() && !j.is_zero() => {
            let gap = t.raw(Op::Sub, &[x, y]);
            let votes = [below(t, y, &j.neg()), compare(t, x, y), below(t, gap, &j)];
            Some(majority(t, votes))
        }
        _ => None,
    }
}

/// The top bit of `x + k`, with the carry into it as a test of the bits below.
fn sign_of_sum(t: &mut Terms, sum: Term) -> Option<Term> {
    let ((x, offset), top) = (t.split_offset(sum), t.width(sum) - 1);
    let (x, low) = (x?, Some(offset.extract(0, top)).filter(|low| !low.is_zero())?);
    let [sign, rest] =
        [Op::Extract { low: top, width: 1 }, Op::Extract { low: 0, width: top }].map(|op| t.raw(op, &[x]));
    let stays = below(t, rest, &low.neg());
    Some(build!(t, not_if((!offset.is_negative()), xor(sign, stays))))
}

fn below(t: &mut Terms, a: Term, bound: &Bits) -> Term {
    let bound = t.constant(bound.clone());
    compare(t, a, bound)
}

/// Unrewritten, as a rewrite could lead back to what is being defined.
fn compare(t: &mut Terms, a: Term, b: Term) -> Term {
    t.raw(Op::Less(Unsigned), &[a, b])
}

fn majority(t: &mut Terms, [a, b, c]: [Term; 3]) -> Term {
    build!(t, ite(a, or(b, c), and(b, c)))
}
