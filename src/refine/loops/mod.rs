//! Decides a pair with loops: by induction, by testing and by unrolling, the cheapest of each first.

mod alignment;
mod cell;
mod choices;
mod cut;
mod demand;
mod endless;
mod guess;
mod hoisting;
mod induction;
mod lightening;
mod progress;
mod proof;
mod regrouping;
mod round;
mod substitution;
mod testing;
mod unrolling;
mod variation;
mod view;

use std::time::Instant;

use alignment::{Plan, Relation};
use progress::Ranked;
use proof::Setback;
use round::Attempt;
use substitution::Substitution;
use testing::Tests;
use unrolling::Unrolling;

use super::Verdict;
use super::decide::Pair;
use super::problem::Formula;
use crate::encode::{Failure, Symbolic};
use crate::ir::{Cfg, Flags, Function};
use crate::semantics::Side;
use crate::smt::Budget;

type Lane<'d> = crate::semantics::Lane<&'d Symbolic>;

/// Returns the verdict, if there is one.
macro_rules! unless_open {
    ($attempt:expr) => {
        if let Some(verdict) = $attempt {
            return Ok(verdict);
        }
    };
}

pub fn decide(pair: &mut Pair) -> Result<Verdict, Failure> {
    if pair.options.unroll.is_some() || !(has_cycle(pair.source.function) || has_cycle(pair.target.function)) {
        return unrolling::as_told(pair);
    }
    let regrouped = regrouping::in_order(pair.source, pair.target);
    let (function, modulo) = regrouped.as_ref().map_or((pair.target.function, Flags::empty()), |it| (&it.0, it.1));
    let sides = [pair.source, Side { function, ..pair.target }];
    let mut induction = Induction { sides, modulo, is_too_hard: false };
    let plans = alignment::plans(sides[0], sides[1]);
    let (twins, others) = plans.split_at(plans.partition_point(|plan| plan.relation == Relation::Twins));
    let (likely, others) = others.split_at(others.len().min(1));
    unless_open!(Induction { ..induction }.prove(pair, twins, 4));
    let mut tests = Tests::new(pair);
    unless_open!(tests.short(pair)?);
    unless_open!(induction.prove(pair, likely, 2));
    let mut unrolling = Unrolling::new(likely.first());
    unless_open!(unrolling.shallow(pair)?);
    unless_open!(tests.long(pair)?);
    unless_open!(induction.prove(pair, others, 4));
    unless_open!(endless::refute(pair, &tests.unfinished));
    unless_open!(tests.likely_bound().and_then(|most| unrolling::to_the_end(pair, most)));
    unrolling.deep(pair)
}

fn has_cycle(function: &Function) -> bool {
    let goes_up = |block| function.successors(block).iter().any(|&next| next <= block);
    function.block_ids().any(goes_up) && Cfg::new(function).has_cycle()
}

/// The proofs by induction of one pair.
struct Induction<'a> {
    sides: [Side<'a>; 2],
    /// What the target in `sides` is the pair's modulo.
    modulo: Flags,
    is_too_hard: bool,
}

impl Induction<'_> {
    /// The plans together get one of so many parts of the time.
    fn prove(&mut self, pair: &Pair, plans: &[Plan], parts: u32) -> Option<Verdict> {
        let (sides, budget) = (self.sides, share(pair.budget, parts));
        plans.iter().find_map(|plan| {
            let attempt = Attempt {
                sides,
                setting: &pair.setting,
                plan,
                ranked: Ranked::ForRefinement,
                options: pair.options,
                budget,
            };
            match (!self.is_too_hard).then(|| induction::prove(&attempt))? {
                Ok(Verdict::Proved(flags)) => Some(Verdict::Proved(flags | self.modulo)),
                Ok(verdict) => Some(verdict),
                Err(setback) => {
                    self.is_too_hard = matches!(setback, Setback::TooHard);
                    None
                }
            }
        })
    }
}

/// One of so many parts of the time that is left.
fn share(budget: Budget, parts: u32) -> Budget {
    let now = Instant::now();
    Budget { deadline: now + budget.deadline.saturating_duration_since(now) / parts, ..budget }
}

/// Runs `decide` on the pair with only this budget.
fn within<T>(pair: &mut Pair, budget: Budget, decide: impl FnOnce(&mut Pair) -> T) -> T {
    let whole = std::mem::replace(&mut pair.budget, budget);
    let result = decide(pair);
    pair.budget = whole;
    result
}
