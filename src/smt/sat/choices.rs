//! Comparisons of words that select among a few others, as choices among comparisons of those.
//!
//! Many comparisons then share the few that have circuits, and how the selects relate is a matter of truth values
//! alone. NaN payloads and merged pointers are of this kind.

use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::smt::build::build;
use crate::smt::{Args, Op, Term, Terms};

/// A term that may be more words than this counts as one of its own.
const MAX_LEAVES: usize = 8;
const MAX_COMPARISONS: usize = 24;
/// Narrower words are cheap enough bit by bit.
const LEAST_WIDTH: u32 = 8;

/// The words that a term may be, each after its condition. Exactly one condition holds.
type Leaves = Rc<[(Term, Term)]>;

#[derive(Default)]
pub struct Choices {
    leaves: FxHashMap<Term, Leaves>,
    /// The comparisons of leaves, which must not be taken apart again.
    plain: FxHashSet<Term>,
}

impl Choices {
    /// A term that equals `comparison`, if its operands select.
    pub fn define(&mut self, t: &mut Terms, comparison: Term) -> Option<Term> {
        let (op, args) = (t.op(comparison)?, t.node(comparison).args.clone());
        if t.width(args[0]) < LEAST_WIDTH || self.plain.contains(&comparison) {
            return None;
        }
        let is_new = |term: Term| !self.leaves.contains_key(&term) && passes_choices(t, term);
        for term in t.reachable_through(&args, is_new) {
            let leaves = self.expand(t, term).filter(|leaves| leaves.len() <= MAX_LEAVES);
            self.leaves.insert(term, leaves.map_or_else(|| [(t.truth(true), term)].into(), Rc::from));
        }
        let cases = self.combined(t, op, &args, MAX_COMPARISONS)?;
        self.plain.extend(cases.iter().map(|&(_, case)| t.literal(case).0));
        let none: Vec<Term> = cases.into_iter().map(|(condition, case)| build!(t, not(and(condition, case)))).collect();
        Some(build!(t, not(all(none))))
    }

    fn of(&self, t: &mut Terms, term: Term) -> Leaves {
        self.leaves.get(&term).cloned().unwrap_or_else(|| [(t.truth(true), term)].into())
    }

    fn expand(&self, t: &mut Terms, term: Term) -> Option<Vec<(Term, Term)>> {
        let (op, args) = (t.op(term)?, t.node(term).args.clone());
        let arms = match op {
            Op::Ite => vec![(args[0], args[1]), (t.not(args[0]), args[2])],
            Op::WithNan(format) => {
                let [first, second] = [args[0], args[1]].map(|arg| t.is_nan(format, arg));
                let otherwise = (build!(t, and(first, not(second))), t.constant(format.nan()));
                vec![(t.not(first), args[0]), (t.and(first, second), args[1]), otherwise]
            }
            _ => return self.combined(t, op, &args, MAX_COMPARISONS).map(|cases| merged(t, cases)),
        };
        let mut cases = Vec::new();
        for (when, arm) in arms {
            cases.extend(self.of(t, arm).iter().map(|&(condition, leaf)| (t.and(when, condition), leaf)));
        }
        Some(merged(t, cases))
    }

    /// `op` on each combination of leaves, unless those are more than `most`.
    fn combined(&self, t: &mut Terms, op: Op, args: &[Term], most: usize) -> Option<Vec<(Term, Term)>> {
        let leaves: Vec<Leaves> = args.iter().map(|&arg| self.of(t, arg)).collect();
        (2..=most).contains(&leaves.iter().map(|leaves| leaves.len()).product::<usize>()).then_some(())?;
        let case = |combination: Vec<&(Term, Term)>| {
            let condition = t.all(combination.iter().map(|pair| pair.0));
            let args: Args = combination.iter().map(|pair| pair.1).collect();
            (condition, t.apply(op, &args))
        };
        Some(leaves.iter().map(|leaves| leaves.iter()).multi_cartesian_product().map(case).collect())
    }
}

/// Whether the term selects, or is cheap to repeat for each leaf.
fn passes_choices(t: &Terms, term: Term) -> bool {
    t.width(term) > 1
        && t.op(term).is_some_and(|op| match op {
            Op::Ite | Op::WithNan(_) | Op::FNeg(_) | Op::FAbs(_) | Op::Extract { .. } | Op::Extend(..) | Op::Concat => {
                true
            }
            Op::Add | Op::Sub => true,
            Op::And | Op::Or | Op::Xor | Op::Mul => t.is_const(t.node(term).args[1]),
            _ => false,
        })
}

/// Each possible leaf once.
fn merged(t: &mut Terms, cases: Vec<(Term, Term)>) -> Vec<(Term, Term)> {
    let mut leaves: Vec<(Term, Term)> = Vec::new();
    for (condition, leaf) in cases {
        match leaves.iter_mut().find(|known| known.1 == leaf) {
            Some(known) => known.0 = t.or(known.0, condition),
            None if t.is_zero(condition) => {}
            None => leaves.push((condition, leaf)),
        }
    }
    leaves
}
