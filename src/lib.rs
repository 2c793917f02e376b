//! irproof proves LLVM IR rewrites correct, fuzzes optimizers, and reports each failure as minimized IR.

pub mod analysis;
pub mod campaign;
pub mod cli;
pub mod encode;
pub mod generate;
pub mod interp;
pub mod ir;
pub mod num;
pub mod optimizer;
pub mod reduce;
pub mod refine;
pub mod report;
pub mod rules;
pub mod semantics;
pub mod smt;
pub mod syntax;
pub mod transforms;

/// Runs the manual's example as a test.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;
