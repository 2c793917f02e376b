//! Turns a step of a reduction that may be skipped into one that may take the identity.
//!
//! Chains of such steps then have the normal form of plain sums and products, in whatever lanes they were made.

use rustc_hash::FxHashMap;

use super::{Formula, Substitution};
use crate::num::Sign;
use crate::smt::{Kind, Op, Term};

type Join = for<'d> fn(Formula<'d>, Formula<'d>) -> Formula<'d>;

/// At the width of its argument.
type Identity = for<'d> fn(Formula<'d>) -> Formula<'d>;

const JOINS: [(Join, Identity); 9] = [
    (|a, b| a + b, |any| any.number(0)),
    (|a, b| a * b, |any| any.number(1)),
    (|a, b| a & b, |any| any.number(-1)),
    (|a, b| a | b, |any| any.number(0)),
    (|a, b| a ^ b, |any| any.number(0)),
    (|a, b| a.less(Sign::Signed, b).select(a, b), |any| any.max_value(Sign::Signed)),
    (|a, b| a.less(Sign::Signed, b).select(b, a), |any| any.min_value(Sign::Signed)),
    (|a, b| a.below(b).select(a, b), |any| any.max_value(Sign::Unsigned)),
    (|a, b| a.below(b).select(b, a), |any| any.number(0)),
];

/// Formulas that are equivalent to these.
pub fn hoisted<'d>(formulas: Vec<Formula<'d>>) -> Vec<Formula<'d>> {
    let Some(domain) = formulas.first().map(|formula| formula.domain) else { return formulas };
    let (roots, mut results) = (Formula::raws(&formulas), FxHashMap::<Term, Term>::default());
    let order = domain.terms().reachable(&roots);
    for term in order {
        let node = domain.terms().node(term).clone();
        if node.kind != Kind::Op(Op::Ite) || node.width == 1 {
            continue;
        }
        let [condition, then, otherwise] = [0, 1, 2].map(|position| domain.word(node.args[position]));
        for (taken, stepped, skipped) in [(condition, then, otherwise), (!condition, otherwise, then)] {
            if let Some((join, identity, operand)) = step(stepped, skipped) {
                let parts = domain.terms_mut().substitute(&[taken.raw, operand.raw, skipped.raw], &mut results);
                let [taken, operand, skipped] = [0, 1, 2].map(|position| domain.word(parts[position]));
                results.insert(term, join(skipped, taken.select(operand, identity)).raw);
            }
        }
    }
    let results = domain.terms_mut().substitute(&roots, &mut results);
    results.into_iter().map(|term| domain.word(term)).collect()
}

/// The join and the operand that make `stepped` of `running`, with the join's identity between.
fn step<'d>(stepped: Formula<'d>, running: Formula<'d>) -> Option<(Join, Formula<'d>, Formula<'d>)> {
    (running.known().is_none() && stepped.domain.terms().node(stepped.raw).args.contains(&running.raw)).then_some(())?;
    JOINS.into_iter().find_map(|(join, identity)| {
        let identity = identity(running);
        let operand = Substitution::of(running.raw, identity).apply(stepped);
        (join(running, operand).raw == stepped.raw).then_some((join, identity, operand))
    })
}
