//! Tells the conjuncts that a proof is likely to need from those that only slow it.

use rustc_hash::FxHashSet;

use crate::smt::model::Tape;
use crate::smt::{Kind, Term, Terms};

/// The largest conjunct, which in a refinement query is the failure, with those that have no word that it lacks.
/// Then the others, such as the bounds of blocks in a question about their bytes.
pub fn core_and_context(terms: &Terms, tape: &Tape, goal: Term) -> (Vec<Term>, Vec<Term>) {
    let conjuncts = terms.conjuncts(goal);
    let mut tree_sizes: Vec<u64> = Vec::with_capacity(tape.steps.len());
    for step in &tape.steps {
        tree_sizes.push(step.args.iter().fold(1, |size, &arg| tree_sizes[arg as usize].saturating_add(size)));
    }
    let largest = conjuncts.iter().copied().max_by_key(|&conjunct| tree_sizes[tape.position(conjunct)]);
    let near: FxHashSet<Term> = terms.reachable(largest.as_slice()).into_iter().collect();
    let mut is_far: Vec<bool> = Vec::with_capacity(tape.steps.len());
    for (step, term) in tape.steps.iter().zip(&tape.terms) {
        let is_other_word = matches!(step.kind, Kind::Symbol(_)) && step.width > 1 && !near.contains(term);
        is_far.push(is_other_word || step.args.iter().any(|&arg| is_far[arg as usize]));
    }
    conjuncts.into_iter().partition(|&conjunct| !is_far[tape.position(conjunct)])
}
