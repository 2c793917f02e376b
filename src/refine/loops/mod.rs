//! Decides a pair with loops: by induction, by testing and by unrolling, the cheapest of each first.

mod alignment;
mod cut;
mod demand;
mod endless;
mod guess;
mod induction;
mod progress;
mod proof;
mod round;
mod substitution;
mod testing;
mod unrolling;
mod view;

use std::time::Instant;

use alignment::{Plan, Relation};
use progress::Ranked;
use round::Attempt;
use substitution::Substitution;
use testing::Tests;
use unrolling::Unrolling;

use super::Verdict;
use super::decide::Pair;
use super::problem::Formula;
use crate::encode::{Failure, Symbolic};
use crate::ir::Function;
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
    let plans = alignment::plans(pair.source, pair.target);
    let (twins, others) = plans.split_at(plans.partition_point(|plan| plan.relation == Relation::Twins));
    let (likely, others) = others.split_at(others.len().min(1));
    unless_open!(by_induction(pair, twins, 3));
    let mut tests = Tests::new(pair);
    unless_open!(tests.short(pair)?);
    unless_open!(by_induction(pair, likely, 2));
    let mut unrolling = Unrolling::new(likely.first());
    unless_open!(unrolling.shallow(pair)?);
    unless_open!(tests.long(pair)?);
    unless_open!(by_induction(pair, others, 4));
    unless_open!(endless::refute(pair, &tests.unfinished));
    if tests.unfinished.is_empty() {
        unless_open!(unrolling::to_the_end(pair));
    }
    unrolling.deep(pair)
}

fn has_cycle(function: &Function) -> bool {
    let goes_up = |block| function.successors(block).iter().any(|&next| next <= block);
    function.block_ids().any(goes_up) && {
        let cfg = crate::ir::Cfg::new(function);
        let goes_back =
            |&block: &_| function.successors(block).iter().any(|&next| cfg.position(next) <= cfg.position(block));
        cfg.order().iter().any(goes_back)
    }
}

/// The plans together get one of so many parts of the time.
fn by_induction(pair: &Pair, plans: &[Plan], parts: u32) -> Option<Verdict> {
    let (sides, setting, budget) = ([pair.source, pair.target], &pair.setting, share(pair.budget, parts));
    plans.iter().find_map(|plan| {
        induction::prove(&Attempt { sides, setting, plan, ranked: Ranked::ForRefinement, budget }, pair.options)
    })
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
