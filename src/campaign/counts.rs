//! What a campaign has done so far.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::refine::Verdict;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Counts {
    pub generated: u64,
    /// Functions that came up before, and were passed over.
    pub repeated: u64,
    /// Functions that the optimizer changed, or runs on an executor. Each has one of the six verdicts.
    pub changed: u64,
    pub proved: u64,
    pub vacuous: u64,
    pub bounded: u64,
    pub unknown: u64,
    pub unsupported: u64,
    pub refuted: u64,
    /// Functions on which the tool crashed, hung or printed what is not valid.
    pub crashes: u64,
    /// Distinct causes.
    pub findings: u64,
    pub seconds: f64,
}

impl Counts {
    /// Takes in what one function came to.
    pub(super) fn add(&mut self, other: &Counts) {
        self.repeated += other.repeated;
        self.changed += other.changed;
        self.proved += other.proved;
        self.vacuous += other.vacuous;
        self.bounded += other.bounded;
        self.unknown += other.unknown;
        self.unsupported += other.unsupported;
        self.refuted += other.refuted;
        self.crashes += other.crashes;
    }

    pub(super) fn count(&mut self, verdict: &Verdict) {
        self.changed += 1;
        *match verdict {
            Verdict::Proved(_) => &mut self.proved,
            Verdict::Vacuous => &mut self.vacuous,
            Verdict::Bounded(_) => &mut self.bounded,
            Verdict::Refuted(_) => &mut self.refuted,
            Verdict::Unknown(_) => &mut self.unknown,
            Verdict::Unsupported(..) => &mut self.unsupported,
        } += 1;
    }
}

impl fmt::Display for Counts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Counts { generated, changed, crashes, findings, seconds, .. } = self;
        let verdicts = [
            (self.proved, "proved"),
            (self.refuted, "refuted"),
            (self.vacuous, "vacuous"),
            (self.bounded, "bounded"),
            (self.unknown, "unknown"),
            (self.unsupported, "unsupported"),
        ];
        write!(f, "{seconds:.0} s: {generated} generated, {changed} changed")?;
        verdicts
            .iter()
            .filter(|(count, _)| *count > 0)
            .try_for_each(|(count, verdict)| write!(f, ", {count} {verdict}"))?;
        write!(f, "; {crashes} crashes, {findings} findings")
    }
}
