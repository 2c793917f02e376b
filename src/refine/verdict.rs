//! What a check concludes.

use crate::ir::{Flags, Span};

#[derive(Clone, Debug)]
pub enum Verdict {
    /// With the rewrite flags that the proof leans on; none if it is bit-exact.
    Proved(Flags),
    Vacuous,
    Bounded(Bound),
    Refuted(Box<Counterexample>),
    Unknown(StopReason),
    Unsupported(String, Span),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bound {
    /// The trips of each source loop that were covered.
    pub trips: u32,
    /// The blocks that no covered run reaches.
    pub unreached: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum StopReason {
    #[error("out of time; try a larger --timeout")]
    Timeout,
    #[error("out of memory; try a larger --memory")]
    Memory,
    #[error("{0}")]
    Approximation(String),
    #[error("the checker failed: {0}")]
    Failure(String),
}

/// The part of refinement that a target breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display)]
pub enum Obligation {
    #[strum(to_string = "the target has undefined behaviour where the source has none")]
    Defined,
    #[strum(to_string = "the target does not make the source's calls")]
    Calls,
    #[strum(to_string = "the target does not return, unwind or run forever as the source does")]
    Exit,
    #[strum(to_string = "the target returns poison where the source does not")]
    Poison,
    #[strum(to_string = "the target returns a value that the source cannot")]
    Value,
    #[strum(to_string = "the target leaves memory as the source cannot")]
    Memory,
}

#[derive(Clone, Debug)]
pub struct Counterexample {
    pub obligation: Obligation,
}
