//! Tests of concrete floats, the term rewriter and the solver, each against something that shares no code with it.

mod floats;
mod random;
mod rewrites;
mod shapes;
mod solver;
