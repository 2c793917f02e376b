//! Z3, in a child process of each thread that needs it.

mod integers;
mod library;
mod process;
mod smtlib;

use std::cell::RefCell;
use std::time::{Duration, Instant};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use self::process::Worker;
use super::model::Tape;
use super::{Budget, Finding, Model, Stop, Term, Terms};
use crate::num::{Bits, Integer, Sign};

/// What loading Z3 takes, beyond a query's memory.
const LIBRARY_BYTES: u64 = 1 << 28;
/// Z3 does not count all of its work. A slice ends at the latest after this, and a microsecond for each of its steps.
const SLICE_GRACE: Duration = Duration::from_millis(150);

thread_local! {
    /// With the memory that it was started with.
    static WORKER: RefCell<Option<(u64, Worker)>> = const { RefCell::new(None) };
}

/// What Z3 says of some assertions.
enum Reply {
    /// With the values that were asked for.
    Sat(FxHashMap<Term, Bits>),
    Unsat,
    Unknown,
}

fn run(script: &str, deadline: Instant, memory: u64) -> Result<String, Stop> {
    let mut worker = match WORKER.take() {
        Some((own, worker)) if own == memory => worker,
        _ => Worker::start(memory.saturating_add(LIBRARY_BYTES), library::load)?,
    };
    let output = worker.ask(script, deadline)?;
    if output.contains("out of memory") || output.contains("max. memory") {
        return Err(Stop::Memory);
    }
    WORKER.set(Some((memory, worker)));
    Ok(output)
}

fn parse_value(text: &str, width: u32) -> Option<Bits> {
    let value = match text {
        "true" | "false" => Integer::from(text == "true"),
        _ if let Some(digits) = text.strip_prefix("#x") => Integer::from_str_radix(digits, 16).ok()?,
        _ if let Some(digits) = text.strip_prefix("#b") => Integer::from_str_radix(digits, 2).ok()?,
        _ => text.parse().ok()?,
    };
    Some(Bits::from_integer(width, value))
}

/// `steps` limits Z3's own count of its work. `name` tells what the assertions call each of `wanted`.
fn check(
    terms: &Terms,
    (assertions, wanted): (String, Vec<Term>),
    name: impl Fn(Term) -> String,
    steps: Option<u64>,
    budget: &Budget,
) -> Result<Reply, Stop> {
    let questions = wanted.iter().map(|&term| format!("(eval {} :completion true)", name(term))).join("\n");
    let limit = steps.unwrap_or(0).min(u32::MAX.into());
    let script =
        format!("(reset)\n(set-option :rlimit {limit})\n{assertions}(check-sat)\n(set-option :rlimit 0)\n{questions}");
    let slice_end = steps.map(|steps| Instant::now() + SLICE_GRACE + Duration::from_micros(steps));
    let output = match run(&script, slice_end.map_or(budget.deadline, |end| end.min(budget.deadline)), budget.memory) {
        Err(Stop::Timeout) if !budget.is_over() && steps.is_some() => return Ok(Reply::Unknown),
        output => output?,
    };
    // An error in the assertions comes first, so it never passes for an answer.
    let mut lines = output.lines();
    match lines.next().unwrap_or_default() {
        "unsat" => Ok(Reply::Unsat),
        "sat" => {
            let value = |(&term, line): (&Term, &str)| Some((term, parse_value(line, terms.width(term))?));
            Ok(Reply::Sat(wanted.iter().zip(lines).filter_map(value).collect()))
        }
        line if line == "unknown" || line.contains("resource limit") || line.contains("canceled") => Ok(Reply::Unknown),
        line => Err(Stop::Failure(format!("Z3 says: {line}"))),
    }
}

/// A model counts only if it satisfies the goal.
fn finding(terms: &Terms, goal: Term, reply: Reply) -> Finding {
    match reply {
        Reply::Sat(mut values) => Tape::new(terms, &[goal])
            .confirm(Model::default(), |term| values.remove(&term))
            .map_or(Finding::Open, Finding::Sat),
        Reply::Unsat => Finding::Unsat,
        Reply::Unknown => Finding::Open,
    }
}

pub fn over_integers(terms: &mut Terms, goal: Term, steps: u64, budget: &Budget) -> Result<Finding, Stop> {
    let assertions = integers::assertions(terms, goal);
    let reply = check(terms, assertions, |term| integers::name(Sign::Unsigned, term), Some(steps), budget)?;
    Ok(finding(terms, goal, reply))
}

pub fn over_bits(terms: &Terms, goal: Term, steps: Option<u64>, budget: &Budget) -> Result<Finding, Stop> {
    let reply = check(terms, smtlib::assertions(terms, goal, &[]), |term| format!("{term:?}"), steps, budget)?;
    Ok(finding(terms, goal, reply))
}

/// The model has the applications of symbols that do not depend on `bound`.
pub fn for_all(terms: &Terms, goal: Term, bound: &[Term], budget: &Budget) -> Result<Finding, Stop> {
    let (assertions, free) = smtlib::assertions(terms, goal, bound);
    let tape = Tape::new(terms, &free);
    Ok(match check(terms, (assertions, free), |term| format!("{term:?}"), None, budget)? {
        Reply::Sat(mut values) => {
            let mut model = Model::default();
            tape.complete(&mut model, |term| values.remove(&term));
            Finding::Sat(model)
        }
        other => finding(terms, goal, other),
    })
}
