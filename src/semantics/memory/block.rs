//! Where blocks lie, and whether they are alive.

use rustc_hash::FxHashMap;

use super::{Change, Memory, Space, State};
use crate::num::{Bits, Sign};
use crate::semantics::{BLOCK_WIDTH, Domain, Input, Lane, Word};
use crate::smt::Op;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Global {
        is_constant: bool,
        is_distinct: bool,
    },
    /// What an exclusive parameter points to.
    Parameter,
    /// The copy that `byval` makes.
    Copy,
    Stack,
    Heap,
}

/// A block that is known by its number.
#[derive(Clone, Copy)]
pub struct Object<D: Domain> {
    pub kind: Kind,
    pub start: Word<D>,
    pub size: Word<D>,
    /// Whether it is no larger than `size`.
    pub is_exact: bool,
    /// Whether lifetime markers may let it share its place.
    pub is_scoped: bool,
}

/// The addresses of a block, if the condition holds.
#[derive(Clone, Copy)]
pub struct Extent<D: Domain> {
    pub exists: Word<D>,
    pub block: Word<D>,
    pub start: Word<D>,
    pub end: Word<D>,
    /// Whether it may share addresses with another for which this holds.
    pub may_share: bool,
    /// Whether it is whatever a pointer from outside points into, which may be a constant global.
    pub is_unknown: bool,
}

impl Kind {
    /// Whether nothing outside the function can reach it until its address gets out.
    pub fn starts_private(self) -> bool {
        !matches!(self, Kind::Global { .. })
    }
}

impl<D: Domain> Memory<D> {
    /// Adds an object at an address that the environment picks. Gives `None` if the number is taken.
    pub(in crate::semantics) fn create(&mut self, number: u32, align: u64, object: Object<D>) -> Option<Lane<D>> {
        let zeros = align.trailing_zeros().min(self.address_width - 1);
        // The same variable whatever the alignment, so that a twin that is aligned further lies at the same place.
        let placed = self.input(Input::Placement(number), &[], self.address_width);
        let start = placed & placed.literal(Bits::low_mask(self.address_width, zeros).not());
        let is_new = self.objects.insert(number, Object { start, ..object }).is_none();
        is_new.then(|| self.pointer(self.block_word(number), start))
    }

    pub fn address_of(&self, number: u32) -> Option<Lane<D>> {
        Some(self.pointer(self.block_word(number), self.objects.get(&number)?.start))
    }

    /// Answers for a known object by `known`, and for any other block by `unknown`.
    fn by_block(
        &self,
        block: Word<D>,
        known: impl Fn(&Object<D>) -> Option<Word<D>>,
        unknown: impl Fn() -> Word<D>,
    ) -> Word<D> {
        if let Some(number) = block.known_u64() {
            return self.objects.get(&(number as u32)).and_then(known).unwrap_or_else(unknown);
        }
        // A shared global agrees with what the environment says of its block: see `facts`.
        let may_be_other = !Space::Shared.holds(block).always();
        let others = self.objects.iter().filter(|&(&number, _)| may_be_other && number >= Space::Exclusive.block(0));
        others.fold(unknown(), |rest, (&number, object)| match block.is(number) {
            is_it if is_it.never() => rest,
            is_it => known(object).map_or(rest, |answer| is_it.select(answer, rest)),
        })
    }

    pub fn is_kind(&self, block: Word<D>, wanted: impl Fn(Kind) -> bool) -> Word<D> {
        self.by_block(block, |object| Some(self.never.number(wanted(object.kind))), || self.never)
    }

    pub(in crate::semantics) fn start_of(&self, block: Word<D>) -> Word<D> {
        self.by_block(block, |object| object.is_exact.then_some(object.start), || self.bounds(block).0)
    }

    pub(in crate::semantics) fn end_of(&self, block: Word<D>) -> Word<D> {
        self.by_block(block, |object| object.is_exact.then(|| object.start + object.size), || self.bounds(block).1)
    }

    fn bounds(&self, block: Word<D>) -> (Word<D>, Word<D>) {
        (
            self.input(Input::BlockStart, &[block], self.address_width),
            self.input(Input::BlockEnd, &[block], self.address_width),
        )
    }

    /// What LangRef says of every allocated object.
    fn is_well_formed(&self, start: Word<D>, end: Word<D>) -> Word<D> {
        let placed = start.at_most(end) & !(end - start).negative();
        if self.null_is_valid { placed } else { placed & !start.is(0) }
    }

    /// Whether the `size` bytes at the address lie within the block.
    pub(in crate::semantics) fn contains(&self, block: Word<D>, address: Word<D>, size: Word<D>) -> Word<D> {
        let address = address.resize(Sign::Unsigned, self.address_width);
        let size = size.resize(Sign::Unsigned, self.address_width);
        let known = |object: &Object<D>| {
            let within = size.at_most(object.size) & (address - object.start).at_most(object.size - size);
            (object.is_exact || within.always()).then_some(within)
        };
        self.by_block(block, known, || {
            let (start, end) = self.bounds(block);
            // As signs of distances, the tests at two offsets from one pointer are plainly related.
            let (before, after) = (address - start, end - address);
            let mut fits = !before.negative() & !after.negative();
            if !size.never() {
                fits &= !size.negative() & !(after - size).negative();
            }
            // This follows from the rest, but not plainly, and optimizers conclude it from every access.
            fits &= !address.is(0) | self.never.number(self.null_is_valid);
            !block.is(0) & self.is_well_formed(start, end) & fits
        })
    }

    pub(in crate::semantics) fn is_writable(&self, block: Word<D>) -> Word<D> {
        let known = |object: &Object<D>| match object.kind {
            Kind::Global { is_constant, .. } => Some(self.never.number(!is_constant)),
            Kind::Parameter => None,
            Kind::Copy | Kind::Stack | Kind::Heap => Some(!self.never),
        };
        self.by_block(block, known, || self.input(Input::BlockWritable, &[block], 1))
    }

    pub(in crate::semantics) fn is_on_heap(&self, block: Word<D>) -> Word<D> {
        let known =
            |object: &Object<D>| (object.kind != Kind::Parameter).then(|| self.never.number(object.kind == Kind::Heap));
        self.by_block(block, known, || self.input(Input::BlockOnHeap, &[block], 1))
    }

    pub fn is_alive(&self, state: &State<D>, block: Word<D>) -> Word<D> {
        self.alive_after(state.lives, block, &mut FxHashMap::default())
    }

    fn alive_after(&self, mut position: usize, block: Word<D>, seen: &mut FxHashMap<usize, Word<D>>) -> Word<D> {
        let mut later = Vec::new();
        let first = loop {
            match &self.log[position] {
                &Change::Life { before, block: changed, when, alive } => {
                    let applies = when & changed.equals(block);
                    if applies.always() {
                        break self.never.number(alive);
                    }
                    later.push((applies, alive));
                    position = before;
                }
                Change::Frees { before, reach } => {
                    let lasts = self.lasting.iter().fold(self.never, |any, &lasting| any | lasting.equals(block));
                    let may = self.is_on_heap(block) & !lasts;
                    if !may.never() {
                        later.push((
                            may & self.reaches(reach, block) & self.input(Input::Frees, &[reach.effect, block], 1),
                            false,
                        ));
                    }
                    position = *before;
                }
                &Change::Either(condition, then, otherwise) => {
                    if !seen.contains_key(&position) {
                        let merged = condition
                            .select(self.alive_after(then, block, seen), self.alive_after(otherwise, block, seen));
                        seen.insert(position, merged);
                    }
                    break seen[&position];
                }
                _ => {
                    let known = |object: &Object<D>| (object.kind != Kind::Parameter).then(|| !self.never);
                    break self.by_block(block, known, || self.input(Input::BlockAlive, &[block], 1));
                }
            }
        };
        later
            .into_iter()
            .rev()
            .fold(first, |before, (applies, alive)| if alive { before | applies } else { before & !applies })
    }

    pub(in crate::semantics) fn set_alive(&mut self, state: &mut State<D>, block: Word<D>, when: Word<D>, alive: bool) {
        state.lives = self.record(Change::Life { before: state.lives, block, when, alive });
    }

    pub(in crate::semantics) fn keep_alive(&mut self, block: Word<D>) {
        self.lasting.push(block);
    }

    /// The block that an integer points into.
    pub fn block_at(&self, address: Word<D>) -> Word<D> {
        let address = address.resize(Sign::Unsigned, self.address_width);
        let shared = self.input(Input::BlockAt, &[address], Space::INDEX_WIDTH).resize(Sign::Unsigned, BLOCK_WIDTH);
        if self.null_is_valid { shared } else { address.is(0).select(shared.number(0), shared) }
    }

    /// What holds of the place of each known object.
    pub fn placement(&self) -> Vec<Word<D>> {
        let placed = self.objects.values().filter(|object| object.kind != Kind::Parameter);
        // An object that is too large is undefined behaviour, or is not allocated.
        let fits = |object: &Object<D>| {
            !object.start.is(0) & !object.start.binary(Op::AddOverflows(Sign::Unsigned), object.size)
        };
        placed.map(|object| object.size.negative() | fits(object)).collect()
    }

    /// What the environment must say of the blocks that are known objects.
    pub fn facts(&self) -> Vec<Word<D>> {
        let globals = self.objects.iter().filter(|(_, object)| matches!(object.kind, Kind::Global { .. }));
        let fact = |(&number, object): (&u32, &Object<D>)| {
            let block = self.block_word(number);
            let (start, end) = self.bounds(block);
            let sized = if object.is_exact {
                end.equals(object.start + object.size)
            } else {
                (object.start + object.size).at_most(end)
            };
            let flag = |input| self.input(input, &[block], 1);
            let standing = flag(Input::BlockWritable) & flag(Input::BlockAlive) & !flag(Input::BlockOnHeap);
            start.equals(object.start) & sized & self.is_well_formed(start, end) & standing
        };
        globals.map(fact).collect()
    }

    /// The objects, and the shared blocks that were accessed: no two of them overlap.
    pub fn extents(&self) -> Vec<Extent<D>> {
        let objects =
            self.objects.iter().filter(|(_, object)| object.kind != Kind::Parameter).map(|(&number, object)| {
                let may_share = match object.kind {
                    Kind::Global { is_distinct, .. } => !is_distinct,
                    // Freed memory is handed out again.
                    kind => kind == Kind::Heap || object.is_scoped,
                };
                let (start, end) = (object.start, object.start + object.size);
                Extent {
                    exists: !object.size.is(0) & !object.size.negative(),
                    block: self.block_word(number),
                    start,
                    end,
                    may_share,
                    is_unknown: false,
                }
            });
        let mut seen = rustc_hash::FxHashSet::default();
        let accessed = self.accesses.iter().map(|access| access.pointer.block()).filter(|block| seen.insert(block.raw));
        let shared = accessed.filter(|&block| !Space::Shared.holds(block).never()).map(|block| {
            let (start, end) = self.bounds(block);
            let exists = Space::Shared.holds(block)
                & !block.is(0)
                & start.below(end)
                & self.input(Input::BlockAlive, &[block], 1);
            Extent { exists, block, start, end, may_share: false, is_unknown: true }
        });
        objects.chain(shared).collect()
    }
}

impl<D: Domain> Extent<D> {
    pub fn is_apart_from(&self, other: &Extent<D>) -> Word<D> {
        let stands_for = |a: &Self, b: &Self| Space::Constant.holds(b.block) & a.exists.number(a.is_unknown);
        let exempt = self.block.equals(other.block) | stands_for(self, other) | stands_for(other, self);
        let exempt = exempt | exempt.number(self.may_share && other.may_share);
        exempt | !self.exists | !other.exists | self.end.at_most(other.start) | other.end.at_most(self.start)
    }
}
