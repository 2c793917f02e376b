//! What it takes for one run of the target to be one of the source's. Terms and replays share this.

use itertools::Itertools;

use crate::num::Sign;
use crate::semantics::memory::{Kind, Memory, Place, Space, State};
use crate::semantics::{
    BLOCK_WIDTH, Called, Domain, Ending, Exit, Input, Lane, Lanes, Role, Run, Site, Word, digest, reread,
};

/// The limits within which two memories are compared write by write.
const MOST_CHANGES: usize = 128;
const MOST_BASES: usize = 3;
const MOST_BYTES_LISTED: u64 = 64;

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

/// Builds the requirements on one pair of runs.
pub struct Observer<'r, D: Domain> {
    pub source: &'r Run<D>,
    pub target: &'r Run<D>,
    /// How often each value is read. Twice tells undef from a frozen value.
    reads: u64,
    /// Places to compare besides the arbitrary one, for runs that no solver steered.
    also_at: Vec<Place<D>>,
    found: Vec<Requirement<D>>,
}

/// A byte of a shared block that the environment picks, and so stands for all.
pub fn probe<D: Domain>(run: &Run<D>, key: u64) -> Place<D> {
    let arbitrary =
        |part: u8, width| run.undefined.with(run.undefined.domain.input(Input::Probe(digest((key, part))), &[], width));
    let block = arbitrary(0, Space::INDEX_WIDTH).resize(Sign::Unsigned, BLOCK_WIDTH);
    Place { block, address: arbitrary(1, run.memory.address_width), align: 1 }
}

/// The probe, and its address in each block that starts private.
pub fn probed_places<D: Domain>(run: &Run<D>, probe: Place<D>) -> impl Iterator<Item = (Place<D>, Option<Kind>)> {
    let private = run.memory.private_blocks().map(move |(block, kind)| (Place { block, ..probe }, Some(kind)));
    [(probe, None)].into_iter().chain(private)
}

pub fn refines<D: Domain>(expected: Lane<D>, actual: Lane<D>) -> Word<D> {
    let mut same = expected.bits.equals(actual.bits);
    if expected.is_pointer() {
        // Provenance may be gained, and null may stand for any pointer that equals it.
        let is_null = if expected.bits.width() > 8 { expected.bits.is(0) } else { same.number(0) };
        same &= expected.block().equals(actual.block()) | expected.block().is(0) | is_null;
    }
    expected.poison | !actual.poison & same
}

impl<'r, D: Domain> Observer<'r, D> {
    pub fn new(source: &'r Run<D>, target: &'r Run<D>, reads: u64, also_at: Vec<Place<D>>) -> Self {
        Observer { source, target, reads, also_at, found: Vec::new() }
    }

    /// In the order of their gravity.
    pub fn requirements(mut self) -> Vec<Requirement<D>> {
        let (source, target) = (self.source, self.target);
        self.require(Obligation::Defined, !target.undefined);
        target.calls.iter().filter(|call| call.is_observable).for_each(|call| self.call(call));
        // A defined run leaves in just one way, so the returns agree if the other exits do.
        let leaves_otherwise = target.leaves_by(Exit::Unwind) | target.leaves_by(Exit::Diverge);
        let both = Exit::ALL.into_iter().filter_map(|exit| {
            let when = if exit == Exit::Return { !leaves_otherwise } else { target.leaves_by(exit) };
            Some((exit, when, source.ending(exit)?, target.ending(exit)?))
        });
        for (exit, when, expected, actual) in both.clone() {
            self.require(
                Obligation::Calls,
                !(when & source.leaves_by(exit)) | expected.state.calls.equals(actual.state.calls),
            );
        }
        for exit in [Exit::Unwind, Exit::Diverge] {
            self.require(Obligation::Exit, source.leaves_by(exit).equals(target.leaves_by(exit)));
        }
        for (exit, when, expected, actual) in both.filter(|(exit, ..)| *exit != Exit::Diverge) {
            self.lanes(Obligation::Value, when, exit as u64, &expected.result, &actual.result);
            self.final_memory(exit, when, expected, actual);
        }
        self.found
    }

    fn require(&mut self, obligation: Obligation, holds: Word<D>) {
        self.found.push(Requirement { obligation, holds, compared: None });
    }

    fn lanes(&mut self, obligation: Obligation, when: Word<D>, key: u64, expected: &[Lane<D>], actual: &[Lane<D>]) {
        for read in 0..self.reads {
            let [expected, actual] = [(Role::Source, expected), (Role::Target, actual)].map(|(role, lanes)| {
                let mut lanes = Lanes::from_slice(lanes);
                if read > 0 {
                    reread(Site::new(role).at(2).at(key), &mut lanes);
                }
                lanes
            });
            let pairs = expected.into_iter().zip(actual);
            self.found.extend(pairs.map(|pair| Requirement {
                obligation,
                holds: !when | refines(pair.0, pair.1),
                compared: Some(pair),
            }));
        }
    }

    /// The source makes this call too, at the same place in the order, and shows the callee no less.
    fn call(&mut self, actual: &Called<D>) {
        let observable = self
            .source
            .calls
            .iter()
            .filter(|call| call.is_observable && call.recipient.signature == actual.recipient.signature);
        let candidates = observable.filter_map(|expected| {
            let (a, b) = (&expected.recipient, &actual.recipient);
            let same_callee = match (a.address, b.address) {
                (Some(x), Some(y)) if a.name.is_empty() || b.name.is_empty() => x.equals(y),
                _ => actual.reached.number(a.name == b.name),
            };
            let matches = (!same_callee.never()).then(|| same_callee & expected.effect.equals(actual.effect))?;
            (!matches.never()).then_some((expected, matches))
        });
        let mut candidates: Vec<_> = candidates.collect();
        if let Some(&twin) =
            candidates.iter().find(|(expected, matches)| matches.always() && expected.reached.raw == actual.reached.raw)
        {
            candidates = vec![twin];
        }
        let is_matched =
            candidates.iter().fold(!actual.reached, |any, &(expected, matches)| any | expected.reached & matches);
        self.require(Obligation::Calls, is_matched);
        for (expected, matches) in candidates {
            let (when, key) = (actual.reached & expected.reached & matches, digest((expected.site, actual.site)));
            self.lanes(Obligation::Calls, when, key, &expected.arguments, &actual.arguments);
            if expected.state.is_pristine() && actual.state.is_pristine() {
                continue;
            }
            let memory = &self.source.memory;
            let is_listed = |block: Word<D>| expected.reads.blocks.iter().any(|(_, read)| read.raw == block.raw);
            let may_be_any = expected
                .reads
                .blocks
                .iter()
                .any(|(_, read)| read.known().is_none() && !Space::Shared.holds(*read).always());
            let places = probed_places(self.source, probe(self.source, 0));
            let places = places
                .filter(|(place, kind)| kind.is_none() || may_be_any || is_listed(place.block))
                .map(|it| it.0)
                .collect();
            self.memory(
                &|block| when & memory.reaches(&expected.reads, block),
                key,
                places,
                [&expected.state, &actual.state],
            );
        }
    }

    fn final_memory(&mut self, exit: Exit, when: Word<D>, expected: &Ending<D>, actual: &Ending<D>) {
        if expected.state.is_pristine() && actual.state.is_pristine() {
            return;
        }
        let (source, target) = (self.source, self.target);
        let is_visible = |block: Word<D>| {
            let discarded = source.discarded.iter().filter(|(after, _)| *after == exit);
            let is_kept = discarded.fold(when, |kept, (_, discarded)| kept & discarded.differs(block));
            let outlasts = !source.memory.is_kind(block, |kind| matches!(kind, Kind::Stack | Kind::Copy));
            is_kept & outlasts & source.memory.is_public(&expected.state, block)
        };
        let written = self.also_at.iter().copied().filter(|place| !Space::Local.holds(place.block).always());
        let places: Vec<_> = probed_places(source, probe(source, 0)).map(|(place, _)| place).chain(written).collect();
        self.memory(&is_visible, exit as u64, places.clone(), [&expected.state, &actual.state]);
        for block in places.into_iter().map(|place| place.block).filter(|&block| !is_visible(block).never()) {
            let leaks = target.memory.is_alive(&actual.state, block) & !source.memory.is_alive(&expected.state, block);
            self.require(Obligation::Memory, !(is_visible(block) & leaks));
        }
    }

    /// The target's bytes refine the source's in each block that is visible. The places are arbitrary ones.
    fn memory(
        &mut self,
        is_visible: &dyn Fn(Word<D>) -> Word<D>,
        key: u64,
        places: Vec<Place<D>>,
        states: [&State<D>; 2],
    ) {
        let memories = [&self.source.memory, &self.target.memory];
        let is_replay = places[0].address.known().is_some();
        let matters = |block: Word<D>| match is_visible(block) {
            never if never.never() => never,
            visible => visible & !block.is(0) & memories[0].is_alive(states[0], block),
        };
        let site = |side: usize, key| Site::new([Role::Source, Role::Target][side]).at(4).at(key);
        let places: Vec<_> = places
            .into_iter()
            .enumerate()
            .map(|(index, place)| {
                (digest((key, place.block.known().filter(|_| index > 0))), place, matters(place.block))
            })
            .filter(|it| !it.2.never())
            .collect();
        for &(_, place, when) in &places {
            self.require(Obligation::Memory, !when | memories[1].is_alive(states[1], place.block));
        }
        let first = self.found.len();
        for &(key, place, when) in &places {
            let [expected, actual] = [0, 1].map(|side| memories[side].read(states[side], site(side, key), place, 1, 1));
            self.lanes(Obligation::Memory, when, key, &expected, &actual);
        }
        if !is_replay && self.found[first..].iter().all(|each| each.holds.always()) {
            return;
        }
        // An arbitrary address is hard on the solver. Where the writes are at constant distances, compare at each.
        let Some(writes) = sized_writes(memories, states, &matters) else { return };
        if !is_replay {
            self.found.truncate(first);
            for (key, place, when) in places {
                let is_written = |&(at, size): &(Place<D>, u64)| {
                    at.block.equals(place.block) & (place.address - at.address).below(at.address.number(size))
                };
                let when = writes.iter().fold(when, |when, write| when & !is_written(write));
                let [expected, actual] =
                    [0, 1].map(|side| memories[side].read_unwritten(states[side], site(side, key), place));
                self.lanes(Obligation::Memory, when, key, &[expected], &[actual]);
            }
        }
        for (index, (written, size)) in writes.into_iter().enumerate() {
            // A write that is not reached need not be aligned.
            let mut at = Place { align: 1, ..written };
            let (mut when, mut count) = (matters(at.block), size as usize);
            if size > MOST_BYTES_LISTED {
                let offset = probe(self.source, 1).address.extract(0, (size.ilog2() + 1).min(at.address.width()));
                let offset = offset.resize(Sign::Unsigned, at.address.width());
                (when, count) = (when & offset.below(offset.number(size)), 1);
                at.address = at.address + offset;
            }
            // Each of the source's bytes reads undef for itself. The target's sites must be the same in a replay.
            let keys = [digest((key, "written", index)), digest((key, "written"))];
            let [expected, actual] = [0, 1].map(|side| {
                let mut bytes = memories[side].read(states[side], site(side, keys[side]), at, count, count);
                (0..)
                    .zip(&mut bytes)
                    .for_each(|(index, byte)| reread(site(side, keys[side]).at(!index), std::slice::from_mut(byte)));
                bytes
            });
            self.lanes(Obligation::Memory, when, keys[0], &expected, &actual);
        }
    }
}

/// The writes of a constant size that either side made to blocks that matter, if they are few and close together.
fn sized_writes<D: Domain>(
    memories: [&Memory<D>; 2],
    states: [&State<D>; 2],
    matters: &dyn Fn(Word<D>) -> Word<D>,
) -> Option<Vec<(Place<D>, u64)>> {
    let all = [memories[0].writes(states[0], MOST_CHANGES)?, memories[1].writes(states[1], MOST_CHANGES)?].concat();
    let distinct = all.into_iter().unique_by(|&(at, size)| (at.block.raw, at.address.raw, size));
    let writes: Vec<_> = distinct.filter(|&(at, size)| size > 0 && !matters(at.block).never()).collect();
    let bases = writes.iter().map(|(at, _)| at.address.domain.split_offset(at.address.raw).0).unique();
    (bases.count() <= MOST_BASES).then_some(writes)
}
