//! Shared terms over bit-vectors, and the means to decide them. Knows nothing of the IR.

mod evaluate;
mod model;
mod op;
mod term;

pub use model::Model;
pub use op::{Op, Symbol};
pub use term::{Args, Kind, Node, Term, Terms};
