//! Shared terms over bit-vectors, and the means to decide them. Knows nothing of the IR.

mod budget;
mod build;
mod classes;
mod evaluate;
mod facts;
mod model;
mod op;
mod rewrite;
mod sat;
mod solve;
mod term;
mod trace;
mod z3;

use budget::Finding;
pub use budget::{Answer, Budget, Stop};
pub use model::Model;
pub use op::{Op, Symbol};
pub use solve::{Method, simplify, solve, solve_by, solve_forall, solve_plain};
pub use term::{Args, Kind, Node, Term, Terms};
