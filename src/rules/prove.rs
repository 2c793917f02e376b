//! Proves a rule at every typing, with as few checks as that soundly takes.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use itertools::Itertools;
use rayon::iter::{ParallelBridge, ParallelIterator};

use super::instance::{Argument, Fixed, Goal, Instance};
use super::refutation::Refutation;
use super::typings::Typings;
use super::{Rule, Typing, Universe};
use crate::ir::{Constant, Flags, Span, Type};
use crate::refine::{self, Counterexample, StopReason};

/// How many of the smallest typings are checked first, even where wider ones imply them.
const SMALLEST: usize = 4;
/// The share of the timeout that a typing of common widths still gets when a smaller one has run out of it.
const LAST_LOOK: u32 = 50;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Options {
    /// For each typing.
    pub check: refine::Options,
    /// The time that the checks of one rule may take together.
    pub budget: Duration,
    pub universe: Universe,
    /// Whether to check typings that a wider one implies, too.
    pub exhaustive: bool,
}

impl Options {
    pub fn new(check: refine::Options) -> Options {
        Options { budget: 3 * check.timeout, check, universe: Universe::default(), exhaustive: false }
    }
}

impl Default for Options {
    fn default() -> Options {
        Options::new(refine::Options::default())
    }
}

#[derive(Clone, Debug)]
pub struct Proof {
    pub verdict: Verdict,
    /// How many typings the rule has in the universe.
    pub typings: usize,
    /// How many of them went to the checker.
    pub checked: usize,
    /// The values that each open type takes among those typings; empty if every type is written.
    pub range: String,
}

#[derive(Clone, Debug)]
pub enum Verdict {
    /// At every typing, modulo these rewrite flags.
    Proved(Flags),
    /// No typing has an input on which the precondition holds and the source is defined.
    Vacuous,
    Bounded(Undecided),
    Refuted(Box<Refutation>),
    /// No typing was decided.
    Unknown(StopReason),
    Unsupported(String, Span),
    /// The casts and literals of the rule leave it no typing in the universe.
    Untypable,
}

/// The typings at which a rule is neither proved nor refuted.
#[derive(Clone, Debug)]
pub struct Undecided {
    /// How many of the listed typings are proved, modulo these flags.
    pub proved: usize,
    pub modulo: Flags,
    /// Every typing with no open type wider than this is proved.
    pub width: u32,
    pub typings: Vec<String>,
    pub reason: String,
}

/// Uses the threads of the `rayon` pool that it is called in, if any.
pub fn prove(rule: &Rule, options: &Options) -> Proof {
    let typings = Typings::new(rule, &options.universe);
    let count = typings.all.len();
    let progress = Mutex::new(Progress { outcomes: vec![None; count], ..Progress::default() });
    let search = Search { rule, options, typings: &typings, progress };
    search.run(0..count.min(SMALLEST));
    search.run((0..count).filter(|&index| typings.wider[index].is_empty()));
    let covered = search.covered();
    search.run((0..count).filter(|&index| !covered[index] || options.exhaustive));
    let checked = search.progress().outcomes.iter().flatten().count();
    Proof { verdict: search.verdict(), typings: count, checked, range: typings.summary(0..count) }
}

/// What the checker says of one typing.
#[derive(Clone)]
enum Outcome {
    Proved(Flags),
    Vacuous,
    Refuted(Goal, Box<Counterexample>),
    Unknown(StopReason),
    Unsupported(String, Span),
}

#[derive(Default)]
struct Progress {
    outcomes: Vec<Option<Outcome>>,
    spent: Duration,
    /// The smallest typing known to be wrong.
    refuted: Option<usize>,
    timeouts: Vec<usize>,
}

struct Search<'a> {
    rule: &'a Rule,
    options: &'a Options,
    typings: &'a Typings<'a>,
    progress: Mutex<Progress>,
}

impl Search<'_> {
    fn progress(&self) -> std::sync::MutexGuard<'_, Progress> {
        self.progress.lock().expect("no thread panics with the lock")
    }

    /// Checks these typings, starting them in order.
    fn run(&self, indices: impl Iterator<Item = usize> + Send) {
        let allowed = indices.filter_map(|index| Some((index, self.allowance(index)?)));
        let check = |(index, timeout): (usize, Duration)| {
            let start = Instant::now();
            let outcome =
                decide(self.rule, &self.typings.all[index], &refine::Options { timeout, ..self.options.check.clone() });
            let mut progress = self.progress();
            progress.spent += start.elapsed();
            match outcome {
                Outcome::Refuted(..) => progress.refuted = Some(progress.refuted.unwrap_or(index).min(index)),
                Outcome::Unknown(StopReason::Timeout | StopReason::Memory | StopReason::OnUndef(_)) => {
                    progress.timeouts.push(index)
                }
                _ => {}
            }
            progress.outcomes[index] = Some(outcome);
        };
        if rayon::current_thread_index().is_some() {
            allowed.par_bridge().for_each(check)
        } else {
            allowed.for_each(check)
        }
    }

    /// The time that a typing gets; `None` if it is not worth a check.
    fn allowance(&self, index: usize) -> Option<Duration> {
        let (progress, timeout) = (self.progress(), self.options.check.timeout);
        if progress.outcomes[index].is_some() || progress.refuted.is_some_and(|refuted| refuted < index) {
            return None;
        }
        // The wider typings, which go first, may take half. The rest is for those that they failed to imply.
        let goes_first = index >= SMALLEST && self.typings.wider[index].is_empty();
        let has_fallback = goes_first && !progress.timeouts.is_empty() && progress.spent > self.options.budget / 2;
        let is_hopeless = progress.timeouts.iter().any(|&slow| self.typings.dominates(index, slow));
        if progress.spent < self.options.budget && !is_hopeless && !has_fallback {
            return Some(timeout);
        }
        (self.typings.is_common(index) && progress.spent < self.options.budget + timeout).then(|| timeout / LAST_LOOK)
    }

    /// For each typing, whether it or a wider one that implies it holds.
    fn covered(&self) -> Vec<bool> {
        let progress = self.progress();
        let mut covered = vec![false; progress.outcomes.len()];
        for (index, outcome) in progress.outcomes.iter().enumerate().rev() {
            let holds = matches!(outcome, Some(Outcome::Proved(_) | Outcome::Vacuous));
            covered[index] = holds || self.typings.wider[index].iter().any(|&wider| covered[wider]);
        }
        covered
    }

    fn verdict(&self) -> Verdict {
        let undecided = self.covered().into_iter().positions(|covered| !covered).collect_vec();
        let Progress { outcomes, refuted, .. } = std::mem::take(&mut *self.progress());
        if let Some((index, Some(Outcome::Refuted(goal, example)))) = refuted.map(|index| (index, &outcomes[index])) {
            let (typing, description) = (&self.typings.all[index], self.typings.summary(index..=index));
            return Verdict::Refuted(Box::new(Refutation::new(
                self.rule,
                typing,
                description,
                *goal,
                example,
                &self.options.check,
            )));
        }
        let proofs = outcomes.iter().enumerate().filter_map(|(index, outcome)| match outcome {
            Some(Outcome::Proved(flags)) => Some((index, *flags)),
            _ => None,
        });
        let (modulo, proved) = (proofs.clone().map(|(_, flags)| flags).collect(), outcomes.len() - undecided.len());
        let mut typings = self.typings.list(&undecided);
        let reason = match undecided.iter().find_map(|&index| outcomes[index].clone()) {
            Some(Outcome::Unknown(reason)) if proved == 0 => return Verdict::Unknown(reason),
            Some(Outcome::Unsupported(feature, span)) if proved == 0 => return Verdict::Unsupported(feature, span),
            Some(Outcome::Unknown(reason)) => reason.to_string(),
            Some(Outcome::Unsupported(feature, _)) => format!("unsupported: {feature}"),
            _ if !undecided.is_empty() => "out of time for the rule; try a larger --rule-timeout".into(),
            _ if self.typings.max_width < self.options.universe.max_width => {
                "too many typings; write some types".into()
            }
            _ if outcomes.is_empty() && self.typings.excluded == 0 => return Verdict::Untypable,
            _ if proofs.clone().any(|(index, _)| self.can_apply(&self.typings.all[index])) => {
                return Verdict::Proved(modulo);
            }
            _ => return Verdict::Vacuous,
        };
        if self.typings.max_width < self.options.universe.max_width {
            typings.push(format!("any with an integer wider than i{}", self.typings.max_width));
        }
        let width = undecided
            .iter()
            .map(|&index| self.typings.widest(index).saturating_sub(1))
            .fold(self.typings.max_width, u32::min);
        Verdict::Bounded(Undecided { proved, modulo, width, typings, reason })
    }

    /// Every fact is true of poison. A rule that applies to nothing else is vacuous all the same.
    fn can_apply(&self, typing: &Typing) -> bool {
        let never = |register| Constant::zero(&self.rule.type_of(register, typing).with_scalar(Type::BOOL));
        let fixed: Fixed =
            self.rule.analyzed_registers().into_iter().map(|it| (Argument::Poisoned(it), never(it))).collect();
        fixed.is_empty()
            || !matches!(
                Instance::new(self.rule, typing, Goal::Rewrite, &fixed).check(&self.options.check),
                refine::Verdict::Vacuous
            )
    }
}

fn decide(rule: &Rule, typing: &Typing, options: &refine::Options) -> Outcome {
    let outcome = |goal| match Instance::new(rule, typing, goal, &Fixed::default()).check(options) {
        refine::Verdict::Proved(flags) => Outcome::Proved(flags),
        refine::Verdict::Vacuous => Outcome::Vacuous,
        refine::Verdict::Refuted(example) => Outcome::Refuted(goal, example),
        refine::Verdict::Unknown(reason) => Outcome::Unknown(reason),
        refine::Verdict::Unsupported(feature, span) => Outcome::Unsupported(feature, span),
        refine::Verdict::Bounded(_) => unreachable!("an instance has no loop"),
    };
    match rule.has_partial_constants().then(|| outcome(Goal::Constants)) {
        None | Some(Outcome::Proved(_)) => outcome(Goal::Rewrite),
        Some(settled) => settled,
    }
}
