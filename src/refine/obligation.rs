//! What it takes for one run of the target to be one of the source's. Terms and replays share this.

use crate::num::Sign;
use crate::semantics::memory::{Kind, Place, Space, State};
use crate::semantics::{
    BLOCK_WIDTH, Called, Domain, Ending, Exit, Input, Lane, Lanes, Role, Run, Site, Word, digest, reread,
};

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
            for (place, _) in probed_places(self.source, probe(self.source, 0)) {
                self.byte(
                    when & self.source.memory.reaches(&expected.reads, place.block),
                    key,
                    place,
                    &expected.state,
                    &actual.state,
                );
            }
        }
    }

    fn final_memory(&mut self, exit: Exit, when: Word<D>, expected: &Ending<D>, actual: &Ending<D>) {
        if expected.state.is_pristine() && actual.state.is_pristine() {
            return;
        }
        let (source, target) = (self.source, self.target);
        let outlasts = |kind: Option<Kind>| !matches!(kind, Some(Kind::Stack | Kind::Copy));
        let places =
            probed_places(source, probe(source, 0)).filter(|&(_, kind)| outlasts(kind)).map(|(place, _)| place);
        let written = self.also_at.iter().copied().filter(|place| !Space::Local.holds(place.block).always());
        for place in places.chain(written).collect::<Vec<_>>() {
            let discarded = source.discarded.iter().filter(|(after, _)| *after == exit);
            let is_kept = discarded.fold(when, |kept, (_, block)| kept & block.differs(place.block));
            let when = is_kept & source.memory.is_public(&expected.state, place.block);
            self.byte(when, exit as u64, place, &expected.state, &actual.state);
            if !when.never() {
                let leaks = target.memory.is_alive(&actual.state, place.block)
                    & !source.memory.is_alive(&expected.state, place.block);
                self.require(Obligation::Memory, !(when & leaks));
            }
        }
    }

    fn byte(&mut self, when: Word<D>, key: u64, place: Place<D>, expected: &State<D>, actual: &State<D>) {
        if when.never() {
            return;
        }
        let when = when & !place.block.is(0) & self.source.memory.is_alive(expected, place.block);
        let key = digest((key, place.block.known()));
        let read = |run: &Run<D>, role, state| run.memory.read(state, Site::new(role).at(4).at(key), place, 1, 1);
        self.require(Obligation::Memory, !when | self.target.memory.is_alive(actual, place.block));
        let (expected, actual) = (read(self.source, Role::Source, expected), read(self.target, Role::Target, actual));
        self.lanes(Obligation::Memory, when, key, &expected, &actual);
    }
}
