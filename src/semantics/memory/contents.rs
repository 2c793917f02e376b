//! The log of changes to memory. A read walks it backward, and skips what plainly lies elsewhere.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::alias::Claims;
use super::{EFFECT_WIDTH, Memory, Space, State};
use crate::num::{Bits, Sign};
use crate::semantics::value::TAG_WIDTH;
use crate::semantics::{BLOCK_WIDTH, Domain, Input, Lane, Note, Site, Word};

const LARGEST_INDEXED: usize = 512;

#[derive(Clone, Copy)]
pub struct Place<D: Domain> {
    pub block: Word<D>,
    pub address: Word<D>,
    /// What divides the address, on every defined run.
    pub align: u64,
}

pub enum Change<D: Domain> {
    Start,
    Either(Word<D>, usize, usize),
    Store {
        before: usize,
        at: Place<D>,
        bytes: Rc<[Lane<D>]>,
        claims: Claims,
    },
    Fill {
        before: usize,
        at: Place<D>,
        size: Word<D>,
        with: Fill<D>,
    },
    /// A call writes what it likes.
    Clobber {
        before: usize,
        reach: Reach<D>,
        /// The blocks that it is given to write. What it leaves of them is taken not to be undef.
        given: Vec<Word<D>>,
    },
    /// Any number of trips through a loop have left anything at all.
    Forget {
        before: usize,
        reach: Reach<D>,
    },
    Life {
        before: usize,
        block: Word<D>,
        when: Word<D>,
        alive: bool,
    },
    Frees {
        before: usize,
        reach: Reach<D>,
    },
}

#[derive(Clone, Copy)]
pub enum Fill<D: Domain> {
    Byte(Lane<D>),
    Undef,
    /// From there, as it was before this change.
    Copy(Place<D>),
}

/// The blocks that a call touches.
#[derive(Clone)]
pub struct Reach<D: Domain> {
    pub effect: Word<D>,
    /// Whether it touches all that is shared.
    pub shared: Word<D>,
    /// Further blocks, each under its condition.
    pub blocks: Vec<(Word<D>, Word<D>)>,
    /// The private blocks that the pointers it makes may point to, each under its condition.
    pub known: Vec<(Word<D>, Word<D>)>,
}

type Bytes<D> = Vec<Lane<D>>;

/// One read on its way back through the log.
struct Reader<'m, D: Domain> {
    memory: &'m Memory<D>,
    at: Place<D>,
    count: usize,
    /// How many of the bytes need their provenance.
    origins: usize,
    site: Site,
    /// Whether the bytes are known to lie outside all writes of a constant size.
    is_unwritten: bool,
    /// What the load's metadata says of other accesses.
    claims: Option<&'m Claims>,
    /// The first call that was given the block to write, of those passed so far, with its place in the log.
    initializer: Option<(usize, &'m Reach<D>)>,
    merged: FxHashMap<(usize, Option<usize>), Bytes<D>>,
}

/// What a change does to one of the bytes being read: under which condition it becomes which.
type Overwrite<D> = (usize, Word<D>, Lane<D>);

enum Layer<'m, D: Domain> {
    Bytes(Vec<Overwrite<D>>),
    /// Of calls in a row: whether any wrote the block, the last that did, and what the latest could point to.
    Clobbers(Word<D>, Word<D>, &'m Reach<D>),
}

impl<D: Domain> Change<D> {
    /// Of a write of a constant size: the change before it, its place and its size.
    fn sized_write(&self) -> Option<(&usize, Place<D>, u64)> {
        match self {
            Change::Store { before, at, bytes, .. } => Some((before, *at, bytes.len() as u64)),
            Change::Fill { before, at, size, .. } => Some((before, *at, size.known_u64()?)),
            _ => None,
        }
    }
}

impl<D: Domain> Place<D> {
    pub fn of(pointer: Lane<D>, align: u64) -> Self {
        Place { block: pointer.block(), address: pointer.bits, align }
    }

    fn byte(&self, index: usize) -> Word<D> {
        self.address + self.address.number(index as u64)
    }

    /// How far this lies after the other, if that is a constant.
    fn distance_from(&self, other: &Self) -> Option<i128> {
        let [(base, offset), (other_base, other_offset)] =
            [self, other].map(|place| place.address.domain.split_offset(place.address.raw));
        (base == other_base).then(|| offset.sub(&other_offset).to_i128())?
    }
}

impl<D: Domain> Memory<D> {
    /// The bytes from this place on. Only the first `origins` of them are sure to have their provenance.
    pub fn read(&self, state: &State<D>, site: Site, at: Place<D>, count: usize, origins: usize) -> Bytes<D> {
        Reader::new(self, site, at, count, origins).after(state.contents)
    }

    /// As [`Memory::read`], for a load with these claims.
    pub(super) fn read_claiming(
        &self,
        claims: &Claims,
        state: &State<D>,
        site: Site,
        at: Place<D>,
        [count, origins]: [usize; 2],
    ) -> Bytes<D> {
        Reader { claims: Some(claims), ..Reader::new(self, site, at, count, origins) }.after(state.contents)
    }

    /// The byte at a place outside all that [`Memory::writes`] lists.
    pub fn read_unwritten(&self, state: &State<D>, site: Site, at: Place<D>) -> Lane<D> {
        Reader { is_unwritten: true, ..Reader::new(self, site, at, 1, 1) }.after(state.contents)[0]
    }

    /// The writes of a constant size on the way to this state, unless the way has a loop or more than `most` changes.
    pub fn writes(&self, state: &State<D>, most: usize) -> Option<Vec<(Place<D>, u64)>> {
        let (mut writes, mut pending, mut seen) = (Vec::new(), vec![state.contents], FxHashSet::default());
        while let Some(position) = pending.pop() {
            let change = &self.log[position];
            match change {
                _ if !seen.insert(position) => continue,
                _ if seen.len() > most => return None,
                &Change::Either(_, then, otherwise) => pending.extend([then, otherwise]),
                Change::Store { before, .. } | Change::Fill { before, .. } => pending.push(*before),
                Change::Clobber { before, .. } => pending.push(*before),
                Change::Forget { .. } => return None,
                Change::Start | Change::Life { .. } | Change::Frees { .. } => {}
            }
            writes.extend(change.sized_write().map(|(_, at, size)| (at, size)));
        }
        Some(writes)
    }

    pub(in crate::semantics) fn change(&mut self, state: &mut State<D>, change: impl FnOnce(usize) -> Change<D>) {
        state.contents = self.record(change(state.contents));
    }

    pub(in crate::semantics) fn let_free(&mut self, state: &mut State<D>, reach: Reach<D>) {
        state.lives = self.record(Change::Frees { before: state.lives, reach });
    }

    pub fn reaches(&self, reach: &Reach<D>, block: Word<D>) -> Word<D> {
        reach
            .blocks
            .iter()
            .fold(reach.shared & Space::Shared.holds(block), |any, &(when, other)| any | when & other.equals(block))
    }

    /// The provenance of a pointer that the environment makes: a shared block, or a private one that it knows.
    pub(in crate::semantics) fn outside_origin(&self, wanted: Word<D>, known: &[(Word<D>, Word<D>)]) -> Word<D> {
        let shared = wanted.extract(0, Space::INDEX_WIDTH).resize(Sign::Unsigned, BLOCK_WIDTH);
        let block = known.iter().fold(shared, |rest, &(when, block)| (when & wanted.equals(block)).select(block, rest));
        block.resize(Sign::Unsigned, TAG_WIDTH + BLOCK_WIDTH)
    }
}

impl<'m, D: Domain> Reader<'m, D> {
    fn new(memory: &'m Memory<D>, site: Site, at: Place<D>, count: usize, origins: usize) -> Self {
        Reader {
            memory,
            at,
            count,
            origins,
            site,
            is_unwritten: false,
            claims: None,
            initializer: None,
            merged: FxHashMap::default(),
        }
    }

    fn after(&mut self, mut position: usize) -> Bytes<D> {
        let memory = self.memory;
        let (mut layers, mut settled) = (Vec::new(), vec![false; self.count]);
        let oldest = loop {
            let (before, overwrites) = match &memory.log[position] {
                _ if !settled.contains(&false) => {
                    break vec![Lane::defined(memory.never.literal(Bits::zero(8))); self.count];
                }
                change
                    if self.is_unwritten
                        && let Some((before, ..)) = change.sized_write() =>
                {
                    (before, Vec::new())
                }
                // If these two overlapped after all, the run would be undefined.
                Change::Store { before, at, claims, .. }
                    if self.claims.is_some_and(|own| own.excludes(claims)) && self.at.distance_from(at).is_none() =>
                {
                    (before, Vec::new())
                }
                Change::Store { before, at, bytes, .. } => (before, self.stored(at, bytes)),
                Change::Fill { before, at, size, with } => (before, self.filled(*before, at, *size, with)),
                Change::Clobber { before, reach, given } => {
                    if given.iter().any(|block| block.raw == self.at.block.raw) {
                        self.initializer = Some((position, reach));
                    }
                    self.clobbered(reach, &mut layers);
                    (before, Vec::new())
                }
                Change::Forget { before, reach } => (before, self.forgotten(reach)),
                &Change::Either(condition, then, otherwise) => break self.either(position, condition, then, otherwise),
                _ => break self.initial(&mut layers),
            };
            if !overwrites.is_empty() {
                overwrites.iter().for_each(|(index, when, _)| settled[*index] |= when.always());
                layers.push(Layer::Bytes(overwrites));
            }
            position = *before;
        };
        layers.into_iter().rev().fold(oldest, |bytes, layer| self.overlaid(bytes, layer))
    }

    fn either(&mut self, position: usize, condition: Word<D>, then: usize, otherwise: usize) -> Bytes<D> {
        let (initializer, key) = (self.initializer, (position, self.initializer.map(|(position, _)| position)));
        if !self.merged.contains_key(&key) {
            let [then, otherwise] = [then, otherwise].map(|position| {
                self.initializer = initializer;
                self.after(position)
            });
            self.merged.insert(key, Lane::select_each(condition, &then, &otherwise).into_vec());
        }
        self.merged[&key].clone()
    }

    fn overlaid(&self, mut bytes: Bytes<D>, layer: Layer<D>) -> Bytes<D> {
        match layer {
            Layer::Clobbers(written, effect, reach) => {
                Lane::select_each(written, &self.left_by(effect, &reach.known), &bytes).into_vec()
            }
            Layer::Bytes(overwrites) => {
                for (index, when, byte) in overwrites {
                    let byte = if index < self.origins { byte } else { Lane::new(byte.bits, byte.poison) };
                    bytes[index] = if when.always() { byte } else { Lane::select(when, byte, bytes[index]) };
                }
                bytes
            }
        }
    }

    fn stored(&self, at: &Place<D>, bytes: &[Lane<D>]) -> Vec<Overwrite<D>> {
        let same_block = at.block.equals(self.at.block);
        if same_block.never() {
            return Vec::new();
        }
        let overlap = |distance: i128, when: Word<D>| {
            let byte = move |index: usize| {
                bytes.get(usize::try_from(distance + index as i128).ok()?).map(|&byte| (index, when, byte))
            };
            (0..self.count).filter_map(byte)
        };
        if let Some(distance) = self.at.distance_from(at) {
            return overlap(distance, same_block).collect();
        }
        let step = at.align.min(self.at.align) as i128;
        let distances = (1 - self.count as i128..bytes.len() as i128).filter(|distance| distance % step == 0);
        distances
            .flat_map(|distance| overlap(distance, same_block & (self.at.address - at.address).is(distance)))
            .collect()
    }

    fn filled(&self, before: usize, at: &Place<D>, size: Word<D>, with: &Fill<D>) -> Vec<Overwrite<D>> {
        let same_block = at.block.equals(self.at.block);
        if same_block.never() {
            return Vec::new();
        }
        let covered: Vec<Word<D>> =
            (0..self.count).map(|index| same_block & (self.at.byte(index) - at.address).below(size)).collect();
        if covered.iter().all(|when| when.never()) {
            return Vec::new();
        }
        let bytes = match *with {
            Fill::Byte(byte) => vec![byte; self.count],
            Fill::Undef => {
                self.initializer.map_or_else(|| self.undef(), |(_, call)| self.left_by(call.effect, &call.known))
            }
            Fill::Copy(from) => {
                let address = from.address + (self.at.address - at.address);
                let at = Place { address, align: from.align.min(at.align).min(self.at.align), ..from };
                Reader::new(self.memory, self.site, at, self.count, self.origins).after(before)
            }
        };
        covered.into_iter().zip(bytes).enumerate().map(|(index, (when, byte))| (index, when, byte)).collect()
    }

    fn clobbered(&self, reach: &'m Reach<D>, layers: &mut Vec<Layer<'m, D>>) {
        let (memory, block) = (self.memory, self.at.block);
        let reached = memory.reaches(reach, block);
        if reached.never() {
            return;
        }
        let written = reached & memory.is_writable(block) & memory.input(Input::Writes, &[reach.effect, block], 1);
        match layers.last_mut() {
            Some(Layer::Clobbers(any, effect, later)) if later.known.is_empty() => {
                (*any, *effect) = (*any | written, any.select(*effect, reach.effect));
            }
            _ => layers.push(Layer::Clobbers(written, reach.effect, reach)),
        }
    }

    fn forgotten(&self, reach: &Reach<D>) -> Vec<Overwrite<D>> {
        let reached = self.memory.reaches(reach, self.at.block);
        let bytes = if reached.never() { Vec::new() } else { self.left_by(reach.effect, &reach.known) };
        bytes.into_iter().enumerate().map(|(index, byte)| (index, reached, byte)).collect()
    }

    fn undef(&self) -> Bytes<D> {
        let never = self.memory.never;
        (0..self.count)
            .map(|index| Lane::defined(never.with(never.domain.undef(self.site.at(index as u64), 8))))
            .collect()
    }

    /// What the caller, or a call, left here.
    fn left_by(&self, effect: Word<D>, known: &[(Word<D>, Word<D>)]) -> Bytes<D> {
        let byte = |index: usize| {
            let key = [effect, self.at.block, self.at.byte(index)];
            let site = self.site.at(index as u64).at(crate::semantics::digest(Word::raws(&key)));
            let bits = effect.with(effect.domain.read_input(site, Input::Byte, &Word::raws(&key), 8));
            let byte = Lane::new(bits, self.memory.input(Input::BytePoison, &key, 1));
            if index >= self.origins {
                return byte;
            }
            byte.with_origin(self.memory.outside_origin(self.memory.input(Input::ByteBlock, &key, BLOCK_WIDTH), known))
        };
        (0..self.count).map(byte).collect()
    }

    /// The bytes at the function's start, together with the calls that came right after.
    fn initial(&self, layers: &mut Vec<Layer<D>>) -> Bytes<D> {
        let (memory, block) = (self.memory, self.at.block);
        let mut effect = block.literal(Bits::zero(EFFECT_WIDTH));
        if let Some(&Layer::Clobbers(written, last, reach)) = layers.last()
            && reach.known.is_empty()
        {
            effect = written.select(last, effect);
            layers.pop();
        }
        // A local object is filled when it is made, so a defined read of one never gets here.
        let mut bytes = self.left_by(effect, &[]);
        for (at, contents) in memory.constants.values().filter(|_| !Space::Constant.holds(block).never()) {
            // To index a large table costs more than to know only that both functions have the same one.
            if contents.len() > LARGEST_INDEXED && self.at.distance_from(at).is_none() {
                block.domain.note(
                    Note::Approximation,
                    at.block.equals(block).raw,
                    "a constant global is too large to index",
                );
                continue;
            }
            bytes = self.overlaid(bytes, Layer::Bytes(self.stored(at, contents)));
        }
        bytes
    }
}
