//! Merges equal terms from the bottom up, so that a long computation with a few local differences costs only those.
//!
//! Terms that agree on some samples are compared in a window: their upper nodes, over free variables.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHasher};

use super::sample::Sampler;
use super::simplify::replace;
use crate::smt::build::build;
use crate::smt::sat::Search;
use crate::smt::{Args, Budget, Finding, Stop, Symbol, Term, Terms};

const SAMPLES: usize = 24;
/// The windows to try: how many nodes, and whether to look into those that both sides share.
const WINDOWS: [(usize, bool); 2] = [(24, false), (60, true)];
const CONFLICTS: u64 = 400;
const MAX_GATES: u64 = 2_000;
/// The comparisons that may fail beyond those that succeed.
const PATIENCE: u32 = 12;

/// `goal`, with terms replaced by older ones that are proved equal. `None` if there are none.
pub fn merge(terms: &mut Terms, goal: Term, budget: &Budget) -> Result<Option<Term>, Stop> {
    let mut sampler = Sampler::new(terms, goal);
    let signatures = signatures(&mut sampler);
    let (mut merged, mut copies) = (Terms::new(), FxHashMap::default());
    let (mut latest_with, mut replacements, mut patience) = (FxHashMap::default(), FxHashMap::default(), PATIENCE);
    for (&term, signature) in sampler.terms().iter().zip(signatures) {
        let args: Args = terms.node(term).args.iter().map(|arg| copies[arg]).collect();
        let mut copy = merged.adopt(terms.node(term), &args);
        if let Some(older) = signature.and_then(|signature| latest_with.insert(signature, term))
            && copies[&older] != copy
            && patience > 0
        {
            if are_equal(&merged, copies[&older], copy, budget)? {
                replacements.insert(term, older);
                (copy, patience) = (copies[&older], patience + 1);
            } else {
                patience -= 1;
            }
        }
        copies.insert(term, copy);
    }
    Ok((!replacements.is_empty()).then(|| replace(terms, &[goal], &replacements)[0]))
}

/// By position, a hash of the sampled values, unless they vary too little to tell terms apart.
fn signatures(sampler: &mut Sampler) -> Vec<Option<u64>> {
    let mut hashes = vec![FxHasher::default(); sampler.terms().len()];
    let (mut changes, mut previous) = (vec![0; hashes.len()], Vec::new());
    for _ in 0..SAMPLES {
        let values = sampler.fresh_values();
        values.iter().zip(&mut hashes).for_each(|(value, hash)| value.hash(hash));
        values
            .iter()
            .zip(&previous)
            .zip(&mut changes)
            .for_each(|((new, old), count)| *count += usize::from(new != old));
        values.clone_into(&mut previous);
    }
    hashes.into_iter().zip(changes).map(|(hash, changes)| (changes >= SAMPLES / 4).then(|| hash.finish())).collect()
}

fn are_equal(terms: &Terms, a: Term, b: Term, budget: &Budget) -> Result<bool, Stop> {
    for (size, shared) in WINDOWS {
        let (mut local, mut copies) = (Terms::new(), FxHashMap::default());
        for (term, is_open) in window(terms, a, b, size, shared) {
            let copy = if is_open {
                let args: Args = terms.node(term).args.iter().map(|arg| copies[arg]).collect();
                local.adopt(terms.node(term), &args)
            } else {
                local.symbol(Symbol(term.index() as u64), &[], terms.width(term))
            };
            copies.insert(term, copy);
        }
        let differ = build!(local, not(equal((copies[&a]), (copies[&b]))));
        let mut finding = Sampler::new(&local, differ).advance(0, 6, budget)?;
        if let Finding::Open = finding {
            finding = Search::new(&local, differ, *budget).advance(CONFLICTS, MAX_GATES)?;
        }
        if let Finding::Unsat = finding {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The latest nodes under two terms, arguments first, each with whether it is more than a free variable.
fn window(terms: &Terms, a: Term, b: Term, mut size: usize, shared: bool) -> Vec<(Term, bool)> {
    // The two bits tell which of the terms reach a node.
    let (mut pending, mut window) = (BTreeMap::from([(a, 1), (b, 2)]), Vec::new());
    while let Some((term, sides)) = pending.pop_last() {
        let is_open = size > 0 && terms.op(term).is_some() && (shared || sides != 3);
        if is_open {
            size -= 1;
            terms.node(term).args.iter().for_each(|&arg| *pending.entry(arg).or_default() |= sides);
        }
        window.push((term, is_open || terms.is_const(term)));
    }
    window.reverse();
    window
}
