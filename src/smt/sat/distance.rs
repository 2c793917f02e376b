//! Comparisons of addresses, as tests of one shared difference against constants.
//!
//! The accesses through a pointer compare it, plus various offsets, with the same few words. With an adder for each,
//! a SAT solver must find out bit by bit how they relate. Tests of one difference mostly propagate.

use rustc_hash::FxHashSet;

use crate::num::Bits;
use crate::num::Sign::Unsigned;
use crate::smt::build::build;
use crate::smt::term::View::Binary;
use crate::smt::{Op, Term, Terms};

/// The pairs of terms that are equated at some distance other than zero.
pub struct Distances(FxHashSet<(Term, Term)>);

impl Distances {
    pub fn new(terms: &Terms, all: &[Term]) -> Distances {
        let distances = all.iter().filter_map(|&term| distance(terms, term));
        Distances(distances.filter(|(_, distance)| !distance.is_zero()).map(|(pair, _)| pair).collect())
    }

    /// A term that equals `comparison`, and adds no constant.
    pub fn define(&mut self, t: &mut Terms, comparison: Term) -> Option<Term> {
        match t.view(comparison) {
            Binary(Op::Less(Unsigned), a, b) => less(t, a, b),
            _ => {
                let (pair, distance) = distance(t, comparison)?;
                self.0.extend((!distance.is_zero()).then_some(pair));
                self.0.contains(&pair).then(|| {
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
