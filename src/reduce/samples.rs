//! Inputs on which to watch a pair, beside its counterexample.

use std::time::Duration;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use strum::VariantArray;

use super::{Deadline, flow};
use crate::generate::{self, Spread};
use crate::interp::{self, Datum, Inputs, Outcome, Scalar, Trace};
use crate::ir::{Constant, InstId, Type, Value};
use crate::refine::{self, Counterexample, Obligation, Options, Side, Verdict};

const SURVEYED: usize = 48;

/// The interpreter's work that is allowed for each instruction of a run.
const WORK_PER_STEP: u64 = 64;

/// A sample's run gives up after about this many instructions, as a random input may make a loop very long.
const BRIEF: u64 = 400;

/// `base` with other numbers for arguments, in memory and from callees. Every other one has [`separate_objects`].
pub fn variations<'a>(side: Side<'a>, base: &Inputs) -> impl Iterator<Item = Inputs> + use<'a> {
    let bases = [base.clone(), separate_objects(side, base)];
    generate::arguments(side.function, 0).zip(0..).map(move |(arguments, index)| {
        let mut inputs = Inputs { seed: 1 + index / 2, ..bases[index as usize % 2].clone() };
        for (slot, argument) in inputs.arguments.iter_mut().zip(arguments) {
            if let Some(datum) = argument.as_ref().and_then(Datum::of) {
                *slot = datum;
            }
        }
        inputs
    })
}

/// The same numbers, with a roomy object of its own behind each pointer, and nothing said of memory or callees.
pub fn separate_objects(Side { module, function }: Side, base: &Inputs) -> Inputs {
    let mut inputs = Inputs::new(base.arguments.clone());
    for index in function.params.iter().positions(|param| param.ty == Type::PTR) {
        inputs.arguments[index] = Datum(vec![inputs.fresh_pointer(module, function, index as u32, None)]);
    }
    inputs
}

/// Whether it holds neither undef nor poison.
pub fn is_defined(datum: &Datum) -> bool {
    datum.0.iter().all(|scalar| matches!(scalar, Scalar::Number(_) | Scalar::Pointer { .. }))
}

pub fn with_argument(base: &Inputs, index: usize, value: &Constant) -> Option<Inputs> {
    let mut inputs = base.clone();
    inputs.arguments[index] = Datum::of(value)?;
    Some(inputs)
}

fn ends_within(side: Side, inputs: &Inputs, steps: u64) -> bool {
    let run = || interp::run_within(side, inputs, interp::Limits { steps: steps * WORK_PER_STEP, recorded: 0 });
    !flow::may_loop(side.function) || !run().is_ok_and(|trace| trace.outcome == Outcome::OutOfSteps)
}

fn failure_within(sides: [Side; 2], inputs: &Inputs, steps: u64) -> Option<Counterexample> {
    sides.iter().all(|&side| ends_within(side, inputs, steps)).then(|| refine::replay(sides[0], sides[1], inputs))?
}

/// How the pair fails on a sample, unless that takes long to see.
pub fn brief_failure(sides: [Side; 2], inputs: &Inputs) -> Option<Counterexample> {
    failure_within(sides, inputs, BRIEF)
}

/// How the pair fails on these inputs, in runs that are not much longer than the known ones.
pub fn failure(sides: [Side; 2], inputs: &Inputs, known: &Counterexample) -> Option<Counterexample> {
    let length = |trace: &Trace| trace.steps.len() as u64 + trace.omitted;
    failure_within(sides, inputs, BRIEF + 2 * length(&known.source).max(length(&known.target)))
}

/// A counterexample on these inputs to the obligation that the known one breaks.
pub fn replay(sides: [Side; 2], inputs: &Inputs, known: &Counterexample) -> Option<Counterexample> {
    failure(sides, inputs, known).filter(|found| found.obligation == known.obligation)
}

/// The last value that a run gave each parameter and instruction.
pub struct Run {
    arguments: Vec<Datum>,
    insts: FxHashMap<InstId, Datum>,
}

impl Run {
    pub fn of(trace: &Trace, inputs: &Inputs) -> Run {
        let insts = trace.steps.iter().map(|step| (step.inst, step.value.clone())).collect();
        Run { arguments: inputs.arguments.clone(), insts }
    }

    pub fn new(side: Side, inputs: &Inputs) -> Run {
        match brief_trace(side, inputs) {
            Some(trace) => Run::of(&trace, inputs),
            None => Run { arguments: inputs.arguments.clone(), insts: FxHashMap::default() },
        }
    }

    pub fn value(&self, value: &Value) -> Option<Datum> {
        match value {
            Value::Param(index) => Some(self.arguments[*index as usize].clone()),
            Value::Inst(id) => self.insts.get(id).cloned(),
            Value::Const(constant) => Datum::of(constant),
        }
    }
}

pub fn brief_trace(side: Side, inputs: &Inputs) -> Option<Trace> {
    let steps = (BRIEF + side.function.insts.len() as u64) * WORK_PER_STEP;
    interp::run_within(side, inputs, interp::Limits { steps, recorded: steps as usize }).ok()
}

/// How a pair fails on each of some inputs.
pub struct Survey(Vec<Option<Obligation>>);

impl Survey {
    /// `None` if time runs out.
    pub fn new(sides: [Side; 2], base: &Inputs, deadline: &Deadline) -> Option<Survey> {
        let failure = |inputs| (!deadline.has_passed()).then(|| Some(brief_failure(sides, &inputs)?.obligation));
        variations(sides[0], base).take(SURVEYED).map(failure).collect::<Option<_>>().map(Survey)
    }

    pub fn shows(&self, obligation: Obligation) -> bool {
        self.0.contains(&Some(obligation))
    }

    /// Whether a good many more of the inputs fail here, of all or of one spread.
    pub fn fails_far_more_than(&self, other: &Survey) -> bool {
        let spreads = Spread::VARIANTS.len();
        let failures =
            |survey: &Survey, first: usize, step: usize| survey.0[first..].iter().step_by(step).flatten().count();
        let grows = |first, step, by| failures(self, first, step) > failures(other, first, step) + by;
        grows(0, 1, SURVEYED / 4) || (0..spreads).any(|spread| grows(spread, spreads, SURVEYED / spreads / 3))
    }
}

/// Whether a pair fails only on samples on which an earlier form of it did, undef and poison among them.
pub fn fails_only_where(pair: [Side; 2], earlier: [Side; 2], base: &Inputs, deadline: &Deadline) -> bool {
    let (function, before) = (pair[0].function, earlier[0].function);
    let freed = (0..function.params.len()).filter(|&index| function.attrs.params[index] != before.attrs.params[index]);
    let undefined = freed.flat_map(|index| {
        let values = [Constant::poison, Constant::undef].map(|make| make(&function.params[index].ty));
        let bases = variations(earlier[0], base).take(2).chain([base.clone()]);
        bases.cartesian_product(values).filter_map(move |(base, value)| with_argument(&base, index, &value))
    });
    let fails = |sides, inputs: &Inputs| brief_failure(sides, inputs).is_some();
    let mut samples = variations(pair[0], base).take(SURVEYED).chain(undefined);
    samples.all(|inputs| !deadline.has_passed() && (!fails(pair, &inputs) || fails(earlier, &inputs)))
}

/// Looks for other inputs that break the obligation: among samples, then, without loops, briefly with the solver.
pub fn search(sides: [Side; 2], base: &Inputs, obligation: Obligation, deadline: &Deadline) -> Option<Counterexample> {
    // Where a loop is right, the checker would spend all its time on a proof that is of no use here.
    let is_straight = sides.iter().all(|side| !flow::may_loop(side.function));
    sample(sides, base, obligation, deadline)
        .or_else(|| is_straight.then(|| solve(sides, base, obligation, deadline.slice()))?)
}

/// The checker's counterexample, if it is to this obligation.
pub fn solve(sides: [Side; 2], base: &Inputs, obligation: Obligation, timeout: Duration) -> Option<Counterexample> {
    // A failure that needed no undef must not turn into one that does.
    let open = !base.arguments.iter().all(is_defined);
    let options = Options { timeout, undef_inputs: open, poison_inputs: open, ..Options::default() };
    match refine::check(sides[0], sides[1], &options) {
        Verdict::Refuted(found) if found.obligation == obligation => Some(*found),
        _ => None,
    }
}

pub fn sample(sides: [Side; 2], base: &Inputs, obligation: Obligation, deadline: &Deadline) -> Option<Counterexample> {
    let samples = variations(sides[0], base).take(SURVEYED).take_while(|_| !deadline.has_passed());
    samples.filter_map(|inputs| brief_failure(sides, &inputs)).find(|found| found.obligation == obligation)
}
