//! What one run did.

use super::{Datum, Effects};
use crate::ir::{BlockId, InstId};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Trace {
    /// The function's instructions as they ran, terminators too. A very long run keeps its first and last.
    pub steps: Vec<Step>,
    /// How many steps ran but were not kept.
    pub omitted: u64,
    pub outcome: Outcome,
    pub effects: Effects,
    /// Why the run may not be one that LLVM allows, if it met something without an exact model.
    pub approximation: Option<&'static str>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    pub block: BlockId,
    pub inst: InstId,
    pub value: Datum,
    /// The flag or rule by which this instruction itself made poison.
    pub poison_cause: Option<&'static str>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    Returned(Datum),
    /// At this instruction, or with none at the function's entry.
    Undefined(Option<InstId>, &'static str),
    Unwound,
    /// A call does not return, or a loop repeats a state.
    NeverReturns,
    /// The run was stopped.
    OutOfSteps,
}

impl Trace {
    /// What the instruction gave when it last ran.
    pub fn value(&self, inst: InstId) -> Option<&Datum> {
        self.steps.iter().rev().find(|step| step.inst == inst).map(|step| &step.value)
    }
}
