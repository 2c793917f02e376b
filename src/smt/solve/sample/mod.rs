//! Looks for a model by trying values: all of them if they are few, else by chance and by local search.

mod dice;

mod repair;
mod trial;

use self::dice::Dice;

use self::trial::Trial;
use super::domain::{Domain, Domains};
use crate::num::Bits;
use crate::smt::model::Tape;
use crate::smt::{Budget, Finding, Kind, Model, Stop, Term, Terms};

/// The deadline is looked at once in so many evaluated terms.
const CHECK_INTERVAL: u64 = 1 << 16;
/// Enumeration settles the goal, so it may take this many times the effort of mere trying.
const ENUMERATION_BONUS: u64 = 8;
/// Local search starts afresh after so many moves for each conjunct.
const MOVES_PER_CONJUNCT: u64 = 10;

pub struct Sampler {
    trial: Trial,
    dice: Dice,
    /// The positions of the applications of symbols, with their domains.
    inputs: Vec<(usize, Domain)>,
    /// Their positions.
    conjuncts: Vec<usize>,
    /// How many conjuncts the best run satisfied, and its values.
    best: (usize, Vec<Bits>),
    /// The terms that were evaluated since the deadline was looked at.
    unchecked: u64,
}

impl Sampler {
    pub fn new(terms: &Terms, goal: Term) -> Sampler {
        let (tape, conjuncts) = (Tape::new(terms, &[goal]), terms.conjuncts(goal));
        let domains = Domains::new(terms, &conjuncts);
        let inputs =
            tape.terms.iter().enumerate().filter(|(_, term)| matches!(terms.node(**term).kind, Kind::Symbol(_)));
        Sampler {
            inputs: inputs.map(|(position, &term)| (position, domains.of(terms, term))).collect(),
            conjuncts: conjuncts.into_iter().map(|conjunct| tape.position(conjunct)).collect(),
            dice: Dice::new(&tape),
            trial: Trial::new(tape),
            best: (0, Vec::new()),
            unchecked: 0,
        }
    }

    /// The terms of the goal, arguments first.
    pub fn terms(&self) -> &[Term] {
        &self.trial.tape.terms
    }

    /// Evaluates about `work` terms, and runs at least `least_runs` times.
    pub fn advance(&mut self, work: u64, least_runs: u64, budget: &Budget) -> Result<Finding, Stop> {
        let space = self.inputs.iter().fold(1, |space, (_, domain)| domain.size().saturating_mul(space));
        let runs = (work / self.terms().len() as u64).max(least_runs);
        let exhaustive = space <= ENUMERATION_BONUS * runs;
        for run in 0..if exhaustive { space } else { runs } {
            if exhaustive {
                self.count(run)
            } else {
                self.draw()
            }
            if self.run(budget)? {
                return Ok(self.model());
            }
        }
        Ok(if exhaustive { Finding::Unsat } else { Finding::Open })
    }

    /// Repairs one false conjunct after another, from so many starts. The first is all zeros.
    pub fn search_locally(&mut self, starts: u64, most_moves: u64, budget: &Budget) -> Result<Finding, Stop> {
        let moves = (MOVES_PER_CONJUNCT * (self.conjuncts.len() as u64 + 4)).min(most_moves);
        for start in 0..starts {
            if start == 0 {
                self.count(0)
            } else {
                self.draw()
            }
            for _ in 0..moves {
                if self.run(budget)? {
                    return Ok(self.model());
                }
                let (from, count) = (self.dice.rng.usize(..self.conjuncts.len()), self.conjuncts.len());
                let mut rotated = self.conjuncts.iter().cycle().skip(from).take(count);
                let broken = *rotated.find(|&&conjunct| self.trial.values[conjunct].is_zero()).expect("one is false");
                repair::repair(&mut self.trial, &mut self.dice, broken, Bits::from_bool(true));
            }
        }
        Ok(Finding::Open)
    }

    /// The value of each term on a new assignment, mostly of values that are nothing special.
    pub fn fresh_values(&mut self) -> &[Bits] {
        let is_plain = self.dice.rng.bool();
        for &(input, _) in &self.inputs {
            let width = self.trial.values[input].width();
            self.trial.set(input, if is_plain { self.dice.random(width) } else { self.dice.value(width, &[]) });
        }
        self.trial.update();
        &self.trial.values
    }

    /// Whether the assignment satisfies the goal.
    fn run(&mut self, budget: &Budget) -> Result<bool, Stop> {
        self.unchecked += self.terms().len() as u64;
        if self.unchecked >= CHECK_INTERVAL {
            self.unchecked = 0;
            budget.check()?;
        }
        self.trial.update();
        let satisfied = self.conjuncts.iter().filter(|&&conjunct| self.trial.values[conjunct].is_one()).count();
        if satisfied > self.best.0 || self.best.1.is_empty() {
            self.best.0 = satisfied;
            self.best.1.clone_from(&self.trial.values);
        }
        Ok(satisfied == self.conjuncts.len())
    }

    fn model(&self) -> Finding {
        let Trial { tape, values, .. } = &self.trial;
        tape.confirm(Model::default(), |term| Some(values[tape.position(term)].clone()))
            .map_or(Finding::Open, Finding::Sat)
    }

    fn count(&mut self, mut number: u64) {
        for (input, domain) in &self.inputs {
            self.trial.set(*input, domain.member(number % domain.size()));
            number /= domain.size();
        }
    }

    /// A new assignment, or the best one so far with a few changes.
    fn draw(&mut self) {
        let (dice, best, count) = (&mut self.dice, &self.best.1, self.inputs.len());
        let changes = if best.is_empty() || dice.rng.u8(..4) == 0 { count } else { dice.rng.usize(1..=3) };
        for (input, domain) in &self.inputs {
            let (width, size) = (self.trial.values[*input].width(), domain.size());
            let value = if dice.rng.usize(..count) >= changes {
                best[*input].clone()
            } else if size < u64::MAX && size.ilog2() < width && dice.rng.u8(..4) > 0 {
                domain.member([0, size - 1, dice.rng.u64(..size), dice.rng.u64(..size)][dice.rng.usize(..4)])
            } else {
                dice.value(width, best)
            };
            self.trial.set(*input, value);
        }
    }
}
