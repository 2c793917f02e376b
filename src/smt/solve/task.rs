//! A goal on its way to an answer. Each round gives every open part of it a larger slice of each method.

use super::sample::Sampler;
use super::simplify::{Problem, eliminate_variables, fixed_variable, under_assumptions};
use super::{polynomial, split, sweep};
use crate::smt::model::Tape;
use crate::smt::sat::Search;
use crate::smt::trace::trace;
use crate::smt::{Budget, Finding, Kind, Model, Op, Stop, Symbol, Term, Terms, z3};

/// How often a goal may be split or simplified anew.
const MAX_DEPTH: u32 = 8;
const MAX_SPLITS: u32 = 3;
/// A goal of more terms is swept before anything else.
const LARGE: usize = 500;
/// A goal of fewer terms is cheap to copy for each case.
const SMALL: usize = 150;

// What each method may spend in a round, for each unit of the round's effort.
const EVALUATIONS: u64 = 12_000;
const MOVES: u64 = 300;
const CONFLICTS: u64 = 600;
const GATES: u64 = 1_500;
const Z3_STEPS: u64 = 10_000;
// Most goals end in the first round, and most of those by circuits.
const FIRST_EVALUATIONS: u64 = 2_000;
const FIRST_CONFLICTS: u64 = 1_800;

/// Returns unless the finding leaves the goal open.
macro_rules! unless_open {
    ($finding:expr) => {
        match $finding {
            Finding::Open => {}
            finding => return Ok(finding),
        }
    };
}

/// Where a task stands below the query.
#[derive(Clone, Copy, Default)]
pub struct Depth {
    steps: u32,
    splits: u32,
}

pub struct Task {
    state: State,
    fixed: Model,
    /// Variables that were eliminated, with the tape of their definitions and the places of those on it.
    definitions: Option<(Tape, Vec<(Symbol, usize)>)>,
}

enum State {
    Whole(Box<Whole>),
    /// One must be satisfiable. A case that cannot be decided leaves its reason.
    Cases(Vec<Task>, Option<Stop>),
    /// All must be satisfiable. The model is of those that were found to be.
    Parts(Vec<Task>, Model, Option<Stop>),
}

struct Whole {
    problem: Problem,
    shape: Shape,
    depth: Depth,
    /// The rounds that it has had.
    rounds: u32,
    sampler: Option<Sampler>,
    search: Option<Result<Search, Stop>>,
}

impl Task {
    pub fn new(terms: &mut Terms, conjuncts: &[Term], depth: Depth) -> Task {
        let mut conjuncts: Vec<Term> = conjuncts.iter().flat_map(|&part| terms.conjuncts(part)).collect();
        let eliminated = eliminate_variables(terms, &mut conjuncts);
        let definitions = (!eliminated.is_empty()).then(|| {
            let tape = Tape::new(terms, &eliminated.iter().map(|pair| pair.1).collect::<Vec<_>>());
            let place = |&(variable, value): &(Term, Term)| match terms.node(variable).kind {
                Kind::Symbol(symbol) => (symbol, tape.position(value)),
                _ => unreachable!("only variables are eliminated"),
            };
            let places = eliminated.iter().map(place).collect();
            (tape, places)
        });
        let mut problem = under_assumptions(terms, &conjuncts);
        let fixed = std::mem::take(&mut problem.fixed);
        let whole = Whole { shape: Shape::of(&problem), problem, depth, rounds: 0, sampler: None, search: None };
        Task { state: State::Whole(Box::new(whole)), fixed, definitions }
    }

    /// Of a new task, in terms.
    fn size(&self) -> usize {
        if let State::Whole(whole) = &self.state { whole.shape.size } else { usize::MAX }
    }

    /// Works until each open part has had `rounds` rounds.
    pub fn advance(&mut self, rounds: u32, budget: &Budget) -> Result<Finding, Stop> {
        let mut finding = self.state.advance(rounds, budget)?;
        if let Finding::Sat(model) = &mut finding {
            model.merge(std::mem::take(&mut self.fixed));
        }
        if let (Finding::Sat(model), Some((tape, places))) = (&mut finding, &self.definitions) {
            let values = tape.complete(model, |_| None);
            places.iter().for_each(|&(symbol, place)| model.set(symbol, &[], values[place].clone()));
        }
        Ok(finding)
    }
}

impl State {
    fn advance(&mut self, rounds: u32, budget: &Budget) -> Result<Finding, Stop> {
        match self {
            State::Whole(whole) => {
                while whole.rounds < rounds {
                    budget.check()?;
                    if let Some(state) = whole.restructure(budget)? {
                        *self = state;
                        return self.advance(rounds, budget);
                    }
                    unless_open!(whole.round(budget)?);
                }
                Ok(Finding::Open)
            }
            State::Cases(cases, stop) => {
                for mut case in std::mem::take(cases) {
                    match case.advance(rounds, budget) {
                        Ok(Finding::Unsat) => {}
                        Ok(Finding::Open) => cases.push(case),
                        Err(reason) if reason != Stop::Timeout => *stop = Some(reason),
                        decisive => return decisive,
                    }
                }
                if cases.is_empty() { stop.take().map_or(Ok(Finding::Unsat), Err) } else { Ok(Finding::Open) }
            }
            State::Parts(parts, model, stop) => {
                for mut part in std::mem::take(parts) {
                    match part.advance(rounds, budget) {
                        Ok(Finding::Sat(found)) => model.merge(found),
                        Ok(Finding::Open) => parts.push(part),
                        Err(reason) if reason != Stop::Timeout => *stop = Some(reason),
                        decisive => return decisive,
                    }
                }
                if parts.is_empty() {
                    stop.take().map_or(Ok(Finding::Sat(std::mem::take(model))), Err)
                } else {
                    Ok(Finding::Open)
                }
            }
        }
    }
}

impl Whole {
    /// An easier form of the goal, looked for before each of the first rounds.
    fn restructure(&mut self, budget: &Budget) -> Result<Option<State>, Stop> {
        let Problem { terms, goal, .. } = &mut self.problem;
        if self.rounds > 2 || self.depth.steps >= MAX_DEPTH || terms.is_const(*goal) {
            return Ok(None);
        }
        let deeper = Depth { steps: self.depth.steps + 1, ..self.depth };
        let fixes = |conjunct| {
            let (atom, holds) = terms.literal(conjunct);
            fixed_variable(terms, atom, holds).is_some()
        };
        let mut merged = (self.rounds == 0 && terms.conjuncts(*goal).into_iter().any(fixes)).then_some(*goal);
        if merged.is_none() && self.rounds == if self.shape.size > LARGE { 0 } else { 2 } {
            merged = sweep::merge(terms, *goal, budget)?;
        }
        if merged.is_none() && self.rounds == if self.shape.multiplies && self.shape.size <= LARGE { 0 } else { 1 } {
            merged = polynomial::merge(terms, *goal);
        }
        Ok(match merged {
            Some(merged) => Some(State::Cases(vec![Task::new(terms, &[merged], deeper)], None)),
            None if self.rounds == 1 => {
                self.parts(deeper).or_else(|| self.by_condition(deeper)).or_else(|| self.by_disjunction(deeper))
            }
            None if self.rounds == 0 && self.depth.splits > 0 && self.shape.multiplies => self.by_condition(deeper),
            None => None,
        })
    }

    fn parts(&mut self, depth: Depth) -> Option<State> {
        let Problem { terms, goal, .. } = &mut self.problem;
        let parts = split::independent_parts(terms, &terms.conjuncts(*goal));
        let tasks = parts.iter().map(|part| Task::new(terms, part, depth));
        (parts.len() > 1).then(|| State::Parts(tasks.collect(), Model::default(), None))
    }

    /// Worth it if the cases shrink, or if they are small and may lose their products.
    fn by_condition(&mut self, mut depth: Depth) -> Option<State> {
        let Problem { terms, goal, .. } = &mut self.problem;
        let condition = split::steering_condition(terms, *goal)?;
        let is_forced = self.shape.is_nonlinear && self.shape.size <= SMALL && depth.splits < MAX_SPLITS;
        depth.splits += u32::from(is_forced);
        let literals = [condition, terms.raw(Op::Not, &[condition])];
        let cases = literals.map(|literal| Task::new(terms, &[*goal, literal], depth));
        let shrinks = cases.iter().map(Task::size).sum::<usize>() <= self.shape.size * 3 / 2;
        (is_forced || shrinks).then(|| State::Cases(cases.into(), None))
    }

    fn by_disjunction(&mut self, depth: Depth) -> Option<State> {
        let Problem { terms, goal, .. } = &mut self.problem;
        let depth = Depth { splits: depth.splits + 1, ..depth };
        let cases = split::cases(terms, &terms.conjuncts(*goal)).filter(|_| depth.splits <= MAX_SPLITS)?;
        Some(State::Cases(cases.iter().map(|case| Task::new(terms, case, depth)).collect(), None))
    }

    fn round(&mut self, budget: &Budget) -> Result<Finding, Stop> {
        let (Problem { terms, goal, .. }, round) = (&mut self.problem, self.rounds);
        self.rounds += 1;
        if let Some(value) = terms.as_const(*goal) {
            return Ok(if value.is_one() { Finding::Sat(Model::default()) } else { Finding::Unsat });
        }
        trace!(1, "round {round} at depth {}, {} terms", self.depth.steps, self.shape.size);
        if round == 0 {
            trace!(2, "simplified\n{}", terms.listing(*goal));
        }
        let effort = 1u64 << (2 * round).min(40);
        let sampler = self.sampler.get_or_insert_with(|| Sampler::new(terms, *goal));
        unless_open!(sampler.advance(if round == 0 { FIRST_EVALUATIONS } else { EVALUATIONS * effort }, 4, budget)?);
        unless_open!(sampler.search_locally(2 * effort - 1, MOVES * effort, budget)?);
        trace!(1, "  sampled");
        if !self.shape.has_floats && round >= if self.shape.is_nonlinear { 1 } else { 2 } {
            match z3::over_integers(terms, *goal, Z3_STEPS * effort, budget) {
                Err(stop) if stop != Stop::Timeout => {}
                finding => unless_open!(finding?),
            }
            trace!(1, "  asked Z3");
        }
        let search = self.search.get_or_insert_with(|| Ok(Search::new(terms, *goal, *budget)));
        if let Ok(running) = search {
            match running.advance((CONFLICTS * effort).max(FIRST_CONFLICTS), GATES * effort) {
                Err(stop) if stop != Stop::Timeout => *search = Err(stop),
                finding => unless_open!(finding?),
            }
        }
        match search {
            Err(stop) if round >= 3 => match z3::over_bits(terms, *goal, None, budget)? {
                Finding::Open => Err(stop.clone()),
                finding => Ok(finding),
            },
            _ => Ok(Finding::Open),
        }
    }
}

/// What the choice of methods goes by.
#[derive(Default)]
struct Shape {
    size: usize,
    /// Two terms that are not constant.
    multiplies: bool,
    is_nonlinear: bool,
    has_floats: bool,
}

impl Shape {
    fn of(Problem { terms, goal, .. }: &Problem) -> Shape {
        let mut shape = Shape::default();
        for term in terms.reachable(&[*goal]) {
            shape.size += 1;
            let Some(op) = terms.op(term) else { continue };
            shape.multiplies |= op == Op::Mul && !terms.is_const(terms.node(term).args[1]);
            shape.is_nonlinear |= shape.multiplies || matches!(op, Op::MulOverflows(_) | Op::Div(_) | Op::Rem(_));
            shape.has_floats |= op.float_operand().is_some();
        }
        shape
    }
}
