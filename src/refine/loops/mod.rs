//! Decides a pair with loops.

use super::Verdict;
use super::decide::Pair;
use crate::encode::Failure;

pub fn decide(pair: &mut Pair) -> Result<Verdict, Failure> {
    let verdict = pair.for_all_inputs()?;
    if !matches!(verdict, Verdict::Bounded(_)) {
        return Ok(verdict);
    }
    pair.covers_every_run = true;
    let complete = pair.for_all_inputs().ok().filter(|verdict| matches!(verdict, Verdict::Proved(_)));
    pair.covers_every_run = false;
    Ok(complete.unwrap_or(verdict))
}
