//! Merges equal terms from the bottom up, so that a long computation with a few local differences costs only those.
//!
//! Terms that agree on some samples are compared in a window: their upper nodes, over free variables.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHasher};

use super::sample::Sampler;
use super::shape::is_costly;
use super::simplify::replace;
use crate::smt::build::build;
use crate::smt::sat::Search;
use crate::smt::{Args, Budget, Finding, Stop, Symbol, Term, Terms};

const SAMPLES: usize = 24;
/// The windows to try: how many nodes, and whether to look into those that both sides share.
const WINDOWS: [(usize, bool); 2] = [(24, false), (60, true)];
const MOVES: u64 = 30;
const CONFLICTS: u64 = 400;
const MAX_GATES: u64 = 2_000;
/// The comparisons that may fail beyond those that succeed.
const PATIENCE: u32 = 12;

/// What a window may look into.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    /// Operations with small circuits, which makes a failed comparison cheap.
    Cheap,
    All,
}

/// `goal`, with terms replaced by older ones that are proved equal. `None` if there are none.
pub fn merge(terms: &mut Terms, goal: Term, reach: Reach, budget: &Budget) -> Result<Option<Term>, Stop> {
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
            if are_equal(&merged, copies[&older], copy, reach, budget)? {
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

fn are_equal(terms: &Terms, a: Term, b: Term, reach: Reach, budget: &Budget) -> Result<bool, Stop> {
    for (size, shared) in WINDOWS {
        let (mut local, mut copies) = (Terms::new(), FxHashMap::default());
        let may_open =
            |term, is_shared: bool| (shared || !is_shared) && (reach == Reach::All || !is_costly(terms, term));
        for (term, is_open) in window(terms, a, b, size, may_open) {
            let copy = if is_open {
                let args: Args = terms.node(term).args.iter().map(|arg| copies[arg]).collect();
                local.adopt(terms.node(term), &args)
            } else {
                local.symbol(Symbol(term.index() as u64), &[], terms.width(term))
            };
            copies.insert(term, copy);
        }
        let differ = build!(local, not(equal((copies[&a]), (copies[&b]))));
        let mut sampler = Sampler::new(&local, differ);
        let mut finding = sampler.advance(0, 6, budget)?;
        if let Finding::Open = finding {
            finding = sampler.search_locally(1, MOVES, budget)?;
        }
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
fn window(
    terms: &Terms,
    a: Term,
    b: Term,
    mut size: usize,
    may_open: impl Fn(Term, bool) -> bool,
) -> Vec<(Term, bool)> {
    // The two bits tell which of the terms reach a node.
    let (mut pending, mut window) = (BTreeMap::from([(a, 1), (b, 2)]), Vec::new());
    while let Some((term, sides)) = pending.pop_last() {
        let is_open = size > 0 && terms.op(term).is_some() && may_open(term, sides == 3);
        if is_open {
            size -= 1;
            terms.node(term).args.iter().for_each(|&arg| *pending.entry(arg).or_default() |= sides);
        }
        window.push((term, is_open || terms.is_const(term)));
    }
    window.reverse();
    window
}
