//! What a check concludes.

use super::Counterexample;
use crate::encode::Failure;
use crate::ir::{Flags, Span};
use crate::smt::Stop;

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
    #[error("out of {0} on undef arguments, having proved the rest; try noundef or --disable-undef-input")]
    OnUndef(&'static str),
    #[error("{0}")]
    Approximation(String),
    #[error("the checker failed: {0}")]
    Failure(String),
}

impl Verdict {
    /// No answer, because the model is not exact.
    pub(super) fn approximate(why: impl Into<String>) -> Verdict {
        Verdict::Unknown(StopReason::Approximation(why.into()))
    }
}

impl From<Failure> for Verdict {
    fn from(failure: Failure) -> Verdict {
        match failure {
            Failure::Unsupported(unsupported) => Verdict::Unsupported(unsupported.feature, unsupported.span),
            Failure::Stopped(Stop::Timeout) => Verdict::Unknown(StopReason::Timeout),
            Failure::Stopped(Stop::Memory) => Verdict::Unknown(StopReason::Memory),
            Failure::Stopped(Stop::Failure(why)) => Verdict::Unknown(StopReason::Failure(why)),
        }
    }
}
