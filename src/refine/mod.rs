//! Decides whether a target function refines a source function.

mod verdict;

use std::time::Duration;

pub use verdict::{Bound, Counterexample, Obligation, StopReason, Verdict};

use crate::ir::{Function, Module};

/// A function with the module that gives its names a meaning. It need not be one of the module's own.
#[derive(Clone, Copy, Debug)]
pub struct Side<'a> {
    pub module: &'a Module,
    pub function: &'a Function,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Options {
    /// Wall-clock time for one pair.
    pub timeout: Duration,
    /// Bytes for one pair.
    pub memory: u64,
    /// Whether arguments and memory may hold undef.
    pub undef_inputs: bool,
    /// Whether arguments and memory may hold poison.
    pub poison_inputs: bool,
    /// Unroll the source's and the target's loops this often, in place of a growing bound.
    pub unroll: Option<(u32, u32)>,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            timeout: Duration::from_secs(10),
            memory: 2 << 30,
            undef_inputs: true,
            poison_inputs: true,
            unroll: None,
        }
    }
}
