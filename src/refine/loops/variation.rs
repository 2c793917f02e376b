//! Varies a model that breaks some guesses, to break more of them without the solver.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Formula;
use crate::num::Bits;
use crate::smt::{Kind, Model, Term};

const VARIATIONS: u64 = 12;

/// For each formula: whether it is false in the model, or in one like it in which the premise holds.
pub fn broken(model: &Model, premise: Formula, formulas: &[Term]) -> Vec<bool> {
    let terms = premise.domain.terms();
    let symbol_of =
        |term: Term| if let Kind::Symbol(symbol) = terms.node(term).kind { Some((term, symbol)) } else { None };
    let bound: FxHashSet<_> =
        terms.reachable(&[premise.raw]).into_iter().filter_map(symbol_of).map(|it| it.1).collect();
    let applications = terms.reachable(formulas).into_iter().filter_map(symbol_of).collect_vec();
    let arguments = applications.iter().flat_map(|&(term, _)| terms.node(term).args.iter().copied()).collect_vec();
    let (roots, mut random) = ([formulas, &[premise.raw]].concat(), fastrand::Rng::with_seed(formulas.len() as u64));
    let mut broken = model.evaluate(&terms, formulas).iter().map(Bits::is_zero).collect_vec();
    let values = model.evaluate(&terms, &arguments);
    for variation in 0..if premise.never() { 0 } else { VARIATIONS } {
        let (mut varied, mut values) = (model.clone(), &values[..]);
        for &(term, symbol) in &applications {
            let (width, own) = (terms.width(term), values.split_off(..terms.node(term).args.len()).unwrap_or_default());
            let is_changed =
                !bound.contains(&symbol) || variation >= 3 && own.is_empty() && width > 1 && random.u8(..4) == 0;
            // Much poison would excuse everything.
            let value = if width == 1 { (random.u8(..16) == 0).into() } else { random.i128(..) >> random.u32(..128) };
            if is_changed && (width > 1 || variation % 2 == 1) {
                varied.set(symbol, own, Bits::from_i128(width, value));
            }
        }
        let mut results = varied.evaluate(&terms, &roots);
        if results.pop().is_some_and(|holds| holds.is_one()) {
            broken.iter_mut().zip(results).for_each(|(is_broken, result)| *is_broken |= result.is_zero());
        }
    }
    broken
}
