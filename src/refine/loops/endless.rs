//! Refutes a pair of which one side returns and the other never does. No run can show that, but induction can.

use super::alignment::Plan;
use super::induction::with_proof;
use super::progress::{Progress, Promise, Ranked};
use super::proof::{Answer, Lessons, Premises, Setback};
use super::round::Attempt;
use super::share;
use crate::interp::{Concrete, Inputs, Limits, Outcome, Trace, execute};
use crate::refine::decide::{Pair, pinned};
use crate::refine::{Counterexample, Obligation, Options, Verdict};
use crate::semantics::{Exit, Role, Setting, Side};
use crate::smt::Budget;

const BRIEFLY: Limits = Limits { steps: 100_000, recorded: 50 };

#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Returns,
    GoesOn,
}

pub fn refute(pair: &Pair, unfinished: &[Inputs]) -> Option<Verdict> {
    let budget = share(pair.budget, 20);
    // The last has the most extreme arguments.
    let tried = unfinished.iter().take(2).chain(unfinished.iter().skip(2).rev().take(2));
    tried.take_while(|_| !budget.is_over()).find_map(|inputs| {
        let (expected, source) = fate(pair, Role::Source, inputs, budget, &[Fate::GoesOn, Fate::Returns])?;
        let other = if expected == Fate::Returns { Fate::GoesOn } else { Fate::Returns };
        let (_, target) = fate(pair, Role::Target, inputs, budget, &[other])?;
        let found = Counterexample { obligation: Obligation::Exit, inputs: inputs.clone(), source, target };
        Some(pair.confirmed(found)).filter(|verdict| matches!(verdict, Verdict::Refuted(_)))
    })
}

/// The one of these fates that the side meets on the inputs, with the start of its run.
fn fate(pair: &Pair, role: Role, inputs: &Inputs, budget: Budget, fates: &[Fate]) -> Option<(Fate, Trace)> {
    let (side, domain) = ([pair.source, pair.target][role as usize], Concrete::new(inputs));
    let (_, mut trace) = execute(&domain, &pair.setting, role, side, BRIEFLY).ok()?;
    // With a choice, another run may have another fate.
    (!domain.take_chose()).then_some(())?;
    // A source that promises progress is undefined if it makes none.
    let may_go_on = role == Role::Target || Progress::of(side).iter().all(|progress| progress.perhaps == Promise::None);
    let fate = fates.iter().copied().find(|&fate| match trace.outcome {
        Outcome::Returned(_) => fate == Fate::Returns,
        Outcome::OutOfSteps => {
            (fate == Fate::Returns || may_go_on) && is_bound_to(fate, side, inputs, pair.options, budget)
        }
        _ => false,
    })?;
    if fate == Fate::GoesOn {
        trace.outcome = Outcome::NeverReturns;
    }
    Some((fate, trace))
}

/// Whether every run on these arguments is defined, and has this fate.
fn is_bound_to(fate: Fate, side: Side, inputs: &Inputs, options: &Options, budget: Budget) -> bool {
    let (setting, plan) = (Setting::new(side, side), Plan::alone(side));
    let ranked = if fate == Fate::Returns { Ranked::All } else { Ranked::None };
    let attempt = Attempt { sides: [side, side], setting: &setting, plan: &plan, ranked, options, budget };
    let proved = with_proof(&attempt, &pinned(inputs), &mut Lessons::default(), |proof| {
        let (round, domain) = (proof.round(), proof.round().source.cut_off.domain);
        let run = &round.source.run;
        let exits = Exit::ALL.into_iter().filter(|&exit| fate == Fate::GoesOn || exit != Exit::Return);
        let otherwise = exits.fold(run.undefined | round.source.overrun, |any, exit| any | run.leaves_by(exit));
        let carried = round.cuts.iter().flat_map(|cut| &cut.source.lanes).flat_map(|lane| lane.arriving);
        let deciding = carried.flat_map(|lane| [lane.bits, lane.poison]).chain([otherwise, round.source.cut_off]);
        let is_determined = domain.variables_under(&deciding.map(|word| word.raw).collect::<Vec<_>>()).is_empty();
        let (compared, assumptions, cuts) = (Vec::new(), Vec::new(), round.cuts.len());
        let premises = Premises { excused: domain.truth(false), compared, assumptions, cuts, facts: &Vec::new };
        let is_exact = domain.approximations().is_empty();
        (is_determined && is_exact && matches!(proof.ask(&premises, vec![!otherwise], budget), Answer::Holds))
            .then_some(())
            .ok_or(Setback::NoProof)
    });
    proved.is_ok()
}
