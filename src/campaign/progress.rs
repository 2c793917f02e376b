//! Which cases a campaign has tried, kept so that it resumes with the very next one.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::Counts;

/// Cases come in batches of this many, each of which is one run of the tool.
pub const BATCH: u64 = 256;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Progress {
    pub counts: Counts,
    /// No worker has been given this case or a later one.
    next: u64,
    /// For each run of cases that was given out and not finished, by its end: the first that is not counted.
    open: BTreeMap<u64, u64>,
}

impl Progress {
    /// What was under way when the campaign stopped.
    pub fn unfinished(&self) -> Vec<Range<u64>> {
        self.open.iter().rev().map(|(&end, &start)| start..end).collect()
    }

    /// The next cases below `limit`, all of one batch.
    pub fn claim(&mut self, limit: u64) -> Option<Range<u64>> {
        let cases = self.next..limit.min((self.next / BATCH + 1) * BATCH);
        if cases.is_empty() {
            return None;
        }
        self.next = cases.end;
        self.open.insert(cases.end, cases.start);
        Some(cases)
    }

    /// Counts the first case of `rest`.
    pub fn advance(&mut self, rest: Range<u64>) {
        self.counts.generated += 1;
        if rest.start + 1 == rest.end {
            self.open.remove(&rest.end);
        } else {
            self.open.insert(rest.end, rest.start + 1);
        }
    }
}
