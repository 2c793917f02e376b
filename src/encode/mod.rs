//! The encoder: the semantics over terms, along all paths at once.

mod driver;
mod guide;
mod samples;
mod symbolic;

pub use driver::{Arrival, Encoded, Encoder, Failure, Looping, Visits, encode};
pub use guide::Guide;
pub use samples::Samples;
pub use symbolic::{InputSet, Reading, Scope, Symbolic, Variable, VariableKind};
