//! Checks the runs that take few trips, and then more for as long as that stays cheap.

use std::time::Instant;

use itertools::Itertools;

use super::alignment::Plan;
use super::{Formula, share, within};
use crate::analysis::loops::Loops;
use crate::encode::{Encoded, Failure, Scope, Symbolic, Visits};
use crate::ir::Cfg;
use crate::refine::decide::Pair;
use crate::refine::{Bound, StopReason, Verdict};
use crate::semantics::Role;
use crate::smt::{self, Answer, Budget, Stop, Terms};

/// The trips of the target's loops, from round to round.
const ROUNDS: [u32; 5] = [1, 2, 4, 8, 16];
const SHALLOW_ROUNDS: usize = 2;
/// The bound grows while a round takes less than this part of the timeout.
const CHEAP: u32 = 200;
/// The visits with which every run may be covered, where a constant of the pair does not suggest fewer.
const COMPLETE: [u32; 3] = [17, 70, 300];

pub struct Unrolling<'p> {
    plan: Option<&'p Plan>,
    /// How many rounds held, and what the last one took.
    rounds: usize,
    is_cheap: bool,
}

impl<'p> Unrolling<'p> {
    pub fn new(plan: Option<&'p Plan>) -> Self {
        Unrolling { plan, rounds: 0, is_cheap: true }
    }

    pub fn shallow(&mut self, pair: &mut Pair) -> Result<Option<Verdict>, Failure> {
        self.grow(pair, SHALLOW_ROUNDS, 20)
    }

    pub fn deep(mut self, pair: &mut Pair) -> Result<Verdict, Failure> {
        // Where nothing else is known, one trip gets all the time.
        self.is_cheap |= self.rounds == 0;
        let rounds = [(1, 1), (SHALLOW_ROUNDS, 4), (ROUNDS.len(), 20)];
        for (rounds, parts) in rounds {
            if let Some(verdict) = self.grow(pair, rounds, parts)? {
                return Ok(verdict);
            }
        }
        let Some(last) = self.rounds.checked_sub(1) else { return Ok(Verdict::Unknown(StopReason::Timeout)) };
        pair.visits = self.visits(ROUNDS[last]);
        Ok(bounded(pair))
    }

    /// Goes on up to so many rounds, each with one of so many parts of the time.
    fn grow(&mut self, pair: &mut Pair, rounds: usize, parts: u32) -> Result<Option<Verdict>, Failure> {
        while self.rounds < rounds && self.is_cheap {
            let start = Instant::now();
            pair.visits = self.visits(ROUNDS[self.rounds]);
            match within(pair, share(pair.budget, parts), |pair| pair.for_all_inputs()) {
                Ok(Verdict::Bounded(_)) => self.rounds += 1,
                Err(Failure::Stopped(Stop::Timeout))
                | Ok(Verdict::Unknown(StopReason::Timeout | StopReason::OnUndef(_))) => self.is_cheap = false,
                Err(Failure::Stopped(Stop::Memory)) if self.rounds > 0 => self.is_cheap = false,
                verdict => return verdict.map(Some),
            }
            self.is_cheap &= self.rounds < SHALLOW_ROUNDS || start.elapsed() < pair.options.timeout / CHEAP;
            if self.is_cheap
                && self.rounds >= SHALLOW_ROUNDS
                && let Some(verdict) = complete(pair, share(pair.budget, parts))
            {
                return Ok(Some(verdict));
            }
        }
        Ok(None)
    }

    /// So that a wide loop of the target takes these trips, and its remainder all that it can.
    fn visits(&self, trips: u32) -> [Visits; 2] {
        let [mut source, mut target] = [Visits::each(trips + 1), Visits::each(trips + 1)];
        for (index, partners) in self.plan.iter().flat_map(|plan| plan.partners.iter().enumerate()) {
            let Some(widest) = partners.iter().map(|partner| partner.stride).max().filter(|&widest| widest > 1) else {
                continue;
            };
            let most = widest * trips + 1;
            source.exceptions.insert(index, most + 1);
            target.exceptions.extend(
                partners.iter().map(|it| (it.index, if it.stride > 1 { most / it.stride + 1 } else { widest + 1 })),
            );
        }
        [source, target]
    }
}

/// With the visits that the pair has.
pub fn as_told(pair: &mut Pair) -> Result<Verdict, Failure> {
    Ok(match pair.for_all_inputs()? {
        Verdict::Bounded(_) => complete(pair, pair.budget).unwrap_or_else(|| bounded(pair)),
        verdict => verdict,
    })
}

/// Unrolls until no run is left, if that is soon and within so many visits.
pub fn to_the_end(pair: &mut Pair, most: u32) -> Option<Verdict> {
    for visits in COMPLETE.into_iter().filter(|&visits| visits < most).chain([most]) {
        pair.visits = [Visits::each(visits), Visits::each(visits)];
        match within(pair, share(pair.budget, 40), |pair| covers_every_run(pair)) {
            None => return None,
            Some(false) => {}
            Some(true) => {
                return within(pair, share(pair.budget, 10), |pair| match pair.for_all_inputs().ok()? {
                    Verdict::Bounded(_) => complete(pair, pair.budget),
                    verdict => Some(verdict).filter(|verdict| !matches!(verdict, Verdict::Unknown(_))),
                });
            }
        }
    }
    None
}

/// The proof, if no run on which the source is defined needs more visits than the pair has.
fn complete(pair: &mut Pair, budget: Budget) -> Option<Verdict> {
    within(pair, budget, |pair| {
        covers_every_run(pair)?.then_some(())?;
        pair.covers_every_run = true;
        let verdict = pair.for_all_inputs();
        pair.covers_every_run = false;
        verdict.ok().filter(|verdict| matches!(verdict, Verdict::Proved(_) | Verdict::Vacuous))
    })
}

fn encode_both<'d>(pair: &Pair, domain: &'d Symbolic) -> Option<[Encoded<'d>; 2]> {
    Some([pair.encode(domain, Role::Source).ok()?, pair.encode(domain, Role::Target).ok()?])
}

fn ask(goal: Formula, budget: &Budget) -> Answer {
    smt::solve(&mut goal.domain.terms_mut(), goal.raw, budget)
}

/// Only a hint, as it takes no account of undef.
fn covers_every_run(pair: &Pair) -> Option<bool> {
    let domain = Symbolic::new(Terms::new(), Scope::default());
    let [source, target] = encode_both(pair, &domain)?;
    match ask((source.cut_off | target.cut_off) & !source.run.undefined, &pair.budget) {
        Answer::Unknown(_) => None,
        answer => Some(answer == Answer::Unsat),
    }
}

fn bounded(pair: &Pair) -> Verdict {
    let fewest = pair.visits[0].exceptions.values().copied().min();
    let has_others = || {
        let loops = Loops::new(&Cfg::new(pair.source.function));
        loops.all.len() > pair.visits[0].exceptions.len()
    };
    let visits = fewest.filter(|_| !has_others()).unwrap_or(pair.visits[0].usual);
    Verdict::Bounded(Bound { trips: visits - 1, unreached: unreached(pair).unwrap_or_default() })
}

/// The blocks that only a run beyond the bound can enter, as far as that is quick to tell.
fn unreached(pair: &Pair) -> Option<Vec<String>> {
    let (domain, budget) = (Symbolic::new(Terms::new(), Scope::default()), share(pair.budget, 100));
    let sides = encode_both(pair, &domain)?;
    let covered = !(sides[0].cut_off | sides[1].cut_off | sides[0].run.undefined);
    let mut open = Vec::new();
    for (function, encoded) in [pair.source.function, pair.target.function].into_iter().zip(&sides) {
        let cfg = Cfg::new(function);
        let named = cfg
            .order()
            .iter()
            .filter_map(|&block| Some((function[block].name.as_ref()?, encoded.entered[block.index()])));
        open.extend(named);
    }
    loop {
        let any = open.iter().fold(domain.truth(false), |any, &(_, entered)| any | entered);
        match ask(covered & any, &budget) {
            Answer::Sat(model) => {
                let mut values =
                    model.evaluate(&domain.terms(), &open.iter().map(|it| it.1.raw).collect_vec()).into_iter();
                open.retain(|_| values.next().is_some_and(|value| value.is_zero()));
            }
            answer => {
                open.retain(|(_, entered)| answer == Answer::Unsat || entered.never());
                return Some(open.iter().map(|(name, _)| name.to_string()).unique().collect());
            }
        }
    }
}
