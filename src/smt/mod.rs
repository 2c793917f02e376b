//! Shared terms over bit-vectors, and the means to decide them. Knows nothing of the IR.

mod op;

pub use op::{Op, Symbol};
