//! Decides whether a truth value can be true.

mod domain;
mod polynomial;
mod sample;
mod shape;
mod simplify;
mod split;
mod sweep;
mod task;
mod whole;

use self::simplify::{Problem, under_assumptions};
use self::task::Task;
use self::whole::Depth;
use super::model::Tape;
use super::sat::Search;
use super::trace::trace;
use super::{Answer, Budget, Finding, Op, Stop, Term, Terms, z3};

/// Whether the one-bit `goal` can be true. A model has been checked against the goal, and has an entry for each
/// application of a symbol under it.
pub fn solve(terms: &mut Terms, goal: Term, budget: &Budget) -> Answer {
    if terms.is_zero(goal) {
        return Answer::Unsat;
    }
    if !terms.takes_shortcuts() {
        return solve_plain(terms, goal, budget);
    }
    trace!(1, "query");
    trace!(2, "goal\n{}", terms.listing(goal));
    let finding = Task::new(terms, &[goal], Depth::default()).finish(budget);
    trace!(1, "answer {}", finding.as_ref().map_or("Unknown", <&str>::from));
    match answer(finding) {
        Answer::Sat(model) => match Tape::new(terms, &[goal]).confirm(model, |_| None) {
            Some(model) => Answer::Sat(model),
            None => Answer::Unknown(Stop::Failure("a model does not satisfy the goal".into())),
        },
        other => other,
    }
}

/// Whether the other symbols can be such that `goal` is true for all values of the variables `bound`. This asks Z3,
/// and is slow. A model lacks the applications whose arguments depend on `bound`, and cannot be checked.
pub fn solve_forall(terms: &mut Terms, goal: Term, bound: &[Term], budget: &Budget) -> Answer {
    trace!(1, "quantified query");
    answer(z3::for_all(terms, goal, bound, budget))
}

/// As [`solve`], by Z3 alone: a second opinion.
pub fn solve_plain(terms: &mut Terms, goal: Term, budget: &Budget) -> Answer {
    answer(z3::over_bits(terms, goal, None, budget))
}

/// An equivalent of `goal`, as [`solve`] sees it before any search. The store is good for nothing but that goal.
pub fn simplify(source: &Terms, goal: Term) -> (Terms, Term) {
    let Problem { mut terms, mut goal, fixed } = under_assumptions(source, &[goal]);
    for (symbol, value) in fixed.variables() {
        let sides = [terms.symbol(symbol, &[], value.width()), terms.constant(value.clone())];
        let equation = terms.raw(Op::Eq, &sides);
        goal = terms.raw(Op::And, &[goal, equation]);
    }
    (terms, goal)
}

/// A part of [`solve`] that can be run without the others, which would hide its faults.
#[derive(Clone, Copy, Debug)]
pub enum Method {
    /// Bit-blasting with refinement.
    Circuits,
    /// Z3's integer arithmetic, which may find no answer.
    Integers,
    /// Merging equal polynomials, then bit-blasting.
    Polynomials,
    /// Merging terms that are locally equal, then bit-blasting.
    Sweeping,
    /// Taking the goal apart, then every method.
    Splitting,
}

/// As [`solve`], by one method.
pub fn solve_by(method: Method, terms: &mut Terms, goal: Term, budget: &Budget) -> Answer {
    if let Method::Splitting = method {
        let mut task = Task::new(terms, &[goal], Depth::default());
        task.split();
        return answer(task.finish(budget));
    }
    let Problem { mut terms, goal, fixed } = under_assumptions(terms, &[goal]);
    let merged = match method {
        Method::Polynomials => polynomial::merge(&mut terms, goal),
        Method::Sweeping => sweep::merge(&mut terms, goal, sweep::Reach::All, budget).unwrap_or_default(),
        _ => None,
    };
    let goal = merged.unwrap_or(goal);
    let mut answer = answer(match method {
        Method::Integers => z3::over_integers(&mut terms, goal, u32::MAX.into(), budget),
        _ => Search::new(&terms, goal, *budget).advance(u64::MAX, u64::MAX),
    });
    if let Answer::Sat(model) = &mut answer {
        model.merge(fixed);
    }
    answer
}

fn answer(finding: Result<Finding, Stop>) -> Answer {
    match finding {
        Ok(Finding::Sat(model)) => Answer::Sat(model),
        Ok(Finding::Unsat) => Answer::Unsat,
        Ok(Finding::Open) => Answer::Unknown(Stop::Failure("Z3 found no answer".into())),
        Err(stop) => Answer::Unknown(stop),
    }
}
