//! Inputs on which to watch a pair, beside its counterexample.

use rustc_hash::FxHashMap;

use super::Deadline;
use crate::generate;
use crate::interp::{self, Datum, Inputs, Scalar, Trace};
use crate::ir::{Constant, Function, InstId, Value};
use crate::refine::{self, Counterexample, Obligation, Options, Side, Verdict};

const SURVEYED: usize = 48;

/// `base` with other values for the parameters that are numbers.
pub fn variations<'a>(function: &'a Function, base: &'a Inputs) -> impl Iterator<Item = Inputs> + 'a {
    generate::arguments(function, 0).map(|arguments| {
        let mut inputs = base.clone();
        for (slot, argument) in inputs.arguments.iter_mut().zip(arguments) {
            if let Some(datum) = argument.as_ref().and_then(Datum::of) {
                *slot = datum;
            }
        }
        inputs
    })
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

/// A counterexample to this obligation on these inputs.
pub fn replay(sides: [Side; 2], inputs: &Inputs, obligation: Obligation) -> Option<Counterexample> {
    refine::replay(sides[0], sides[1], inputs).filter(|found| found.obligation == obligation)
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

/// A run that gives up early, as a random input may make a loop very long.
pub fn brief_trace(side: Side, inputs: &Inputs) -> Option<Trace> {
    let limits = interp::Limits { steps: 20_000, recorded: 20_000 };
    interp::run_within(side, inputs, limits).ok()
}

/// Where a pair fails, among many inputs.
pub struct Survey {
    pub inputs: Vec<Inputs>,
    failures: Vec<Option<Obligation>>,
}

impl Survey {
    pub fn new(sides: [Side; 2], base: &Inputs) -> Survey {
        let function = sides[0].function;
        let mut inputs: Vec<Inputs> = variations(function, base).take(SURVEYED).collect();
        for (index, param) in function.params.iter().enumerate().take(SURVEYED / 8) {
            for value in [Constant::poison(&param.ty), Constant::undef(&param.ty)] {
                inputs.extend(with_argument(&inputs[index], index, &value));
            }
        }
        Survey::on(sides, inputs)
    }

    pub fn on(sides: [Side; 2], inputs: Vec<Inputs>) -> Survey {
        let failure = |inputs| Some(refine::replay(sides[0], sides[1], inputs)?.obligation);
        Survey { failures: inputs.iter().map(failure).collect(), inputs }
    }

    /// Those with neither undef nor poison.
    pub fn defined_inputs(&self) -> &[Inputs] {
        &self.inputs[..SURVEYED]
    }

    pub fn shows(&self, obligation: Obligation) -> bool {
        self.failures.contains(&Some(obligation))
    }

    /// Whether a good many more of the inputs fail here.
    pub fn fails_far_more_than(&self, other: &Survey) -> bool {
        let count = |survey: &Survey| survey.failures[..SURVEYED].iter().flatten().count();
        count(self) > count(other) + SURVEYED / 4
    }

    /// Of two surveys on the same inputs.
    pub fn fails_only_where(&self, other: &Survey) -> bool {
        self.failures.iter().zip(&other.failures).all(|(here, there)| here.is_none() || there.is_some())
    }
}

/// Looks for other inputs that break the obligation: among samples, then briefly with the solver.
pub fn search(sides: [Side; 2], base: &Inputs, obligation: Obligation, deadline: &Deadline) -> Option<Counterexample> {
    sample(sides, base, obligation).or_else(|| {
        // A failure that needed no undef must not turn into one that does.
        let open = !base.arguments.iter().all(is_defined);
        let options =
            Options { timeout: deadline.slice(), undef_inputs: open, poison_inputs: open, ..Options::default() };
        match refine::check(sides[0], sides[1], &options) {
            Verdict::Refuted(found) if found.obligation == obligation => Some(*found),
            _ => None,
        }
    })
}

pub fn sample(sides: [Side; 2], base: &Inputs, obligation: Obligation) -> Option<Counterexample> {
    variations(sides[0].function, base).take(SURVEYED).find_map(|inputs| replay(sides, &inputs, obligation))
}
