//! Proves refinement for every trip count, by one plan.

use super::Formula;
use super::cut::Unknowns;
use super::demand::{new_alias_claims, promises_across_trips};
use super::proof::{Answer, Lessons, Premises, Proof, Setback};
use super::round::Attempt;
use crate::encode::{Scope, Symbolic, Visits, encode};
use crate::ir::Flags;
use crate::refine::Verdict;
use crate::refine::claims::broken_alias_promises;
use crate::refine::decide::exclude_arguments_that_must_be_defined;
use crate::refine::problem::Problem;
use crate::refine::surroundings::facts;
use crate::semantics::Role;
use crate::smt::Terms;

pub fn prove(attempt: &Attempt) -> Result<Verdict, Setback> {
    let (options, [source, target]) = (attempt.options, attempt.sides.map(|side| side.function));
    if promises_across_trips(source, target) {
        return Err(Setback::TooHard);
    }
    let (mut lessons, mut scope) = (
        Lessons::default(),
        Scope { no_poison: !options.poison_inputs, dump: options.dump_smt.clone(), ..Scope::default() },
    );
    let verdict = with_proof(attempt, &scope, &mut lessons, |proof| conclude(attempt, proof, true))?;
    if matches!(verdict, Verdict::Vacuous) || !options.undef_inputs {
        return Ok(verdict);
    }
    scope.undef_arguments = source.attrs.params.iter().map(|attrs| !attrs.has("noundef")).collect();
    if scope.undef_arguments.contains(&true) {
        let (domain, visits) = (Symbolic::new(Terms::new(), scope.clone()), Visits::each(1));
        let first_trips =
            encode(&domain, attempt.setting, Role::Source, attempt.sides[0], &mut &visits, &attempt.budget);
        exclude_arguments_that_must_be_defined(&mut scope, &domain, &first_trips.map_err(|_| Setback::TooHard)?);
    }
    if scope.undef_arguments.contains(&true) {
        with_proof(attempt, &scope, &mut lessons, |proof| conclude(attempt, proof, false))?;
    }
    Ok(verdict)
}

/// Establishes what it can of the loops, and hands that on.
pub fn with_proof<T>(
    attempt: &Attempt,
    scope: &Scope,
    lessons: &mut Lessons,
    conclude: impl Fn(&mut Proof) -> Result<T, Setback>,
) -> Result<T, Setback> {
    let mut unknowns = Unknowns::default();
    unknowns.undef_memory = scope.undef_memory;
    loop {
        let terms = if attempt.options.shortcuts { Terms::new() } else { Terms::without_shortcuts() };
        let domain = Symbolic::new(terms, Scope { undef_memory: unknowns.undef_memory, ..scope.clone() });
        match Proof::establish(attempt, &domain, &mut unknowns, lessons) {
            Ok(mut proof) => return conclude(&mut proof),
            Err(Setback::Widened) => {}
            Err(setback) => return Err(setback),
        }
    }
}

/// Checks refinement along every path from the entry or a header to an exit or a header.
fn conclude(attempt: &Attempt, proof: &mut Proof, may_be_vacuous: bool) -> Result<Verdict, Setback> {
    let round = proof.round();
    let (domain, cuts) = (round.source.cut_off.domain, round.cuts.len());
    let broken = broken_alias_promises(attempt.sides.map(|side| side.function), &round.source.run, &round.target.run);
    let whole = Problem::new(&round.source, &round.target, broken | new_alias_claims(round));
    let words = |terms: &[_]| terms.iter().map(|&term| domain.word(term)).collect::<Vec<Formula>>();
    let (required, assumptions, excused) =
        (words(&whole.groups), words(&whole.assumptions), domain.word(whole.excused));
    proof.choose(&[&required[..], &assumptions, &[excused]].concat(), whole.compared.clone());
    let (required, excused) = (required.into_iter().map(|it| proof.chosen(it)).collect(), proof.chosen(excused));
    let compared = whole.compared.iter().map(|&(a, b)| (proof.chosen_lane(a), proof.chosen_lane(b))).collect();
    let facts = || facts(&proof.round().source.run, &proof.round().target.run);
    let premises = Premises { excused, compared, assumptions, cuts, facts: &facts };
    match proof.ask(&premises, required, attempt.budget) {
        Answer::Holds => {}
        Answer::Fails(..) => return Err(Setback::NoProof),
        Answer::Open => return Err(Setback::TooHard),
    }
    let is_vacuous = may_be_vacuous && proof.rules_out(&premises);
    proof.pass_on_views();
    Ok(if is_vacuous { Verdict::Vacuous } else { Verdict::Proved(Flags::empty()) })
}
