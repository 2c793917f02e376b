//! A goal in one piece: which methods it meets in each round, and when it is simplified or taken apart.

use super::sample::Sampler;
use super::shape::Shape;
use super::simplify::{Problem, fixed_variable};
use super::sweep::Reach;
use super::task::{State, Task};
use super::{polynomial, split, sweep};
use crate::smt::budget::unless_open;
use crate::smt::sat::Search;
use crate::smt::trace::trace;
use crate::smt::{Budget, Finding, Model, Op, Stop, Term, z3};

/// How often a goal may be split or simplified anew.
const MAX_DEPTH: u32 = 10;
const MAX_SPLITS: u32 = 3;
/// Into how many cases, at most, the values of pivots may take it.
const MAX_VALUE_CASES: u64 = 20_000;
/// What the cases of one disjunction may have in all.
const MAX_COPIED_TERMS: usize = 200_000;
/// So many open goals share the memory. Any more start their searches anew in each round.
const MAX_KEPT_SEARCHES: u64 = 4;

// What each method may spend in a round, for each unit of the round's effort.
const EVALUATIONS: u64 = 12_000;
const MOVES: u64 = 300;
const CONFLICTS: u64 = 600;
const GATES: u64 = 1_500;
const Z3_STEPS: u64 = 10_000;
// Most goals end in the first round, and most of those by circuits.
const FIRST_EVALUATIONS: u64 = 2_000;
const FIRST_CONFLICTS: u64 = 1_800;
/// A goal with pivots has a sure way left, so it gets less; and one of its cases less again.
const CONFLICTS_BEFORE_VALUES: [u64; 2] = [300, 30];

/// Where a goal stands below the query.
#[derive(Clone, Copy, Default)]
pub struct Depth {
    steps: u32,
    splits: u32,
    /// How many goals like it may be open beside it.
    others: u64,
    /// Whether it is the case of one value of a pivot.
    is_value_case: bool,
    /// How a large goal that it stems from was swept. Doing that again finds little.
    swept: Option<Reach>,
}

impl Depth {
    fn among(self, count: usize) -> Depth {
        Depth { others: (self.others + 1).saturating_mul(count as u64) - 1, ..self }
    }
}

pub struct Whole {
    problem: Problem,
    pub shape: Shape,
    depth: Depth,
    /// The rounds that it has had.
    pub rounds: u32,
    sampler: Option<Sampler>,
    search: Option<Result<Search, Stop>>,
}

impl Whole {
    pub fn new(problem: Problem, depth: Depth) -> Whole {
        let shape = Shape::of(&problem.terms, problem.goal);
        Whole { problem, shape, depth, rounds: 0, sampler: None, search: None }
    }

    /// An easier form of the goal, looked for before each of the first rounds.
    pub fn restructure(&mut self, budget: &Budget) -> Result<Option<State>, Stop> {
        if self.rounds > 2 || self.depth.steps >= MAX_DEPTH {
            return Ok(None);
        }
        let mut deeper = Depth { steps: self.depth.steps + 1, ..self.depth };
        if self.rounds == 1
            && self.shape.is_small()
            && self.shape.pivots.len() <= 2
            && let Some(cases) = self.by_value(deeper)
        {
            return Ok(Some(cases));
        }
        Ok(match self.merged(&mut deeper, budget)? {
            Some(merged) => Some(State::Cases(vec![Task::new(&mut self.problem.terms, &[merged], deeper)], None)),
            None if self.rounds == 1 => self.split(deeper),
            None if self.rounds == 0 && self.depth.splits > 0 && self.shape.multiplies => self.by_condition(deeper),
            None => None,
        })
    }

    /// The goal with fewer distinct terms, or the goal itself if building it again will fix a variable.
    fn merged(&mut self, deeper: &mut Depth, budget: &Budget) -> Result<Option<Term>, Stop> {
        let (Problem { terms, goal, .. }, shape) = (&mut self.problem, &self.shape);
        let fixes = |conjunct| {
            let (atom, holds) = terms.literal(conjunct);
            fixed_variable(terms, atom, holds).is_some()
        };
        if self.rounds == 0 && terms.conjuncts(*goal).into_iter().any(fixes) {
            return Ok(Some(*goal));
        }
        if self.rounds == u32::from(!shape.multiplies && !shape.is_large())
            && let Some(merged) = polynomial::merge(terms, *goal)
        {
            return Ok(Some(merged));
        }
        let is_urgent = shape.is_large() || shape.costly > 1;
        let reach = match self.rounds {
            2 if shape.costly > 0 => Some(Reach::All),
            round => (round == u32::from(!is_urgent)).then_some(Reach::Cheap),
        };
        let Some(reach) = reach.filter(|&reach| self.depth.swept < Some(reach)) else { return Ok(None) };
        deeper.swept = deeper.swept.max(shape.is_large().then_some(reach));
        sweep::merge(terms, *goal, reach, budget)
    }

    pub fn split(&mut self, depth: Depth) -> Option<State> {
        [Whole::parts, Whole::by_condition, Whole::by_disjunction, Whole::by_value]
            .iter()
            .find_map(|way| way(self, depth))
    }

    fn parts(&mut self, depth: Depth) -> Option<State> {
        let Problem { terms, goal, .. } = &mut self.problem;
        let parts = split::independent_parts(terms, &terms.conjuncts(*goal));
        // A large goal would lose what its search has learned, and leaves unrelated conjuncts out by itself.
        let is_worthwhile = parts.len() > 1 && self.shape.gains_by_cases();
        let tasks = parts.iter().map(|part| Task::new(terms, part, depth.among(parts.len())));
        is_worthwhile.then(|| State::Parts(tasks.collect(), Model::default(), None))
    }

    /// Worth it if the cases shrink, or if they are small and may lose their costly operations.
    fn by_condition(&mut self, mut depth: Depth) -> Option<State> {
        let Problem { terms, goal, .. } = &mut self.problem;
        let condition = split::steering_condition(terms, *goal)?;
        let is_forced = self.shape.is_nonlinear && self.shape.is_small() && depth.splits < MAX_SPLITS;
        depth.splits += u32::from(is_forced);
        let literals = [condition, terms.raw(Op::Not, &[condition])];
        let cases = literals.map(|literal| Task::new(terms, &[*goal, literal], depth.among(2)));
        let shrinks = cases.iter().map(Task::size).sum::<usize>() <= self.shape.size * 5 / 4;
        (is_forced || shrinks).then(|| State::Cases(cases.into(), None))
    }

    fn by_disjunction(&mut self, depth: Depth) -> Option<State> {
        let Problem { terms, goal, .. } = &mut self.problem;
        if depth.splits >= MAX_SPLITS || !self.shape.gains_by_cases() {
            return None;
        }
        let cases = split::cases(terms, &terms.conjuncts(*goal), (MAX_COPIED_TERMS / self.shape.size).max(2))?;
        let depth = Depth { splits: depth.splits + 1, ..depth.among(cases.len()) };
        Some(State::Cases(cases.iter().map(|case| Task::new(terms, case, depth)).collect(), None))
    }

    pub fn by_value(&mut self, depth: Depth) -> Option<State> {
        let (Problem { terms, goal, .. }, (pivot, domain)) = (&mut self.problem, self.shape.pivots.first()?);
        let depth = Depth { is_value_case: true, ..depth.among(domain.size() as usize) };
        let case = |number| {
            let sides = [*pivot, terms.constant(domain.member(number))];
            let equation = terms.raw(Op::Eq, &sides);
            Task::new(terms, &[*goal, equation], depth)
        };
        (depth.others < MAX_VALUE_CASES).then(|| State::Cases((0..domain.size()).map(case).collect(), None))
    }

    /// The start of a round.
    pub fn sample(&mut self, budget: &Budget) -> Result<Finding, Stop> {
        let (Problem { terms, goal, .. }, round) = (&mut self.problem, self.rounds);
        if let Some(value) = terms.as_const(*goal) {
            return Ok(if value.is_one() { Finding::Sat(Model::default()) } else { Finding::Unsat });
        }
        trace!(1, "round {round} at depth {}, {} terms", self.depth.steps, self.shape.size);
        if round == 0 {
            trace!(2, "simplified\n{}", terms.listing(*goal));
        }
        if round == 0 && self.depth.is_value_case {
            return Ok(Finding::Open);
        }
        let (sampler, effort) = (self.sampler.get_or_insert_with(|| Sampler::new(terms, *goal)), effort(round));
        unless_open!(sampler.advance(if round == 0 { FIRST_EVALUATIONS } else { EVALUATIONS * effort }, 4, budget)?);
        sampler.search_locally(2 * effort - 1, MOVES * effort, budget)
    }

    /// The rest of a round.
    pub fn search(&mut self, budget: &Budget) -> Result<Finding, Stop> {
        let (Problem { terms, goal, .. }, round) = (&mut self.problem, self.rounds);
        let (effort, is_value_case) = (effort(round), self.depth.is_value_case);
        self.rounds += 1;
        trace!(1, "  searching");

        if !self.shape.has_floats && round >= if self.shape.is_nonlinear && self.shape.is_small() { 1 } else { 3 } {
            match z3::over_integers(terms, *goal, Z3_STEPS * effort, budget) {
                Err(stop) if stop != Stop::Timeout => {}
                finding => unless_open!(finding?),
            }
            trace!(1, "  asked Z3");
        }
        let conflicts = match round {
            0 if !self.shape.pivots.is_empty() => CONFLICTS_BEFORE_VALUES[usize::from(is_value_case)],
            0 if !(self.shape.is_nonlinear && self.shape.is_small()) => FIRST_CONFLICTS,
            _ => CONFLICTS * effort,
        };
        let is_kept = self.depth.others < MAX_KEPT_SEARCHES;
        let share = Budget { memory: budget.memory / if is_kept { self.depth.others + 1 } else { 1 }, ..*budget };
        let mut search = self.search.take().unwrap_or_else(|| Ok(Search::new(terms, *goal, share)));
        if let Ok(running) = &mut search {
            // By now it may be the context that makes the goal easy.
            if round > 1 {
                running.add_context();
            }
            match running.advance(conflicts, GATES * effort) {
                Err(stop) if stop != Stop::Timeout => search = Err(stop),
                finding => unless_open!(finding?),
            }
        }
        match search {
            Err(stop) if round >= 3 => match z3::over_bits(terms, *goal, None, budget)? {
                Finding::Open => Err(stop),
                finding => Ok(finding),
            },
            _ => {
                self.search = (is_kept || search.is_err()).then_some(search);
                Ok(Finding::Open)
            }
        }
    }
}

fn effort(round: u32) -> u64 {
    1 << (2 * round).min(40)
}
