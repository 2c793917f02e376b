//! The interpreter: the semantics over concrete values, along one path.

mod concrete;
mod datum;
mod driver;
mod effects;
mod environment;
mod trace;

pub(crate) use concrete::Concrete;
pub use datum::{Datum, Inputs, Scalar};
pub(crate) use driver::{Limits, execute};
pub use effects::Effects;
pub use trace::{Outcome, Step, Trace};

use crate::ir::{Function, Module};
use crate::semantics::{Role, Setting, Side, Unsupported};

/// Runs the function once. Where the inputs leave a choice open, it takes the most ordinary one.
pub fn run(module: &Module, function: &Function, inputs: &Inputs) -> Result<Trace, Unsupported> {
    let limits = Limits { steps: 50_000_000, recorded: 10_000 };
    run_within(Side { module, function }, inputs, limits)
}

pub(crate) fn run_within(side: Side, inputs: &Inputs, limits: Limits) -> Result<Trace, Unsupported> {
    let setting = Setting::new(side, side).following_calls();
    Ok(execute(&Concrete::new(inputs), &setting, Role::Source, side, limits)?.1)
}
