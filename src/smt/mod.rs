//! Shared terms over bit-vectors, and the means to decide them. Knows nothing of the IR.

mod build;
mod classes;
mod evaluate;
mod facts;
mod model;
mod op;
mod rewrite;
mod term;

pub use model::Model;
pub use op::{Op, Symbol};
pub use term::{Args, Kind, Node, Term, Terms};
