//! The interpreter: the semantics over concrete values, along one path.

mod concrete;
mod datum;
mod driver;
mod trace;

pub(crate) use concrete::Concrete;
pub use datum::{Datum, Inputs, Scalar};
pub(crate) use driver::{Limits, execute};
pub use trace::{Outcome, Step, Trace};

use crate::ir::{Function, Module};
use crate::semantics::{Role, Side, Unsupported};

/// Runs the function once. Where the inputs leave a choice open, it takes the most ordinary one.
pub fn run(module: &Module, function: &Function, inputs: &Inputs) -> Result<Trace, Unsupported> {
    let limits = Limits { steps: 100_000_000, recorded: 10_000 };
    Ok(execute(&Concrete::new(inputs), Role::Source, Side { module, function }, limits)?.1)
}
