//! What it takes for one run of the target to be one of the source's. Terms and replays share this.

use crate::num::Bits;
use crate::semantics::{Domain, Exit, Lane, Lanes, Role, Run, Site, Word, reread};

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

pub struct Requirement<D: Domain> {
    pub obligation: Obligation,
    pub holds: Word<D>,
    /// The source's and the target's lane, where it compares two.
    pub compared: Option<(Lane<D>, Lane<D>)>,
}

/// In the order of their gravity.
///
/// A caller may read a result twice, which tells undef from a frozen value; `reads` is how often it does.
pub fn requirements<D: Domain>(source: &Run<D>, target: &Run<D>, reads: u64) -> Vec<Requirement<D>> {
    let never = target.undefined.literal(Bits::from_bool(false));
    let plain = |obligation, holds| Requirement { obligation, holds, compared: None };
    let reached = |run: &Run<D>, exit: Exit| run.endings[exit as usize].as_ref().map_or(never, |ending| ending.reached);
    let leaves_otherwise = |run| reached(run, Exit::Unwind) | reached(run, Exit::Diverge);
    let mut all = vec![plain(Obligation::Defined, !target.undefined)];
    // A defined run leaves in just one way, so the returns agree if the other exits do.
    for exit in [Exit::Unwind, Exit::Diverge] {
        all.push(plain(Obligation::Exit, reached(source, exit).equals(reached(target, exit))));
    }
    if let [Some(expected), Some(actual)] = [source, target].map(|run| &run.endings[Exit::Return as usize]) {
        for read in 0..reads {
            let [expected, actual] = [(Role::Source, expected), (Role::Target, actual)].map(|(role, ending)| {
                let mut lanes: Lanes<D> = ending.result.clone();
                if read > 0 {
                    reread(Site::new(role).at(2).at(read), &mut lanes);
                }
                lanes
            });
            all.extend(expected.into_iter().zip(actual).map(|(expected, actual)| Requirement {
                obligation: Obligation::Value,
                holds: leaves_otherwise(target) | refines(expected, actual),
                compared: Some((expected, actual)),
            }));
        }
    }
    all
}

fn refines<D: Domain>(expected: Lane<D>, actual: Lane<D>) -> Word<D> {
    expected.poison | !actual.poison & expected.bits.equals(actual.bits)
}
