//! Inputs on which to watch a pair, beside its counterexample.

use itertools::Itertools;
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

/// How a pair fails on each of some inputs.
pub struct Survey(Vec<Option<Obligation>>);

impl Survey {
    /// `None` if time runs out.
    fn on(sides: [Side; 2], inputs: impl IntoIterator<Item = Inputs>, deadline: &Deadline) -> Option<Survey> {
        let failure =
            |inputs| (!deadline.has_passed()).then(|| Some(refine::replay(sides[0], sides[1], &inputs)?.obligation));
        inputs.into_iter().map(failure).collect::<Option<_>>().map(Survey)
    }

    pub fn new(sides: [Side; 2], base: &Inputs, deadline: &Deadline) -> Option<Survey> {
        Survey::on(sides, variations(sides[0].function, base).take(SURVEYED), deadline)
    }

    pub fn shows(&self, obligation: Obligation) -> bool {
        self.0.contains(&Some(obligation))
    }

    /// Whether a good many more of the inputs fail here.
    pub fn fails_far_more_than(&self, other: &Survey) -> bool {
        self.0.iter().flatten().count() > other.0.iter().flatten().count() + SURVEYED / 4
    }
}

/// Whether a pair fails only on samples on which an earlier form of it did, undef and poison among them.
pub fn fails_only_where(pair: [Side; 2], earlier: [Side; 2], base: &Inputs, deadline: &Deadline) -> bool {
    let (function, before) = (pair[0].function, earlier[0].function);
    let freed = (0..function.params.len()).filter(|&index| function.attrs.params[index] != before.attrs.params[index]);
    let undefined = freed.flat_map(|index| {
        let values = [Constant::poison, Constant::undef].map(|make| make(&function.params[index].ty));
        let bases = variations(function, base).take(2).chain([base.clone()]);
        bases.cartesian_product(values).filter_map(move |(base, value)| with_argument(&base, index, &value))
    });
    let fails = |[source, target]: [Side; 2], inputs: &Inputs| refine::replay(source, target, inputs).is_some();
    let mut samples = variations(function, base).take(SURVEYED).chain(undefined);
    samples.all(|inputs| !deadline.has_passed() && (!fails(pair, &inputs) || fails(earlier, &inputs)))
}

/// Looks for other inputs that break the obligation: among samples, then briefly with the solver.
pub fn search(sides: [Side; 2], base: &Inputs, obligation: Obligation, deadline: &Deadline) -> Option<Counterexample> {
    sample(sides, base, obligation, deadline).or_else(|| {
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

pub fn sample(sides: [Side; 2], base: &Inputs, obligation: Obligation, deadline: &Deadline) -> Option<Counterexample> {
    variations(sides[0].function, base)
        .take(SURVEYED)
        .take_while(|_| !deadline.has_passed())
        .find_map(|inputs| replay(sides, &inputs, obligation))
}
