//! What a query may spend, and how it ends.

use std::time::Instant;

use super::Model;

#[derive(Clone, Copy, Debug)]
pub struct Budget {
    pub deadline: Instant,
    /// In bytes.
    pub memory: u64,
}

impl Budget {
    pub fn is_over(&self) -> bool {
        Instant::now() >= self.deadline
    }

    pub(super) fn check(&self) -> Result<(), Stop> {
        if self.is_over() { Err(Stop::Timeout) } else { Ok(()) }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    Sat(Model),
    Unsat,
    Unknown(Stop),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stop {
    Timeout,
    Memory,
    Failure(String),
}

/// What one method found in one slice of effort.
#[derive(strum::IntoStaticStr)]
pub(super) enum Finding {
    Sat(Model),
    Unsat,
    Open,
}

/// Returns unless the finding leaves the goal open.
macro_rules! unless_open {
    ($finding:expr) => {
        match $finding {
            Finding::Open => {}
            finding => return Ok(finding),
        }
    };
}
pub(super) use unless_open;
