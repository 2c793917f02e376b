//! A goal on its way to an answer. Each round gives every open part of it a larger slice of each method.

use super::simplify::{eliminate_variables, under_assumptions};
use super::whole::{Depth, Whole};
use crate::smt::budget::unless_open;
use crate::smt::model::Tape;
use crate::smt::{Budget, Finding, Kind, Model, Stop, Symbol, Term, Terms};

pub struct Task {
    state: State,
    fixed: Model,
    /// Variables that were eliminated, with the tape of their definitions and the places of those on it.
    definitions: Option<(Tape, Vec<(Symbol, usize)>)>,
}

pub enum State {
    Whole(Box<Whole>),
    /// One must be satisfiable. A case that cannot be decided leaves its reason.
    Cases(Vec<Task>, Option<Stop>),
    /// All must be satisfiable. The model is of those that were found to be.
    Parts(Vec<Task>, Model, Option<Stop>),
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

        Task { state: State::Whole(Box::new(Whole::new(problem, depth))), fixed, definitions }
    }

    /// Takes a new task apart before anything else is tried on it.
    pub fn split(&mut self) {
        if let State::Whole(whole) = &mut self.state
            && let Some(state) = whole.by_value(Depth::default()).or_else(|| whole.split(Depth::default()))
        {
            self.state = state;
        }
    }

    /// Of a new task, in terms.
    pub fn size(&self) -> usize {
        if let State::Whole(whole) = &self.state { whole.shape.size } else { usize::MAX }
    }

    pub fn finish(&mut self, budget: &Budget) -> Result<Finding, Stop> {
        let mut findings = (1..).map(|rounds| self.advance(rounds, budget));
        findings.find(|finding| !matches!(finding, Ok(Finding::Open))).expect("the rounds never end")
    }

    /// Works until each open part has had `rounds` rounds.
    fn advance(&mut self, rounds: u32, budget: &Budget) -> Result<Finding, Stop> {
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
                    // Most satisfiable goals end here, which spares them the search for an easier form.
                    if whole.rounds == 0 {
                        unless_open!(whole.sample(budget)?);
                    }
                    if let Some(state) = whole.restructure(budget)? {
                        *self = state;
                        return self.advance(rounds, budget);
                    }
                    if whole.rounds > 0 {
                        unless_open!(whole.sample(budget)?);
                    }
                    unless_open!(whole.search(budget)?);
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
